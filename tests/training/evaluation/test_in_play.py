"""The check of chances in play, on invented matches whose true chances are known."""

from datetime import UTC, datetime
from types import SimpleNamespace

import numpy as np

from inference.football.events import SIDES
from inference.football.records import Fixture, History, Match, Side
from inference.football.scores import ScoreGrid, poisson_grids
from tests.support.live import goal
from training.evaluation.in_play import in_play_table, score_in_play, timed_seasons
from training.evaluation.walk import Trial

KICKOFF = datetime(2025, 9, 1, tzinfo=UTC)


def played(events_by_match):
    fixtures, trials = [], []
    forecast = SimpleNamespace(grid=ScoreGrid(poisson_grids(np.array([1.5, 1.2]))))
    for number, events in enumerate(events_by_match):
        home, away = (
            Side(f"{side} {number}", sum(each.side == side for each in events)) for side in SIDES
        )
        fixtures.append(
            Fixture(
                2025,
                home.club,
                away.club,
                KICKOFF,
                score=(home.goals, away.goals),
                events=tuple(events),
            )
        )
        trials.append(Trial(Match(2025, "premier-league", KICKOFF, home, away), forecast))
    return History(fixtures=tuple(fixtures)), trials


def test_a_goal_counts_only_from_its_minute():
    history, trials = played([[goal(0, 90)]])
    whole, late = score_in_play(history, trials)
    early, _ = score_in_play(*played([[goal(0, 1)]]))
    assert timed_seasons(history) == {2025} and early.rps < 0.05 < whole.rps < late.rps
    # With no goal to come, the plain baseline at 75, 80 and 85 is near a draw, and at 90 is right.
    assert 0.25 < late.baseline_rps[0] < 3 / 4 * 0.5
    assert in_play_table([whole, late]).row_count == 2


def test_matches_that_keep_turning_late_show_as_badly_calibrated():
    _, late = score_in_play(*played(3 * [[goal(0, 10), goal(1, 89), goal(1, 90)]]))
    assert late.calibration_error > 0.5
