"""Runs every commentary experiment that the docs quote."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from inference.commentary.actions import Action
from inference.commentary.classifier import MARGIN_COLUMNS, Classifier
from training.commentary import scoring, unisoccer
from training.commentary.baseline import CurvePoint, fit_baseline, learning_curve
from training.commentary.corpus import Corpus, read_corpus
from training.commentary.euro import EuroMap, map_euro
from training.commentary.examples import FOLDS, Example, Split, hold_out
from training.commentary.hierarchy import fit_classifier
from training.commentary.labels import UNISOCCER_LABELS, Label
from training.commentary.scoring import Classify, GoalCount, Scores
from training.fetch import Fetcher

BASELINE, HIERARCHY, SHIPPED = MODELS = ("Paper", "Hierarchy", "Touchline")
ESPN, UNISOCCER, REPORTERS, FANS = SOURCES = ("ESPN", "UniSoccer", "goal.com", "Fans")
UNSPLIT = "UniSoccer, blocked shots as labelled"


@dataclass(frozen=True)
class Findings:
    scores: Mapping[str, Mapping[str, Scores]]  # By test set, then by model.
    goals: Mapping[str, GoalCount]  # By method of counting.
    curve: Sequence[CurvePoint]
    euro: EuroMap


def measure(fetcher: Fetcher) -> Findings:
    corpus = read_corpus(fetcher)
    shipped = Classifier.load()
    models = _models(corpus.training, shipped)
    unsplit = unisoccer.read_split(
        fetcher, UNISOCCER_LABELS | {"clearance": Label(Action.CLEARANCE)}
    )
    scores = {
        **_both_readings(ESPN, models, corpus.espn),
        **_both_readings(UNISOCCER, models, corpus.unisoccer),
        UNSPLIT: _score_each(models, unsplit.test),
        REPORTERS: _cross_validate_reporters(corpus),
        FANS: _score_each(models, corpus.phrases.test),
    }
    methods = {
        "A leading “GOAL”": scoring.by_pattern,
        **{f"{name}, line by line": scoring.by_lines(model) for name, model in models.items()},
        f"{SHIPPED}, as !classify counts": scoring.by_timeline(shipped),
    }
    matches = scoring.read_played_matches(fetcher)
    goals = {name: scoring.count_goals(count, matches) for name, count in methods.items()}
    return Findings(scores, goals, learning_curve(corpus.reporters), map_euro(fetcher, shipped))


def _models(training: Sequence[Example], classifier: Classifier) -> dict[str, Classify]:
    weights, bias = classifier.weights.copy(), classifier.bias.copy()
    weights[:, MARGIN_COLUMNS] = bias[MARGIN_COLUMNS] = 0
    return {
        BASELINE: fit_baseline(training).classify,
        HIERARCHY: replace(classifier, weights=weights, bias=bias, temperature=1).classify,
        SHIPPED: classifier.classify,
    }


def _score_each(models: Mapping[str, Classify], test: Sequence[Example]) -> dict[str, Scores]:
    return {name: scoring.score_classifier(model, test) for name, model in models.items()}


def _both_readings(
    source: str, models: Mapping[str, Classify], split: Split
) -> dict[str, dict[str, Scores]]:
    """An action may qualify for macro-F1 by the test lines it has left, or by those it had."""
    left = _score_each(models, split.test)
    had = {name: replace(scores, sizes=split.written) for name, scores in left.items()}
    return {source: left, f"{source}, wider": had}


def _cross_validate_reporters(corpus: Corpus) -> dict[str, Scores]:
    """The shipped model has seen all of these matches, so each fold gets models of its own."""
    tested: list[Example] = []
    predicted: dict[str, list[Action]] = {name: [] for name in MODELS}
    for fold in range(FOLDS):
        split = hold_out(corpus.reporters, fold)
        training = replace(corpus, reporters=split.training).training
        tested += split.test
        for name, model in _models(training, fit_classifier(training)).items():
            predicted[name] += model([example.text for example in split.test])
    return {name: scoring.score(tested, actions) for name, actions in predicted.items()}
