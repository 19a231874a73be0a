"""Marks forecasts as picks in the prediction league, beside simpler ways to pick."""

from collections.abc import Sequence

from inference.football.pick_points import best_pick, pick_points
from inference.football.scores import Floats
from training.evaluation.walk import Trial

HABITS = {"1–1": (1, 1), "2–1": (2, 1)}  # What fans pick most, with the home side first.


def points_by_way(trials: Sequence[Trial]) -> tuple[Floats, dict[str, Floats]]:
    """Each match's points for Touchline's own pick, and for each other way by its name."""
    finals = [(each.match.home.goals, each.match.away.goals) for each in trials]
    grids = [each.forecast.grid for each in trials]
    ours = [best_pick(grid.outcome, grid.likeliest(grid.chances.size)) for grid in grids]
    others = {f"always {name}": [score] for name, score in HABITS.items()}
    others["our likeliest score"] = [grid.likeliest(1)[0][:2] for grid in grids]
    return pick_points(ours, finals).astype(float), {
        name: pick_points(picks, finals).astype(float) for name, picks in others.items()
    }
