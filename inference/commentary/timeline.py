"""Turns a commentary's lines into the match's events, each counted once and in order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from inference.commentary.actions import GOALS, Action
from inference.commentary.classifier import SURE, Classifier, Verdict
from inference.commentary.context import in_context
from inference.commentary.minutes import Minute
from inference.commentary.transcript import Line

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


@dataclass(frozen=True, slots=True)
class Event:
    action: Action
    text: str
    minute: Minute | None
    chance: float  # That the action is right or, for a goal, that it is one.


@dataclass(frozen=True)
class Timeline:
    events: tuple[Event, ...]  # Oldest first.
    shoot_out: tuple[Event, ...]  # Its kicks, which are not among the events.

    @property
    def counts(self) -> Counter[Action]:
        return Counter(event.action for event in self.events)

    @property
    def goals(self) -> int:
        return sum(event.action in GOALS for event in self.events)

    @property
    def key_events(self) -> list[Event]:
        return [event for event in self.events if event.action in KEY_ACTIONS]


def build_timeline(lines: Sequence[Line], classifier: Classifier) -> Timeline:
    verdicts = classifier.verdicts([line.text for line in lines])
    if _runs_backwards(lines, verdicts):
        lines, verdicts = lines[::-1], verdicts[::-1]
    events = list(map(_event, lines, in_context(lines, verdicts)))
    play, kicks = _part_shoot_out(events)
    return Timeline(tuple(_told_once(list(_without_reposts(play)))), tuple(kicks))


def _event(line: Line, verdict: Verdict) -> Event:
    chance = verdict.goal_chance if verdict.action in GOALS else verdict.chance
    return Event(verdict.action, line.text, line.minute, chance)


def _runs_backwards(lines: Sequence[Line], verdicts: Sequence[Verdict]) -> bool:
    """With no minutes to go by, whistles and changes before the kick-offs give the order away."""
    if len({line.minute for line in lines if line.minute}) > 1:
        return False
    early = [place for place, verdict in enumerate(verdicts) if verdict.action is Action.KICK_OFF]
    late = [place for place, verdict in enumerate(verdicts) if verdict.action in LATE_ACTIONS]
    return bool(early and late) and fmean(late) < fmean(early)


def _part_shoot_out(events: Sequence[Event]) -> tuple[list[Event], list[Event]]:
    play: list[Event] = []
    kicks: list[Event] = []
    is_shoot_out = False
    for event in events:
        if SHOOT_OUT.search(event.text):
            is_shoot_out = True
        elif event.action is Action.KICK_OFF:  # Of another match in the same file.
            is_shoot_out = False
        (kicks if is_shoot_out and event.action in KICKS else play).append(event)
    return play, kicks


def _without_reposts(events: Sequence[Event]) -> Iterator[Event]:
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


def _told_once(events: Sequence[Event]) -> list[Event]:
    kept: list[Event] = []
    for event in events:
        if kept and _is_retelling(kept[-1], event):
            earlier = kept.pop()
            fuller = max(earlier, event, key=lambda each: (not _is_heading(each), each.chance))
            event = replace(fuller, minute=earlier.minute or event.minute)
        kept.append(event)
    return kept


def _is_retelling(first: Event, second: Event) -> bool:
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


def _is_heading(event: Event) -> bool:
    return HEADING.fullmatch(event.text) is not None
