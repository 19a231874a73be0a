"""Runs every model of the paper, and our ablations of MOS, on one set of games."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from inference.errors import TouchlineError
from inference.mos.network import MOS
from training.paper.baselines import FeedForward, GatedResidualNetwork, WideAndDeep
from training.paper.games import Game
from training.paper.inputs import Inputs, encode
from training.paper.splits import Scheme, Split, make_splits
from training.paper.trainer import Architecture, Member, Progress, train_and_predict

FEWEST_GAMES = 30
ARCHITECTURES = (
    Architecture("Feed-forward", FeedForward, l2=0),
    Architecture("Wide & Deep", WideAndDeep),
    Architecture("GRN", GatedResidualNetwork),
    Architecture("MOS", MOS),
)


@dataclass(frozen=True, slots=True)
class Trial:
    """One network's answers on one test set."""

    architecture: str
    inputs: Inputs
    split: Split
    predicted: NDArray[np.int64]  # (game, head)


@dataclass(frozen=True, slots=True)
class Results:
    games: Sequence[Game]
    classes: tuple[tuple[str, ...], ...]
    labels: NDArray[np.int64]  # (game, head)
    trials: Sequence[Trial]

    def select(self, architecture: str, inputs: Inputs, scheme: Scheme) -> list[Trial]:
        return [
            trial
            for trial in self.trials
            if (trial.architecture, trial.inputs, trial.split.scheme)
            == (architecture, inputs, scheme)
        ]


def run_experiment(
    games: Sequence[Game], epochs: int, seed: int, watch: Callable[[str], Progress]
) -> Results:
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
                Trial(architecture.name, member.inputs, member.split, predicted)
                for member, predicted in zip(members, answers, strict=True)
            ]
    finally:
        torch.set_flush_denormal(False)
    return Results(games, dataset.classes, dataset.labels.numpy(), trials)


def _members(architecture: Architecture, splits: Sequence[Split]) -> list[Member]:
    validations = [split for split in splits if split.scheme is not Scheme.CASES]
    if architecture.build is not MOS:
        return [Member(Inputs.PAPER, split) for split in validations]
    folds = [split for split in splits if split.scheme is Scheme.K_FOLD]
    wanted = {Inputs.PAPER: splits, Inputs.UNSEGMENTED: validations}
    return [Member(inputs, split) for inputs in Inputs for split in wanted.get(inputs, folds)]
