"""Turns a commentary's lines into the match's events, each counted once and in order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from inference.commentary.actions import GOALS, Action
from inference.commentary.classifier import SURE, Classification, Classifier
from inference.commentary.minutes import Minute
from inference.commentary.transcript import CommentaryLine

KEY_ACTIONS = GOALS | {
    Action.DISALLOWED_GOAL,
    Action.PENALTY_AWARDED,
    Action.PENALTY_MISS,
    Action.RED_CARD,
    Action.YELLOW_CARD,
}
LATE_ACTIONS = frozenset({Action.ADDED_TIME, Action.GAME_BREAK, Action.SUBSTITUTE})
STORY_LENGTH = 80  # Nobody words two goals alike at this length.
STOPPED_CLOCKS = frozenset(map(Minute, (45, 90, 105, 120)))  # May stand for all of added time.
HEADING = re.compile(
    r"\W*(go+a+l+|own goal|penalty|(yellow|red) card|booking|substitution|(half|full).?time)\W*",
    re.IGNORECASE,
)
SHOOT_OUT = re.compile(r"shoot.?out (begins|starts)|\d\(\d+\),", re.IGNORECASE)
KICKS = frozenset({Action.GOAL, Action.PENALTY_GOAL, Action.PENALTY_MISS})

ASSIST = re.compile(r"\bassists?\b", re.IGNORECASE)
IF_ONLY = re.compile(r"\b(would|could|should|almost|nearly|deserve|denie|robbed)", re.IGNORECASE)
POSSIBLE = 0.02  # The least chance of a goal that an assist can confirm.
NEARBY = 3  # Lines.
PENALTY_MINUTES = 4  # From the award to the kick, at most.
NOT_THE_KICK = re.compile(r"\b(rebound|follow|miss|save|header)", re.IGNORECASE)
WHILE_WAITING = frozenset(
    {Action.YELLOW_CARD, Action.RED_CARD, Action.SUBSTITUTE, Action.INJURY, Action.FOUL}
)


@dataclass(frozen=True, slots=True)
class CommentaryEvent:
    action: Action
    text: str
    minute: Minute | None
    chance: float  # That the action is right or, for a goal, that it is one.


@dataclass(frozen=True)
class Timeline:
    events: tuple[CommentaryEvent, ...]  # Oldest first.
    shoot_out: tuple[CommentaryEvent, ...]  # Its kicks, which are not among the events.

    @property
    def counts(self) -> Counter[Action]:
        return Counter(event.action for event in self.events)

    @property
    def goals(self) -> int:
        return sum(event.action in GOALS for event in self.events)

    @property
    def key_events(self) -> list[CommentaryEvent]:
        return [event for event in self.events if event.action in KEY_ACTIONS]


def build_timeline(lines: Sequence[CommentaryLine], classifier: Classifier) -> Timeline:
    verdicts = classifier.verdicts([line.text for line in lines])
    if _runs_backwards(lines, verdicts):
        lines, verdicts = lines[::-1], verdicts[::-1]
    events = list(map(_event, lines, _in_context(lines, verdicts)))
    play, kicks = _part_shoot_out(events)
    return Timeline(tuple(_told_once(list(_without_reposts(play)))), tuple(kicks))


def _event(line: CommentaryLine, verdict: Classification) -> CommentaryEvent:
    chance = verdict.goal_chance if verdict.action in GOALS else verdict.chance
    return CommentaryEvent(verdict.action, line.text, line.minute, chance)


def _runs_backwards(lines: Sequence[CommentaryLine], verdicts: Sequence[Classification]) -> bool:
    """With no minutes to go by, whistles and changes before the kick-offs give the order away."""
    if len({line.minute for line in lines if line.minute}) > 1:
        return False
    early = [place for place, verdict in enumerate(verdicts) if verdict.action is Action.KICK_OFF]
    late = [place for place, verdict in enumerate(verdicts) if verdict.action in LATE_ACTIONS]
    return bool(early and late) and fmean(late) < fmean(early)


def _part_shoot_out(
    events: Sequence[CommentaryEvent],
) -> tuple[list[CommentaryEvent], list[CommentaryEvent]]:
    play: list[CommentaryEvent] = []
    kicks: list[CommentaryEvent] = []
    is_shoot_out = False
    for event in events:
        if SHOOT_OUT.search(event.text):
            is_shoot_out = True
        elif event.action is Action.KICK_OFF:  # Of another match in the same file.
            is_shoot_out = False
        (kicks if is_shoot_out and event.action in KICKS else play).append(event)
    return play, kicks


def _without_reposts(events: Sequence[CommentaryEvent]) -> Iterator[CommentaryEvent]:
    """Live blogs sometimes post a goal's story twice within a half."""
    told: set[tuple[str, Minute | None]] = set()
    for event in events:
        if event.action is Action.GAME_BREAK:
            told.clear()
        if event.action in GOALS and len(event.text) >= STORY_LENGTH:
            if (event.text, event.minute) in told:
                continue
            told.add((event.text, event.minute))
        yield event


def _told_once(events: Sequence[CommentaryEvent]) -> list[CommentaryEvent]:
    kept: list[CommentaryEvent] = []
    for event in events:
        if kept and _is_retelling(kept[-1], event):
            earlier = kept.pop()
            fuller = max(earlier, event, key=lambda each: (not _is_heading(each), each.chance))
            event = replace(fuller, minute=earlier.minute or event.minute)
        kept.append(event)
    return kept


def _is_retelling(first: CommentaryEvent, second: CommentaryEvent) -> bool:
    """Whether neighbouring lines tell of one event: a heading and its story, say."""
    are_goals = first.action in GOALS and second.action in GOALS
    if not are_goals and first.action is not second.action:
        return False
    if first.minute and second.minute:
        if first.minute != second.minute:
            return False
        is_rare = are_goals or first.action in (Action.PENALTY_AWARDED, Action.PENALTY_MISS)
        if is_rare and first.minute not in STOPPED_CLOCKS:
            return True
    if _is_heading(first) != _is_heading(second):
        return True
    are_stories = max(len(first.text), len(second.text)) >= STORY_LENGTH
    return are_goals and are_stories and min(first.chance, second.chance) < SURE


def _is_heading(event: CommentaryEvent) -> bool:
    return HEADING.fullmatch(event.text) is not None


def _in_context(
    lines: Sequence[CommentaryLine], verdicts: Sequence[Classification]
) -> list[Classification]:
    """Reads lines, which must be oldest first, in the light of their neighbours."""
    revised = list(verdicts)
    for place, verdict in enumerate(verdicts):
        if _is_assisted(lines, verdicts, place):
            revised[place] = replace(verdict, action=Action.GOAL)
        if revised[place].action is Action.GOAL and _is_from_the_spot(lines, verdicts, place):
            revised[place] = replace(verdict, action=Action.PENALTY_GOAL)
    return revised


def _is_assisted(
    lines: Sequence[CommentaryLine], verdicts: Sequence[Classification], place: int
) -> bool:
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
