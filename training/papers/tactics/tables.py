"""The experiment's results as tables, with the paper's figures beside ours."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from rich.progress import Progress
from rich.table import Table
from sklearn.metrics import accuracy_score, confusion_matrix, precision_score, recall_score

from inference.football.records import History
from inference.roles.segmenter import PositionSegmenter
from training.evaluation.measures import paired_interval
from training.evaluation.tables import text_table
from training.papers.tactics import experiment, networks
from training.papers.tactics.dataset import (
    CASE_SEASON,
    HEADS,
    VALIDATIONS,
    GameAppearance,
    InputChoice,
    Scheme,
    collect_games,
)
from training.papers.tactics.experiment import ExperimentResults, RunPredictions, run_experiment

Metric = Callable[[NDArray[np.int64], NDArray[np.int64]], float]
Studies = Mapping[str, ExperimentResults]  # By the name of their set of games.

MODELS = {
    "Feed-forward": ("Feed-forward", InputChoice.PAPER),
    "Wide & Deep": ("Wide & Deep", InputChoice.PAPER),
    "GRN": ("GRN", InputChoice.PAPER),
    "MOS without feature engineering": ("MOS", InputChoice.UNSEGMENTED),
    "MOS": ("MOS", InputChoice.PAPER),
}
ABLATIONS = {
    "The paper's": InputChoice.PAPER,
    "Without the line-up": InputChoice.NO_LINEUP,
    "Without possession": InputChoice.NO_POSSESSION,
    "Only what is known before kick-off": InputChoice.PRE_MATCH,
}
ROLE_CONTRASTS = {
    "The paper's": (InputChoice.PAPER, InputChoice.UNSEGMENTED),
    "Only what is known before kick-off": (
        InputChoice.PRE_MATCH,
        InputChoice.PRE_MATCH_UNSEGMENTED,
    ),
}
TRIPLE = " / ".join(HEADS)


def tactics_tables(
    history: History,
    segmenter: PositionSegmenter,
    epochs: int,
    seed: int,
    progress: Progress,
) -> list[Table]:
    """Run the experiment for the paper's club, and then for all clubs together."""
    club = experiment.CLUB
    games = collect_games(history, segmenter)
    sets = {club: [game for game in games if game.club == club], "All clubs": games}
    studies = {
        f"{name} ({len(chosen):,})": _study(name, chosen, epochs, seed, progress)
        for name, chosen in sets.items()
    }
    return list(experiment_tables(studies))


def _study(
    name: str, games: Sequence[GameAppearance], epochs: int, seed: int, progress: Progress
) -> ExperimentResults:
    def watch(architecture: str) -> networks.OnProgress:
        task = progress.add_task(f"{name}: {architecture}", total=1)
        return lambda share: progress.update(task, completed=share)

    return run_experiment(games, epochs, seed, watch)


def experiment_tables(studies: Studies) -> Iterator[Table]:
    for scheme in VALIDATIONS:
        yield _comparison(
            "Accuracy", accuracy_score, scheme, experiment.PUBLISHED_ACCURACY[scheme], studies
        )
    for name, score, theirs in (
        ("Precision", precision_score, experiment.PUBLISHED_PRECISION),
        ("Recall", recall_score, experiment.PUBLISHED_RECALL),
    ):
        over_classes = partial(score, average="macro", zero_division=0)
        yield _comparison(name, over_classes, Scheme.K_FOLD, theirs, studies)
    for name, results in studies.items():
        yield from _confusions(name, results)
    yield _cases(studies)
    yield _ablations(studies)
    yield _role_gains(studies)


def _comparison(
    title: str, metric: Metric, scheme: Scheme, theirs: Sequence[Sequence[float]], studies: Studies
) -> Table:
    rows = [
        (
            name,
            _joined(f"{figure:.2f}" for figure in figures),
            *(_mean(metric, each, each.select(*model, scheme)) for each in studies.values()),
        )
        for (name, model), figures in zip(MODELS.items(), theirs, strict=True)
    ]
    return text_table(
        f"{title}, {scheme.lower()} (%, {TRIPLE})", ("Model", "Paper", *studies), rows
    )


def _confusions(name: str, results: ExperimentResults) -> Iterator[Table]:
    trials = results.select(*MODELS["MOS"], Scheme.K_FOLD)
    actual = np.concatenate([results.labels[trial.split.test] for trial in trials])
    predicted = np.concatenate([trial.predicted for trial in trials])
    for head, classes in enumerate(results.classes):
        counts = confusion_matrix(actual[:, head], predicted[:, head], labels=range(len(classes)))
        shown = np.flatnonzero(counts.sum(axis=0))
        yield text_table(
            f"Confusion matrix of MOS, 5-fold: {HEADS[head]}, {name}",
            ("Actual, by predicted", *(classes[column] for column in shown)),
            [(label, *map(str, row[shown])) for label, row in zip(classes, counts, strict=True)],
        )


def _cases(studies: Studies) -> Table:
    rows = []
    for case in experiment.PUBLISHED_CASES:
        found = [_case(case, results) for results in studies.values()]
        rows.append(
            (
                f"{case.opponent}, match {case.order}",
                _joined(case.actual),
                _joined(case.predicted),
                found[0][0],
                *(predicted for _, predicted in found),
            )
        )
    header = ("Opponent", "Paper's actual", "Paper's forecast", "Our actual", *studies)
    return text_table(
        f"The paper's Table 14, with all of 2020-21 held out ({TRIPLE})", header, rows
    )


def _case(case: experiment.PublishedCase, results: ExperimentResults) -> tuple[str, str]:
    """What happened in one of Table 14's matches, and what MOS said."""
    (trial,) = results.select(*MODELS["MOS"], Scheme.CASES)
    wanted = CASE_SEASON, experiment.CLUB, case.order
    for row, predicted in zip(trial.split.test, trial.predicted, strict=True):
        game = results.games[row]
        if (game.season, game.club, game.order) == wanted:
            said = (names[label] for names, label in zip(results.classes, predicted, strict=True))
            return _joined((game.formation, game.style, game.outcome)), _joined(said)
    return "not in the data", "not in the data"


def _ablations(studies: Studies) -> Table:
    rows = [
        (
            name,
            *(
                _mean(accuracy_score, results, results.select("MOS", inputs, Scheme.K_FOLD))
                for results in studies.values()
            ),
        )
        for name, inputs in ABLATIONS.items()
    ]
    rows.append(("None: always the commonest class", *map(_commonest, studies.values())))
    return text_table(
        f"Accuracy of MOS by its inputs, 5-fold (%, {TRIPLE})", ("Inputs", *studies), rows
    )


def _role_gains(studies: Studies) -> Table:
    rows = [
        (name, *(_gain(results, *contrast) for results in studies.values()))
        for name, contrast in ROLE_CONTRASTS.items()
    ]
    title = f"What roles add to plain positions, 5-fold (points and 95% interval, {TRIPLE})"
    return text_table(title, ("Inputs", *studies), rows)


def _gain(results: ExperimentResults, with_roles: InputChoice, without: InputChoice) -> str:
    matches = np.unique([game.match for game in results.games], return_inverse=True)[1]
    gains = np.zeros((matches.max() + 1, len(HEADS)))
    for sign, inputs in (1, with_roles), (-1, without):
        for trial in results.select("MOS", inputs, Scheme.K_FOLD):
            rows = trial.split.test
            np.add.at(gains, matches[rows], sign * (trial.predicted == results.labels[rows]))
    gains *= 100 / np.bincount(matches)[:, None]
    rng = np.random.default_rng(0)
    return _joined(
        "{:+.1f} ({:+.1f} to {:+.1f})".format(gain.mean(), *paired_interval(gain, rng))
        for gain in gains.T
    )


def _commonest(results: ExperimentResults) -> str:
    shares = (np.bincount(column).max() / len(column) for column in results.labels.T)
    return _joined(f"{100 * share:.1f}" for share in shares)


def _mean(metric: Metric, results: ExperimentResults, trials: Sequence[RunPredictions]) -> str:
    return _joined(f"{score:.1f}" for score in _scores(metric, results, trials).mean(axis=0))


def _scores(
    metric: Metric, results: ExperimentResults, trials: Sequence[RunPredictions]
) -> NDArray[np.float64]:
    """Per cent, as (trial, head)."""
    scores = [
        list(map(metric, results.labels[trial.split.test].T, trial.predicted.T)) for trial in trials
    ]
    return np.array(scores, dtype=np.float64) * 100


def _joined(parts: Iterable[str]) -> str:
    return " / ".join(parts)
