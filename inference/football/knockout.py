"""The chance of winning a tie that must have a winner: over one leg or two, and beyond."""

import numpy as np

from inference.football.scores import (
    DRAW,
    MARGINS,
    MATCH_MINUTES,
    WIN,
    Floats,
    ScoreGrid,
    outcomes_of,
    poisson_grids,
)
from inference.football.ties import Decider

EXTRA_TIME = 30 / MATCH_MINUTES  # As a share of normal time.
SHOOT_OUT = 0.5  # Either side's chance on penalties.
LEADS = np.unique(MARGINS)  # All that one leg can give, from the worst.


def with_extra_time(outcomes: Floats, rates: Floats) -> Floats:
    """Win, draw and loss when level sides play on, scoring at their rates for 90 minutes."""
    settled = outcomes.copy()
    settled[..., DRAW] = 0
    return settled + outcomes[..., DRAW, None] * outcomes_of(poisson_grids(rates * EXTRA_TIME))


def with_penalties(outcomes: Floats) -> Floats:
    return outcomes[..., WIN] + SHOOT_OUT * outcomes[..., DRAW]


def through_from(grid: ScoreGrid, lead: int, decider: Decider) -> float:
    """For the grid's own side, which starts the deciding match so many goals ahead."""
    return float(_through_from(grid, np.array([lead]), decider)[0])


def through_over_two_legs(first: ScoreGrid, second: ScoreGrid, decider: Decider) -> float:
    """Both grids are from the same side. Away goals count no more than others."""
    leads = np.bincount((MARGINS - LEADS[0]).ravel(), first.chances.ravel())
    return float(leads @ _through_from(second, LEADS, decider))


def play_on(
    grid: ScoreGrid, decider: Decider, rng: np.random.Generator
) -> tuple[tuple[int, int], int]:
    """One ending to a level tie: the goals of any extra time, and 0 if the grid's own side wins."""
    rates = np.array(grid.expected_goals) * EXTRA_TIME * (decider is Decider.EXTRA_TIME)
    scored, conceded = rng.poisson(rates).tolist()
    is_lost = rng.random() >= SHOOT_OUT if scored == conceded else scored < conceded
    return (scored, conceded), int(is_lost)


def _through_from(grid: ScoreGrid, leads: np.ndarray, decider: Decider) -> Floats:
    margins = MARGINS + leads[:, None, None]
    regions = np.stack([margins > 0, margins == 0, margins < 0], axis=1)
    outcomes = (regions * grid.chances).sum(axis=(-2, -1))
    if decider is Decider.EXTRA_TIME:
        outcomes = with_extra_time(outcomes, np.array(grid.expected_goals))
    return with_penalties(outcomes)
