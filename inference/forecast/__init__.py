"""What is asked of the predictor, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, TypeVar

from inference.errors import UnknownSquadError
from inference.football.formations import Formation, Slot, Spot
from inference.football.records import Fixture, Outcome, Player, PlayerStatus
from inference.football.scores import EVEN_POSSESSION, ScoreGrid
from inference.roles.archetypes import Role

Part = TypeVar("Part")

OFFENSIVE_POSSESSION = EVEN_POSSESSION  # A side with at least this much played offensively.


class Venue(StrEnum):
    HOME = "home"
    AWAY = "away"
    NEUTRAL = "neutral"

    @property
    def opposite(self) -> "Venue":
        return {Venue.HOME: Venue.AWAY, Venue.AWAY: Venue.HOME}.get(self, self)


class Strength(StrEnum):
    FULL = "full"  # The best XI of those who are fit.
    ROTATED = "rotated"  # The regulars rest, as in an early round of a cup.


@dataclass(frozen=True, slots=True)
class Plan:
    """What the asker has fixed for one side; the predictor fills in the rest."""

    starters: frozenset[int] = frozenset()
    absent: frozenset[int] = frozenset()
    formation: Formation | None = None
    order: tuple[int, ...] = ()  # An announced XI, in the order of the formation's slots.
    placed: tuple[tuple[int, Spot], ...] = ()  # Each starts there, or in the nearest slot to it.
    strength: Strength | None = None

    @property
    def named(self) -> frozenset[int]:
        """All who must start."""
        return self.starters.union(player for player, _ in self.placed)


@dataclass(frozen=True, slots=True)
class PickedPlayer:
    player: Player
    slot: Slot
    role: Role
    chance: float  # Of starting; 1 if the asker named him.
    goal_share: float  # Of this XI's goals.
    assist_share: float


@dataclass(frozen=True, slots=True)
class Lineup:
    formation: Formation
    picks: tuple[PickedPlayer, ...]  # In the order of the formation's slots.


@dataclass(frozen=True, slots=True)
class Absentee:
    """A player who would be in contention, but is doubtful or out."""

    player: Player
    status: PlayerStatus
    news: str


class SquadChance(NamedTuple):
    """One candidate's likely part in the match."""

    player: Player
    start: float
    time: float  # The share of the match that he can expect to play.
    goal_share: float  # The chance that any one of his side's goals is his.
    penalty_order: int | None
    absence: Absentee | None


class Style(NamedTuple):
    offensive: float  # The chance of having at least half of the ball.
    possession: float  # Per cent.


@dataclass(frozen=True, slots=True)
class SideForecast:
    """One club's part. Where we do not know its squad it has no XI, formation or style."""

    club: str
    known_lineup: Lineup | None = None
    formations: Mapping[Formation, float] = field(default_factory=dict)  # The likeliest first.
    style: Style | None = None
    bench: tuple[PickedPlayer, ...] = ()  # The likeliest substitutes, each in his best slot.
    absentees: tuple[Absentee, ...] = ()  # The most missed first.
    is_little_known: bool = False  # We have seen few of its recent Premier League line-ups.
    is_rated: bool = True  # If not, it is taken for a usual club of its tier.
    squad: tuple[SquadChance, ...] = ()
    form: str = ""  # This season's latest league results, such as "WWDLW", the latest last.
    last_formation: Formation | None = None  # This season, if a source gave it.
    rest_days: int | None = None  # Since its last match on the fixture list.
    changes: int | None = None  # In a cup tie, from its last league XI, if that was this season.

    @property
    def has_squad(self) -> bool:
        return self.known_lineup is not None

    @property
    def lineup(self) -> Lineup:
        return self._known(self.known_lineup)

    @property
    def offensive(self) -> float:
        return self._known(self.style).offensive

    @property
    def possession(self) -> float:
        return self._known(self.style).possession

    def _known(self, part: Part | None) -> Part:
        if part is None:
            raise UnknownSquadError(self.club)
        return part


class Cause(StrEnum):
    STRENGTH = "strength"  # The two clubs' ratings, compared.
    VENUE = "venue"
    STAKES = "stakes"  # Late in a season, what each side has to play for.
    LINEUP = "lineup"  # The club's XI, against its usual strength.
    OPPONENT_LINEUP = "opponent lineup"


@dataclass(frozen=True, slots=True)
class Driver:
    """One reason for a forecast."""

    cause: Cause
    effect: float  # What it adds to the club's chance of winning; negative if it hurts.
    players: tuple[Player, ...] = ()  # For a line-up, the regulars whom it misses most.


@dataclass(frozen=True, slots=True)
class Forecast:
    """One match, from the point of view of `club`."""

    club: SideForecast
    opponent: SideForecast
    venue: Venue
    fixture: Fixture | None  # None if no such match is coming.
    grid: ScoreGrid
    drivers: tuple[Driver, ...]  # The strongest first.
    as_of: datetime  # The kick-off of the last match that it has seen.
    going_through: float | None = None  # The club's chance, in a tie whose terms are known.

    @property
    def outcome(self) -> Outcome:
        return self.grid.outcome

    @property
    def is_club_first(self) -> bool:
        """Whether it is at home or, on neutral ground, is named first in the fixture."""
        if self.venue is Venue.NEUTRAL and self.fixture:
            return self.fixture.home == self.club.club
        return self.venue is not Venue.AWAY

    @property
    def sides(self) -> tuple[SideForecast, SideForecast]:
        """The home side first."""
        return (self.club, self.opponent) if self.is_club_first else (self.opponent, self.club)

    @property
    def home_grid(self) -> ScoreGrid:
        return self.grid if self.is_club_first else self.grid.mirrored()
