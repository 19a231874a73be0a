"""Fitting the model, on the invented league."""

import json
from dataclasses import replace
from datetime import timedelta
from functools import partial

import numpy as np
import pytest
import torch
from msgspec import structs
from typer.testing import CliRunner

from bot.cli import app
from inference.bundles.bundle import MANIFEST, SNAPSHOT, WEIGHTS, Bundle, Snapshot
from inference.errors import BundleError
from inference.football.formations import Formation
from inference.football.records import Market, Outcome
from inference.football.seasons import season_start
from inference.forecast import Venue
from inference.forecast.features import MatchInputs
from inference.forecast.model import Model
from inference.predictor import Predictor
from inference.state.league import LeagueState
from inference.state.placement import ALL_FORMATIONS
from training.evaluation.walk import key
from training.fit.examples import (
    Labels,
    example_inputs,
    example_labels,
    held_out,
    kickoff_of,
    selection_examples,
)
from training.fit.model import TooFewMatchesError, fit_model, fit_mos
from training.fit.networks import TrainableNetworks
from training.release.retraining import write_bundle, write_starter
from training.replay import between, caught_up, rebuild_snapshot, replay


@pytest.fixture
def bundle(fitted, tmp_path):
    return write_bundle(tmp_path / "bundle", fitted, None)


def inputs_at(model, history, target):
    state = LeagueState()
    match = next(match for match in replay(state, history) if key(match) == key(target))
    return example_inputs(model, kickoff_of(state, match))


def rewritten(match):
    """The same fixture and XIs, with everything that happened in it changed."""

    def changed(side):
        appearances = tuple(
            structs.replace(entry, minutes=7, slot=None, statistics={"xg": 3.0})
            for entry in side.appearances
        )
        return structs.replace(
            side,
            goals=side.goals + 4,
            xg=9.0,
            possession=20.0,
            formation=None,
            appearances=appearances,
        )

    return replace(match, home=changed(match.home), closing=None, pre_match=None)


@pytest.mark.parametrize("place", [70, 130, 200])
def test_a_result_and_all_after_it_leave_the_features_as_they_were(fitted, invented_history, place):
    history, target = invented_history, fitted.matches[place]

    def altered(since):
        matches = tuple(
            rewritten(each) if each.kickoff >= since else each for each in history.matches
        )
        return replace(between(history, None, target.kickoff), matches=matches)

    real = inputs_at(fitted.model, history, target)
    same = inputs_at(fitted.model, altered(target.kickoff), target)
    earlier = inputs_at(fitted.model, altered(target.kickoff - timedelta(days=150)), target)
    assert all(map(np.array_equal, real, same))
    assert not np.array_equal(real.continuous, earlier.continuous)


@pytest.mark.parametrize("place", [70, 200])
def test_an_example_is_untouched_by_the_replay_that_goes_on_after_it(
    fitted, invented_history, place
):
    state, target = LeagueState(), fitted.matches[place]
    matches = replay(state, invented_history)
    (kickoff,) = [kickoff_of(state, match) for match in matches if key(match) == key(target)]
    at_the_time = inputs_at(fitted.model, invented_history, target)
    assert all(map(np.array_equal, example_inputs(fitted.model, kickoff), at_the_time))


def test_training_and_serving_see_the_same_features(fitted, invented_history, bundle, monkeypatch):
    target = fitted.matches[-1]
    snapshot = rebuild_snapshot(bundle, between(invented_history, None, target.kickoff))
    served, estimate = [], Model.estimate
    monkeypatch.setattr(Model, "estimate", lambda *call: served.append(call[1]) or estimate(*call))
    clubs = target.home.club, target.away.club
    Predictor(bundle.model, snapshot.state).forecast(clubs, Venue.HOME, target.kickoff)
    trained = inputs_at(fitted.model, invented_history, target)
    for serving, training in zip(served[0], trained, strict=True):
        np.testing.assert_array_equal(serving, training[:2])


def test_the_same_seed_gives_the_same_weights(invented_history, quick_fits):
    history = between(invented_history, None, season_start(2024))
    first, again = (fit_model(history).model.networks.weights for _ in range(2))
    assert all(np.array_equal(weights, again[name]) for name, weights in first.items())


def test_too_little_history_is_refused(invented_history):
    with pytest.raises(TooFewMatchesError, match="touchline sync"):
        fit_model(between(invented_history, None, season_start(2023)))


def test_a_damaged_or_newer_bundle_names_its_file(bundle):
    weights = bundle.folder / WEIGHTS
    weights.write_bytes(weights.read_bytes()[:-1] + b"!")
    with pytest.raises(BundleError, match=f"{WEIGHTS} is missing or damaged"):
        _ = Bundle(bundle.folder).model
    (bundle.folder / MANIFEST).write_text(json.dumps({"format_version": 99, "content": {}}))
    with pytest.raises(BundleError, match="Upgrade Touchline"):
        _ = Bundle(bundle.folder).provenance


def test_train_serves_its_bundle(synced_home, invented_history, quick_fits):
    result = CliRunner().invoke(app, ["train"])
    assert result.exit_code == 0, result.output
    predictor = Predictor.load(synced_home)
    assert predictor.bundle.name == "0001"
    assert predictor.as_of == caught_up(LeagueState(), invented_history).as_of


def test_labels_tell_each_side_its_own_match(fitted):
    """Twice over, as the inputs are: without the XIs, then with them."""
    match = fitted.matches[0]
    home = structs.replace(match.home, goals=3, xg=2.0, possession=60.0, formation=Formation.F433)
    away = structs.replace(match.away, goals=0, xg=1.0, possession=40.0, formation=Formation.F352)
    match = replace(match, home=home, away=away, closing=None)
    labels = example_labels([match])
    assert labels.outcome.tolist() == 2 * [[1, 0, 0], [0, 0, 1]]
    assert labels.goals.tolist() == 2 * [[2.5, 0.5], [0.5, 2.5]]
    assert labels.possession.tolist() == 2 * [60, 40]
    assert labels.offensive.tolist() == 2 * [1, 0]
    assert [ALL_FORMATIONS[row.argmax()] for row in labels.formations] == 2 * ["4-3-3", "3-5-2"]
    priced = example_labels([replace(match, closing=Market(Outcome(0.2, 0.3, 0.5)))])
    assert priced.outcome[0] == pytest.approx([0.2, 0.3, 0.5])


def test_every_head_learns_what_only_the_deep_layers_can_see(fitted, invented_history, monkeypatch):
    """The anchors are told nothing, and each head's label follows a binary input of its own."""
    monkeypatch.setattr("training.fit.model.MOS_STEPS", 100)
    one = inputs_at(fitted.model, invented_history, fitted.matches[0])
    blank = MatchInputs(*map(np.zeros_like, MatchInputs.join(len(fitted.matches) * [one])))
    signals = np.random.default_rng(0).integers(2, size=(5, len(blank.binary)))
    blank.binary[:, :5] = signals.T
    formation, possession, style, outcome, goals = signals
    labels = (
        np.eye(len(ALL_FORMATIONS))[formation],
        50 + 10 * possession,
        style,
        np.eye(3)[outcome],
        np.tile(1 + goals, (2, 1)).T,
    )
    torch.manual_seed(0)
    mos = TrainableNetworks().mos
    fit_mos(mos, blank, Labels(*(each.astype(np.float32) for each in labels)))
    with torch.no_grad():
        said = mos(*(torch.from_numpy(each).expand(mos.members, *each.shape) for each in blank))
    heads = {
        "formation": said.formation.softmax(-1)[..., 1],
        "possession": said.possession,
        "style": said.style,
        "outcome": said.outcome.softmax(-1)[..., 1],
        "goals": said.log_rates[..., 0],
    }
    for (name, head), signal in zip(heads.items(), signals, strict=True):
        assert np.corrcoef(head.mean(0), signal)[0, 1] > 0.4, name


def test_a_twin_learns_from_all_before_the_held_out_matches_and_nothing_after(
    invented_history, quick_fits, monkeypatch
):
    history = between(invented_history, None, season_start(2024))
    sound = fit_model(history)
    cut_off = sound.held_out[0].kickoff
    last_before = max(match.kickoff for match in sound.matches if match.kickoff < cut_off)

    def other_starters(since, kickoff):
        is_late = kickoff.match.kickoff >= since
        return [
            each._replace(started=each.started ^ is_late) for each in selection_examples(kickoff)
        ]

    def more_goals(since, matches):
        labels = example_labels(matches)
        labels.goals[np.repeat([match.kickoff >= since for match in matches], 4)] += 1
        return labels

    def notices(source, spoil, since, name):
        """Whether the model and the twin come out differently when those labels are spoilt."""
        with monkeypatch.context() as patch:
            patch.setattr(f"training.fit.examples.{source}", partial(spoil, since))
            spoilt = fit_model(history)
        return [
            not np.array_equal(ours.networks.weights[name], theirs.networks.weights[name])
            for ours, theirs in ((sound.model, spoilt.model), (sound.twin, spoilt.twin))
        ]

    for source, spoil, name in (
        ("selection_examples", other_starters, "selector.layers.0.weight"),
        ("example_labels", more_goals, "mos.mos.embeddings.table"),
    ):
        assert notices(source, spoil, cut_off, name) == [True, False]
        assert notices(source, spoil, last_before, name) == [True, True]


def test_the_latest_complete_matches_are_held_out(fitted):
    *earlier, no_odds, no_formation, last = fitted.matches[-123:]
    no_odds = replace(no_odds, closing=None, pre_match=None)
    no_formation = replace(no_formation, away=structs.replace(no_formation.away, formation=None))
    assert held_out([*earlier, no_odds, no_formation, last]) == [*earlier[-29:], last]
    assert len(held_out(10 * fitted.matches)) == 150
    assert held_out([no_odds, last]) == []


def test_a_starter_passes_on_no_sources_words(fitted, invented_history, tmp_path, monkeypatch):
    def has_news(state):
        return any(career.fitness.news for career in state.squads.careers.values())

    monkeypatch.setattr("training.release.retraining.STARTER", tmp_path)
    starter = write_starter(fitted, invented_history, None)
    assert has_news(rebuild_snapshot(starter, invented_history).state)
    assert not has_news(starter.checkpoint())
    assert not has_news(Snapshot.read(tmp_path / SNAPSHOT).state)
