"""Turns a commentary's lines into the match's events, each counted once and in order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from inference.commentary.actions import GOALS, Action
from inference.commentary.classifier import SURE, Classification, Classifier
from inference.commentary.context import STORY_LENGTH, in_context
from inference.commentary.headlines import is_headline
from inference.commentary.transcript import CommentaryLine
from inference.football.events import Minute

KEY_ACTIONS = GOALS | {
    Action.DISALLOWED_GOAL,
    Action.PENALTY_AWARDED,
    Action.PENALTY_MISS,
    Action.RED_CARD,
    Action.YELLOW_CARD,
}
LATE_ACTIONS = frozenset({Action.ADDED_TIME, Action.GAME_BREAK, Action.SUBSTITUTE})
STOPPED_CLOCKS = frozenset(map(Minute, (45, 90, 105, 120)))  # May stand for all of added time.
SHOOT_OUT = re.compile(r"shoot.?out (begins|starts)|\d\(\d+\),", re.IGNORECASE)
KICKS = frozenset({Action.GOAL, Action.PENALTY_GOAL, Action.PENALTY_MISS})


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
    events = list(map(_event, lines, in_context(lines, verdicts)))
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
    has_headline = False  # Whether the last event kept has had its own.
    for event in events:
        is_next_headline = has_headline and is_headline(event.text) and not event.minute
        if kept and not is_next_headline and _is_retelling(kept[-1], event):
            earlier = kept.pop()
            has_headline |= is_headline(event.text)
            kept.append(_as_one(earlier, event))
        else:
            has_headline = is_headline(event.text)
            kept.append(event)
    return kept


def _as_one(first: CommentaryEvent, second: CommentaryEvent) -> CommentaryEvent:
    """The fuller telling's words, and the action that either is more exact about."""
    lesser, fuller = sorted(
        (second, first), key=lambda each: (not is_headline(each.text), each.chance)
    )
    is_exact = lesser.action in GOALS - {Action.GOAL} and is_headline(lesser.text)
    surer = lesser if is_exact or fuller.action is Action.SHOT else fuller
    return replace(surer, text=fuller.text, minute=first.minute or second.minute)


def _is_retelling(first: CommentaryEvent, second: CommentaryEvent) -> bool:
    """Whether neighbouring lines tell of one event: a headline and its story, say."""
    if first.minute and second.minute and first.minute != second.minute:
        return False
    is_same_minute = bool(first.minute and second.minute)
    headlines = [event for event in (first, second) if is_headline(event.text)]
    are_goals = first.action in GOALS and second.action in GOALS
    if not are_goals and first.action is not second.action:
        # Under a headline that gives the goal, a story may tell only of the shot.
        is_told = is_same_minute and headlines == [first] and first.action in GOALS
        return is_told and second.action is Action.SHOT
    is_rare = are_goals or first.action in (Action.PENALTY_AWARDED, Action.PENALTY_MISS)
    if len(headlines) == 1 or (is_rare and is_same_minute and first.minute not in STOPPED_CLOCKS):
        return True
    are_stories = max(len(first.text), len(second.text)) >= STORY_LENGTH
    return are_goals and are_stories and min(first.chance, second.chance) < SURE
