"""Reads a scoreboard and a clock as a commentator would."""

from collections.abc import Mapping, Sequence

from inference.simulator.incidents import Clock, Fact, Incident
from inference.simulator.parameters import HALF_MINUTES

EARLY_MINUTES = 10
BREAK_LOOMS = 42
LATE_MINUTE = 83
QUICK_MINUTES = 4
ROUT_MARGIN = 4
THRILLER_GOALS = 5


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
