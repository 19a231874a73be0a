"""Measures a classifier: action by action, and by the goals that it counts in a match."""

import io
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from sklearn.metrics import precision_recall_fscore_support

from inference.clubs import canonical
from inference.commentary.actions import GOALS, Action
from inference.commentary.classifier import Classifier
from inference.commentary.timeline import build_timeline
from inference.commentary.transcript import Line
from training.commentary import goalcom
from training.commentary.examples import Example
from training.fetch import Fetcher
from training.sources import football_data

MIN_LINES = 20  # An action with fewer distinct test lines is left out of macro-F1.
LEADING_GOAL = re.compile(r"GO+A+L")

Classify = Callable[[Sequence[str]], list[Action]]
CountGoals = Callable[[Sequence[str]], int]


@dataclass(frozen=True)
class ActionScore:
    action: Action
    lines: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Scores:
    actions: tuple[ActionScore, ...]
    accuracy: float
    sizes: Mapping[Action, int]  # The numbers of lines by which actions qualify for macro-F1.

    @property
    def lines(self) -> int:
        return sum(score.lines for score in self.actions)

    @property
    def common(self) -> list[ActionScore]:
        return [score for score in self.actions if self.sizes[score.action] >= MIN_LINES]

    @property
    def macro_f1(self) -> float | None:
        return fmean(score.f1 for score in self.common) if self.common else None


@dataclass(frozen=True)
class PlayedMatch:
    lines: tuple[str, ...]
    goals: int


@dataclass(frozen=True)
class GoalCount:
    counted: int
    scored: int
    exact_matches: int
    matches: int


def score(examples: Sequence[Example], predicted: Sequence[Action]) -> Scores:
    actual = [example.action for example in examples]
    lines = Counter(actual)
    actions = [action for action in Action if lines[action]]
    measures = precision_recall_fscore_support(actual, predicted, labels=actions, zero_division=0)
    scores = (
        ActionScore(action, lines[action], float(precision), float(recall), float(f1))
        for action, precision, recall, f1, _ in zip(actions, *measures, strict=True)
    )
    accuracy = fmean(a is b for a, b in zip(actual, predicted, strict=True))
    return Scores(tuple(scores), accuracy, lines)


def score_classifier(classify: Classify, examples: Sequence[Example]) -> Scores:
    return score(examples, classify([example.text for example in examples]))


def read_played_matches(fetcher: Fetcher) -> list[PlayedMatch]:
    """goal.com's Premier League commentary, with each match's goals from football-data.co.uk."""
    covered = goalcom.read_premier_league(fetcher)
    file = io.BytesIO(fetcher.get(football_data.address(goalcom.SEASON, 1)))
    goals = {
        (result.home, result.away): sum(tally.goals for tally in result.tallies)
        for result in football_data.read_results(file, goalcom.SEASON, 1)
    }
    return [
        PlayedMatch(match.lines, goals[canonical(match.home), canonical(match.away)])
        for match in covered
    ]


def count_goals(count: CountGoals, matches: Sequence[PlayedMatch]) -> GoalCount:
    counts = [count(match.lines) for match in matches]
    exact = sum(found == match.goals for found, match in zip(counts, matches, strict=True))
    return GoalCount(sum(counts), sum(match.goals for match in matches), exact, len(matches))


def by_pattern(lines: Sequence[str]) -> int:
    return sum(LEADING_GOAL.match(line) is not None for line in lines)


def by_lines(classify: Classify) -> CountGoals:
    return lambda lines: sum(action in GOALS for action in classify(lines))


def by_timeline(classifier: Classifier) -> CountGoals:
    """As `!classify` counts: goal lines, with a goal that is told twice counted once."""
    return lambda lines: build_timeline([Line(text) for text in lines], classifier).goals
