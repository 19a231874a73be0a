"""The walk, its marks and its measures, on the invented league."""

import csv
import io
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec import structs
from rich.console import Console
from typer.testing import CliRunner

from bot.cli import app
from inference.football.formations import Formation, Spot
from inference.football.records import Appearance, History, Listing, Player, Side, SquadList
from inference.football.seasons import season_start
from training.evaluation import backtest, marks, measures
from training.evaluation.tables import backtest_tables
from training.evaluation.walk import (
    key,
    trial,
    walk,
    walk_with_late_odds,
    with_thinned_transfers,
    without_transfers,
)


def test_late_odds_hide_the_last_week_and_nothing_else(invented_history):
    timely, late = (
        {key(match): state.ratings.strength[match.home.club] for state, match in kickoffs}
        for kickoffs in (walk(invented_history, 2025), walk_with_late_odds(invented_history, 2025))
    )
    assert list(timely) == list(late)
    assert 0 < np.abs(np.subtract(list(timely.values()), list(late.values()))).mean() < 0.1


@pytest.mark.parametrize("command", ["evaluate", "train --starter"])
def test_a_first_run_reads_the_history_that_a_second_would(synced_home, monkeypatch, command):
    """Europe's history dates some English clubs' ties, so it must be stored before any is read."""
    steps = []

    def fetch(*_):
        steps.append("fetch")
        return SimpleNamespace(failures=[])

    def load(_):
        steps.append("load")
        raise SystemExit

    monkeypatch.setattr("training.warehouse.sync.sync_european_history", fetch)
    monkeypatch.setattr("training.history.load_history", load)
    CliRunner().invoke(app, command.split())
    assert steps == ["fetch", "load"]


def test_evaluate_prints_its_tables_and_writes_every_forecast(
    synced_home, invented_history, tmp_path, monkeypatch, quick_fits
):
    monkeypatch.setattr("training.evaluation.backtest.has_peer", lambda: False)
    arguments = ["evaluate", "--season", "2025", "--predictions", "out.csv", "--plot", "out.png"]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0, result.output
    for measure in ("Outcome RPS, odds a week late", "Starters named, fantasy transfers blank"):
        assert measure in result.stdout.splitlines()
    assert "…" not in result.stdout
    both_scored = next(line for line in result.stdout.splitlines() if "Both to" in line)
    played = [
        each for each in invented_history.matches if (each.season, each.division) == (2025, 1)
    ]
    share = np.mean([match.home.goals > 0 and match.away.goals > 0 for match in played])
    assert f"{share:.1%}" in both_scored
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


def test_log_loss_and_accuracy_read_the_real_result():
    outcomes, results = np.array([[0.5, 0.25, 0.25], [0.25, 0.25, 0.5]]), np.array([0, 1])
    assert measures.log_loss(outcomes, results) == pytest.approx(np.log([2, 4]))
    assert measures.accuracy(outcomes, results).tolist() == [1, 0]


def test_the_walk_knows_nothing_of_a_match_or_what_follows_it(invented_history):
    kickoffs = [(state.as_of, match.kickoff) for state, match in walk(invented_history, 2025)]
    assert len(kickoffs) == 56
    assert all(known < kickoff for known, kickoff in kickoffs)
    assert kickoffs[-1][0] > kickoffs[-5][1]


def test_each_forecast_is_by_the_latest_model_that_has_not_seen_it(invented_history, monkeypatch):
    """A model stands in as the last kick-off that it was fitted on, and forecasts just that."""

    def fit(history):
        return SimpleNamespace(model=max(match.kickoff for match in history.matches))

    def predictor(model, state):
        return SimpleNamespace(forecast=lambda *_: model)

    monkeypatch.setattr(backtest, "fit_model", fit)
    monkeypatch.setattr("training.evaluation.walk.Predictor", predictor)
    trials = backtest.run_trials(invented_history, [2024], lambda _: None)
    summer, new_year = season_start(2024), datetime(2025, 1, 1, tzinfo=UTC)
    for each in trials.blind + trials.named:
        assert each.forecast < each.match.kickoff
        assert (each.forecast > summer) == (each.match.kickoff > new_year)
    degraded = trials.late_odds + trials.no_odds + trials.no_formations
    assert {each.forecast < summer for each in degraded} == {True}


def test_a_forecast_is_told_the_xis_only_when_it_says_so(fitted, invented_history):
    state, match = next(walk(invented_history, 2025))
    models = {match.kickoff: fitted.model}
    blind, named = (trial(models, state, match, with_names=told) for told in (False, True))
    assert {pick.player.code for pick in named.forecast.club.lineup.picks} == {*match.home.starters}
    assert all(pick.chance < 1 for pick in blind.forecast.club.lineup.picks)


def test_a_baseline_is_the_clubs_last_ten_matches(invented_history):
    *earlier, (match, _) = [
        (match, side)
        for match in invented_history.matches
        for side in (match.home, match.away)
        if side.club == "Everton" and side.starters
    ]
    form = marks.recent_forms(invented_history)[key(match)][match.away.club == "Everton"]
    assert form.last == earlier[-1][1]
    assert form.possession == pytest.approx(np.mean([side.possession for _, side in earlier[-10:]]))


def test_marks_are_ours_and_then_the_baselines(fitted):
    side = structs.replace(fitted.matches[-1].home, possession=60.0, formation=Formation.F433)
    last = structs.replace(fitted.matches[-1].away, possession=45.0, formation=Formation.F352)
    picks = [SimpleNamespace(player=SimpleNamespace(code=code)) for code in side.starters[:9]]
    forecast = SimpleNamespace(
        possession=58.0,
        offensive=0.75,
        formations=dict.fromkeys(Formation, 0.0) | {Formation.F433: 0.5, Formation.F442: 0.5},
        lineup=SimpleNamespace(formation=Formation.F433, picks=picks),
    )
    case = side, forecast, marks.RecentMatches([last], [], None)
    assert marks.possession(*case) == (2, 15)
    assert marks.style(*case) == marks.formation(*case) == (True, False)
    assert marks.style_brier(*case) == pytest.approx((1 / 16, 4 / 9))
    assert marks.formation_log_loss(*case) == pytest.approx(np.log([2, 2 * len(Formation)]))
    assert marks.missed_starters(*case) == (2, 11)


def test_the_scorecard_sets_our_marks_beside_the_baselines(fitted, invented_history, monkeypatch):
    monkeypatch.setattr(backtest, "has_peer", lambda: False)
    models = {season_start(2024): fitted.model}
    kickoffs = (each for season in (2025, 2026) for each in walk(invented_history, season))
    trials = [trial(models, state, match) for state, match in kickoffs]
    record = backtest.Scorecard(invented_history, backtest.Trials(*7 * [trials])).backtest()
    row = record.comparisons["possession"]
    errors = [
        abs(said.possession - side.possession) if said.has_squad else np.nan
        for each in trials
        for said, side in zip(each.forecast.sides, (each.match.home, each.match.away), strict=True)
    ]
    assert 0 < np.isnan(errors).sum() < 4  # Promoted clubs, before their first match.
    assert row.ours == pytest.approx(np.nanmean(errors))
    ours = {season: pair[0] for season, pair in row.by_season.items()}
    assert ours == pytest.approx({2025: np.nanmean(errors[:112]), 2026: np.nanmean(errors[112:])})
    assert row.interval[0] < row.ours - row.baseline < row.interval[1]
    assert [record.comparisons[name].lead for name in ("possession", "starters")] == [1, 1]
    gaps = [abs(each.forecast.outcome.win - each.match.closing.outcome.win) for each in trials]
    assert record.comparisons["gap"].ours == pytest.approx(100 * np.mean(gaps))
    console = Console(file=io.StringIO(), width=200)
    console.print(*backtest_tables(replace(record, seasons=(2024, 2025, 2026)))[:2])
    assert max(map(len, console.file.getvalue().splitlines())) <= 80


def test_a_starter_is_in_position_in_the_same_job_on_the_same_flank():
    def side(formation, codes):
        starts = (Appearance(code, 90, True, slot) for slot, code in enumerate(codes))
        return Side("A", 0, formation=formation, appearances=tuple(starts))

    drawn = {1: Spot.RWB, 4: Spot.RB, 5: Spot.DM, 8: Spot.AM, 99: Spot.ST}
    picks = [
        SimpleNamespace(player=SimpleNamespace(code=code), slot=SimpleNamespace(spot=spot))
        for code, spot in drawn.items()
    ]
    forecast = SimpleNamespace(lineup=SimpleNamespace(picks=picks))
    played = side(Formation.F433, range(11))  # 1 is at RB, 4 at LB, 5 at CM and 8 at RW.
    form = marks.RecentMatches(
        [side(Formation.F442, range(11))], [], 99
    )  # There 5 was RM, and 8 LM.
    assert marks.positions(played, forecast, form) == (0.5, 0.5)
    assert marks.stale_positions(played, forecast, form) == (0.5, 0)
    assert marks.lacks_star(played, form)
    assert not marks.lacks_star(played, replace(form, star=8))


def test_thinning_moves_every_count_and_blanking_removes_it():
    listings = tuple(Listing(Player(code, "P", "P"), "A", bought=1, sold=2) for code in range(200))
    history = History(squad_lists=(SquadList(2025, season_start(2025), listings),))
    sold = [each.sold for each in with_thinned_transfers(history).squad_lists[0].listings]
    assert 0.8 <= min(sold) < 1 < 3 < max(sold) <= 3.2
    assert {each.sold for each in without_transfers(history).squad_lists[0].listings} == {None}
