"""Chances in play, for a real match."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.football.events import AWAY, HOME, Minute
from inference.football.live import Period
from inference.football.scores import ScoreGrid, scaled_grids
from inference.simulator.in_play import ChancesInPlay, grid_now
from inference.simulator.parameters import load_parameters
from tests.support.live import goal, in_play, red_card
from tests.support.matchday import KICKOFF, MATCH

GRID = ScoreGrid(scaled_grids(np.array([1.7, 1.1]), np.array([0.5, 0.27, 0.23])))
CHANCES = ChancesInPlay(GRID, load_parameters())


def match_at(minute, *events, period=None):
    return in_play(MATCH, KICKOFF, minute, *events, period=period)


def test_they_start_at_the_forecast():
    assert CHANCES.now(match_at(0)) == pytest.approx((0.5, 0.27, 0.23))
    assert grid_now(GRID, match_at(0)).chances == pytest.approx(GRID.chances)


@pytest.mark.parametrize(
    ("sides", "result"),
    [((HOME,), (1, 0, 0)), ((HOME, AWAY), (0, 1, 0)), (14 * (AWAY,) + 13 * (HOME,), (0, 0, 1))],
)
def test_they_end_at_the_result(sides, result):
    match = match_at(90, *(goal(side, 10) for side in sides), period=Period.FULL_TIME)
    assert CHANCES.now(match) == pytest.approx(result)
    assert grid_now(GRID, match).outcome == pytest.approx(result)


def test_extra_time_does_not_change_the_result_after_90_minutes():
    match = match_at(100, goal(HOME, 95), period=Period.EXTRA_FIRST_HALF)
    assert grid_now(GRID, match).chance_of(0, 0) == pytest.approx(1)


def test_a_lead_grows_safer_by_the_minute_but_is_never_safe():
    minutes = [
        *(Minute(minute) for minute in range(1, 46)),
        *(Minute(45, added) for added in range(1, 9)),
        *(Minute(minute) for minute in range(46, 91)),
        *(Minute(90, added) for added in range(1, 20)),
    ]
    wins = [CHANCES.after(minute, [goal(AWAY, 1)]).loss for minute in minutes]
    assert all(earlier < later + 1e-9 for earlier, later in pairwise(wins))
    assert wins[0] < 0.5 and 0.97 < wins[-1] < 1


@given(st.integers(1, 90), st.lists(st.sampled_from([HOME, AWAY]), max_size=5))
def test_the_grid_agrees_with_the_chances_and_events_move_them_the_right_way(minute, sides):
    goals = [goal(side, 1) for side in sides]
    match = match_at(minute, *goals)
    grid, chances = grid_now(GRID, match), CHANCES.now(match)
    assert grid.outcome == pytest.approx(chances)
    assert not grid.chances[: sides.count(HOME)].any()
    assert CHANCES.now(match_at(minute, *goals, goal(HOME, 1))).win > chances.win
    assert CHANCES.now(match_at(minute, *goals, red_card(HOME, 1))).win < chances.win
