"""The gate, with fitting replaced by real models of known quality."""

import shutil
from dataclasses import replace
from datetime import UTC, datetime

import pytest
import torch

from inference.bundles.bundle import STARTER, Bundle
from inference.football.seasons import season_start
from tests.support.folder import TODAY, Folder
from training.fit.model import FittedModel, with_lineups
from training.release import gate, retraining
from training.release.coverage import ThinHistoryError, require_history
from training.release.verdict import ModelComparison
from training.replay import between
from training.warehouse.store import WAREHOUSE

LAST_SUMMER = datetime(2025, 7, 1, tzinfo=UTC)
HELD_OUT = 32  # Enough for a comparison, and quick.


@pytest.fixture
def history(invented_history):
    return between(invented_history, season_start(2025), None)


@pytest.fixture
def retrain(invented_league, invented_warehouse, history, tmp_path, monkeypatch):
    """Each fit in turn gives the starter's model, after that change to its networks."""
    folder = Folder(invented_league, tmp_path)
    monkeypatch.setattr(gate, "MOST_HELD_OUT", HELD_OUT)
    folder.home.mkdir()
    shutil.copy(invented_warehouse, folder.home / WAREHOUSE)

    def run(trained_through, *changes, history=history):
        folder.leave_the_starter(trained_through=trained_through)
        fitted_on = []

        def fit(history, progress):
            model = Bundle(STARTER).model
            with torch.no_grad():
                changes[len(fitted_on)](model.networks)
            fitted_on.append(with_lineups(history))
            return FittedModel(model, tuple(fitted_on[-1]))

        monkeypatch.setattr(retraining, "fit", fit)
        verdict = retraining.retrain(folder.home, history, lambda _: None)
        return verdict, fitted_on, folder.registry.current()

    return run


def sound(networks):
    pass


def picks_the_wrong_players(networks):
    for weights in networks.selector.parameters():
        weights.zero_()


def not_a_number(networks):
    next(networks.mos.parameters()).fill_(torch.nan)


def always_a_draw(networks):
    networks.mos.anchor.bias[..., 2] += 3


def test_a_sound_candidate_is_tried_on_unseen_matches_then_refitted(retrain, history):
    verdict, (candidate, final), serving = retrain(LAST_SUMMER, sound, sound)
    assert final == with_lineups(history)
    assert candidate == final[:-HELD_OUT]
    assert verdict.unseen == HELD_OUT
    assert [each.serving == each.candidate for each in verdict.contests] == [True] * 4
    assert (verdict.promoted, serving.name) == ("0002", "0002")
    assert serving.provenance.trained_through == final[-1].kickoff
    assert serving.provenance.backtest == Bundle(STARTER).provenance.backtest


def test_no_match_that_the_serving_model_was_fitted_on_is_held_out(history):
    matches = with_lineups(history)
    serving = replace(Bundle(STARTER).provenance, trained_through=matches[-9].kickoff)
    assert gate.unseen_by(serving, history) == matches[-8:]


def test_a_match_that_cannot_be_forecast_is_not_counted_as_compared(retrain, history):
    spoilt = with_lineups(history)[-3:]
    matches = tuple(
        replace(match, home=replace(match.home, appearances=match.home.appearances[:1]))
        if match in spoilt
        else match
        for match in history.matches
    )
    verdict, _, _ = retrain(
        LAST_SUMMER, sound, not_a_number, history=replace(history, matches=matches)
    )
    assert (verdict.unseen, verdict.contests) == (HELD_OUT - 3, ())


@pytest.mark.parametrize(
    ("trained_through", "changes", "objection"),
    [
        (LAST_SUMMER, [picks_the_wrong_players], "clearly worse on “Starters right”"),
        (LAST_SUMMER, [not_a_number], "not numbers"),
        (LAST_SUMMER, [sound, always_a_draw], "% draws"),
        (TODAY, [always_a_draw], "% draws"),
    ],
)
def test_a_bad_model_is_refused(retrain, trained_through, changes, objection):
    verdict, _, serving = retrain(trained_through, *changes)
    assert objection in " ".join(verdict.objections)
    assert (verdict.promoted, serving.name) == (None, "0001")


def test_with_too_few_unseen_matches_there_is_one_fit_and_no_comparison(retrain):
    verdict, _, serving = retrain(datetime(2026, 12, 1, tzinfo=UTC), sound)
    assert 0 < verdict.unseen < 30
    assert (verdict.contests, serving.name) == ((), "0002")


@pytest.mark.parametrize(
    ("candidate", "interval", "is_clearly_worse"),
    [(0.21, (0.001, 0.02), True), (0.21, (-0.001, 0.02), False), (0.201, (0.0005, 0.002), False)],
)
def test_clearly_worse_is_both_sure_and_large(candidate, interval, is_clearly_worse):
    contest = ModelComparison("RPS", 4, False, 0.2, candidate, interval, 0.003)
    assert contest.is_clearly_worse is is_clearly_worse
    assert not replace(contest, higher_is_better=True).is_clearly_worse


def test_coverage_names_what_is_missing(invented_history):
    seasons = (2022, 2023, 2024, 2025)
    serving = replace(Bundle(STARTER).provenance, seasons=seasons, matches=224)
    require_history(invented_history, serving)
    matches = tuple(
        replace(match, home=replace(match.home, appearances=())) if match.season < 2025 else match
        for match in invented_history.matches
    )
    missing = "line-ups for 2022-23 to 2024-25; the players’ season statistics"
    with pytest.raises(ThinHistoryError, match=missing):
        require_history(replace(invented_history, matches=matches, player_seasons=()), serving)
