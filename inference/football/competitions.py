"""Competitions as data: `competitions.toml` lists those we know."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from importlib.resources import files

import msgspec


class Format(StrEnum):
    LEAGUE = "league"  # Every club hosts every other once.
    SPLIT_LEAGUE = "league, then split"  # Clubs may meet again, in groups or play-offs.
    KNOCKOUT = "knockout"
    LEAGUE_THEN_KNOCKOUT = "league, then knockout"


class TieBreak(StrEnum):
    GOAL_DIFFERENCE = "goal difference"
    GOALS_SCORED = "goals scored"
    HEAD_TO_HEAD_POINTS = "head-to-head points"
    HEAD_TO_HEAD_GOAL_DIFFERENCE = "head-to-head goal difference"
    HEAD_TO_HEAD_AWAY_GOALS = "head-to-head away goals"


@dataclass(frozen=True, slots=True)
class Zone:
    """A run of places in a league's table, counted from 1."""

    name: str
    first: int
    last: int


@dataclass(frozen=True, slots=True, eq=False)
class Competition:
    key: str
    name: str
    country: str
    format: Format
    nicknames: tuple[str, ...] = ()
    tier: int = 0  # From 1, for a country's top league; a cup has none.
    size: int = 0  # A league's clubs.
    has_squads: bool = False
    has_article: bool = True
    zones: tuple[Zone, ...] = ()
    tie_breaks: tuple[TieBreak, ...] = ()
    source_names: Mapping[str, str] = field(default_factory=dict)
    deductions: Mapping[int, Mapping[str, int]] = field(default_factory=dict)  # By season and club.

    @property
    def in_a_sentence(self) -> str:
        return f"the {self.name}" if self.has_article else self.name

    @property
    def rounds(self) -> int:
        return 2 * (self.size - 1)

    @property
    def has_table(self) -> bool:
        """Whether we keep its fixtures and table, and do not only rate its clubs."""
        return bool(self.zones)

    @property
    def borders(self) -> list[int]:
        """The last place above each line that parts a zone from the rest of the table."""
        return [zone.first - 1 if zone.last == self.size else zone.last for zone in self.zones]

    def places(self, name: str, clubs: int) -> range:
        """A zone's rows, from 0, in a table of so many clubs: the last zone stays at its foot."""
        zone = next(zone for zone in self.zones if zone.name == name)
        shift = clubs - self.size if zone.last == self.size else 0
        return range(max(zone.first - 1 + shift, 0), min(zone.last + shift, clubs))


def _read_competitions() -> dict[str, Competition]:
    text = files(__package__).joinpath("competitions.toml").read_text("utf-8")
    return {
        key: msgspec.convert(fields | {"key": key}, Competition, str_keys=True)
        for key, fields in tomllib.loads(text).items()
    }


COMPETITIONS = _read_competitions()
PREMIER_LEAGUE, CHAMPIONSHIP = COMPETITIONS["premier-league"], COMPETITIONS["championship"]
TABLE_LEAGUES = tuple(each for each in COMPETITIONS.values() if each.has_table)
_LEAGUES = {(each.country, each.tier): each for each in COMPETITIONS.values() if each.tier}


def league_at(tier: int, country: str = PREMIER_LEAGUE.country) -> Competition:
    return _LEAGUES[country, tier]
