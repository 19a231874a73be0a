"""The baseline: World Football Elo ratings, with an ordered logistic link to outcomes."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from inference.scores import Floats
from training.nations.results import CONTINENTAL_FINALS, FRIENDLY, WORLD_CUP, International

HOME_ADVANTAGE = 100
SCALE = 400  # A lead of this many points is odds of ten to one.


class PlainElo:
    def __init__(self) -> None:
        self._ratings: dict[str, float] = defaultdict(float)

    def gap(self, match: International) -> float:
        lead = self._ratings[match.home_team] - self._ratings[match.away_team]
        return lead + HOME_ADVANTAGE * match.at_home

    def replay(self, results: Sequence[International]) -> Floats:
        """Takes in results, and gives each one's gap as it stood before it."""
        gaps = []
        for match in results:
            gaps.append(self.gap(match))
            expected = 1 / (1 + 10 ** (-gaps[-1] / SCALE))
            earned = (match.margin > 0) + (match.margin == 0) / 2
            change = _importance(match.tournament) * _weight(match.margin) * (earned - expected)
            self._ratings[match.home_team] += change
            self._ratings[match.away_team] -= change
        return np.array(gaps)


def _importance(tournament: str) -> int:
    """The K factor."""
    if tournament in CONTINENTAL_FINALS:
        return 50
    if "qualification" in tournament or "Nations League" in tournament:
        return 40
    return {WORLD_CUP: 60, FRIENDLY: 20}.get(tournament, 30)


def _weight(margin: int) -> float:
    """1 up to a one-goal margin, 1.5 for two, 1.75 for three and an eighth more for each after."""
    goals = abs(margin)
    return {0: 1, 1: 1, 2: 1.5}.get(goals, (11 + goals) / 8)


def logistic_chances(link: Floats, gaps: Floats) -> Floats:
    """Win, draw and loss."""
    slope, draw_width = link
    win = expit(slope * gaps / SCALE - draw_width)
    loss = expit(-slope * gaps / SCALE - draw_width)
    return np.stack([win, 1 - win - loss, loss], axis=-1)


def fit_logistic(gaps: Floats, outcomes: Sequence[int]) -> Floats:
    def surprise(link: Floats) -> float:
        return float(-np.log(logistic_chances(link, gaps)[np.arange(len(gaps)), outcomes]).mean())

    return np.array(minimize(surprise, [2, 0.5], bounds=[(0, 5), (0.01, 2)]).x)
