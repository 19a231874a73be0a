"""Runs every model of the paper, and our ablations of MOS, beside the figures that it reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from inference.errors import TouchlineError
from training.fit.networks import MOS
from training.papers.tactics.dataset import (
    GameAppearance,
    InputChoice,
    Scheme,
    ValidationSplit,
    encode,
    make_splits,
)
from training.papers.tactics.networks import (
    Architecture,
    FeedForward,
    GatedResidualNetwork,
    NetworkRun,
    OnProgress,
    WideAndDeep,
    train_and_predict,
)

CLUB = "Tottenham"

# Table 10, in per cent for formation, style and outcome. Here and below, the rows run:
# feed-forward, Wide & Deep, GRN, MOS without feature engineering, MOS.
PUBLISHED_ACCURACY = {
    Scheme.HOLD_OUT: (
        (74.35, 72.4, 42.5),
        (91.78, 82.14, 57.96),
        (93.54, 83.65, 56.64),
        (60.58, 58.1, 34.2),
        (93.67, 83.35, 57.59),
    ),
    Scheme.K_FOLD: (
        (73.58, 69.57, 43.51),
        (90.85, 81.87, 56.85),
        (94.84, 83.62, 57.78),
        (59.34, 57.76, 33.1),
        (94.97, 83.82, 57.82),
    ),
    Scheme.STRATIFIED: (
        (71.64, 70.26, 42.41),
        (90.69, 81.23, 56.94),
        (93.11, 82.49, 55.81),
        (59.28, 54.32, 34.97),
        (94.85, 82.97, 56.16),
    ),
    Scheme.REPEATED: (
        (70.86, 68.38, 43.76),
        (89.85, 82.47, 56.81),
        (93.94, 82.57, 56.21),
        (57.58, 53.88, 33.62),
        (93.53, 83.07, 57.54),
    ),
}
PUBLISHED_PRECISION = (  # Table 11, 5-fold.
    (72.07, 70.61, 45.43),
    (91.81, 82.97, 56.07),
    (93.51, 81.72, 56.53),
    (56.75, 53.76, 35.60),
    (93.84, 83.35, 56.26),
)
PUBLISHED_RECALL = (  # Table 12, 5-fold.
    (70.09, 66.37, 42.93),
    (90.15, 80.83, 53.17),
    (90.58, 80.94, 54.33),
    (57.06, 56.98, 32.79),
    (91.92, 81.18, 54.26),
)


@dataclass(frozen=True, slots=True)
class PublishedCase:
    """One of Table 14's matches of 2020-21."""

    opponent: str
    order: int
    actual: tuple[str, str, str]
    predicted: tuple[str, str, str]


PUBLISHED_CASES = (
    PublishedCase(
        "Manchester City", 9, ("4-2-0-1-3", "offensive", "loss"), ("4-2-0-1-3", "offensive", "loss")
    ),
    PublishedCase(
        "Everton", 32, ("3-2-2-0-3", "defensive", "win"), ("3-2-2-0-3", "defensive", "draw")
    ),
    PublishedCase(
        "Sheffield United",
        18,
        ("3-1-2-1-3", "offensive", "win"),
        ("3-1-2-1-3", "offensive", "win"),
    ),
)

FEWEST_GAMES = 30
ARCHITECTURES = (
    Architecture("Feed-forward", FeedForward, l2=0),
    Architecture("Wide & Deep", WideAndDeep),
    Architecture("GRN", GatedResidualNetwork),
    Architecture("MOS", MOS),
)


@dataclass(frozen=True, slots=True)
class RunPredictions:
    """One network's answers on one test set."""

    architecture: str
    inputs: InputChoice
    split: ValidationSplit
    predicted: NDArray[np.int64]  # (game, head)


@dataclass(frozen=True, slots=True)
class ExperimentResults:
    games: Sequence[GameAppearance]
    classes: tuple[tuple[str, ...], ...]
    labels: NDArray[np.int64]  # (game, head)
    trials: Sequence[RunPredictions]

    def select(
        self, architecture: str, inputs: InputChoice, scheme: Scheme
    ) -> list[RunPredictions]:
        return [
            trial
            for trial in self.trials
            if (trial.architecture, trial.inputs, trial.split.scheme)
            == (architecture, inputs, scheme)
        ]


def run_experiment(
    games: Sequence[GameAppearance], epochs: int, seed: int, watch: Callable[[str], OnProgress]
) -> ExperimentResults:
    """`watch` is given each architecture's name, and returns what follows its training."""
    if len(games) < FEWEST_GAMES or len({game.season for game in games}) < 2:
        raise TouchlineError(
            f"The experiment needs at least {FEWEST_GAMES} line-ups from two seasons, and the "
            f"warehouse has {len(games)}. Run `touchline sync` first."
        )
    dataset, splits = encode(games), make_splits(games, seed)
    trials = []
    torch.set_flush_denormal(True)  # Idle weights decay into numbers that are very slow to use.
    try:
        for architecture in ARCHITECTURES:
            members = _members(architecture, splits)
            progress = watch(architecture.name)
            answers = train_and_predict(architecture, dataset, members, epochs, seed, progress)
            trials += [
                RunPredictions(architecture.name, member.inputs, member.split, predicted)
                for member, predicted in zip(members, answers, strict=True)
            ]
    finally:
        torch.set_flush_denormal(False)
    return ExperimentResults(games, dataset.classes, dataset.labels.numpy(), trials)


def _members(architecture: Architecture, splits: Sequence[ValidationSplit]) -> list[NetworkRun]:
    validations = [split for split in splits if split.scheme is not Scheme.CASES]
    if architecture.build is not MOS:
        return [NetworkRun(InputChoice.PAPER, split) for split in validations]
    folds = [split for split in splits if split.scheme is Scheme.K_FOLD]
    wanted = {InputChoice.PAPER: splits, InputChoice.UNSEGMENTED: validations}
    return [
        NetworkRun(inputs, split) for inputs in InputChoice for split in wanted.get(inputs, folds)
    ]
