"""openfootball: results of the European and English cups. They come weeks late, or never."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import NamedTuple

from inference.football.clubs import COUNTRIES, canonical_in
from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE, Competition
from inference.football.leagues import CupStage
from inference.football.seasons import SHORT_MONTHS, season_name, season_start
from training.sources.collector import Collector
from training.sources.reading import LONGEST_QUOTE, MOST_GOALS, FormatError, SourceFile
from training.sources.tables import CupResultRow

NAME = "openfootball"
FIRST_SEASON = 2015
CUPS = [each for each in COMPETITIONS.values() if NAME in each.source_names]
FIRST_QUALIFIERS, FIRST_ENGLISH_CUPS = 2024, 2018
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
KICKOFF = timedelta(hours=19)  # Times are local and often missing, and only the day matters.
NEUTRAL_ROUNDS = {"fa-cup": ("Final", "Semifinals")}  # Elsewhere, only the final.
LONGEST_LINE = 200

DAY = re.compile(rf"\[?({'|'.join(WEEKDAYS)}) ({'|'.join(SHORT_MONTHS)})[/ ](\d\d?)\b")
MATCH = re.compile(r"(?:\d\d?[.:]\d\d +)?(\S.*?) +v +(\S.*?)(?: +(\d+-\d.*|\[.*))?")
CLUB = re.compile(r"(.+) \(([A-Z]{3})\)")
# After extra time or penalties, the score at 90 minutes is the first in brackets.
SCORE = re.compile(r"(?:.*(?:a\.e\.t\.|pen\.) \()?(\d+)-(\d+)(?:$|[,)]| \()")
SHOOT_OUT = re.compile(r"(\d\d?)-(\d\d?) pen\.")


class _Entry(NamedTuple):
    line: int
    round: str
    day: re.Match[str] | None
    match: re.Match[str]


def address(season: int, cup: Competition, suffix: str = "") -> str:
    repository = "england" if cup.country == PREMIER_LEAGUE.country else "champions-league"
    path = f"{repository}/master/{season_name(season)}/{cup.source_names[NAME]}{suffix}.txt"
    return f"https://raw.githubusercontent.com/openfootball/{path}"


def collect(collector: Collector) -> None:
    """England's cups only check the ratings, so they come only with the history."""
    is_history = collector.since <= FIRST_SEASON
    cups = [cup for cup in CUPS if is_history or cup.country != PREMIER_LEAGUE.country]
    for season in collector.seasons(FIRST_SEASON):
        for cup in cups:
            for suffix, stage in _files(cup, season):
                read = partial(read_results, season=season, cup=cup, stage=stage)
                url = address(season, cup, suffix)
                collector.pull(url, read, season, settles=season_start(season), optional=True)


def _files(cup: Competition, season: int) -> list[tuple[str, CupStage]]:
    if cup.country == PREMIER_LEAGUE.country:
        return [("", CupStage.MAIN)] * (season >= FIRST_ENGLISH_CUPS)
    return [("", CupStage.MAIN)] + [("q", CupStage.QUALIFYING)] * (season >= FIRST_QUALIFIERS)


def read_results(
    file: SourceFile, season: int, cup: Competition, stage: CupStage
) -> list[CupResultRow]:
    """Matches that are yet to be played, or were cancelled or awarded, are left out."""
    entries = list(_entries(file.text()))
    if not entries:
        raise FormatError("lists no matches")
    played = [each for each in entries if each.match[3] and "[" not in each.match[3]]
    return file.each(played, partial(_result, season, cup, stage))


def _entries(text: str) -> Iterator[_Entry]:
    heading, day = "", None
    for number, whole in enumerate(text.splitlines(), 1):
        line = " ".join(whole[:LONGEST_LINE].partition("#")[0].split())
        if line.startswith(("»", "▪")):
            heading = line[1:].rpartition(",")[2].strip()
        elif match := MATCH.fullmatch(line):
            yield _Entry(number, heading, day, match)
        elif line:  # After a date that cannot be read, matches have none.
            day = DAY.match(line)


def _result(season: int, cup: Competition, stage: CupStage, entry: _Entry) -> CupResultRow:
    found = SCORE.match(entry.match[3])
    if not found or max(score := (int(found[1]), int(found[2]))) > MOST_GOALS:
        raise FormatError(
            f"has {entry.match[3][:LONGEST_QUOTE]!r} on line {entry.line}, not a score"
        )
    clubs, countries = zip(*(_club(cup, entry, side) for side in (1, 2)), strict=True)
    if stage is CupStage.MAIN and entry.round in NEUTRAL_ROUNDS.get(cup.key, ("Final",)):
        stage = CupStage.NEUTRAL
    kickoff, kicks = _kickoff(season, entry), SHOOT_OUT.match(entry.match[3])
    shoot_out = (int(kicks[1]), int(kicks[2])) if kicks else None
    return CupResultRow(season, cup.key, kickoff, clubs, countries, score, stage, shoot_out)


def _club(cup: Competition, entry: _Entry, side: int) -> tuple[str, str]:
    name, country = entry.match[side], cup.country
    if found := CLUB.fullmatch(name):
        name, country = found[1], COUNTRIES.get(found[2], found[2])
    elif country != PREMIER_LEAGUE.country:
        raise FormatError(f"gives no country for {name[:LONGEST_QUOTE]!r} on line {entry.line}")
    return canonical_in(country, name), country


def _kickoff(season: int, entry: _Entry) -> datetime:
    """A date seldom has its year, but its day of the week fits only one of the season's two."""
    if entry.day:
        weekday, month, day = entry.day.groups()
        for year in (season, season + 1):
            first = datetime(year, SHORT_MONTHS.index(month) + 1, 1, tzinfo=UTC)
            moment = first + timedelta(days=int(day) - 1)
            if moment.month == first.month and WEEKDAYS[moment.weekday()] == weekday:
                return moment + KICKOFF
    raise FormatError(f"has no day of {season_name(season)} for the match on line {entry.line}")
