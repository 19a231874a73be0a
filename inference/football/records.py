"""What the sources tell us, in one neutral vocabulary.

A club is its canonical name, a player his Opta code and a season its first year. Times are UTC.
None, or an absent key, always means "not known", never zero.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

import msgspec

from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE, Competition, Format
from inference.football.events import MatchEvent, PlayFigures
from inference.football.formations import PLAYERS, Formation
from inference.football.shots import Shot
from inference.football.ties import TieEnding, TieTerms

MATCH_LENGTH = timedelta(hours=2)  # From kick-off until what happened is known.
LONGEST_MATCH = timedelta(hours=4)  # With extra time, penalties and a delay.
SAME_OCCASION = timedelta(days=1)  # A match that moves as far as this is played afresh.

# Players' statistics, which are all totals, and what each is called in a reply. FBref's seasons
# and FPL-Core's matches both supply them all, though look-alikes differ in scale.
OUTFIELD_LABELS = {
    "goals": "goals",
    "assists": "assists",
    "shots": "shots",
    "shots_on_target": "shots on target",
    "xg": "expected goals",
    "xa": "expected assists",
    "chances_created": "chances created",
    "touches": "touches",
    "box_touches": "touches in the box",
    "passes": "completed passes",
    "final_third_passes": "passes into the final third",
    "long_balls": "accurate long balls",
    "crosses": "accurate crosses",
    "dribbles": "successful dribbles",
    "dispossessed": "times dispossessed",
    "tackles_won": "tackles won",
    "interceptions": "interceptions",
    "recoveries": "ball recoveries",
    "blocks": "blocked shots",
    "clearances": "clearances",
    "dribbled_past": "times dribbled past",
    "aerials_won": "aerial duels won",
    "fouls": "fouls",
    "fouled": "fouls won",
}
KEEPING_LABELS = {
    "saves": "saves",
    "goals_conceded": "goals conceded",
    "xg_faced": "expected goals on target faced",
    "sweeper_actions": "sweeper actions",
    "high_claims": "crosses claimed",
    "keeper_long_balls": "accurate long kicks",
}
STATISTIC_LABELS = OUTFIELD_LABELS | KEEPING_LABELS
STATISTICS = tuple(STATISTIC_LABELS)

# All that an appearance carries before 2024-25, when it comes from Understat.
BASIC_STATISTICS = ("goals", "assists", "shots", "xg", "xa", "chances_created")


class Line(StrEnum):
    """The part of the team in which a squad list puts a player."""

    KEEPER = "keeper"
    DEFENCE = "defence"
    MIDFIELD = "midfield"
    ATTACK = "attack"


class Foot(StrEnum):
    LEFT = "left"
    RIGHT = "right"


@dataclass(frozen=True, slots=True)
class Player:
    code: int
    name: str  # Short, as on a team sheet: "Ødegaard".
    full_name: str
    line: Line | None = None


class BulkRecord(msgspec.Struct, frozen=True, gc=False):
    """For those that a history holds in tens of thousands: smaller, and quicker to make."""


class Appearance(BulkRecord, frozen=True):
    player: int
    minutes: int
    started: bool
    slot: int | None = None  # Index into the side's `formation.slots`, if a source placed him.
    statistics: Mapping[str, float] = msgspec.field(default_factory=dict)  # Totals for the match.


class Side(BulkRecord, frozen=True):
    """One club's part in a finished match."""

    club: str
    goals: int
    xg: float | None = None
    shots: int | None = None
    shots_on_target: int | None = None
    red_cards: int | None = None
    possession: float | None = None  # Per cent.
    formation: Formation | None = None
    formation_is_coarse: bool = False  # Only FBref's label exists: its 3-4-3 may be a 3-4-2-1.
    appearances: tuple[Appearance, ...] = ()
    manager: int | None = None  # His Opta code.

    @property
    def starters(self) -> tuple[int, ...]:
        return tuple(entry.player for entry in self.appearances if entry.started)


class PlayerStatus(StrEnum):
    AVAILABLE = "available"
    DOUBTFUL = "doubtful"
    INJURED = "injured"
    SUSPENDED = "suspended"
    UNAVAILABLE = "unavailable"


class Outcome(NamedTuple):
    """Three chances that sum to one, from one side's point of view."""

    win: float
    draw: float
    loss: float


@dataclass(frozen=True, slots=True)
class Market:
    """The bookmakers' view of a match with their margin taken out, from the home side."""

    outcome: Outcome
    over_two_goals: float | None = None


@dataclass(frozen=True, slots=True)
class Match:
    """A finished league match, with all that is known of it."""

    season: int
    competition: str
    kickoff: datetime
    home: Side
    away: Side
    pre_match: Market | None = None
    closing: Market | None = None
    shots: tuple[Shot, ...] = ()  # All of them, or none.

    @property
    def id(self) -> str:
        return Fixture(
            self.season, self.home.club, self.away.club, None, competition=self.competition
        ).id

    @property
    def league(self) -> Competition:
        return COMPETITIONS[self.competition]

    @property
    def market(self) -> Market | None:
        """The last odds that are known."""
        return self.closing or self.pre_match

    @property
    def division(self) -> int:
        """Its league's tier, by which clubs are rated."""
        return self.league.tier


@dataclass(frozen=True, slots=True)
class TeamSheet:
    """An announced XI, in the order of the formation's slots when that is known."""

    starters: tuple[int, ...]
    formation: Formation | None


class MatchStatus(StrEnum):
    SCHEDULED = "scheduled"
    ANNOUNCED = "announced"  # Both XIs are out.
    IN_PLAY = "in play"
    FINISHED = "finished"
    POSTPONED = "postponed"
    ABANDONED = "abandoned"

    @property
    def is_off(self) -> bool:
        return self in (MatchStatus.POSTPONED, MatchStatus.ABANDONED)


@dataclass(frozen=True, slots=True)
class Fixture:
    """The one record of a match, played or not."""

    season: int
    home: str
    away: str
    kickoff: datetime | None  # None while it is off, or has no date.
    time_is_set: bool = True  # False for a far-off gameweek's placeholder time.
    gameweek: int | None = None
    score: tuple[int, int] | None = None  # Once it has finished; with extra time, never penalties.
    home_sheet: TeamSheet | None = None
    away_sheet: TeamSheet | None = None
    competition: str = PREMIER_LEAGUE.key
    meeting: int = 1  # 2 where this host may have met this guest earlier in the competition.
    reported: MatchStatus | None = None  # Only where the other fields would imply another.
    feed_id: str = field(default="", compare=False)  # The Premier League feed's number for it.
    events: tuple[MatchEvent, ...] = ()  # The goals and red cards that are known, once it is over.
    figures: PlayFigures | None = None
    tie: TieTerms | None = None  # Only in a cup.
    ending: TieEnding | None = None  # Only in a cup, once it has finished.
    # While one side is undecided, those who may yet be it; that side is named "A or B".
    candidates: tuple[str, ...] | None = None

    @property
    def id(self) -> str:
        """It holds no date, so a rearranged match is the same match. Users' data stores it."""
        first = f"{self.competition} {self.season} {self.home} v {self.away}"
        return first if self.meeting == 1 else f"{first} #{self.meeting}"

    @property
    def status(self) -> MatchStatus:
        if self.score is not None:
            return MatchStatus.FINISHED
        if self.reported:
            return self.reported
        if self.kickoff is None:
            return MatchStatus.POSTPONED
        is_announced = self.home_sheet and self.away_sheet
        return MatchStatus.ANNOUNCED if is_announced else MatchStatus.SCHEDULED

    @property
    def is_off(self) -> bool:
        return self.status.is_off

    @property
    def has_begun(self) -> bool:
        return self.status in (MatchStatus.IN_PLAY, MatchStatus.FINISHED)

    def is_to_come(self, moment: datetime) -> bool:
        """A match with no date is, until it gets one."""
        return not self.has_begun and (self.kickoff is None or moment < self.kickoff)

    @property
    def clubs(self) -> tuple[str, str]:
        return self.home, self.away

    def opponent_of(self, club: str) -> str:
        return self.away if club == self.home else self.home

    def starters(self, side: int) -> tuple[int, ...]:
        """Empty until that side's whole XI has been announced."""
        sheet = (self.home_sheet, self.away_sheet)[side]
        return sheet.starters if sheet and len(set(sheet.starters)) == PLAYERS else ()

    @property
    def is_league(self) -> bool:
        return COMPETITIONS[self.competition].format is Format.LEAGUE

    @property
    def is_reported_late(self) -> bool:
        """Whether it is in one of the leagues with no live feed, whose results take days."""
        return self.is_league and not COMPETITIONS[self.competition].has_squads

    @property
    def is_neutral(self) -> bool:
        return bool(self.tie and self.tie.is_neutral)

    @property
    def billing(self) -> str:
        """Such as "League Cup semi-final, second leg", or just the competition's name."""
        tie = self.tie or TieTerms()
        leg = {1: ", first leg", 2: ", second leg"}.get(tie.leg or 0, "")
        return f"{COMPETITIONS[self.competition].name} {tie.stage}".strip() + leg

    @property
    def score_after_90(self) -> tuple[int, int] | None:
        """What forecasts and picks are judged on; None if extra time may hide it."""
        ending = self.ending or TieEnding()
        if self.score is None or self.is_league or ending.had_extra_time is False:
            return self.score
        if ending.had_extra_time is None and self.tie and not self.tie.may_have_extra_time:
            return self.score
        return ending.normal_time

    @property
    def aggregate(self) -> tuple[int, int] | None:
        """Of a finished second leg whose first is known."""
        if not (self.score and self.tie and self.tie.first_leg):
            return None
        return self.score[0] + self.tie.first_leg[0], self.score[1] + self.tie.first_leg[1]

    @property
    def tie_winner(self) -> str | None:
        """Who went through or took the trophy, if this match settled that and we know who."""
        if not (self.score and self.tie) or self.tie.head_start is None:
            return None
        shoot_out = (self.ending and self.ending.shoot_out) or (0, 0)
        lead = self.tie.head_start + self.score[0] - self.score[1] or shoot_out[0] - shoot_out[1]
        return self.home if lead > 0 else self.away if lead else None


@dataclass(frozen=True, slots=True)
class CupTie:
    """A Premier League club's match in another competition, which explains rotation."""

    club: str
    kickoff: datetime
    minutes: Mapping[int, int]  # By player.
    fixture: Fixture | None = None  # None in a competition that we do not know.
    starters: tuple[int, ...] = ()  # Those whom we can identify, if its XI is known.


class Listing(BulkRecord, frozen=True):
    """One player's entry in a squad list; those who have left are not listed."""

    player: Player
    club: str
    status: PlayerStatus = PlayerStatus.AVAILABLE
    chance: float | None = None  # Of being fit for the next round, 0 to 1.
    news: str = ""
    price: float | None = None  # Fantasy price, in millions of pounds.
    ownership: float | None = None  # Per cent of fantasy teams.
    back_on: datetime | None = None  # The start of the day on which he is due back.
    bought: float | None = None  # Per cent of all fantasy purchases for his club's next round.
    sold: float | None = None  # The same, of sales.
    penalty_order: int | None = None  # 1 for the club's first choice.
    foot: Foot | None = None


@dataclass(frozen=True, slots=True)
class Friendly:
    """One club's part in a pre-season match."""

    club: str
    minutes: Mapping[int, int]  # By player, in the source's order: often that of the team sheet.


@dataclass(frozen=True, slots=True)
class SquadList:
    """Every Premier League squad, as it could be known from `known_at` onward."""

    season: int
    known_at: datetime
    listings: tuple[Listing, ...]
    confirmed_at: datetime | None = None  # The last day on which its source vouched for it.
    friendlies: tuple[Friendly, ...] = ()  # The season's, oldest first.


class PlayerSeason(BulkRecord, frozen=True):
    """FBref's totals for one player in one league season, usable from `known_at`."""

    player: int
    season: int
    known_at: datetime
    league: str
    line: Line
    minutes: int
    statistics: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class History:
    """All that the warehouse knows; each sequence runs oldest first."""

    matches: tuple[Match, ...] = ()
    fixtures: tuple[Fixture, ...] = ()  # The Premier League's.
    squad_lists: tuple[SquadList, ...] = ()
    cup_ties: tuple[CupTie, ...] = ()
    player_seasons: tuple[PlayerSeason, ...] = ()
    players: Mapping[int, Player] = field(default_factory=dict)  # Each in his first line.
    deductions: Mapping[int, Mapping[str, int]] = field(default_factory=dict)  # By season and club.
    cup_fixtures: tuple[Fixture, ...] = ()  # Its clubs', in every cup.
