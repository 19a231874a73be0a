import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.football.records import Outcome
from inference.football.scores import ScoreGrid, points_for, poisson_grids, result_of, scaled_grids
from inference.state.ratings import edge_of, goal_rates

rates = st.tuples(st.floats(0.4, 3), st.floats(0.4, 3)).map(np.array)


@given(rates, st.tuples(*3 * [st.floats(0.05, 1)]))
def test_a_scaled_grid_has_the_outcome_that_it_was_given(goals, weights):
    outcome = np.array(weights) / sum(weights)
    grid = ScoreGrid(scaled_grids(goals, outcome))
    assert grid.outcome == pytest.approx(outcome)
    assert grid.likeliest(1)[0].chance == grid.chances.max()
    assert grid.chance_of(99, 0) == 0


@given(rates)
def test_goal_rates_are_recovered_from_the_odds_that_they_make(goals):
    edge = edge_of(ScoreGrid(poisson_grids(goals)).outcome)
    assert goal_rates(edge, goals.sum()) == pytest.approx(goals, abs=0.06)


def test_a_grid_holds_the_poisson_chances_with_our_goals_first():
    grid = ScoreGrid(poisson_grids(np.array([2.0, 0.5])))
    blank = math.exp(-2.5)
    assert grid.chance_of(0, 0) == pytest.approx(blank)
    assert grid.chance_of(3, 1) == pytest.approx(blank * 8 / 6 * 0.5)
    assert grid.mirrored().chance_of(1, 3) == grid.chance_of(3, 1)
    assert grid.expected_goals == pytest.approx((2, 0.5), abs=1e-4)


def test_outcomes_and_points_are_summed_over_the_scores():
    chances = np.zeros((13, 13))
    chances[2, 0], chances[1, 1], chances[0, 3] = 0.5, 0.3, 0.2
    assert ScoreGrid(chances).outcome == pytest.approx((0.5, 0.3, 0.2))
    assert ScoreGrid(chances).expected_points == pytest.approx(1.8)


def test_a_result_indexes_an_outcome_and_earns_its_points():
    scores = [(2, 1), (0, 0), (3, 4)]
    assert [Outcome._fields[result_of(*score)] for score in scores] == ["win", "draw", "loss"]
    assert [points_for(*score) for score in scores] == [3, 1, 0]
