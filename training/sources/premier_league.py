"""The Premier League's own feed: kick-off times, full-time scores and announced XIs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import IO, Annotated, TypeVar
from urllib.parse import urlencode

import msgspec
from msgspec.structs import replace

from inference.football.clubs import canonical
from inference.football.formations import FORMATIONS
from inference.football.records import Player
from training.fetch import NotFoundError, SourceError, short_address
from training.sources.collector import LEAST_SHARE_KEPT, UK_TIME, Collector, season_end
from training.sources.fpl_files import LINES
from training.sources.reading import FormatError
from training.sources.tables import FeedMatchRow, SideFigures, TeamSheetRow, Visit

T = TypeVar("T")
Id = Annotated[int, msgspec.Meta(ge=0, le=10**12)]

NAME = "Premier League feed"
BASE = "https://sdp-prem-prod.premier-league-prod.pulselive.com/api"
FIRST_SEASON = 2026  # Until then other sources give the formations.
COMPETITION = 8
PAGE_SIZE = 100
MOST_PAGES = 50
ANNOUNCED_BEFORE = timedelta(minutes=90)
LONGEST_DELAY = timedelta(hours=12)  # Any longer, and the XIs are picked again.
CALLED_OFF = re.compile("postponed|abandoned|cancelled|suspended", re.IGNORECASE)


class _Message(msgspec.Struct, rename="camel"):
    """Part of an answer, under the feed's own names."""


class _Club(_Message):
    name: str
    score: Annotated[int, msgspec.Meta(ge=0, le=30)] | None = None
    red_cards: Id | None = None


class _ListedMatch(_Message):
    match_id: Id
    period: str
    home_team: _Club
    away_team: _Club
    kickoff: datetime | None = None
    season: int | None = None
    match_week: Id | None = None
    result_type: str | None = None


class _Paging(_Message):
    cursor: str | None = msgspec.field(default=None, name="_next")


class _Page(_Message):
    pagination: _Paging
    data: list[_ListedMatch]


class _Player(_Message):
    id: Id
    first_name: str | None = None
    last_name: str | None = None
    known_name: str | None = None
    position: str = ""


class _Shape(_Message):
    formation: str | None = None
    lineup: list[list[Id]] = []


class _Sheet(_Message):
    players: list[_Player]
    formation: _Shape | None


class _Sheets(msgspec.Struct):
    home_team: _Sheet
    away_team: _Sheet


def list_address(season: int, cursor: str | None = None) -> str:
    query = {"competition": COMPETITION, "season": season, "_limit": PAGE_SIZE}
    return f"{BASE}/v2/matches?{urlencode(query | {'_next': cursor} if cursor else query)}"


def collect(collector: Collector) -> None:
    for season in collector.seasons(min(FIRST_SEASON, collector.season)):
        collect_matches(collector, season)
        matches = collector.warehouse.rows(FeedMatchRow, season)
        collect_sheets(collector, season, matches)


def collect_matches(collector: Collector, season: int) -> None:
    url = list_address(season)
    if collector.holds(url) and collector.visits[url].at >= season_end(season):
        collector.found = True
        return
    stored = collector.warehouse.rows(FeedMatchRow, season)
    try:
        matches = _with_unlisted(list(_listed_matches(collector, season)), stored)
    except NotFoundError:
        if collector.holds(url):
            raise
        collector.missing.append(short_address(url))
        return
    except FormatError as error:
        raise SourceError(f"{short_address(url)} {error}.") from error
    if matches:
        withdrawn = _withdrawn_sheets(stored, matches)
        collector.save([*matches, *withdrawn, Visit(url, collector.now, True, None)])
        collector.found = True


def _listed_matches(collector: Collector, season: int) -> Iterator[FeedMatchRow]:
    cursor = None
    for _ in range(MOST_PAGES):
        with collector.fetcher.open(list_address(season, cursor)) as file:
            matches, following = read_page(file, season)
        yield from matches
        # A mirror of plain files gives the same page whatever the cursor.
        if not matches or following in (None, "", cursor):
            return
        cursor = following
    raise FormatError(f"runs to more than {MOST_PAGES} pages")


def _with_unlisted(
    matches: list[FeedMatchRow], stored: Sequence[FeedMatchRow]
) -> list[FeedMatchRow]:
    """A match that has left the list is postponed until it comes back."""
    if len(matches) < LEAST_SHARE_KEPT * len(stored):
        raise FormatError(f"has shrunk from {len(stored)} matches, as if cut short")
    listed = {(match.home, match.away) for match in matches}
    gone = [match for match in stored if (match.home, match.away) not in listed]
    return matches + [replace(match, is_postponed=True) for match in gone if not match.tallies]


def _withdrawn_sheets(
    stored: Iterable[FeedMatchRow], matches: Iterable[FeedMatchRow]
) -> list[TeamSheetRow]:
    """Empty XIs for matches that have been put off, to replace any that had been announced."""
    kickoffs = {(match.home, match.away): match.kickoff for match in stored}
    withdrawn = []
    for match in matches:
        before = kickoffs.get((match.home, match.away))
        has_moved = before and match.kickoff and match.kickoff - before > LONGEST_DELAY
        if not match.tallies and (match.is_postponed or has_moved):
            withdrawn += [
                TeamSheetRow(match.season, match.home, match.away, is_home, None, [])
                for is_home in (True, False)
            ]
    return withdrawn


def collect_sheets(collector: Collector, season: int, matches: Iterable[FeedMatchRow]) -> None:
    """Asks for each match's XIs once they may be out, until both are seen after kick-off."""
    stored = collector.warehouse.rows(TeamSheetRow, season)
    sides_held = Counter((sheet.home, sheet.away) for sheet in stored if sheet.starters)
    due = [match for match in matches if _may_be_announced(match, collector.now)]
    for done, match in enumerate(due, 1):
        url = f"{BASE}/v3/matches/{match.match_id}/lineups"
        visit, kickoff = collector.visits.get(url), match.kickoff or collector.now
        if visit and visit.at > kickoff and sides_held[match.home, match.away] == 2:
            collector.found = True
        else:
            read = partial(read_sheets, match=match)
            collector.pull(url, read, settles=kickoff + LONGEST_DELAY, optional=True)
        collector.on_progress(done / len(due))


def _may_be_announced(match: FeedMatchRow, now: datetime) -> bool:
    is_near = match.kickoff is not None and match.kickoff - ANNOUNCED_BEFORE <= now
    return is_near and not match.is_postponed


def read_page(file: IO[bytes], season: int) -> tuple[list[FeedMatchRow], str | None]:
    """A page of the season's matches, and the cursor of the next."""
    page = _decode(file, _Page)
    matches = [_match(match, season) for match in page.data if match.season in (season, None)]
    return matches, page.pagination.cursor


def _match(match: _ListedMatch, season: int) -> FeedMatchRow:
    home, away, kickoff = match.home_team, match.away_team, match.kickoff
    if kickoff and kickoff.year not in (season, season + 1):
        raise FormatError(f"puts match {match.match_id} in {kickoff.year}")
    is_off = bool(CALLED_OFF.search(f"{match.period} {match.result_type}"))
    tallies = None
    # A match shows 0-0 before it starts, and the running score after.
    if match.period == "FullTime" and not is_off and None not in (home.score, away.score):
        tallies = _tally(home), _tally(away)
    return FeedMatchRow(
        season,
        canonical(home.name),
        canonical(away.name),
        match.match_id,
        match.match_week,
        kickoff and kickoff.replace(tzinfo=kickoff.tzinfo or UK_TIME).astimezone(UTC),
        is_off or kickoff is None,
        tallies,
    )


def _tally(club: _Club) -> SideFigures:
    return SideFigures(club.score or 0, red_cards=club.red_cards)


def read_sheets(file: IO[bytes], match: FeedMatchRow) -> Iterator[TeamSheetRow]:
    """Each side's XI; until it is announced the lists are empty."""
    sheets = _decode(file, _Sheets)
    for is_home, sheet in ((True, sheets.home_team), (False, sheets.away_team)):
        shape = sheet.formation or _Shape()
        players = {player.id: player for player in sheet.players}
        placed = [code for row in shape.lineup for code in row]
        codes = placed or [code for code in players if players[code].position != "Substitute"]
        if len(codes) == len(set(codes)) == 11:
            starters = [_player(players.get(code, _Player(code))) for code in codes]
            formation = FORMATIONS.get(shape.formation or "") if placed else None
            yield TeamSheetRow(match.season, match.home, match.away, is_home, formation, starters)


def _player(player: _Player) -> Player:
    full_name = player.known_name or " ".join(filter(None, (player.first_name, player.last_name)))
    name = player.known_name or player.last_name or f"Player {player.id}"
    return Player(player.id, name, full_name or name, LINES.get(player.position.lower()))


def _decode(file: IO[bytes], kind: type[T]) -> T:
    try:
        return msgspec.json.decode(file.read(), type=kind, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise FormatError(f"is not as expected ({error})") from error
