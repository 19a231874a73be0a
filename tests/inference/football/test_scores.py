import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.football.scores import ScoreGrid, poisson_grids, scaled_grids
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
