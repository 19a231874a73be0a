"""What a pick earns, and which pick can expect the most."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.features.matchday.frozen import SCORES_KEPT
from inference.football.pick_points import best_pick, pick_points
from inference.football.scores import ScoreGrid, poisson_grids


@pytest.mark.parametrize(
    ("picked", "final", "points"),
    [
        ((2, 1), (2, 1), 3),
        ((0, 0), (0, 0), 3),
        ((3, 2), (2, 1), 1),
        ((1, 1), (0, 0), 1),
        ((0, 1), (0, 4), 1),
        ((1, 2), (2, 1), 0),
        ((1, 1), (1, 0), 0),
    ],
)
def test_three_for_the_score_and_one_for_the_result(picked, final, points):
    assert pick_points(picked, final) == points


def test_the_best_pick_is_not_always_the_likeliest_score():
    grid = ScoreGrid(poisson_grids(np.array([1.6, 1.1])))
    assert grid.likeliest(1)[0][:2] == (1, 1)
    assert best_pick(grid.outcome, grid.likeliest(SCORES_KEPT)) == (1, 0)


@given(st.floats(0.2, 4), st.floats(0.2, 3))
def test_the_best_of_a_frozen_forecasts_scores_is_the_best_of_all(home, away):
    grid = ScoreGrid(poisson_grids(np.array([home, away])))
    finals = list(product(range(13), repeat=2))

    def expected(pick):
        return pick_points(pick, finals) @ grid.chances.ravel()

    chosen = best_pick(grid.outcome, grid.likeliest(SCORES_KEPT))
    assert expected(chosen) == pytest.approx(max(map(expected, finals)))
