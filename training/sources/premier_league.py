"""The Premier League's own feed: each match's status and score, announced XIs, and deductions."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Annotated, NamedTuple, TypeVar
from urllib.parse import urlencode

import msgspec

from inference.football.clubs import canonical
from inference.football.competitions import PREMIER_LEAGUE, Competition
from inference.football.formations import FORMATIONS, PLAYERS
from inference.football.records import MatchStatus, Player
from inference.football.scores import DRAW, POINTS, WIN
from inference.football.seasons import season_of
from training.fetch import Fetcher, NotFoundError
from training.sources.collector import Collector, Reader, season_end
from training.sources.feed_squads import collect_feet
from training.sources.fpl_files import LINES
from training.sources.reading import (
    LONGEST_QUOTE,
    MOST_GOALS,
    MOST_RED_CARDS,
    UK_TIME,
    FormatError,
    SourceFile,
)
from training.sources.tables import DeductionRow, MatchRow, SideFigures, TeamSheetRow

T = TypeVar("T")
Id = Annotated[int, msgspec.Meta(ge=0, le=10**12)]

NAME = "Premier League feed"
BASE = "https://sdp-prem-prod.premier-league-prod.pulselive.com/api"
FIRST_SEASON = 2026  # Until then other sources give the formations.
COMPETITION = PREMIER_LEAGUE.source_names[NAME]
PAGE_SIZE = 100
MOST_PAGES = 50
ANNOUNCED_BEFORE = timedelta(minutes=90)
LONGEST_DELAY = timedelta(hours=12)  # Any longer, and the XIs are picked again.
NOT_STARTED = re.compile("postponed|cancelled", re.IGNORECASE)
NOT_COMPLETED = re.compile("abandoned|suspended", re.IGNORECASE)
LARGEST_DEDUCTION = 100


class FeedMessage(msgspec.Struct, rename="camel"):
    """Part of an answer, under the feed's own names."""


class FeedClub(FeedMessage):
    name: str
    score: Annotated[int, msgspec.Meta(ge=0, le=MOST_GOALS)] | None = None
    red_cards: Annotated[int, msgspec.Meta(ge=0, le=MOST_RED_CARDS)] | None = None


class _Filed(FeedMessage):
    competition_id: int | str | None = None


class _ListedMatch(FeedMessage):
    match_id: Id
    period: str
    home_team: FeedClub
    away_team: FeedClub
    kickoff: datetime | None = None
    season: int | None = None
    match_week: Id | None = None
    result_type: str | None = None


class _Paging(FeedMessage):
    cursor: str | None = msgspec.field(default=None, name="_next")


class _Page(FeedMessage):
    pagination: _Paging
    data: list[msgspec.Raw]  # Decoded one by one, so that a bad match costs no other.


class _Player(FeedMessage):
    id: Id
    first_name: str | None = None
    last_name: str | None = None
    known_name: str | None = None
    position: str = ""


class _Shape(FeedMessage):
    formation: str | None = None
    lineup: list[list[Id]] = []


class _Coach(FeedMessage):
    id: Id | None = None
    type: str | None = None


class _Sheet(FeedMessage):
    players: list[_Player]
    formation: _Shape | None
    managers: list[_Coach] | None = None


class _Sheets(msgspec.Struct):
    home_team: _Sheet
    away_team: _Sheet


class _Totals(FeedMessage):
    won: Id
    drawn: Id
    points: int


class _Entry(FeedMessage):
    team: FeedClub
    overall: _Totals


class _Table(FeedMessage):
    entries: list[msgspec.Raw]


class _Standings(FeedMessage):
    tables: list[_Table]


class SheetsDue(NamedTuple):
    match: MatchRow
    url: str
    read: Reader
    settles: datetime


def list_address(
    season: int, competition: Competition = PREMIER_LEAGUE, cursor: str | None = None
) -> str:
    query = {"competition": competition.source_names[NAME], "season": season, "_limit": PAGE_SIZE}
    return f"{BASE}/v2/matches?{urlencode(query | {'_next': cursor} if cursor else query)}"


def standings_address(season: int) -> str:
    return f"{BASE}/v5/competitions/{COMPETITION}/seasons/{season}/standings"


def collect(collector: Collector) -> None:
    for season in collector.seasons(min(FIRST_SEASON, collector.season)):
        collect_matches(collector, season)
        if collector.holds_season(season):
            url, read = standings_address(season), partial(read_deductions, season=season)
            collector.pull(url, read, season, settles=season_end(season), optional=True)
            collect_sheets(collector, collector.rows(MatchRow, season))
            collect_feet(
                collector, season, f"{BASE}/v2/competitions/{COMPETITION}/seasons/{season}"
            )


def collect_matches(collector: Collector, season: int) -> None:
    """The first page's tag says nothing of the others, so the list is always read."""
    url, read = list_address(season), partial(read_matches, collector.fetcher, season)
    collector.pull(url, read, season, settles=season_end(season), optional=True, conditional=False)


def collect_sheets(collector: Collector, matches: Iterable[MatchRow]) -> None:
    due = sheets_due(matches, collector.now)
    for done, (match, url, read, settles) in enumerate(due, 1):
        collector.pull(url, read, match.season, settles=settles, optional=True)
        collector.on_progress(done / len(due))


def sheets_due(matches: Iterable[MatchRow], now: datetime) -> list[SheetsDue]:
    """How to ask for the XIs of each match whose XIs may be out."""
    due = {
        match.match_id: SheetsDue(
            match,
            f"{BASE}/v3/matches/{match.match_id}/lineups",
            partial(read_sheets, season=match.season, match_id=match.match_id),
            match.kickoff + LONGEST_DELAY,
        )
        for match in matches
        if match.kickoff and match.kickoff - ANNOUNCED_BEFORE <= now and not match.status.is_off
    }
    return list(due.values())


def read_matches(fetcher: Fetcher, season: int, file: SourceFile) -> Iterator[MatchRow]:
    for listed in pages(fetcher, season, PREMIER_LEAGUE, file):
        yield from filter(None, file.each(listed, partial(read_match, season, PREMIER_LEAGUE)))


def pages(
    fetcher: Fetcher, season: int, competition: Competition, first: SourceFile
) -> Iterator[list[msgspec.Raw]]:
    content, cursor = first.stream.read(), None
    for _ in range(MOST_PAGES):
        page = decode(content, _Page)
        yield page.data
        # A mirror of plain files gives the same page whatever the cursor.
        if not page.data or page.pagination.cursor in (None, "", cursor):
            return
        cursor = page.pagination.cursor
        try:
            content = fetcher.get(list_address(season, competition, cursor))
        except NotFoundError:
            raise FormatError("lacks one of its pages") from None
    raise FormatError(f"runs to more than {MOST_PAGES} pages")


def read_match(season: int, competition: Competition, content: msgspec.Raw) -> MatchRow | None:
    """A mirror of plain files gives one list, whatever season and competition are asked for."""
    # A match that names no competition is the league's.
    if str(decode(content, _Filed).competition_id or COMPETITION) != competition.source_names[NAME]:
        return None
    match = decode(content, _ListedMatch)
    if match.season not in (season, None):
        return None
    home, away = match.home_team, match.away_team
    kickoff = match.kickoff and match.kickoff.replace(tzinfo=match.kickoff.tzinfo or UK_TIME)
    if kickoff and (kickoff.year not in (season, season + 1) or season_of(kickoff) != season):
        raise FormatError(f"puts match {match.match_id} on {kickoff.date()}, in another season")
    status = _status(match)
    return MatchRow(
        season,
        competition.key,
        canonical(home.name),
        canonical(away.name),
        kickoff and kickoff.astimezone(UTC),
        status,
        # A match shows 0-0 before it starts, and the running score after.
        (_figures(match, home), _figures(match, away)) if status is MatchStatus.FINISHED else None,
        match.match_week,
        str(match.match_id),
    )


def _status(match: _ListedMatch) -> MatchStatus:
    """A rearranged match keeps its old result type until it is played, so the period decides."""
    if match.period == "PreMatch":
        return MatchStatus.SCHEDULED
    if NOT_COMPLETED.search(f"{match.period} {match.result_type}"):
        return MatchStatus.ABANDONED
    if NOT_STARTED.search(match.period):
        return MatchStatus.POSTPONED
    return MatchStatus.FINISHED if match.period == "FullTime" else MatchStatus.IN_PLAY


def _figures(match: _ListedMatch, club: FeedClub) -> SideFigures:
    if club.score is None:
        raise FormatError(f"has no score for {club.name[:LONGEST_QUOTE]} in match {match.match_id}")
    return SideFigures(club.score, red_cards=club.red_cards)


def read_deductions(file: SourceFile, season: int) -> list[DeductionRow]:
    tables = decode(file.stream.read(), _Standings).tables
    entries = [entry for table in tables[:1] for entry in table.entries]
    return file.each(entries, partial(_deduction, season))


def _deduction(season: int, content: msgspec.Raw) -> DeductionRow:
    """The points by which a club is short of its wins and draws."""
    entry = decode(content, _Entry)
    totals = entry.overall
    lost = int(POINTS[WIN] * totals.won + POINTS[DRAW] * totals.drawn - totals.points)
    if not 0 <= lost <= LARGEST_DEDUCTION:
        raise FormatError(
            f"gives {entry.team.name[:LONGEST_QUOTE]} points that their results do not explain"
        )
    return DeductionRow(season, canonical(entry.team.name), lost)


def read_sheets(file: SourceFile, season: int, match_id: str) -> Iterator[TeamSheetRow]:
    """Each side's XI; until it is announced the lists are empty."""
    sheets = decode(file.stream.read(), _Sheets)
    for is_home, sheet in ((True, sheets.home_team), (False, sheets.away_team)):
        shape = sheet.formation or _Shape()
        players = {player.id: player for player in sheet.players}
        placed = [code for row in shape.lineup for code in row]
        codes = placed or [code for code in players if players[code].position != "Substitute"]
        if len(codes) == len(set(codes)) == PLAYERS:
            starters = [_player(players.get(code, _Player(code))) for code in codes]
            formation = FORMATIONS.get(shape.formation or "") if placed else None
            managers = (each.id for each in sheet.managers or () if each.type == "Manager")
            yield TeamSheetRow(season, match_id, is_home, formation, starters, next(managers, None))


def read_names(content: bytes) -> dict[int, str]:
    """Of all on both team sheets, substitutes too."""
    sheets = decode(content, _Sheets)
    players = map(_player, sheets.home_team.players + sheets.away_team.players)
    return {player.code: player.name for player in players}


def _player(player: _Player) -> Player:
    full_name = player.known_name or " ".join(filter(None, (player.first_name, player.last_name)))
    name = player.known_name or player.last_name or f"Player {player.id}"
    return Player(player.id, name, full_name or name, LINES.get(player.position.lower()))


def decode(content: bytes | msgspec.Raw, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(content, type=kind, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise FormatError(f"is not as expected ({error})") from error
