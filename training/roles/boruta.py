"""Boruta (Kursa & Rudnicki, 2010): keep the features that keep beating their shuffled copies."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

MOST_ROUNDS = 30
TREES = 40
DEPTH = 5
SIGNIFICANCE = 0.05
FEWEST_SHADOWS = 5


def boruta(
    features: NDArray[np.float64], target: NDArray[np.float64], rng: np.random.Generator
) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """Which columns matter to the target, and each one's mean importance to the forests.

    A column scores a hit when it outranks every shadow. It is confirmed or rejected as soon as a
    binomial test can tell its hits from coin tosses; if still undecided, it needs a majority.
    """
    columns = features.shape[1]
    hits, importance = np.zeros(columns), np.zeros(columns)
    confirmed, rejected = np.zeros(columns, dtype=bool), np.zeros(columns, dtype=bool)
    for rounds in range(1, MOST_ROUNDS + 1):
        alive = ~rejected
        real, best_shadow = _contest(features[:, alive], target, rng)
        hits[alive] += real > best_shadow
        importance[alive] += real
        level = SIGNIFICANCE / rounds  # Bonferroni's correction for testing after every round.
        confirmed |= alive & (binom.sf(hits - 1, rounds, 0.5) < level)
        rejected |= ~confirmed & (binom.cdf(hits, rounds, 0.5) < level)
        if (confirmed | rejected).all():
            break
    return confirmed | (~rejected & (hits > rounds / 2)), importance / rounds


def _contest(
    features: NDArray[np.float64], target: NDArray[np.float64], rng: np.random.Generator
) -> tuple[NDArray[np.float64], float]:
    """The importance of each feature, and of the best shadow, in one forest grown on both."""
    columns = features.shape[1]
    copies = features[:, np.arange(max(columns, FEWEST_SHADOWS)) % columns]
    table = np.hstack([features, rng.permuted(copies, axis=0)]).astype(np.float32)
    importance = _forest_importance(table, target, rng)
    return importance[:columns], float(importance[columns:].max())


def _forest_importance(
    table: NDArray[np.float32], target: NDArray[np.float64], rng: np.random.Generator
) -> NDArray[np.float64]:
    """A random forest's impurity importance.

    On tables this small, RandomForestRegressor spends most of its time checking and cloning.
    """
    rows = len(table)
    bootstraps = rng.multinomial(rows, np.full(rows, 1 / rows), size=TREES).astype(np.float64)
    splitter = np.random.RandomState(rng.integers(2**32))
    tree = DecisionTreeRegressor(max_depth=DEPTH, max_features="sqrt", random_state=splitter)
    importance = np.zeros(table.shape[1])
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for bootstrap in bootstraps:
            tree.fit(table, target, sample_weight=bootstrap, check_input=False)
            importance += tree.tree_.compute_feature_importances()
    return importance / TREES
