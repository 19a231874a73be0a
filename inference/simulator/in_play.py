"""Who will win from each moment of a match, and how often each side must score to get there.

A standing is a score and which side, if either, is a man up. Goals first arrive at steady rates;
weighting each final score by (forecast chance / steady chance) and working backwards (Doob's
h-transform) then gives rates whose final scores are exactly the forecast's.
"""

from dataclasses import dataclass

import numpy as np

from inference.football.scores import GOAL_COUNTS, REGIONS, Floats, ScoreGrid
from inference.simulator.chain import Effect, Indices
from inference.simulator.parameters import StoppageParameters

PERIODS = 100  # At most one goal or red card falls in each.
STANDINGS_SHAPE = (
    3,
    len(GOAL_COUNTS),
    len(GOAL_COUNTS),
)  # Home a man down, level or a man up; home goals; away goals.
START = int(np.ravel_multi_index((1, 0, 0), STANDINGS_SHAPE))
MEN, HOME_GOALS, AWAY_GOALS = np.indices(STANDINGS_SHAPE).reshape(len(STANDINGS_SHAPE), -1)
CHANGES = {
    Effect.HOME_GOAL: (MEN, HOME_GOALS + 1, AWAY_GOALS),
    Effect.AWAY_GOAL: (MEN, HOME_GOALS, AWAY_GOALS + 1),
    Effect.HOME_RED: (MEN - 1, HOME_GOALS, AWAY_GOALS),
    Effect.AWAY_RED: (MEN + 1, HOME_GOALS, AWAY_GOALS),
    Effect.NOTHING: (MEN, HOME_GOALS, AWAY_GOALS),
}
SUCCESSORS: Indices = np.array(
    [np.ravel_multi_index(CHANGES[effect], STANDINGS_SHAPE, mode="clip") for effect in Effect]
)
SCORING = [Effect.HOME_GOAL, Effect.AWAY_GOAL]
TINY = 1e-30  # Keeps a score that the forecast rules out from dividing by zero.


@dataclass(frozen=True, eq=False)
class Outlook:
    outcomes: Floats  # By period (and full time), standing, and home win, draw or loss.
    scoring: Floats  # Goals per match, by period, side and standing.


def look_ahead(grid: ScoreGrid, red_cards: Floats, stoppages: StoppageParameters) -> Outlook:
    steady = _steady_chances(grid, red_cards, stoppages)
    weights = (grid.chances + TINY) / (_final_scores(steady) + TINY)
    values = np.empty((PERIODS + 1, len(MEN), len(REGIONS)))
    values[PERIODS] = (REGIONS * weights)[:, HOME_GOALS, AWAY_GOALS].T
    for period in reversed(range(PERIODS)):
        following = values[period + 1].take(SUCCESSORS, axis=0)
        values[period] = np.einsum("es,eso->so", steady, following)
    worth = values.sum(axis=-1)
    pull = worth[1:, SUCCESSORS[SCORING]] / worth[:-1, None]
    return Outlook(values / worth[..., None], PERIODS * steady[SCORING] * pull)


def _steady_chances(grid: ScoreGrid, red_cards: Floats, stoppages: StoppageParameters) -> Floats:
    """The chance of each effect in one period, by standing."""
    home, away = grid.expected_goals
    by_men = np.array([stoppages.scoring_a_man_down, 1, stoppages.scoring_a_man_up])
    chances = np.zeros(SUCCESSORS.shape)
    chances[SCORING] = home * by_men[MEN] / PERIODS, away * by_men[::-1][MEN] / PERIODS
    chances[SCORING] *= np.less([HOME_GOALS, AWAY_GOALS], GOAL_COUNTS[-1])  # The grid ends there.
    chances[[Effect.HOME_RED, Effect.AWAY_RED]] = red_cards[:, None] / PERIODS
    chances[Effect.NOTHING] = 1 - chances.sum(axis=0)
    return chances


def _final_scores(steady: Floats) -> Floats:
    standings = (np.arange(len(MEN)) == START).astype(float)
    for _ in range(PERIODS):
        standings = np.bincount(SUCCESSORS.ravel(), (steady * standings).ravel())
    scores: Floats = standings.reshape(STANDINGS_SHAPE).sum(axis=0)
    return scores
