"""A season's fixtures and finished matches, each fact from the best source that has it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVar

from inference.football.records import Appearance, Fixture, Match, Side, TeamSheet
from training.sources.tables import SideFigures
from training.warehouse.joining.lineups import JoinedLineup, Lineups
from training.warehouse.joining.season import Pairing, SeasonRows
from training.warehouse.joining.squads import PlayerCodes

UNDATED = datetime.max.replace(tzinfo=UTC)
PLACEHOLDER_SHARE = 0.9  # Of a gameweek's matches, at one time.

T = TypeVar("T")


def fixtures_of(rows: SeasonRows, feed_is_fresh: bool) -> list[Fixture]:
    pairings = rows.games.keys() | rows.listed.keys()
    fixtures = [_fixture(rows, pairing, feed_is_fresh) for pairing in pairings]
    fixtures.sort(key=lambda fixture: (fixture.kickoff or UNDATED, fixture.home, fixture.away))
    return _flag_placeholders(fixtures)


def played_at(rows: SeasonRows, pairing: Pairing) -> datetime | None:
    """A finished match's kick-off, from the sources that know it was played."""
    result = rows.results.get(pairing)
    if result and result.has_time:
        return result.kickoff
    played = (rows.listed.get(pairing), rows.games.get(pairing), result)
    return next((row.kickoff for row in played if row and row.tallies and row.kickoff), None)


def _fixture(rows: SeasonRows, pairing: Pairing, feed_is_fresh: bool) -> Fixture:
    game, listed = rows.games.get(pairing), rows.listed.get(pairing)
    schedule = listed if listed and feed_is_fresh else game or rows.listed[pairing]
    kickoff, score = None if schedule.is_postponed else schedule.kickoff, None
    if tallies := next(rows.tallies(pairing), None):
        kickoff, score = played_at(rows, pairing), (tallies[0].goals, tallies[1].goals)
    return Fixture(
        rows.season,
        *pairing,
        kickoff,
        gameweek=(game or schedule).gameweek,
        score=score,
        home_sheet=_sheet(rows, pairing, is_home=True) if kickoff else None,
        away_sheet=_sheet(rows, pairing, is_home=False) if kickoff else None,
    )


def _sheet(rows: SeasonRows, pairing: Pairing, is_home: bool) -> TeamSheet | None:
    sheet = rows.sheets.get((*pairing, is_home))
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


def matches_of(rows: SeasonRows, identities: PlayerCodes) -> Iterator[Match]:
    lineups = Lineups(rows, identities)
    for pairing in rows.results.keys() | rows.games.keys() | rows.listed.keys():
        if not (kickoff := played_at(rows, pairing)):
            continue
        result = rows.results.get(pairing)
        home, away = lineups.of(pairing)
        yield Match(
            rows.season,
            result.division if result else 1,
            kickoff,
            _side(rows, pairing, True, home),
            _side(rows, pairing, False, away),
            result.pre_match if result else None,
            result.closing if result else None,
        )


def _side(rows: SeasonRows, pairing: Pairing, is_home: bool, lineup: JoinedLineup) -> Side:
    index = 0 if is_home else 1
    goals = next(rows.tallies(pairing))[index].goals
    result, figures = rows.results.get(pairing), rows.full_time_figures(pairing)
    counted = result.tallies[index] if result else SideFigures(goals)
    measured = figures[index] if figures else SideFigures(goals)
    log = rows.logs.get((*pairing, is_home))
    logged_formation = log.formation if log else None
    return Side(
        pairing[index],
        goals,
        _first(measured.xg, _players_xg(lineup), counted.xg),
        _first(counted.shots, measured.shots),
        _first(counted.shots_on_target, measured.shots_on_target),
        _first(counted.red_cards, measured.red_cards),
        _first(measured.possession, _logged_possession(rows, pairing, is_home)),
        lineup.formation or logged_formation,
        lineup.formation is None and logged_formation is not None,
        tuple(sorted(lineup.appearances, key=_team_sheet_order)),
    )


def _first(*values: T | None) -> T | None:
    return next((value for value in values if value is not None), None)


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
