"""Fitting the model, on the invented league."""

import json
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from bot.cli import app
from inference.bundles.bundle import MANIFEST, WEIGHTS, Bundle
from inference.errors import BundleError
from inference.football.seasons import season_start
from inference.forecast import Venue
from inference.forecast.model import Model
from inference.predictor import Predictor
from inference.state.league import LeagueState
from training.evaluation.walk import key
from training.fit.examples import example_inputs
from training.fit.model import TooFewMatchesError, fit_model
from training.release.retraining import write_bundle
from training.replay import between, caught_up, rebuild_present, replay


@pytest.fixture
def bundle(fitted, invented_history, tmp_path):
    return write_bundle(tmp_path / "bundle", fitted, invented_history, None)


def inputs_at(model, history, target):
    state = LeagueState()
    match = next(match for match in replay(state, history) if key(match) == key(target))
    return example_inputs(model, state, match)


def rewritten(match):
    """The same fixture and XIs, with everything that happened in it changed."""

    def changed(side):
        appearances = tuple(
            replace(entry, minutes=7, slot=None, statistics={"xg": 3.0})
            for entry in side.appearances
        )
        return replace(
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


def test_training_and_serving_see_the_same_features(fitted, invented_history, bundle, monkeypatch):
    target = fitted.matches[-1]
    present = rebuild_present(bundle, between(invented_history, None, target.kickoff))
    served, estimate = [], Model.estimate
    monkeypatch.setattr(Model, "estimate", lambda *call: served.append(call[1]) or estimate(*call))
    clubs = target.home.club, target.away.club
    Predictor(bundle.model, present.state).forecast(clubs, Venue.HOME, target.kickoff)
    trained = inputs_at(fitted.model, invented_history, target)
    for serving, training in zip(served[0], trained, strict=True):
        np.testing.assert_array_equal(serving, training[:2])


def test_the_same_seed_gives_the_same_weights(invented_history, quick_fits):
    history = between(invented_history, None, season_start(2024))
    first, again = (fit_model(history).model.networks.state_dict() for _ in range(2))
    assert all(torch.equal(weights, again[name]) for name, weights in first.items())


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
