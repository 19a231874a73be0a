"""A labelled line, and the rules that keep test lines apart from training lines."""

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


@dataclass(frozen=True)
class Example:
    match: str
    text: str
    wording: str  # The text without its names and numbers.
    action: Action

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
class Split:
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


def split(training: Sequence[Example], test: Sequence[Example]) -> Split:
    """Drops repeats within each side, and test lines whose wording is seen in training."""
    seen = {example.wording for example in training}
    unseen = distinct(line for line in test if line.wording not in seen)
    written = Counter({line.text: line.action for line in test}.values())
    return Split(distinct(training), unseen, written)


def hold_out(examples: Sequence[Example], fold: int) -> Split:
    return split(
        [example for example in examples if example.fold != fold],
        [example for example in examples if example.fold == fold],
    )
