"""The backtest's points for picks."""

from types import SimpleNamespace

import numpy as np

from inference.football.scores import ScoreGrid, poisson_grids
from training.evaluation.picks import points_by_way


def test_each_way_of_picking_is_marked_against_the_real_scores():
    """At these rates 1–1 is the likeliest score, but 1–0 can expect more points."""
    forecast = SimpleNamespace(grid=ScoreGrid(poisson_grids(np.array([1.6, 1.1]))))
    matches = [
        SimpleNamespace(home=SimpleNamespace(goals=home), away=SimpleNamespace(goals=away))
        for home, away in ((1, 0), (2, 1), (0, 0), (0, 2))
    ]
    ours, others = points_by_way([SimpleNamespace(match=m, forecast=forecast) for m in matches])
    assert ours.tolist() == [3, 1, 0, 0]
    assert {name: points.tolist() for name, points in others.items()} == {
        "always 1–1": [0, 0, 1, 0],
        "always 2–1": [1, 3, 0, 0],
        "our likeliest score": [0, 0, 1, 0],
    }
