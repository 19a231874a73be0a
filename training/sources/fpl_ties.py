"""Reads the cup ties in FPL-Core-Insights' files, with their minutes and line-ups."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from msgspec.structs import asdict, replace

from training.sources import fpl_files as files
from training.sources.reading import CsvLine, SourceFile
from training.sources.tables import PerformanceRow, TieRow, TieSelectionRow
from training.sources.tie_sides import clubs_named

# 26-27-efl-cup-stoke-city-vs-hull-city-2026-08-24 is all that names a club outside the league.
CLUBS_IN_ID = re.compile(rf"(?:{'|'.join(files.MARKS)})(.+?)-vs-(.+?)(?:-\d{{4}}-\d\d-\d\d)?$")


def _key(match_id: str, gameweek: int) -> str:
    """One id can serve both legs, but they are filed under different gameweeks."""
    return f"{match_id} {gameweek}"


def read_ties(file: SourceFile, season: int, gameweek: int) -> list[TieRow]:
    return file.each(files.match_lines(file, league=False), partial(_tie, season, gameweek))


def _tie(season: int, gameweek: int, line: CsvLine) -> TieRow:
    match = files.read_match(season, False, line)
    named = CLUBS_IN_ID.search(match.match_id)
    if match.competition and not named and None in match.club_codes:
        raise line.fault("match_id", "two clubs")
    first, second = (
        clubs_named(named[at].replace("-", " ").title()) if named else () for at in (1, 2)
    )
    return TieRow(
        **asdict(replace(match, gameweek=gameweek, match_id=_key(match.match_id, gameweek))),
        sides=(first, second),
        serial=line.text("match_url").partition("#")[2],
    )


def read_tie_minutes(file: SourceFile, season: int, gameweek: int) -> Iterator[PerformanceRow]:
    for row in files.read_performances(file, season, league=False):
        yield replace(row, match_id=_key(row.match_id, gameweek))


def read_tie_selections(file: SourceFile, season: int, gameweek: int) -> list[TieSelectionRow]:
    """The league's own clubs' starters, most of whom have a name here but no id."""
    lines = [
        line
        for line in files.of_competition(file.csv(("match_id", "is_starting")), league=False)
        if line.text("team_code") and line.text("lineup_status") in ("confirmed", "")
    ]
    sides = defaultdict(list)
    for club, is_starting, line in file.each(lines, _selected):
        if is_starting:
            starter = line.count("player_id"), line.text("player_name")
            sides[_key(line.text("match_id"), gameweek), club].append(starter)
    return [TieSelectionRow(season, *side, starters) for side, starters in sides.items()]


def _selected(line: CsvLine) -> tuple[int, bool, CsvLine]:
    return line.whole("team_code"), line.flag("is_starting"), line
