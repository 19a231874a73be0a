"""Measures a classifier: action by action, and by the goals that it counts in a match."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from sklearn.metrics import precision_recall_fscore_support

from inference.commentary.actions import GOALS, Action
from inference.commentary.classifier import Classifier
from inference.commentary.timeline import build_timeline
from inference.commentary.transcript import CommentaryLine
from inference.football.clubs import canonical
from training.fetch import Fetcher
from training.sources import football_data
from training.sources.commentary import corpus
from training.sources.commentary.examples import Example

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
class ClassifierScores:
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
class CommentedMatch:
    lines: tuple[str, ...]
    goals: int


@dataclass(frozen=True)
class GoalCount:
    counted: int
    scored: int
    exact_matches: int
    matches: int


def score(examples: Sequence[Example], predicted: Sequence[Action]) -> ClassifierScores:
    actual = [example.action for example in examples]
    lines = Counter(actual)
    actions = [action for action in Action if lines[action]]
    measures = precision_recall_fscore_support(actual, predicted, labels=actions, zero_division=0)
    scores = (
        ActionScore(action, lines[action], float(precision), float(recall), float(f1))
        for action, precision, recall, f1, _ in zip(actions, *measures, strict=True)
    )
    accuracy = fmean(a is b for a, b in zip(actual, predicted, strict=True))
    return ClassifierScores(tuple(scores), accuracy, lines)


def score_classifier(classify: Classify, examples: Sequence[Example]) -> ClassifierScores:
    return score(examples, classify([example.text for example in examples]))


def read_played_matches(fetcher: Fetcher) -> list[CommentedMatch]:
    """goal.com's Premier League commentary, with each match's goals from football-data.co.uk."""
    covered = corpus.read_premier_league(fetcher)
    scores = football_data.download_scores(fetcher, corpus.GOAL_COM_SEASON)
    return [
        CommentedMatch(match.lines, sum(scores[canonical(match.home), canonical(match.away)]))
        for match in covered
    ]


def labelled_matches(examples: Iterable[Example]) -> list[CommentedMatch]:
    """Whole matches, whose goals are known from their labels. A reposted goal counts once."""
    lines: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        lines[example.match].append(example)
    return [
        CommentedMatch(
            tuple(line.text for line in match),
            len({line.text for line in match if line.action in GOALS}),
        )
        for match in lines.values()
    ]


def count_goals(count: CountGoals, matches: Sequence[CommentedMatch]) -> GoalCount:
    counts = [count(match.lines) for match in matches]
    exact = sum(found == match.goals for found, match in zip(counts, matches, strict=True))
    return GoalCount(sum(counts), sum(match.goals for match in matches), exact, len(matches))


def by_pattern(lines: Sequence[str]) -> int:
    return sum(LEADING_GOAL.match(line) is not None for line in lines)


def by_lines(classify: Classify) -> CountGoals:
    return lambda lines: sum(action in GOALS for action in classify(lines))


def by_timeline(classifier: Classifier) -> CountGoals:
    """As `!classify` counts: goal lines, with a goal that is told twice counted once."""
    return lambda lines: build_timeline([CommentaryLine(text) for text in lines], classifier).goals
