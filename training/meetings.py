"""Finds clubs' past meetings in the warehouse, and sums them for the starter."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgspec

from inference.bundles.rivalries import PackagedRivalries
from inference.football.leagues import CupResult
from inference.football.meetings import Meeting, Rivalry
from inference.football.records import Match
from training.sources import football_data
from training.sources.tables import CupResultRow, MatchRow, OtherLeagueRow
from training.warehouse.joining.europe import european_seasons
from training.warehouse.store import WAREHOUSE, WarehouseError, open_warehouse


def stored_meetings(home: Path, clubs: tuple[str, str]) -> list[Meeting]:
    """Those that a sync has brought; none before the first."""
    found: list[Meeting] = []
    with suppress(WarehouseError), open_warehouse(home / WAREHOUSE) as warehouse:
        for kind in (MatchRow, OtherLeagueRow):
            for file, row in warehouse.rows_naming(kind, clubs):
                is_wanted = kind is OtherLeagueRow or file.source == football_data.NAME
                if is_wanted and row.figures and row.kickoff and row.kickoff < file.at:
                    score = row.figures[0].goals, row.figures[1].goals
                    key = str(row.competition)
                    found.append(Meeting(row.season, key, row.kickoff, row.home, row.away, score))
        found += [
            Meeting(tie.season, tie.competition, tie.kickoff, *tie.clubs, tie.score)
            for file, tie in warehouse.rows_naming(CupResultRow, clubs)
            if tie.kickoff < file.at
        ]
    return [each for each in found if {each.home, each.away} == {*clubs}]


def sum_rivalries(path: Path, season: int) -> PackagedRivalries:
    """Of all the meetings before this season."""
    by_club: dict[str, dict[str, Rivalry]] = defaultdict(dict)
    with open_warehouse(path, frozen=True) as warehouse:
        for each in european_seasons(warehouse, 0, []):
            for meeting in map(_meeting, each.results if each.season < season else ()):
                first, second = sorted((meeting.home, meeting.away))
                so_far = by_club[first].get(second, Rivalry())
                by_club[first][second] = so_far.after(meeting, first)
    packed = {club: msgspec.Raw(msgspec.json.encode(own)) for club, own in sorted(by_club.items())}
    return PackagedRivalries(season, packed)


def _meeting(result: Match | CupResult) -> Meeting:
    when = result.season, result.competition, result.kickoff
    if isinstance(result, CupResult):
        return Meeting(*when, *result.clubs, result.score)
    return Meeting(
        *when, result.home.club, result.away.club, (result.home.goals, result.away.goals)
    )
