"""The neutral rows that every source writes: its facts, checked and renamed but not yet joined."""

from datetime import datetime

import msgspec

from inference.football.events import EventKind, Minute
from inference.football.formations import Formation
from inference.football.leagues import CupStage
from inference.football.records import (
    Appearance,
    Foot,
    Line,
    Market,
    MatchStatus,
    Player,
    PlayerStatus,
)
from inference.football.shots import Shot

VERSION = 5  # Raise it when a row, or what a source puts in one, changes.
LATEST = 0  # The gameweek of a season's own files, which are rewritten as it goes on.
NO_SEASON = 0  # For a file or a row that spans seasons.


class Visit(msgspec.Struct, frozen=True):
    """The last answer about one of a source's files."""

    url: str
    source: str
    season: int
    at: datetime
    was_found: bool = True
    tag: str | None = None
    faults: tuple[str, ...] = ()  # What was wrong in the parts of it that were set aside.
    was_altered: bool = False  # Its rows differed from those of the visit before.


class SourceStatus(msgspec.Struct, frozen=True):
    """How a source has fared, for `!status`."""

    name: str
    last_success: datetime | None = None  # None until all of its files have been read.
    last_change: datetime | None = None
    changed: bool = False  # In the last attempt.
    failures: int = 0  # Attempts in a row, up to the last, that have failed.


class Row(msgspec.Struct, array_like=True, frozen=True, gc=False):
    season: int


class SideFigures(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """One source's figures for one side of a finished match."""

    goals: int
    xg: float | None = None
    shots: int | None = None
    shots_on_target: int | None = None
    red_cards: int | None = None
    possession: float | None = None


class MatchRow(Row, frozen=True):
    """What one source says of one match."""

    competition: str | None  # None for one that we do not know.
    home: str
    away: str
    kickoff: datetime | None
    status: MatchStatus
    figures: tuple[SideFigures, SideFigures] | None = None  # Only once it has finished.
    gameweek: int | None = None
    match_id: str = ""  # The source's own, which its other rows use.
    club_codes: tuple[int | None, int | None] = (None, None)  # Those of its `ClubRow`s.
    has_time: bool = True
    pre_match: Market | None = None
    closing: Market | None = None


class OtherLeagueRow(MatchRow, frozen=True):
    """One that is kept apart, so that joining the Premier League need not read it."""


class TieRow(MatchRow, frozen=True):
    """What one source says of one cup tie. Its figures include any extra time."""

    sides: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())  # Each club, or those it may yet be.
    serial: str = ""  # The same in all of the source's rows for the match.
    stage: str = ""  # In the source's words.
    had_extra_time: bool | None = None
    had_shoot_out: bool = False
    shoot_out: tuple[int, int] | None = None


class CupResultRow(Row, frozen=True):
    competition: str
    kickoff: datetime
    clubs: tuple[str, str]
    countries: tuple[str, str]
    score: tuple[int, int]  # After 90 minutes.
    stage: CupStage
    shoot_out: tuple[int, int] | None = None


class ClubRow(Row, frozen=True):
    code: int
    club: str


class DeductionRow(Row, frozen=True):
    club: str
    points: int


class PlayerRow(Row, frozen=True):
    """A player as the fantasy game lists him in a gameweek; its id is his for one season."""

    fantasy_id: int
    code: int
    first_name: str
    second_name: str
    web_name: str
    line: Line
    club_code: int | None = None
    gameweek: int = LATEST


class PlayerNews(msgspec.Struct, array_like=True, frozen=True, gc=False):
    fantasy_id: int
    status: PlayerStatus | None  # None once he has left.
    chance: float | None
    news: str
    price: float | None
    ownership: float | None
    transfers_in: int  # So far this season.
    bought: float | None = None  # Per cent of the coming round's purchases.
    sold: float | None = None
    penalty_order: int | None = None


class TeamNewsRow(Row, frozen=True):
    """Every player's availability, as it stands from one gameweek's deadline to the next."""

    gameweek: int
    is_rebuilt: bool  # Written weeks later, with that later day's news and signings.
    players: list[PlayerNews]


class RoundListRow(Row, frozen=True):
    """Each club's players at a past gameweek's deadline, with no word of their fitness."""

    gameweek: int
    deadline: datetime
    squads: dict[str, list[PlayerNews]]


class FriendlyRow(Row, frozen=True):
    """Both sides of a pre-season match."""

    day: str
    minutes: dict[int, int]  # By fantasy id, in the source's order.


class FootRow(Row, frozen=True):
    code: int
    foot: Foot


class PerformanceRow(Row, frozen=True):
    """A player's part in a match."""

    match_id: str
    fantasy_id: int
    minutes: int
    from_start: bool | None
    statistics: dict[str, float] | None


class EventRow(Row, frozen=True):
    """A goal or a red card."""

    match_id: str
    kind: EventKind
    is_home: bool  # For a goal, of the side that gains.
    minute: Minute
    fantasy_id: int | None
    name: str


class ShotsRow(Row, frozen=True):
    """Both sides' shots in a match, with the players in fantasy ids."""

    match_id: str
    shots: list[Shot]


class SelectionRow(Row, frozen=True):
    """One side's line-up, in fantasy ids."""

    match_id: str
    is_home: bool
    formation: Formation | None
    starters: list[int]  # In the order of the formation's slots.
    bench: list[int]


class TieSelectionRow(Row, frozen=True):
    """A league club's starters in a cup tie: each one's fantasy id, if it is given, and name."""

    match_id: str
    club_code: int
    starters: list[tuple[int | None, str]]


class TeamSheetRow(Row, frozen=True):
    """One side's XI as it was announced."""

    match_id: str
    is_home: bool
    formation: Formation | None
    starters: list[Player]  # In the order of the formation's slots.
    manager: int | None = None


class AppearancesRow(Row, frozen=True):
    """All who played for one side, in Understat's ids."""

    home: str
    away: str
    is_home: bool
    formation: Formation | None
    appearances: list[Appearance]


class MatchLogRow(Row, frozen=True):
    """One side's possession and coarse formation."""

    home: str
    away: str
    is_home: bool
    possession: float | None
    formation: Formation | None


class PlayerIdRow(Row, frozen=True):
    code: int
    understat: int | None
    fbref: str | None
    seasons: list[int]  # Those in which he was in the fantasy game.


class SeasonTotalsRow(Row, frozen=True):
    """One player's totals in one league season, under FBref's id."""

    league: str
    fbref: str
    line: Line
    minutes: int
    statistics: dict[str, float]
