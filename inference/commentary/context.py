"""Reads a commentary's lines in the light of their neighbours."""

import re
from collections.abc import Sequence
from dataclasses import replace

from inference.commentary.actions import GOALS, Action
from inference.commentary.classifier import SURE, Verdict
from inference.commentary.transcript import Line

ASSIST = re.compile(r"\bassists?\b", re.IGNORECASE)
IF_ONLY = re.compile(r"\b(would|could|should|almost|nearly|deserve|denie|robbed)", re.IGNORECASE)
POSSIBLE = 0.02  # The least chance of a goal that an assist can confirm.
NEARBY = 3  # Lines.
PENALTY_MINUTES = 4  # From the award to the kick, at most.
NOT_THE_KICK = re.compile(r"\b(rebound|follow|miss|save|header)", re.IGNORECASE)
WHILE_WAITING = frozenset(
    {Action.YELLOW_CARD, Action.RED_CARD, Action.SUBSTITUTE, Action.INJURY, Action.FOUL}
)


def in_context(lines: Sequence[Line], verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The lines must be oldest first."""
    revised = list(verdicts)
    for place, verdict in enumerate(verdicts):
        if _is_assisted(lines, verdicts, place):
            revised[place] = replace(verdict, action=Action.GOAL)
        if revised[place].action is Action.GOAL and _is_from_the_spot(lines, verdicts, place):
            revised[place] = replace(verdict, action=Action.PENALTY_GOAL)
    return revised


def _is_assisted(lines: Sequence[Line], verdicts: Sequence[Verdict], place: int) -> bool:
    """Whether the next line credits an assist, for which no other goal accounts."""
    following = place + 1
    if following == len(lines) or verdicts[place].goal_chance < POSSIBLE:
        return False
    if verdicts[following].action is not Action.PASS or not _credits_assist(lines[following].text):
        return False
    around = verdicts[max(0, following - NEARBY) : following + NEARBY]
    return not any(
        verdict.action in GOALS or verdict.action is Action.DISALLOWED_GOAL for verdict in around
    )


def _credits_assist(text: str) -> bool:
    return bool(ASSIST.search(text)) and not IF_ONLY.search(text)


def _is_from_the_spot(lines: Sequence[Line], verdicts: Sequence[Verdict], place: int) -> bool:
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
