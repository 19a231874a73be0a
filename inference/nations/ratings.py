"""The national teams' ratings that ship with the package: today's, and before each World Cup."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from inference.errors import ImpossibleMatchError
from inference.names import NameIndex
from inference.nations.formats import Stage
from inference.nations.goals import GoalModel
from inference.nations.spellings import SPELLINGS
from inference.scores import ScoreGrid
from inference.storage import read_json, write_json

FORMAT = 1
SHIPPED = Path(__file__).with_name("nations.json")


@dataclass(frozen=True, slots=True)
class Entrant:
    team: str
    rating: float  # On the eve of the opening match.
    reached: Stage


@dataclass(frozen=True, eq=False)
class Nations:
    as_of: date  # The day of the last result.
    goals: GoalModel
    ratings: Mapping[str, float]  # Best first.
    world_cups: Mapping[int, tuple[Entrant, ...]]  # Group by group, from A.

    @staticmethod
    @cache
    def load(path: Path = SHIPPED) -> "Nations":
        return read_json(path, Nations, FORMAT)

    def save(self, path: Path = SHIPPED) -> None:
        write_json(path, self, FORMAT)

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
