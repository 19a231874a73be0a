"""Settles doubts about a line's action by what the rest of the commentary says."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from inference.commentary.actions import GOALS, Action
from inference.commentary.classifier import SURE, Classification
from inference.commentary.headlines import GOAL_SHOUT, is_headline
from inference.commentary.transcript import CommentaryLine

CERTAIN = 0.9  # A chance of a goal that outweighs a writer's habit.
STORY_LENGTH = 80  # Characters. A longer line is a reporter's, and no two are worded alike.
ARGUABLE = 0.1  # The least chance of a goal that a penalty award can confirm.
ASSIST = re.compile(r"\bassists?\b", re.IGNORECASE)
IF_ONLY = re.compile(r"\b(would|could|should|almost|nearly|deserve|denie|robbed)", re.IGNORECASE)
POSSIBLE = 0.02  # The least chance of a goal that an assist can confirm.
EXCLAIMED = re.compile(r"[^a-z!]{4,}!+ \w")  # A story that opens in capitals.
NEARBY = 3  # Lines.
PENALTY_MINUTES = 4  # From the award to the kick, at most.
NOT_THE_KICK = re.compile(r"\b(rebound|follow|miss|save|header)", re.IGNORECASE)
SETTLED_KICKS = GOALS | {Action.PENALTY_MISS, Action.DISALLOWED_GOAL}
WHILE_WAITING = frozenset(
    {Action.YELLOW_CARD, Action.RED_CARD, Action.SUBSTITUTE, Action.INJURY, Action.FOUL}
)


def in_context(
    lines: Sequence[CommentaryLine], verdicts: Sequence[Classification]
) -> list[Classification]:
    """Reads lines, which must be oldest first, in the light of their neighbours."""
    verdicts = _by_habit(lines, verdicts)
    revised = list(verdicts)
    for place in _assisted(lines, verdicts):
        revised[place] = replace(verdicts[place], action=Action.GOAL)
    for place, verdict in enumerate(verdicts):
        is_kick = revised[place].action is Action.GOAL or _may_be_the_kick(verdicts, place)
        if is_kick and _is_from_the_spot(lines, verdicts, place):
            revised[place] = replace(verdict, action=Action.PENALTY_GOAL)
    return revised


def _by_habit(
    lines: Sequence[CommentaryLine], verdicts: Sequence[Classification]
) -> Sequence[Classification]:
    """If a reporter shouts "GOAL" at every certain goal, a doubtful story without it is none."""
    goals = [place for place, verdict in enumerate(verdicts) if verdict.action in GOALS]
    quiet = [place for place in goals if not GOAL_SHOUT.match(lines[place].text)]
    has_headlines = any(is_headline(lines[place].text) for place in goals)
    if has_headlines or quiet == goals or any(verdicts[at].goal_chance >= CERTAIN for at in quiet):
        return verdicts
    revised = list(verdicts)
    for place in quiet:
        if len(lines[place].text) >= STORY_LENGTH:
            revised[place] = replace(verdicts[place], action=verdicts[place].if_no_goal)
    return revised


def _may_be_the_kick(verdicts: Sequence[Classification], place: int) -> bool:
    """Whether a line that fell short of a goal is the best account of one that there is."""
    verdict = verdicts[place]
    return (
        verdict.goal_chance >= ARGUABLE
        and not any(each.action in SETTLED_KICKS for each in verdicts[place : place + NEARBY])
        and verdict.action is not Action.PENALTY_AWARDED
    )


def _assisted(lines: Sequence[CommentaryLine], verdicts: Sequence[Classification]) -> Iterator[int]:
    """The likelier neighbour of each line that credits an assist for which no goal accounts."""
    for place, line in enumerate(lines):
        if verdicts[place].action is not Action.PASS or not _credits_assist(line.text):
            continue
        around = verdicts[max(0, place - NEARBY) : place + NEARBY]
        if any(each.action in GOALS or each.action is Action.DISALLOWED_GOAL for each in around):
            continue
        neighbours = [
            at
            for at in (place - 1, place + 1)
            if 0 <= at < len(lines)
            and (verdicts[at].goal_chance >= POSSIBLE or EXCLAIMED.match(lines[at].text))
            and verdicts[at].action not in WHILE_WAITING
        ]
        if neighbours:
            yield max(neighbours, key=lambda at: verdicts[at].goal_chance)


def _credits_assist(text: str) -> bool:
    return bool(ASSIST.search(text)) and not IF_ONLY.search(text)


def _is_from_the_spot(
    lines: Sequence[CommentaryLine], verdicts: Sequence[Classification], place: int
) -> bool:
    """Whether a penalty has just been given, and play has not moved on."""
    if NOT_THE_KICK.search(lines[place].text):
        return False
    for earlier in reversed(range(max(0, place - NEARBY), place)):
        verdict = verdicts[earlier]
        if verdict.action is Action.PENALTY_AWARDED:
            given, scored = lines[earlier].minute, lines[place].minute
            is_late = given and scored and scored.regular - given.regular > PENALTY_MINUTES
            return verdict.chance >= SURE and not is_late
        if verdict.action not in WHILE_WAITING:
            break
    return False
