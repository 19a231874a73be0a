"""Understat's player files, from vaastav's archive: XIs, positions and xG up to 2024-25.

The same pass through the archive reads the fantasy game's players and rounds.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from inference.football.clubs import CLUBS, canonical
from inference.football.formations import PLAYERS, Formation, Spot
from inference.football.records import Appearance, Line
from training.fetch import MEGABYTE
from training.sources import fpl_core
from training.sources.collector import Collector
from training.sources.fantasy_rounds import FantasySeason
from training.sources.fpl_files import NAME_COLUMNS
from training.sources.reading import CsvLine, FormatError, SourceFile, read_archive
from training.sources.tables import AppearancesRow, PlayerRow, RoundListRow

NAME = "Understat"
ADDRESS = (
    "https://codeload.github.com/vaastav/Fantasy-Premier-League/tar.gz/"
    "81980c1d597a1eab8764e3f5189b3a6f20939da8"
)
MAX_BYTES = 500 * MEGABYTE
FIRST_SEASON = 2020  # Before it, most XIs lack the players who had left by 2021.
MEMBERS = re.compile(
    r"/data/(?P<season>\d{4})-\d\d/"
    r"(players_raw|gws/gw(?P<round>\d\d?)|understat/(?!understat_)[^/]*_(?P<player>\d{1,9}))\.csv$"
)
STATISTICS = {
    "goals": "goals",
    "assists": "assists",
    "shots": "shots",
    "xg": "xG",
    "xa": "xA",
    "chances_created": "key_passes",
}
REQUIRED = (
    "season",
    "date",
    "h_team",
    "a_team",
    "roster_id",
    "position",
    "time",
    *STATISTICS.values(),
)
PLAYER_COLUMNS = ("id", "code", "element_type", *NAME_COLUMNS)
LINES = {"1": Line.KEEPER, "2": Line.DEFENCE, "3": Line.MIDFIELD, "4": Line.ATTACK}

# Understat's names for each formation's outfield slots, in the slots' order.
SHAPES = {
    "DR DC DC DL DMC DMC AMR AMC AML FW": Formation.F4231,
    "DR DC DC DL MC MC MC FWR FW FWL": Formation.F433,
    "DR DC DC DL MR MC MC ML FW FW": Formation.F442,
    "DR DC DC DL MR MC MC ML AMC FW": Formation.F4411,
    "DR DC DC DL DMC MR MC MC ML FW": Formation.F4141,
    "DR DC DC DL MR MC MC MC ML FW": Formation.F451,
    "DR DC DC DL DMC DMC AMC AMC FW FW": Formation.F4222,
    "DR DC DC DL MC MC MC AMC FW FW": Formation.F4312,
    "DR DC DC DL DMC MC MC AMC FW FW": Formation.F41212,
    "DR DC DC DL MC MC MC AMC AMC FW": Formation.F4321,
    "DR DC DC DL DMC MR MC ML FW FW": Formation.F4132,
    "DC DC DC DMR MC MC DML AMC AMC FW": Formation.F3421,
    "DC DC DC DMR MC MC DML FWR FW FWL": Formation.F343,
    "DC DC DC MR MC MC ML AMC FW FW": Formation.F3412,
    "DC DC DC DMR MC MC MC DML FW FW": Formation.F352,
    "DC DC DC DMR MC MC MC DML AMC FW": Formation.F3511,
    "DC DC DC DMC MR MC MC ML FW FW": Formation.F3142,
    "DC DC DC DMC DMC AMR AMC AMC AML FW": Formation.F3241,
    "DC DC DC MC MC MC AMR AMC AML FW": Formation.F3331,
    "DR DC DC DC DL MC MC MC FW FW": Formation.F532,
    "DR DC DC DC DL MR MC MC ML FW": Formation.F541,
}
_BY_POSITIONS = {
    tuple(sorted(["GK", *layout.split()])): (["GK", *layout.split()], formation)
    for layout, formation in SHAPES.items()
}
# Who holds in a midfield three is judged by xG and xA per minute so far, from this start.
PRIOR_THREAT, PRIOR_MINUTES = 0.4, 180
MEMORY = 0.93  # The weight that the past keeps with each new match.


class UnderstatMatch(NamedTuple):
    date: str
    season: int
    home: str
    away: str


class UnderstatLine(NamedTuple):
    """One player's line for one match."""

    roster_id: int
    player: int
    position: str
    minutes: int
    statistics: dict[str, float]


def collect(collector: Collector) -> None:
    collector.pull_pinned(ADDRESS, read_appearances, MAX_BYTES)


def read_appearances(file: SourceFile) -> Iterator[PlayerRow | RoundListRow | AppearancesRow]:
    ties: dict[UnderstatMatch, dict[int, UnderstatLine]] = defaultdict(dict)
    seasons: dict[int, FantasySeason] = {}
    for member, text in read_archive(file.stream, MEMBERS):
        season = int(member["season"])
        fantasy = seasons.setdefault(season, FantasySeason(season))
        if member["player"]:
            _gather(ties, int(member["player"]), file.parse_csv(text, REQUIRED))
        elif not member["round"]:
            lines = file.parse_csv(text, PLAYER_COLUMNS)
            fantasy.add_players(lines)
            if season < fpl_core.FIRST_SEASON:
                yield from _people(lines, season)
        elif season >= FIRST_SEASON:
            fantasy.add_round(file, int(member["round"]), text)
    for fantasy in seasons.values():
        yield from fantasy.rows()
    if not ties:
        raise FormatError("holds no player's matches")
    threat: dict[int, tuple[float, float]] = defaultdict(lambda: (PRIOR_THREAT, PRIOR_MINUTES))
    for tie in sorted(ties):
        parts = sorted(ties.pop(tie).values())
        for part in parts:
            total, minutes = threat[part.player]
            created = part.statistics["xg"] + part.statistics["xa"]
            threat[part.player] = MEMORY * total + created, MEMORY * minutes + part.minutes
        if tie.season >= FIRST_SEASON:
            yield from _sides(tie, parts, threat)


def _people(lines: Sequence[CsvLine], season: int) -> Iterator[PlayerRow]:
    for record in lines:
        first, second, web = map(record.text, NAME_COLUMNS)
        line = record.choice("element_type", LINES)
        yield PlayerRow(season, record.whole("id"), record.whole("code"), first, second, web, line)


def _gather(
    ties: dict[UnderstatMatch, dict[int, UnderstatLine]], player: int, lines: Sequence[CsvLine]
) -> None:
    """Adds a career's Premier League matches, which later seasons' folders repeat."""
    for record in lines:
        home = canonical(record.text("h_team"))
        is_abroad = home in CLUBS and CLUBS[home].country != "England"
        if is_abroad or (season := record.whole("season")) < FIRST_SEASON - 1:
            continue
        parts = ties[
            UnderstatMatch(record.text("date"), season, home, canonical(record.text("a_team")))
        ]
        if player not in parts:
            parts[player] = _part(record, player)


def _part(record: CsvLine, player: int) -> UnderstatLine:
    totals = {name: round(record.number(column) or 0, 3) for name, column in STATISTICS.items()}
    position = record.name("position")
    return UnderstatLine(record.whole("roster_id"), player, position, record.whole("time"), totals)


def _sides(
    tie: UnderstatMatch, parts: Sequence[UnderstatLine], threat: Mapping[int, tuple[float, float]]
) -> Iterator[AppearancesRow]:
    """Both sides of a match whose 22 starters we have: the home side's rows come first."""
    starts = [index for index, part in enumerate(parts) if part.position != "Sub"]
    if len(starts) != 2 * PLAYERS:
        return
    for is_home, side in ((True, parts[: starts[PLAYERS]]), (False, parts[starts[PLAYERS] :])):
        formation, slots = _place([part for part in side if part.position != "Sub"], threat)
        appearances = [
            Appearance(player, minutes, position != "Sub", slots.get(player), statistics)
            for _, player, position, minutes, statistics in side
        ]
        yield AppearancesRow(tie.season, tie.home, tie.away, is_home, formation, appearances)


def _place(
    starters: Sequence[UnderstatLine], threat: Mapping[int, tuple[float, float]]
) -> tuple[Formation | None, dict[int, int]]:
    """The formation and each starter's slot.

    Understat lists those who share a position in no useful order, so a holding slot goes to the
    least threatening of them, and which of the others stood on the right is not known.
    """
    shape = _BY_POSITIONS.get(tuple(sorted(part.position for part in starters)))
    if shape is None:
        return None, {}
    positions, formation = shape
    holding_first = sorted(
        range(PLAYERS), key=lambda slot: formation.slots[slot].spot is not Spot.DM
    )
    waiting = sorted(starters, key=lambda part: threat[part.player][0] / threat[part.player][1])
    slots = {}
    for slot in holding_first:
        part = next(part for part in waiting if part.position == positions[slot])
        waiting.remove(part)
        slots[part.player] = slot
    return formation, slots
