"""Competitions as data: `competitions.toml` lists those we know."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from importlib.resources import files

import msgspec


class Format(StrEnum):
    LEAGUE = "league"  # Every club hosts every other once.
    KNOCKOUT = "knockout"
    LEAGUE_THEN_KNOCKOUT = "league, then knockout"


class TieBreak(StrEnum):
    GOAL_DIFFERENCE = "goal difference"
    GOALS_SCORED = "goals scored"
    HEAD_TO_HEAD_POINTS = "head-to-head points"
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
    zones: tuple[Zone, ...] = ()
    tie_breaks: tuple[TieBreak, ...] = ()
    source_names: Mapping[str, str] = field(default_factory=dict)
    deductions: Mapping[int, Mapping[str, int]] = field(default_factory=dict)  # By season and club.

    @property
    def rounds(self) -> int:
        return 2 * (self.size - 1)

    def zone(self, name: str) -> Zone:
        return next(zone for zone in self.zones if zone.name == name)


def _read_competitions() -> dict[str, Competition]:
    text = files(__package__).joinpath("competitions.toml").read_text("utf-8")
    return {
        key: msgspec.convert(fields | {"key": key}, Competition, str_keys=True)
        for key, fields in tomllib.loads(text).items()
    }


COMPETITIONS = _read_competitions()
PREMIER_LEAGUE, CHAMPIONSHIP = COMPETITIONS["premier-league"], COMPETITIONS["championship"]
