"""The warehouse's tables: each source's facts, checked and renamed but not yet joined."""

from datetime import datetime
from typing import ClassVar

import msgspec

from inference.football.formations import Formation
from inference.football.records import Appearance, Line, Market, Player, PlayerStatus

VERSION = 1  # Raise it when a table, or what a source puts in one, changes.
LATEST = 0  # The gameweek under which a season's newest registrations are kept.


class Row(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A row, which its first `key_length` fields identify."""

    table: ClassVar[str]
    key_length: ClassVar[int]


class SideFigures(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """One source's figures for one side of a finished match."""

    goals: int
    xg: float | None = None
    shots: int | None = None
    shots_on_target: int | None = None
    red_cards: int | None = None
    possession: float | None = None


class ResultRow(Row, frozen=True):
    """A match from football-data.co.uk."""

    table = "results"
    key_length = 3
    season: int
    home: str
    away: str
    division: int
    kickoff: datetime
    has_time: bool
    tallies: tuple[SideFigures, SideFigures]
    pre_match: Market | None
    closing: Market | None


class ClubRow(Row, frozen=True):
    table = "teams"
    key_length = 2
    season: int
    code: int
    club: str


class PlayerRow(Row, frozen=True):
    """A player under the fantasy game's id, which is his for one season."""

    table = "people"
    key_length = 2
    season: int
    fantasy_id: int
    code: int
    first_name: str
    second_name: str
    web_name: str
    line: Line


class RegistrationRow(Row, frozen=True):
    table = "registrations"
    key_length = 2
    season: int
    gameweek: int
    teams: dict[int, int]  # By fantasy id.


class PlayerNews(msgspec.Struct, array_like=True, frozen=True, gc=False):
    fantasy_id: int
    status: PlayerStatus | None  # None once he has left.
    chance: float | None
    news: str
    price: float | None
    ownership: float | None
    transfers_in: int  # So far this season.


class TeamNewsRow(Row, frozen=True):
    """Every player's availability, as saved after a gameweek."""

    table = "bulletins"
    key_length = 2
    season: int
    gameweek: int
    is_rebuilt: bool  # Written weeks later, with that later day's news and signings.
    players: list[PlayerNews]


class GameRow(Row, frozen=True):
    """A league or cup match from FPL-Core; a club outside the league has no team code."""

    table = "games"
    key_length = 2
    season: int
    match_id: str
    is_league: bool
    gameweek: int | None
    home_team: int | None
    away_team: int | None
    kickoff: datetime | None
    is_postponed: bool
    tallies: tuple[SideFigures, SideFigures] | None  # Only once it has finished.


class PerformanceRow(Row, frozen=True):
    """A player's part in a `Game`."""

    table = "performances"
    key_length = 3
    season: int
    match_id: str
    fantasy_id: int
    minutes: int
    from_start: bool | None
    statistics: dict[str, float] | None


class SelectionRow(Row, frozen=True):
    """FPL-Core's line-up for one side of a `Game`, in fantasy ids."""

    table = "selections"
    key_length = 3
    season: int
    match_id: str
    is_home: bool
    formation: Formation | None
    starters: list[int]  # In the order of the formation's slots.
    bench: list[int]


class AppearancesRow(Row, frozen=True):
    """Understat's account of one side, in its own player ids."""

    table = "rosters"
    key_length = 4
    season: int
    home: str
    away: str
    is_home: bool
    formation: Formation | None
    appearances: list[Appearance]


class MatchLogRow(Row, frozen=True):
    """One side's entry in FBref's match logs."""

    table = "logs"
    key_length = 4
    season: int
    home: str
    away: str
    is_home: bool
    possession: float | None
    formation: Formation | None


class PlayerIdRow(Row, frozen=True):
    table = "identities"
    key_length = 1
    code: int
    understat: int | None
    fbref: str | None
    seasons: list[int]  # Those in which he was in the fantasy game.


class SeasonTotalsRow(Row, frozen=True):
    """FBref's totals for one player in one league season."""

    table = "campaigns"
    key_length = 3
    season: int
    league: str
    fbref: str
    line: Line
    minutes: int
    statistics: dict[str, float]


class FeedMatchRow(Row, frozen=True):
    """A match as the Premier League lists it."""

    table = "feed_matches"
    key_length = 3
    season: int
    home: str
    away: str
    match_id: int
    gameweek: int | None
    kickoff: datetime | None
    is_postponed: bool
    tallies: tuple[SideFigures, SideFigures] | None  # Only once it has finished.


class TeamSheetRow(Row, frozen=True):
    """One side's XI as the Premier League announced it."""

    table = "feed_sheets"
    key_length = 4
    season: int
    home: str
    away: str
    is_home: bool
    formation: Formation | None
    starters: list[Player]  # In the order of the formation's slots.


class Visit(Row, frozen=True):
    """Our last request for an address."""

    table = "visits"
    key_length = 1
    url: str
    at: datetime
    was_found: bool
    tag: str | None


class SourceStatus(Row, frozen=True):
    """How a source has fared, for `!status`."""

    table = "sources"
    key_length = 1
    name: str
    last_success: datetime | None  # None if it has never had anything for us.
    last_change: datetime | None
    changed: bool  # In the last attempt.
    failures: int  # Attempts in a row, up to the last, that have failed.


TABLES = tuple(Row.__subclasses__())
