"""What a picked score earns, and the pick that can expect to earn most."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inference.football.records import Outcome
from inference.football.scores import Scoreline, result_of

EXACT_POINTS, RESULT_POINTS = 3, 1


def pick_points(picked: ArrayLike, final: ArrayLike) -> NDArray[np.int8]:
    """For scores whose last axis is the home side's goals and the away side's."""
    picked, final = np.asarray(picked), np.asarray(final)
    margin, final_margin = (each[..., 0] - each[..., 1] for each in (picked, final))
    is_exact = (margin == final_margin) & (picked[..., 0] == final[..., 0])
    has_result = np.sign(margin) == np.sign(final_margin)
    return np.where(is_exact, np.int8(EXACT_POINTS), has_result * np.int8(RESULT_POINTS))


def best_pick(outcome: Outcome, scores: Iterable[Scoreline]) -> tuple[int, int]:
    """Of these scores, the one with the most expected points: often not the likeliest."""

    def expected_points(score: Scoreline) -> float:
        result = outcome[result_of(score.scored, score.conceded)]
        return EXACT_POINTS * score.chance + RESULT_POINTS * (result - score.chance)

    best = max(scores, key=expected_points)
    return best.scored, best.conceded
