"""A season's fixtures and finished matches, each figure from the best source that has it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar

from inference.football.leagues import playing_order
from inference.football.records import Appearance, Fixture, Match, MatchStatus, Side, TeamSheet
from training.sources import football_data, fpl_core, premier_league
from training.sources.collector import DAY
from training.sources.tables import SideFigures, TeamSheetRow
from training.warehouse.joining.claims import Pairing, SourceClaim
from training.warehouse.joining.lineups import JoinedLineup, Lineups
from training.warehouse.joining.season import SeasonRows
from training.warehouse.joining.squads import PlayerCodes

T = TypeVar("T")

PLACEHOLDER_SHARE = 0.9  # Of a gameweek's matches, at one time.
WIDEST_XG_GAP = 3.0  # Between two sources, for one side.
SCHEDULE_SOURCES = (fpl_core.NAME, premier_league.NAME)  # Those that list coming matches.
# How long each source may take over a result before it is thought to have stopped.
RESULT_DUE = {
    premier_league.NAME: timedelta(days=1),
    fpl_core.NAME: timedelta(days=2),
    football_data.NAME: timedelta(days=10),
}


def fixtures_of(rows: SeasonRows) -> list[Fixture]:
    """All the matches of each competition that has a schedule."""
    scheduled = {
        claims[source].row.competition
        for claims in rows.claims.by_match.values()
        for source in SCHEDULE_SOURCES
        if source in claims
    }
    fixtures = [
        _fixture(rows, pairing)
        for pairing, match in rows.matches.items()
        if match.competition in scheduled
    ]
    fixtures.sort(key=playing_order)
    return _flag_placeholders(fixtures)


def _fixture(rows: SeasonRows, pairing: Pairing) -> Fixture:
    match, claims = rows.matches[pairing], rows.claims.by_match[pairing]
    fixture = Fixture(
        rows.season,
        *pairing,
        match.kickoff,
        gameweek=_first(
            *(claims[name].row.gameweek for name in SCHEDULE_SOURCES if name in claims)
        ),
        score=match.score,
        home_sheet=team_sheet(rows.sheet(pairing, is_home=True)),
        away_sheet=team_sheet(rows.sheet(pairing, is_home=False)),
        competition=match.competition,
        feed_id=claims[premier_league.NAME].row.match_id if premier_league.NAME in claims else "",
    )
    return with_status(fixture, match.status)


def with_status(fixture: Fixture, status: MatchStatus) -> Fixture:
    is_announced = (status, fixture.status) == (MatchStatus.SCHEDULED, MatchStatus.ANNOUNCED)
    is_implied = is_announced or fixture.status is status
    return fixture if is_implied else replace(fixture, reported=status)


def team_sheet(sheet: TeamSheetRow | None) -> TeamSheet | None:
    if sheet is None:
        return None
    return TeamSheet(tuple(player.code for player in sheet.starters), sheet.formation)


def _flag_placeholders(fixtures: Sequence[Fixture]) -> list[Fixture]:
    """Until television has chosen, a gameweek shares one time, as only the last really does."""
    sizes = Counter(fixture.gameweek for fixture in fixtures)
    last = max((gameweek for gameweek in sizes if gameweek), default=None)
    waiting = Counter(
        (fixture.gameweek, fixture.kickoff)
        for fixture in fixtures
        if fixture.score is None and fixture.home_sheet is None
    )

    def is_unset(fixture: Fixture) -> bool:
        together = waiting[fixture.gameweek, fixture.kickoff]
        is_whole_round = together > 1 and together >= PLACEHOLDER_SHARE * sizes[fixture.gameweek]
        return fixture.kickoff is None or (is_whole_round and fixture.gameweek != last)

    return [replace(fixture, time_is_set=not is_unset(fixture)) for fixture in fixtures]


def fixtures_confirmed_at(rows: SeasonRows, fixtures: Sequence[Fixture]) -> datetime | None:
    """When a source last showed us all that it lists of the matches to come."""
    to_play = [fixture for fixture in fixtures if fixture.score is None] or fixtures[-1:]
    listed = (_claims(rows, to_play, source) for source in SCHEDULE_SOURCES)
    return max(map(_confirmed_at, filter(None, listed)), default=None)


def _confirmed_at(claims: Sequence[SourceClaim]) -> datetime:
    """A list of far-off matches is asked about daily, so for a day it counts as just seen."""
    latest = max(claim.file.at for claim in claims)
    return min(
        claim.file.at if fpl_core.is_near(claim.row, latest) else min(claim.file.at + DAY, latest)
        for claim in claims
    )


def stalled_sources(rows: SeasonRows, fixtures: Sequence[Fixture]) -> dict[str, datetime]:
    """Those that answer but have stopped, each with the first kick-off after its last result."""
    stalled = {}
    for source, allowance in RESULT_DUE.items():
        claims = _claims(rows, fixtures, source)
        played = [rows.matches[claim.pairing].kickoff for claim in claims if claim.is_result]
        last = max(filter(None, played), default=None)
        later = [f.kickoff for f in fixtures if f.kickoff and (last is None or f.kickoff > last)]
        if claims and later and max(claim.file.at for claim in claims) > min(later) + allowance:
            stalled[source] = min(later)
    return stalled


def _claims(rows: SeasonRows, fixtures: Sequence[Fixture], source: str) -> list[SourceClaim]:
    by_source = (rows.claims.by_match[fixture.home, fixture.away] for fixture in fixtures)
    return [claims[source] for claims in by_source if source in claims]


def matches_of(rows: SeasonRows, codes: PlayerCodes) -> Iterator[Match]:
    lineups = Lineups(rows, codes)
    for pairing, match in rows.matches.items():
        if match.score is None or match.kickoff is None:
            continue
        priced = match.rows.get(football_data.NAME)
        home, away = lineups.of(pairing)
        yield Match(
            rows.season,
            match.competition,
            match.kickoff,
            _side(rows, pairing, True, match.score[0], home),
            _side(rows, pairing, False, match.score[1], away),
            priced.pre_match if priced else None,
            priced.closing if priced else None,
        )


def _side(
    rows: SeasonRows, pairing: Pairing, is_home: bool, goals: int, lineup: JoinedLineup
) -> Side:
    index = 0 if is_home else 1
    result = rows.matches[pairing].rows.get(football_data.NAME)
    figures = rows.full_time_figures(pairing)
    counted = result.figures[index] if result and result.figures else SideFigures(goals)
    measured = figures[index] if figures else SideFigures(goals)
    log = rows.logs.get((*pairing, is_home))
    sheet = rows.sheet(pairing, is_home)
    logged_formation = log.formation if log else None
    return Side(
        pairing[index],
        goals,
        _likeliest_xg(measured.xg, _players_xg(lineup), counted.xg),
        _first(counted.shots, measured.shots),
        _first(counted.shots_on_target, measured.shots_on_target),
        _first(counted.red_cards, measured.red_cards),
        _first(measured.possession, _logged_possession(rows, pairing, is_home)),
        lineup.formation or logged_formation,
        lineup.formation is None and logged_formation is not None,
        tuple(sorted(lineup.appearances, key=_team_sheet_order)),
        sheet.manager if sheet else None,
    )


def _first(*values: T | None) -> T | None:
    return next((value for value in values if value is not None), None)


def _likeliest_xg(*estimates: float | None) -> float | None:
    """The first that is not far above another; a lost row can make one low, but never high."""
    known = [xg for xg in estimates if xg is not None]
    return next((xg for xg in known if xg <= min(known) + WIDEST_XG_GAP), None)


def _players_xg(lineup: JoinedLineup) -> float | None:
    shares = [entry.statistics["xg"] for entry in lineup.appearances if "xg" in entry.statistics]
    return round(sum(shares), 2) if shares else None


def _logged_possession(rows: SeasonRows, pairing: Pairing, is_home: bool) -> float | None:
    own, other = rows.logs.get((*pairing, is_home)), rows.logs.get((*pairing, not is_home))
    if own and own.possession:
        return own.possession
    return 100 - other.possession if other and other.possession else None


def _team_sheet_order(entry: Appearance) -> tuple[bool, bool, int]:
    return not entry.started, entry.slot is None, entry.slot or 0
