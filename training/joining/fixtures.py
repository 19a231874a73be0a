"""A season's fixture list: who plays whom and when, with scores and announced XIs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from inference.records import Fixture, TeamSheet
from training.joining.season import Pairing, SeasonRows

UNDATED = datetime.max.replace(tzinfo=UTC)
PLACEHOLDER_SHARE = 0.9  # Of a gameweek's matches, at one time.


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
