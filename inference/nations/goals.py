"""Turns the gap between two ratings into goals, over 90 minutes and beyond."""

from dataclasses import dataclass

import numpy as np

from inference.scores import REGIONS, Floats, outcomes_of, poisson_grids

WIN = 0
DRAW = 1
LOSS = 2
EXTRA_TIME = 30 / 90  # As a share of normal time.
SHOOT_OUT = 0.5  # Either side's chance on penalties.


@dataclass(frozen=True, slots=True)
class GoalModel:
    """Every method takes rating gaps of any shape, with any home advantage already added."""

    home_advantage: float  # Rating points.
    even_rate: float  # Each side's goals when the gap is nil.
    bend: float  # The gap at which exponential growth in goals gives way to a power law.
    power: float
    draw_boost: float  # Draws are this many times likelier than independent scoring makes them.

    def rates(self, gaps: Floats) -> Floats:
        both_sides = np.stack([gaps, -gaps], axis=-1)
        rates: Floats = self.even_rate * np.exp(self.power * np.arcsinh(both_sides / self.bend))
        return rates

    def grids(self, gaps: Floats) -> Floats:
        """The chance of each score after 90 minutes."""
        grids = poisson_grids(self.rates(gaps)) * np.where(REGIONS[DRAW], self.draw_boost, 1)
        grids /= grids.sum(axis=(-2, -1), keepdims=True)
        return grids

    def after_normal_time(self, gaps: Floats) -> Floats:
        """Win, draw and loss after 90 minutes."""
        return outcomes_of(self.grids(gaps))

    def after_extra_time(self, gaps: Floats) -> Floats:
        """Win, draw and loss in a match that goes on for 30 minutes if it is level."""
        outcomes = self.after_normal_time(gaps)
        level = outcomes[..., DRAW, None].copy()
        outcomes[..., DRAW] = 0
        return outcomes + level * outcomes_of(poisson_grids(self.rates(gaps) * EXTRA_TIME))

    def going_through(self, gaps: Floats) -> Floats:
        """The chance of winning a knockout tie, on penalties if need be."""
        outcomes = self.after_extra_time(gaps)
        return outcomes[..., WIN] + SHOOT_OUT * outcomes[..., DRAW]
