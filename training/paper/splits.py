"""The paper's four ways to validate, and the season that its Table 14 holds out."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold, GroupShuffleSplit, StratifiedGroupKFold

from training.paper.games import Game

FOLDS = 5
REPEATS = 5
CASE_SEASON = 2020


class Scheme(StrEnum):
    HOLD_OUT = "Hold-out"
    K_FOLD = "5-fold"
    STRATIFIED = "Stratified 5-fold"
    REPEATED = "Repeated random"
    CASES = "Table 14"


VALIDATIONS = (Scheme.HOLD_OUT, Scheme.K_FOLD, Scheme.STRATIFIED, Scheme.REPEATED)


@dataclass(frozen=True, slots=True)
class Split:
    scheme: Scheme
    train: NDArray[np.int64]
    test: NDArray[np.int64]


def make_splits(games: Sequence[Game], seed: int) -> list[Split]:
    """A match's two sides stay together, since either gives away the other's outcome."""
    splitters = {
        Scheme.K_FOLD: GroupKFold(FOLDS, shuffle=True, random_state=seed),
        Scheme.STRATIFIED: StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed),
        Scheme.REPEATED: GroupShuffleSplit(REPEATS, test_size=1 / FOLDS, random_state=seed),
    }
    outcomes, matches = [game.outcome for game in games], [game.match for game in games]
    splits = [
        Split(scheme, train, test)
        for scheme, splitter in splitters.items()
        for train, test in splitter.split(matches, outcomes, matches)
    ]
    seasons = np.array([game.season for game in games])
    for scheme, season in (Scheme.HOLD_OUT, seasons.max()), (Scheme.CASES, CASE_SEASON):
        held_out = seasons == season
        splits.append(Split(scheme, np.flatnonzero(~held_out), np.flatnonzero(held_out)))
    return splits
