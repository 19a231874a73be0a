"""Results and their points, and the one score grid from which all chances of them derive."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from inference.football.records import Outcome

Floats = NDArray[np.float64]

MATCH_MINUTES = 90
EVEN_POSSESSION = 50.0  # Per cent.

WIN, DRAW, LOSS = range(3)  # The results, in the order of an `Outcome`.
POINTS = (3, 1, 0)  # By result.

GOAL_COUNTS = np.arange(13)
FACTORIALS = np.cumprod(np.maximum(GOAL_COUNTS, 1))
MARGINS = GOAL_COUNTS[:, None] - GOAL_COUNTS
TOTALS = GOAL_COUNTS[:, None] + GOAL_COUNTS
REGIONS = np.stack([MARGINS > 0, MARGINS == 0, MARGINS < 0]).astype(float)  # By result.
FLAT_REGIONS: Floats = REGIONS.reshape(len(REGIONS), -1)


def result_of(scored: float, conceded: float) -> int:
    return WIN if scored > conceded else DRAW if scored == conceded else LOSS


def points_for(scored: int, conceded: int) -> int:
    return POINTS[result_of(scored, conceded)]


def expected_points(outcome: Outcome) -> float:
    return sum(points * chance for points, chance in zip(POINTS, outcome, strict=True))


class Scoreline(NamedTuple):
    scored: int
    conceded: int
    chance: float


@dataclass(frozen=True, eq=False)
class ScoreGrid:
    """`chances[scored, conceded]`, from one side's point of view."""

    chances: Floats

    @property
    def outcome(self) -> Outcome:
        return Outcome(*outcomes_of(self.chances).tolist())

    @property
    def expected_goals(self) -> tuple[float, float]:
        return float(self.chances.sum(axis=1) @ GOAL_COUNTS), float(
            self.chances.sum(axis=0) @ GOAL_COUNTS
        )

    @property
    def expected_points(self) -> float:
        return expected_points(self.outcome)

    @property
    def both_score(self) -> float:
        return 1 - float(self.chances[0].sum() + self.chances[1:, 0].sum())

    @property
    def clean_sheet(self) -> float:
        return float(self.chances[:, 0].sum())

    @property
    def scores_first(self) -> float:
        """A match's goals are as likely to come in one order as in any other."""
        return float((self.chances * GOAL_COUNTS[:, None] / np.maximum(TOTALS, 1)).sum())

    def over(self, goals: float) -> float:
        """The chance of more goals than this in all; just 1 once they have been scored."""
        is_over = goals < TOTALS
        return float(self.chances[is_over].sum()) if self.chances[~is_over].any() else 1.0

    def chance_of(self, scored: int, conceded: int) -> float:
        on_grid = 0 <= scored < len(GOAL_COUNTS) and 0 <= conceded < len(GOAL_COUNTS)
        return float(self.chances[scored, conceded]) if on_grid else 0.0

    def likeliest(self, count: int) -> list[Scoreline]:
        cells = np.argsort(-self.chances, axis=None, kind="stable")[:count]
        scores = (divmod(cell, len(GOAL_COUNTS)) for cell in cells.tolist())
        return [Scoreline(own, other, self.chance_of(own, other)) for own, other in scores]

    def mirrored(self) -> Self:
        return type(self)(self.chances.T)


def poisson_grids(rates: Floats) -> Floats:
    """Independent Poisson scores for goal rates of shape (..., 2)."""
    chances = rates[..., None] ** GOAL_COUNTS / FACTORIALS
    chances /= chances.sum(axis=-1, keepdims=True)
    grids: Floats = chances[..., 0, :, None] * chances[..., 1, None, :]
    return grids


def outcomes_of(grids: Floats) -> Floats:
    return grids.reshape(*grids.shape[:-2], MARGINS.size) @ FLAT_REGIONS.T


def scaled_grids(rates: Floats, outcomes: Floats) -> Floats:
    """Poisson grids whose win, draw and loss regions are each scaled to the given chances."""
    grids = poisson_grids(rates)
    return grids * (outcomes / outcomes_of(grids) @ FLAT_REGIONS).reshape(grids.shape)
