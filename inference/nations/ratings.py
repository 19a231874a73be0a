"""National teams' ratings, today's and before each World Cup, and the goals that they imply."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from inference.data_folder import default_home, model_file, models_folder
from inference.errors import ImpossibleMatchError
from inference.football.knockout import with_extra_time, with_penalties
from inference.football.names import NameIndex
from inference.football.scores import (
    DRAW,
    REGIONS,
    Floats,
    ScoreGrid,
    outcomes_of,
    poisson_grids,
)
from inference.nations.rules import Stage
from inference.nations.spellings import SPELLINGS
from inference.storage import read_json, write_json

FORMAT = 1
SHIPPED = Path(__file__).with_name("nations.json")


@dataclass(frozen=True, slots=True)
class GoalModel:
    """Turns the gap between two ratings into goals, over 90 minutes and beyond.

    Every method takes gaps of any shape, with any home advantage already added.
    """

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
        return with_extra_time(self.after_normal_time(gaps), self.rates(gaps))

    def going_through(self, gaps: Floats) -> Floats:
        """The chance of winning a knockout tie, on penalties if need be."""
        return with_penalties(self.after_extra_time(gaps))


@dataclass(frozen=True, slots=True)
class WorldCupTeam:
    team: str
    rating: float  # On the eve of the opening match.
    reached: Stage


@dataclass(frozen=True, eq=False)
class Nations:
    as_of: date  # The day of the last result.
    goals: GoalModel
    ratings: Mapping[str, float]  # Best first.
    world_cups: Mapping[int, tuple[WorldCupTeam, ...]]  # Group by group, from A.

    @staticmethod
    def load(folder: Path | None = None) -> "Nations":
        """The refitted ratings in a folder of models, or else the packaged ones."""
        return Nations.read(model_file(SHIPPED, folder))

    @staticmethod
    @cache
    def read(path: Path) -> "Nations":
        return read_json(path, Nations, FORMAT)

    def save(self, path: Path | None = None) -> None:
        """By default, where `load` will find it."""
        path = path or models_folder(default_home()) / SHIPPED.name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_json(path, self, FORMAT)
        Nations.read.cache_clear()

    @cached_property
    def names(self) -> NameIndex[str]:
        names = {team: (team, *SPELLINGS.get(team, ())) for team in self.ratings}
        return NameIndex(names, "national team")

    def find(self, typed: str) -> str:
        """The team meant by a name, nickname or code, with or without "the"."""
        return self.names.find(re.sub(r"(?i)^\s*the\s+", "", typed))

    def years_of(self, team: str | None) -> list[int]:
        """The World Cups that the team played in, or all of them."""
        return [
            year
            for year, entrants in self.world_cups.items()
            if team is None or any(entrant.team == team for entrant in entrants)
        ]

    def grid(self, first: str, second: str, *, at_home: bool = False) -> ScoreGrid:
        """Scores after 90 minutes from the first team's side, on neutral ground or its own."""
        first, second = self.find(first), self.find(second)
        if first == second:
            raise ImpossibleMatchError(f"{first} can’t play themselves.")
        gap = self.ratings[first] - self.ratings[second] + at_home * self.goals.home_advantage
        return ScoreGrid(self.goals.grids(np.array(gap)))
