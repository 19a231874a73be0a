"""Labelled lines: each source's labels as Chevtsov's actions, and test lines kept from training."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mode

from inference.commentary.actions import Action
from inference.commentary.features import NAME_PARTICLES

FOLDS = 4  # As in the paper.
BRACKETED = re.compile(r"\(.*?\)")
OPENERS = (
    "Attempt|Corner|First|Foul|FULL|Full|Goal|HALF|Half|Offside|Own|Penalty|Second|Substitution"
)
NOT_A_NAME = re.compile(rf"(?<![\w'-])(?:[a-z]+|{OPENERS}|Assist|Yellow)\b")

Wordings = tuple[tuple[str, Action], ...]


@dataclass(frozen=True)
class Label:
    """A source's label. One that covers several actions is split by the source's own wording."""

    usually: Action
    unless: Wordings = ()

    def action(self, text: str) -> Action:
        return by_wording(self.unless, text) or self.usually


_ESPN_FOUL = Label(
    Action.FOUL, (("^Penalty", Action.PENALTY_AWARDED), ("wins a free kick", Action.FREE_KICK))
)
_ESPN_FREE_KICK = Label(
    Action.SHOT, (("^Offside", Action.OFFSIDE), ("^Dangerous play", Action.FOUL))
)
_ESPN_REVIEW = Label(
    Action.OTHER, (("^GOAL OVERTURNED", Action.DISALLOWED_GOAL), *_ESPN_FOUL.unless)
)

# Keyed by the feed's type id. Types 77 and 162 hold five mistyped plays, and are left out.
ESPN_LABELS: dict[int, Label] = {
    **dict.fromkeys((66, 122), _ESPN_FOUL),
    68: Label(Action.OFFSIDE),
    **dict.fromkeys((70, 137, 138, 173), Label(Action.GOAL)),
    76: Label(Action.SUBSTITUTE),
    **dict.fromkeys((80, 82, 84, 86, 88), Label(Action.KICK_OFF)),
    **dict.fromkeys((81, 83, 85, 87, 89), Label(Action.GAME_BREAK)),
    93: Label(Action.RED_CARD),
    94: Label(Action.YELLOW_CARD),
    95: Label(Action.CORNER_KICK),
    **dict.fromkeys((96, 142), _ESPN_FREE_KICK),
    97: Label(Action.OWN_GOAL),
    **dict.fromkeys((98, 104), Label(Action.PENALTY_GOAL)),
    **dict.fromkeys((106, 117, 135, 136), Label(Action.SHOT)),
    **dict.fromkeys((113, 114, 115, 140, 174), Label(Action.PENALTY_MISS)),
    # A review's verdict is "other": the goal, card or penalty has a line of its own.
    **dict.fromkeys((171, 172, 175), _ESPN_REVIEW),
}

ESPN_UNTYPED: Wordings = (
    ("^Delay in match.* injury", Action.INJURY),
    ("^Fourth official has announced", Action.ADDED_TIME),
    ("^Match ends", Action.GAME_BREAK),
    ("^(Delay|Lineups are announced)", Action.OTHER),
)

_BLOCKED_SHOT = r"\b(shot|shoots|strikes?|volley|effort)\b.*block|block the shot"
_DISALLOWED = (("disallowed|goal ruled out", Action.DISALLOWED_GOAL),)

UNISOCCER_LABELS: dict[str, Label] = {
    "ball out of play": Label(
        Action.PASS, (("goal kick", Action.GOAL_KICK), ("throw-in", Action.THROW_IN))
    ),
    "ball possession": Label(Action.PASS),
    # UniSoccer calls a blocked shot now a clearance, now a shot. ESPN always calls it a shot.
    "clearance": Label(Action.CLEARANCE, ((_BLOCKED_SHOT, Action.SHOT),)),
    "corner": Label(Action.CORNER_KICK),
    "end of half game": Label(Action.GAME_BREAK),
    "foul with no card": Label(Action.FOUL, _DISALLOWED),
    "free kick": Label(Action.FREE_KICK),
    "goal": Label(
        Action.GOAL,
        (
            ("own (goal|net)", Action.OWN_GOAL),
            ("from the penalty spot|penalty(?! area| box| spot)|spot.kick", Action.PENALTY_GOAL),
        ),
    ),
    "injury": Label(Action.INJURY),
    "lead to corner": Label(Action.CORNER_KICK),
    "off side": Label(Action.OFFSIDE, _DISALLOWED),
    "penalty": Label(
        Action.PENALTY_AWARDED, (("can't convert|fails to score|save", Action.PENALTY_MISS),)
    ),
    "red card": Label(Action.RED_CARD),
    "saved by goal-keeper": Label(Action.SHOT),
    "second yellow card": Label(Action.RED_CARD),
    "shot off target": Label(Action.SHOT),
    "show added time": Label(Action.ADDED_TIME),
    "start of half game": Label(Action.KICK_OFF),
    "substitution": Label(Action.SUBSTITUTE),
    "throw in": Label(Action.THROW_IN),
    "yellow card": Label(Action.YELLOW_CARD),
}


@dataclass(frozen=True)
class Example:
    match: str
    text: str
    wording: str  # The text without its names and numbers.
    action: Action
    weight: float = 1.0  # In training.

    @classmethod
    def of(cls, match: str, text: str, action: Action) -> "Example":
        """For a source that does not mark names: any other word with a capital may be one."""
        words = NOT_A_NAME.findall(BRACKETED.sub("", text))
        wording = " ".join(word for word in words if word not in NAME_PARTICLES)
        return cls(match, text, wording, action)

    @property
    def fold(self) -> int:
        """Every line of a match falls in the same fold."""
        return zlib.crc32(self.match.encode()) % FOLDS


@dataclass(frozen=True)
class ExampleSplit:
    training: tuple[Example, ...]
    test: tuple[Example, ...]
    written: Counter[Action]  # Distinct test lines, with their names, before any were dropped.


def distinct(examples: Iterable[Example]) -> tuple[Example, ...]:
    """One line of each wording, under the label that the source gives it most often."""
    alike: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        alike[example.wording].append(example)
    return tuple(_typical(lines) for lines in alike.values())


def _typical(lines: Sequence[Example]) -> Example:
    action = mode(line.action for line in lines)
    return next(line for line in lines if line.action is action)


def split(training: Sequence[Example], test: Sequence[Example]) -> ExampleSplit:
    """Drops repeats within each side, and test lines whose wording is seen in training."""
    seen = {example.wording for example in training}
    unseen = distinct(line for line in test if line.wording not in seen)
    written = Counter({line.text: line.action for line in test}.values())
    return ExampleSplit(distinct(training), unseen, written)


def hold_out(examples: Sequence[Example], fold: int) -> ExampleSplit:
    return split(
        [example for example in examples if example.fold != fold],
        [example for example in examples if example.fold == fold],
    )


def by_wording(wordings: Wordings, text: str) -> Action | None:
    """The action of the first pattern found in `text`."""
    return next((action for pattern, action in wordings if re.search(pattern, text)), None)
