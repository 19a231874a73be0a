"""A league's season as a table needs it, and the cup results that link one league to another."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from inference.football.competitions import COMPETITIONS, Competition
from inference.football.records import Fixture

UNDATED = datetime.max.replace(tzinfo=UTC)


def playing_order(fixture: Fixture) -> tuple[datetime, str, str]:
    return fixture.kickoff or UNDATED, fixture.home, fixture.away


@dataclass(frozen=True, slots=True)
class LeagueSeason:
    """Outside the Premier League, fixtures are known only days ahead and results come days late."""

    key: str
    season: int
    clubs: tuple[str, ...] = ()  # Those that a source has shown so far.
    fixtures: tuple[Fixture, ...] = ()  # In playing order.
    deductions: Mapping[str, int] = field(default_factory=dict)

    @property
    def competition(self) -> Competition:
        return COMPETITIONS[self.key]

    @property
    def is_complete(self) -> bool:
        """Whether all of its clubs are known, as they are not until each has had a fixture."""
        return len(self.clubs) == self.competition.size

    @property
    def results_until(self) -> datetime | None:
        played = (each.kickoff for each in self.fixtures if each.score and each.kickoff)
        return max(played, default=None)


class CupStage(StrEnum):
    QUALIFYING = "qualifying"
    MAIN = "main"
    NEUTRAL = "neutral"  # A final, or another round that is played at neither club's ground.


class CupResult(NamedTuple):
    season: int
    competition: str
    kickoff: datetime
    clubs: tuple[str, str]  # The hosts first.
    countries: tuple[str, str]
    score: tuple[int, int]  # After 90 minutes.
    stage: CupStage
