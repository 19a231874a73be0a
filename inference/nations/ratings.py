"""The national teams' ratings that ship with the package: today's, and before each World Cup."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np

from inference.errors import BundleError, ImpossibleMatchError
from inference.names import NameIndex
from inference.nations.formats import Stage
from inference.nations.goals import GoalModel
from inference.nations.spellings import SPELLINGS
from inference.scores import ScoreGrid

FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("nations.json")


@dataclass(frozen=True, slots=True)
class Entrant:
    team: str
    rating: float  # On the eve of the opening match.
    reached: Stage


@dataclass(frozen=True, slots=True)
class _Header:
    format_version: int


@dataclass(frozen=True, eq=False)
class Nations:
    as_of: date  # The day of the last result.
    goals: GoalModel
    ratings: Mapping[str, float]  # Best first.
    world_cups: Mapping[int, tuple[Entrant, ...]]  # Group by group, from A.
    format_version: int = FORMAT_VERSION

    @staticmethod
    @cache
    def load(path: Path = SHIPPED) -> "Nations":
        try:
            stored = path.read_bytes()
            if msgspec.json.decode(stored, type=_Header).format_version != FORMAT_VERSION:
                raise BundleError(f"{path.name} was written by another version of Touchline.")
            return msgspec.json.decode(stored, type=Nations)
        except (OSError, msgspec.DecodeError) as error:
            raise BundleError(f"{path.name} is missing or damaged: reinstall Touchline.") from error

    def save(self, path: Path = SHIPPED) -> None:
        path.write_bytes(msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n")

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

    def grid(self, first: str, second: str) -> ScoreGrid:
        """Scores after 90 minutes on neutral ground, from the first team's side."""
        first, second = self.find(first), self.find(second)
        if first == second:
            raise ImpossibleMatchError(f"{first} can’t play themselves.")
        return ScoreGrid(self.goals.grids(np.array(self.ratings[first] - self.ratings[second])))
