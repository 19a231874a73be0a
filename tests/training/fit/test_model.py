"""Fitting, replay and the backtest, on the invented league."""

import csv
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
from training.evaluation import measures
from training.evaluation.walk import key, walk, walk_with_late_odds
from training.fit.examples import example_inputs
from training.fit.model import TooFewMatchesError, fit_model
from training.release.retraining import write_bundle
from training.replay import between, caught_up, rebuild_present, replay
from training.warehouse.store import WAREHOUSE


@pytest.fixture
def bundle(fitted, invented_history, tmp_path):
    return write_bundle(tmp_path / "bundle", fitted, invented_history, None)


@pytest.fixture
def synced_home(invented_warehouse, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / WAREHOUSE).write_bytes(invented_warehouse.read_bytes())
    return tmp_path / "home"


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


def test_late_odds_hide_the_last_week_and_nothing_else(invented_history):
    timely, late = (
        {key(match): state.ratings.strength[match.home.club] for state, match in kickoffs}
        for kickoffs in (walk(invented_history, 2025), walk_with_late_odds(invented_history, 2025))
    )
    assert list(timely) == list(late)
    assert 0 < np.abs(np.subtract(list(timely.values()), list(late.values()))).mean() < 0.1


def test_train_serves_its_bundle(synced_home, invented_history, quick_fits):
    result = CliRunner().invoke(app, ["train"])
    assert result.exit_code == 0, result.output
    predictor = Predictor.load(synced_home)
    assert predictor.bundle.name == "0001"
    assert predictor.as_of == caught_up(LeagueState(), invented_history).as_of


def test_evaluate_prints_its_tables_and_writes_every_forecast(
    synced_home, tmp_path, monkeypatch, quick_fits
):
    monkeypatch.setattr("training.evaluation.backtest.has_peer", lambda: False)
    arguments = ["evaluate", "--season", "2025", "--predictions", "out.csv", "--plot", "out.png"]
    result = CliRunner().invoke(app, arguments, env={"COLUMNS": "200"})
    assert result.exit_code == 0, result.output
    assert "Outcome RPS, odds a week late" in result.output
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert len(rows) == 56
    for row in rows:
        total = sum(float(row[f"p_{each}"]) for each in ("home", "draw", "away"))
        assert total == pytest.approx(1, abs=1e-5)
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_measures_give_the_textbook_values():
    outcomes, results = np.array([[0.5, 0.3, 0.2], [1, 0, 0]]), np.array([1, 2])
    assert measures.ranked_probability(outcomes, results) == pytest.approx([0.145, 1])
    confidence, hits = np.array([0.95, 0.95, 0.55, 0.55]), np.array([1.0, 0, 1, 0])
    assert measures.calibration_error(confidence, hits) == pytest.approx(0.25)
    low, high = measures.paired_interval(np.tile([0.0, 2], 200), np.random.default_rng(0))
    assert (low, high) == pytest.approx((0.9, 1.1), abs=0.02)
