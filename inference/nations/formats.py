"""The rules of each World Cup: its hosts, tie-breaks and bracket."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from itertools import combinations

GROUP_SIZE = 4
GROUP_MATCHES = tuple(combinations(range(GROUP_SIZE), 2))
BEST_THIRD = "3"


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
class Format:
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


def _of_32_teams(host: str) -> Format:
    top_half = ("1A", "2B", "1C", "2D", "1E", "2F", "1G", "2H")
    bottom_half = ("1B", "2A", "1D", "2C", "1F", "2E", "1H", "2G")
    bracket = top_half + bottom_half
    criteria = (Criterion.RECORD, Criterion.HEAD_TO_HEAD)
    return Format((host,), criteria, bracket, (host,) * (len(bracket) - 1))


def _of_2026() -> Format:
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
    return Format(hosts, criteria, bracket, venues)


FORMATS = {
    2010: _of_32_teams("South Africa"),
    2014: _of_32_teams("Brazil"),
    2018: _of_32_teams("Russia"),
    2022: _of_32_teams("Qatar"),
    2026: _of_2026(),
}
