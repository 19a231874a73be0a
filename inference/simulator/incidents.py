"""What happens in a simulated match, and the facts, read from score and clock, that words need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from inference.commentary.actions import Action
from inference.simulator.contest import Footballer
from inference.simulator.parameters import HALF_MINUTES

EARLY_MINUTES = 10
BREAK_LOOMS = 42
LATE_MINUTE = 83
QUICK_MINUTES = 4
ROUT_MARGIN = 4
THRILLER_GOALS = 5


class Clock(NamedTuple):
    half: int  # 0 or 1.
    elapsed: float  # Minutes since the half began.

    @property
    def minute(self) -> int:
        """As the match clock counts, stopping at 45 and 90."""
        return HALF_MINUTES * self.half + min(int(self.elapsed) + 1, HALF_MINUTES)

    @property
    def added(self) -> int:
        return max(int(self.elapsed) + 1 - HALF_MINUTES, 0)

    def __str__(self) -> str:
        return f"{self.minute}+{self.added}'" if self.added else f"{self.minute}'"


class Fact(StrEnum):
    """Something true of an incident. A phrase lists the facts that it needs."""

    # How a shot came about, and ended.
    BOX = auto()
    RANGE = auto()
    HEADER = auto()
    FOOT = auto()
    OPEN = auto()  # In open play.
    CORNER = auto()  # Straight from one.
    CROSSED = auto()  # From a free kick crossed into the box.
    DIRECT = auto()  # A free kick struck at goal.
    REBOUND = auto()
    COUNTER = auto()
    MOVE = auto()  # After many passes.
    SOLO = auto()  # Without an assist.
    SAVED = auto()
    WIDE = auto()
    BLOCKED = auto()
    WOODWORK = auto()
    DEFLECTED = auto()  # A corner comes next.
    HELD = auto()  # The other side has the ball next.
    # Who did it.
    DEFENDER = auto()
    KEEPER = auto()
    SUBSTITUTE = auto()
    BRACE = auto()
    HAT_TRICK = auto()
    HAUL = auto()  # A fourth goal or more.
    # Fouls, changes and breaks.
    DANGER = auto()  # In the final third.
    SECOND_YELLOW = auto()
    STRAIGHT = auto()
    TEN = auto()  # The first of his side to be sent off.
    TEN_MEN = auto()  # Ten against eleven.
    AGAINST_TEN = auto()
    SINGLE = auto()
    SEVERAL = auto()
    FORCED = auto()
    IN_GOAL = auto()  # A reserve keeper comes on for an outfield player.
    MAKESHIFT = auto()  # An outfield player goes in goal.
    BOLDER = auto()
    SAFER = auto()
    INTERVAL = auto()
    # The score, for the side that acts.
    AHEAD = auto()
    LEVEL = auto()
    BEHIND = auto()
    GOALLESS = auto()
    NARROW = auto()  # One goal in it.
    CLEAR = auto()  # Two or more.
    ROUT = auto()  # Four or more.
    THRILLER = auto()  # Five goals or more, and no more than one in it.
    # What a goal or a result means.
    OPENER = auto()
    EQUALISER = auto()
    LEAD = auto()  # Puts a side ahead after both have scored.
    DOUBLED = auto()
    EXTENDS = auto()
    RUNAWAY = auto()  # Makes it a rout.
    REPLY = auto()  # Leaves a side still behind.
    COMEBACK = auto()  # Ahead, having been behind.
    RESTORED = auto()  # Ahead again.
    QUICK = auto()  # Within minutes of the other side's goal.
    UPSET = auto()
    SNATCHED = auto()  # A result settled by a late goal.
    OUTSHOT = auto()
    # When and where.
    FIRST_HALF = auto()
    SECOND_HALF = auto()
    EARLY = auto()
    BEFORE_BREAK = auto()
    LATE = auto()
    STOPPAGE = auto()  # Added time in the second half.
    HOME = auto()
    AWAY = auto()


@dataclass(frozen=True, slots=True)
class Incident:
    """`side` is that of `player` and `mate`; for an own goal, it is the side that gains."""

    clock: Clock
    action: Action
    side: int
    score: tuple[int, int]  # Afterwards, home first.
    facts: frozenset[Fact]
    player: Footballer | None = None
    mate: Footballer | None = None  # Who gave the pass, or was replaced.
    rival: Footballer | None = None  # Who was fouled, fouled, blocked or scored an own goal.
    keeper: Footballer | None = None  # The other side's.
    number: int = 0  # Minutes added, or passes made.


def holding(claims: Mapping[Fact, object]) -> set[Fact]:
    return {fact for fact, holds in claims.items() if holds}


def lead_of(side: int, score: tuple[int, int]) -> int:
    return score[side] - score[1 - side]


def state_of_play(side: int, score: tuple[int, int], clock: Clock) -> set[Fact]:
    lead = lead_of(side, score)
    return holding(
        {
            Fact.AHEAD: lead > 0,
            Fact.LEVEL: lead == 0,
            Fact.BEHIND: lead < 0,
            Fact.GOALLESS: not any(score),
            Fact.NARROW: abs(lead) == 1,
            Fact.CLEAR: abs(lead) > 1,
            Fact.ROUT: abs(lead) >= ROUT_MARGIN,
            Fact.THRILLER: sum(score) >= THRILLER_GOALS and abs(lead) <= 1,
            Fact.FIRST_HALF: clock.half == 0,
            Fact.SECOND_HALF: clock.half == 1,
            Fact.EARLY: clock.minute <= EARLY_MINUTES,
            Fact.BEFORE_BREAK: BREAK_LOOMS <= clock.minute <= HALF_MINUTES,
            Fact.LATE: clock.minute >= LATE_MINUTE,
            Fact.STOPPAGE: clock.half == 1 and clock.added,
        }
    )


def meaning_of_goal(
    side: int, score: tuple[int, int], clock: Clock, earlier: Sequence[Incident]
) -> set[Fact]:
    """`score` includes the goal, and `earlier` holds the goals before it."""
    lead = lead_of(side, score)
    leads = [lead_of(side, goal.score) for goal in earlier]
    answers = any(
        goal.side != side
        and goal.clock.half == clock.half
        and clock.elapsed - goal.clock.elapsed < QUICK_MINUTES
        for goal in earlier[-1:]
    )
    has_led = max(leads, default=0) > 0
    return holding(
        {
            Fact.OPENER: not earlier,
            Fact.EQUALISER: lead == 0,
            Fact.LEAD: lead == 1 and earlier,
            Fact.DOUBLED: lead == 2,
            Fact.EXTENDS: lead > 1,
            Fact.RUNAWAY: lead == ROUT_MARGIN > max(leads, default=0),
            Fact.REPLY: lead < 0,
            Fact.COMEBACK: lead == 1 and earlier and not has_led,
            Fact.RESTORED: lead == 1 and has_led,
            Fact.QUICK: answers,
        }
    )


def meaning_of_result(side: int, goals: Sequence[Incident]) -> set[Fact]:
    """For the winner, or in a draw for the side that scored last."""
    leads = [lead_of(side, goal.score) for goal in goals]
    settling = [goal for goal in goals if goal.facts & {Fact.OPENER, Fact.EQUALISER, Fact.LEAD}]
    return holding(
        {
            Fact.COMEBACK: leads and leads[-1] > 0 > min(leads),
            Fact.SNATCHED: settling and Fact.LATE in settling[-1].facts,
        }
    )
