"""The rules of each World Cup, and their use to rank groups and seed brackets, many at once.

The last axis of every array is the tournament. Team `4 * g + i` is member `i` of group `g`.
"""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cache
from importlib.resources import files
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from inference.football.scores import GOAL_COUNTS, MARGINS, POINTS, REGIONS

GROUP_SIZE = 4
GROUP_MATCHES = tuple(combinations(range(GROUP_SIZE), 2))
BEST_THIRD = "3"

Integers = NDArray[np.int32]
Teams = NDArray[np.intp]

# A record is one integer, so that adding records adds points, goal difference and goals, and
# comparing them compares those in turn. Each field has room for three matches.
GOAL_DIFFERENCE = 2**6
POINT = 2**13
PLACE = 2**24  # Outweighs any record or lot.

GRID_POINTS = np.tensordot(POINTS, REGIONS, axes=1).astype(int)
RECORDS = GRID_POINTS * POINT + (MARGINS + GOAL_COUNTS[-1]) * GOAL_DIFFERENCE + GOAL_COUNTS[:, None]
FIRST_RECORDS = RECORDS.astype(np.int32).ravel()
SECOND_RECORDS = RECORDS.T.astype(np.int32).ravel()

GROUP_LETTERS = "ABCDEFGHIJKL"
THIRDS_OPPONENTS = ("1A", "1B", "1D", "1E", "1G", "1I", "1K", "1L")  # Columns of best_thirds.txt.
THIRD_PLACE = 2  # Places count from 0.


class Stage(IntEnum):
    """How far a team went."""

    GROUP = 0
    LAST_32 = 1
    LAST_16 = 2
    QUARTER_FINAL = 3
    SEMI_FINAL = 4
    FINAL = 5
    CHAMPION = 6

    @classmethod
    def with_teams(cls, count: int) -> "Stage":
        """The knockout stage that `count` teams reach."""
        return cls(cls.CHAMPION + 1 - count.bit_length())


class Criterion(StrEnum):
    """A way to separate teams; a record is points, then goal difference, then goals scored."""

    POINTS = "points"
    RECORD = "record"
    HEAD_TO_HEAD = "head to head"  # The record in matches among the teams still level.


@dataclass(frozen=True, slots=True)
class WorldCupFormat:
    hosts: tuple[str, ...]
    criteria: tuple[Criterion, ...]
    # Neighbours meet, and then neighbouring winners. "2B" is the runner-up of group B.
    bracket: tuple[str, ...]
    # The country of each knockout tie, round by round in the bracket's order.
    venues: tuple[str, ...]

    @property
    def stages(self) -> tuple[Stage, ...]:
        """The stages beyond the groups."""
        return tuple(stage for stage in Stage if stage >= Stage.with_teams(len(self.bracket)))


def _of_32_teams(host: str) -> WorldCupFormat:
    top_half = ("1A", "2B", "1C", "2D", "1E", "2F", "1G", "2H")
    bottom_half = ("1B", "2A", "1D", "2C", "1F", "2E", "1H", "2G")
    bracket = top_half + bottom_half
    criteria = (Criterion.RECORD, Criterion.HEAD_TO_HEAD)
    return WorldCupFormat((host,), criteria, bracket, (host,) * (len(bracket) - 1))


def _of_2026() -> WorldCupFormat:
    usa, canada, mexico = hosts = ("United States", "Canada", "Mexico")
    bracket = (
        *("1E", BEST_THIRD, "1I", BEST_THIRD, "2A", "2B", "1F", "2C"),
        *("2K", "2L", "1H", "2J", "1D", BEST_THIRD, "1G", BEST_THIRD),
        *("1C", "2F", "2E", "2I", "1A", BEST_THIRD, "1L", BEST_THIRD),
        *("1J", "2H", "2D", "2G", "1B", BEST_THIRD, "1K", BEST_THIRD),
    )
    venues = (
        *(usa, usa, usa, mexico, canada, usa, usa, usa),  # Last 32, top half.
        *(usa, usa, mexico, usa, usa, usa, canada, usa),  # Last 32, bottom half.
        *(usa, usa, usa, usa, usa, mexico, usa, canada),  # Last 16.
        *(usa,) * 7,  # From the quarter-finals on.
    )
    # Head-to-head came first, and was applied again to any teams that it left level.
    criteria = (Criterion.POINTS, Criterion.HEAD_TO_HEAD, Criterion.HEAD_TO_HEAD, Criterion.RECORD)
    return WorldCupFormat(hosts, criteria, bracket, venues)


FORMATS = {
    2010: _of_32_teams("South Africa"),
    2014: _of_32_teams("Brazil"),
    2018: _of_32_teams("Russia"),
    2022: _of_32_teams("Qatar"),
    2026: _of_2026(),
}


def seed_bracket(rules: WorldCupFormat, scores: NDArray[np.uint8], lots: Integers) -> Teams:
    """The team in each place of the bracket.

    `scores[match, group]` is a cell of the flattened score grid, for each of `GROUP_MATCHES`.
    `lots[member, group]` are all different and below `PLACE`; the higher settles a dead heat.
    """
    results = _results(scores)
    records = results.sum(axis=1, dtype=np.int32)
    places = _refine(_group_places(rules, results, records), lots)
    members = np.arange(GROUP_SIZE, dtype=np.int32)[:, None, None]
    teams = members + GROUP_SIZE * np.arange(lots.shape[1], dtype=np.int32)[:, None]

    seeds = {}
    for place in range(THIRD_PLACE):
        for letter, team in zip(GROUP_LETTERS, _of_place(teams, places, place), strict=False):
            seeds[f"{place + 1}{letter}"] = team
    thirds = {}
    if BEST_THIRD in rules.bracket:
        thirds = _best_thirds(
            *(_of_place(of, places, THIRD_PLACE) for of in (teams, records, lots))
        )
    bracket = [
        thirds[rules.bracket[index - 1]] if seed == BEST_THIRD else seeds[seed]
        for index, seed in enumerate(rules.bracket)
    ]
    return np.array(bracket, dtype=np.intp)


def _results(scores: NDArray[np.uint8]) -> Integers:
    """`results[member, opponent, group]`: what the member took from that match."""
    results = np.zeros((GROUP_SIZE, GROUP_SIZE, *scores.shape[1:]), dtype=np.int32)
    for (first, second), cells in zip(GROUP_MATCHES, scores, strict=True):
        results[first, second] = FIRST_RECORDS.take(cells)
        results[second, first] = SECOND_RECORDS.take(cells)
    return results


def _group_places(rules: WorldCupFormat, results: Integers, records: Integers) -> Integers:
    places = np.zeros_like(records)
    for criterion in rules.criteria:
        match criterion:
            case Criterion.POINTS:
                merit = records // POINT
            case Criterion.RECORD:
                merit = records
            case Criterion.HEAD_TO_HEAD:
                level = places[:, None] == places
                merit = (results * level).sum(axis=1, dtype=np.int32)
        places = _refine(places, merit)
    return places


def _refine(places: Integers, merit: Integers) -> Integers:
    """How many rivals are ahead of each team, once merit has separated those that were level."""
    standing = merit - places * PLACE
    ahead = standing[:, None] > standing
    refined: Integers = ahead.view(np.int8).sum(axis=0, dtype=np.int8).astype(np.int32)
    return refined


def _of_place(values: Integers, places: Integers, place: int) -> Integers:
    """The value of the team that finished in `place`, for each group."""
    chosen: Integers = (values * (places == place)).sum(axis=0, dtype=np.int32)
    return chosen


def _best_thirds(teams: Integers, records: Integers, lots: Integers) -> dict[str, Integers]:
    """The third-placed team that each of `THIRDS_OPPONENTS` meets."""
    places = _refine(_refine(np.zeros_like(records), records), lots)
    through = places < len(THIRDS_OPPONENTS)
    combination = (through << np.arange(len(teams))[:, None]).sum(axis=0)
    placed = np.take_along_axis(teams, thirds_table()[combination].T, axis=0)
    return dict(zip(THIRDS_OPPONENTS, placed, strict=True))


@cache
def thirds_table() -> Teams:
    """FIFA's placing of thirds, by the bit mask of the groups whose thirds went through."""
    text = files(__package__).joinpath("best_thirds.txt").read_text(encoding="utf-8")
    table = np.zeros((2 ** len(GROUP_LETTERS), len(THIRDS_OPPONENTS)), dtype=np.intp)
    for placing in text.split():
        groups = [GROUP_LETTERS.index(letter) for letter in placing]
        table[sum(2**group for group in groups)] = groups
    return table
