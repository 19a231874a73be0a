"""Runs every commentary experiment that the docs quote, and sets out the findings as tables."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
from rich.table import Column, Table
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from inference.commentary.actions import Action
from inference.commentary.classifier import MARGIN_COLUMNS, Classifier
from inference.commentary.timeline import build_timeline
from inference.commentary.transcript import read_transcript
from training.evaluation.tables import text_table
from training.fetch import Fetcher
from training.fit.classifier import fit_classifier
from training.papers.commentary import scoring
from training.papers.commentary.baseline import CurvePoint, fit_baseline, learning_curve
from training.papers.commentary.scoring import MIN_LINES, ClassifierScores, Classify, GoalCount
from training.sources.commentary import espn
from training.sources.commentary.corpus import (
    Corpus,
    read_corpus,
    read_unisoccer,
    read_validation_phrases,
)
from training.sources.commentary.examples import (
    FOLDS,
    UNISOCCER_LABELS,
    Example,
    ExampleSplit,
    Label,
    hold_out,
)

CHAMPIONS = "Spain"
COMPONENTS = 3
SHUFFLES = 10_000

BASELINE, HIERARCHY, SHIPPED = MODELS = ("Paper", "Hierarchy", "Touchline")
ESPN, UNISOCCER, REPORTERS, FANS = SOURCES = ("ESPN", "UniSoccer", "goal.com", "Fans")
FANS_VALIDATION = "Fans, validation"
UNSPLIT = "UniSoccer, blocked shots as labelled"


@dataclass(frozen=True)
class MatchPoint:
    home: str
    away: str
    place: tuple[float, ...]  # Along each component.

    @property
    def champions_opponent(self) -> str | None:
        return {self.home: self.away, self.away: self.home}.get(CHAMPIONS)


@dataclass(frozen=True)
class Component:
    variance: float  # Its share of the whole.
    leading_actions: tuple[Action, ...]  # Those that grow most along it.


@dataclass(frozen=True)
class EuroMap:
    matches: tuple[MatchPoint, ...]
    components: tuple[Component, ...]
    p_value: float  # How often as many random matches centre as far out as the champions' do.


@dataclass(frozen=True)
class Findings:
    scores: Mapping[str, Mapping[str, ClassifierScores]]  # By test set, then by model.
    goals: Mapping[str, GoalCount]  # By method of counting.
    validation_goals: GoalCount  # In the matches that train, each held out in its turn.
    curve: Sequence[CurvePoint]
    euro: EuroMap


def measure_classifiers(fetcher: Fetcher, shipped: Classifier) -> Findings:
    corpus = read_corpus(fetcher)
    models = _models(corpus.training, shipped)
    unsplit = read_unisoccer(fetcher, UNISOCCER_LABELS | {"clearance": Label(Action.CLEARANCE)})
    reporters, validation_goals = _cross_validate_reporters(corpus)
    scores = {
        **_both_readings(ESPN, models, corpus.espn),
        **_both_readings(UNISOCCER, models, corpus.unisoccer),
        UNSPLIT: _score_each(models, unsplit.test),
        REPORTERS: reporters,
        FANS_VALIDATION: _score_each(models, read_validation_phrases()),
        FANS: _score_each(models, corpus.phrases.test),
    }
    methods = {
        "A leading “GOAL”": scoring.by_pattern,
        **{f"{name}, line by line": scoring.by_lines(model) for name, model in models.items()},
        f"{SHIPPED}, as !classify counts": scoring.by_timeline(shipped),
    }
    matches = scoring.read_played_matches(fetcher)
    goals = {name: scoring.count_goals(count, matches) for name, count in methods.items()}
    curve = learning_curve(corpus.reporters)
    return Findings(scores, goals, validation_goals, curve, map_euro(fetcher, shipped))


def _models(training: Sequence[Example], classifier: Classifier) -> dict[str, Classify]:
    weights, bias = classifier.weights.copy(), classifier.bias.copy()
    weights[:, MARGIN_COLUMNS] = bias[MARGIN_COLUMNS] = 0
    return {
        BASELINE: fit_baseline(training).classify,
        HIERARCHY: replace(classifier, weights=weights, bias=bias, temperature=1).classify,
        SHIPPED: classifier.classify,
    }


def _score_each(
    models: Mapping[str, Classify], test: Sequence[Example]
) -> dict[str, ClassifierScores]:
    return {name: scoring.score_classifier(model, test) for name, model in models.items()}


def _both_readings(
    source: str, models: Mapping[str, Classify], split: ExampleSplit
) -> dict[str, dict[str, ClassifierScores]]:
    """An action may qualify for macro-F1 by the test lines it has left, or by those it had."""
    left = _score_each(models, split.test)
    had = {name: replace(scores, sizes=split.written) for name, scores in left.items()}
    return {source: left, f"{source}, wider": had}


def _cross_validate_reporters(corpus: Corpus) -> tuple[dict[str, ClassifierScores], GoalCount]:
    """The shipped model has seen all of these matches, so each fold gets models of its own."""
    tested: list[Example] = []
    predicted: dict[str, list[Action]] = {name: [] for name in MODELS}
    counts: list[GoalCount] = []
    for fold in range(FOLDS):
        split = hold_out(corpus.reporters, fold)
        training = replace(corpus, reporters=split.training).training
        tested += split.test
        classifier = fit_classifier(training)
        matches = scoring.labelled_matches(line for line in corpus.reporters if line.fold == fold)
        counts.append(scoring.count_goals(scoring.by_timeline(classifier), matches))
        for name, model in _models(training, classifier).items():
            predicted[name] += model([example.text for example in split.test])
    scores = {name: scoring.score(tested, actions) for name, actions in predicted.items()}
    return scores, GoalCount(*map(sum, zip(*map(astuple, counts), strict=True)))


def map_euro(fetcher: Fetcher, classifier: Classifier, seed: int = 0) -> EuroMap:
    """The paper's last experiment, on Euro 2024: principal components of each match's actions."""
    rows: dict[int, list[str]] = defaultdict(list)
    for remark in espn.read_remarks(fetcher, espn.EURO):
        rows[remark.match].append(f"{remark.clock} {remark.text}")
    counts = [
        build_timeline(read_transcript("\n".join(match)), classifier).counts
        for match in rows.values()
    ]
    analysis = PCA(COMPONENTS)
    vectors = np.array([[count[action] for action in Action] for count in counts], dtype=float)
    places = analysis.fit_transform(scale(vectors))

    pairings = espn.read_pairings(fetcher, set(rows))
    matches = tuple(
        MatchPoint(pairings[match].home, pairings[match].away, tuple(place))
        for match, place in zip(rows, places.tolist(), strict=True)
    )
    components = tuple(
        Component(float(variance), tuple(list(Action)[at] for at in np.argsort(-loadings)[:2]))
        for variance, loadings in zip(
            analysis.explained_variance_ratio_, analysis.components_, strict=True
        )
    )
    return EuroMap(matches, components, _p_value(matches, np.random.default_rng(seed)))


def _p_value(matches: tuple[MatchPoint, ...], random: np.random.Generator) -> float:
    places = np.array([match.place for match in matches])
    is_champions = np.array([match.champions_opponent is not None for match in matches])
    shuffled = random.permuted(np.tile(is_champions, (SHUFFLES, 1)), axis=1)
    distances = np.linalg.norm(shuffled @ places, axis=1)
    return float(np.mean(distances >= np.linalg.norm(is_champions @ places)))


def commentary_tables(findings: Findings) -> list[Table]:
    return [table(findings) for table in (_sources, _actions, _goals, _curve, _euro)]


def _sources(findings: Findings) -> Table:
    rows = []
    for source, scores in findings.scores.items():
        shipped = scores[SHIPPED]
        macro = [scores[model].macro_f1 for model in MODELS]
        figures = ["–" if f1 is None else f"{f1:.3f}" for f1 in macro]
        sizes = [f"{shipped.lines:,}", str(len(shipped.common))]
        rows.append([source, *sizes, *figures, f"{shipped.accuracy:.1%}"])
    return _figure_table(
        f"Commentary: macro-F1 over actions with {MIN_LINES} or more unseen lines",
        ["Test set", "Lines", "Actions", *MODELS, "Accuracy"],
        rows,
        f"Wider: actions that had {MIN_LINES} lines before repeats were dropped. "
        "Accuracy is Touchline’s, on all lines. goal.com and Fans are model-labelled.",
    )


def _actions(findings: Findings) -> Table:
    cells = {
        (source, score.action): f"{score.precision:.2f} {score.recall:.2f} {score.lines:>4}"
        for source in SOURCES
        for score in findings.scores[source][SHIPPED].actions
    }
    rows = [[action, *(cells.get((source, action), "") for source in SOURCES)] for action in Action]
    return _figure_table("Commentary: precision, recall and lines", ["Action", *SOURCES], rows)


def _goals(findings: Findings) -> Table:
    truth, validation = next(iter(findings.goals.values())), findings.validation_goals
    return _figure_table(
        f"Goals in {truth.matches} Premier League commentaries ({truth.scored} were scored)",
        ["Method", "Counted", "Matches exactly right"],
        [
            [method, str(count.counted), str(count.exact_matches)]
            for method, count in findings.goals.items()
        ],
        f"Validation: {validation.exact_matches} of {validation.matches} other matches are right.",
    )


def _curve(findings: Findings) -> Table:
    rows = []
    for point in findings.curve:
        errors = (point.training_error, point.random_error, point.match_error)
        rows.append([f"{point.lines:,}", *(f"{error:.1%}" for error in errors)])
    return _figure_table(
        "The paper’s classifier: error in 4-fold validation",
        ["Balanced lines", "Training", "Random folds", "Folds by match"],
        rows,
    )


def _euro(findings: Findings) -> Table:
    euro = findings.euro
    return _figure_table(
        f"Euro 2024: principal components of {len(euro.matches)} matches",
        ["Component", "Variance", "Grows with"],
        [
            [str(number), f"{component.variance:.0%}", ", ".join(component.leading_actions)]
            for number, component in enumerate(euro.components, 1)
        ],
        f"Random matches lie as far out as {CHAMPIONS}’s {euro.p_value:.0%} of the time.",
    )


def _figure_table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], caption: str | None = None
) -> Table:
    figures = (Column(heading, justify="right") for heading in headings[1:])
    return text_table(title, [headings[0], *figures], rows, caption)
