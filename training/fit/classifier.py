"""Fits Chevtsov's proposal: softmax regressions in a hierarchy, balanced by the bootstrap."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

from inference.commentary.actions import Group
from inference.commentary.classifier import (
    ACTION_COLUMNS,
    ACTIONS,
    GOAL_COLUMNS,
    GOAL_KIND_COLUMNS,
    GROUP_COLUMNS,
    MARGIN_COLUMNS,
    Classifier,
)
from inference.commentary.features import Features, Featuriser
from inference.storage import write_whole
from training.fetch import Fetcher
from training.sources.commentary.corpus import read_corpus
from training.sources.commentary.examples import Example

MIN_LINES = 2  # A feature of one line alone would only memorise it.
MAX_FEATURES = 28_000  # At 112 bytes each.
INVERSE_PENALTY = 20.0
MARGIN_INVERSE_PENALTY = 0.3
GOAL_KIND_INVERSE_PENALTY = 10.0
MARGIN_WEIGHT = 8.0  # Margins are about an eighth the size of log-odds.
GOAL_INVERSE_PENALTY = 10.0
GOAL_EMPHASIS = 2.0  # A goal's weight beside any other line's, when goals are told from the rest.
GOAL_WEIGHT = 3.0  # Of those log-odds, in each kind of goal's margin.
BALANCE = 0.5  # 0 keeps the actions' sizes, and 1 makes them all equal.
RESAMPLES = 20
NEVER = -30.0  # The score of an action that has no examples.


def fit_classifier(examples: Sequence[Example], seed: int = 0) -> Classifier:
    featuriser = Featuriser.learn(example.text for example in examples)
    found = featuriser([example.text for example in examples])
    shares = np.array([example.weight for example in examples])
    features = _commonest(found, shares)
    inputs = _design(found, features)
    actions = np.array([ACTIONS.index(example.action) for example in examples])
    groups = np.array([GROUP_COLUMNS[list(Group).index(line.action.group)] for line in examples])
    draws = bootstrap_draws(actions, np.random.default_rng(seed)) * shares / shares.mean()

    weights = np.zeros((len(features), GOAL_KIND_COLUMNS[-1] + 1), dtype=np.float16)
    bias = np.full(weights.shape[1], NEVER, dtype=np.float32)
    nodes = [(np.arange(len(examples)), groups)]
    nodes += [(np.flatnonzero(np.isin(actions, own)), actions) for own in ACTION_COLUMNS.values()]
    for rows, targets in nodes:
        columns = np.unique(targets[rows])
        weights[:, columns], bias[columns] = _fit_node(inputs[rows], targets[rows], draws[rows])

    margins = LinearSVC(C=MARGIN_INVERSE_PENALTY, random_state=seed).fit(inputs, actions, draws)
    columns = np.take(MARGIN_COLUMNS, margins.classes_)
    weights[:, columns] = MARGIN_WEIGHT * margins.coef_.T
    bias[columns] = MARGIN_WEIGHT * margins.intercept_

    is_goal = np.isin(actions, GOAL_COLUMNS)
    goal_weights, goal_bias = _fit_goals(inputs, is_goal, shares)
    columns = np.take(MARGIN_COLUMNS, GOAL_COLUMNS)
    weights[:, columns] += GOAL_WEIGHT * goal_weights[:, None]
    bias[columns] += GOAL_WEIGHT * goal_bias

    rows = np.flatnonzero(is_goal)
    kinds = np.take(GOAL_KIND_COLUMNS, np.searchsorted(GOAL_COLUMNS, actions[rows]))
    equal = compute_sample_weight("balanced", kinds)
    columns = np.unique(kinds)
    weights[:, columns], bias[columns] = _fit_node(
        inputs[rows], kinds, equal, GOAL_KIND_INVERSE_PENALTY
    )
    return Classifier(featuriser, features, weights, bias)


def bootstrap_draws(actions: NDArray[np.int64], random: np.random.Generator) -> NDArray[np.float64]:
    """How often each line is drawn, on average, when each action is resampled with replacement.

    Fitting once on these counts equals fitting on the pooled resamples.
    """
    kinds, sizes = np.unique(actions, return_counts=True)
    shares = sizes ** (1 - BALANCE)
    quotas = np.ceil(RESAMPLES * len(actions) * shares / shares.sum()).astype(int)
    drawn = [
        random.choice(np.flatnonzero(actions == kind), quota)
        for kind, quota in zip(kinds, quotas, strict=True)
    ]
    return np.bincount(np.concatenate(drawn), minlength=len(actions)) / RESAMPLES


def _fit_goals(
    inputs: csr_array, is_goal: NDArray[np.bool_], shares: NDArray[np.float64]
) -> tuple[NDArray[np.float64], float]:
    """The log-odds of a goal of any kind against all else.

    Each feature is scaled by how unevenly the two sides use it, so that the penalty falls hardest
    on the words of the build-up, which goals share with other lines.
    """
    draws = shares * np.where(is_goal, GOAL_EMPHASIS, 1)
    goals, rest = ((inputs > 0).T @ (draws * side) + 1 for side in (is_goal, ~is_goal))
    scale = np.abs(np.log(goals / goals.sum()) - np.log(rest / rest.sum())) ** 0.5
    scaled = csr_array(inputs.multiply(scale))
    weights, bias = _fit_node(scaled, is_goal.astype(np.int64), draws, GOAL_INVERSE_PENALTY)
    return weights[:, 1] * scale, float(bias[1])


def _commonest(found: Features, shares: NDArray[np.float64]) -> NDArray[np.uint32]:
    hashes, places, lines = np.unique(found.hashes, return_inverse=True, return_counts=True)
    uses = np.bincount(places, np.repeat(shares, found.counts)) * (lines >= MIN_LINES)
    commonest = np.argsort(-uses, kind="stable")[:MAX_FEATURES]
    return np.sort(hashes[commonest[lines[commonest] >= MIN_LINES]])


def _design(found: Features, features: NDArray[np.uint32]) -> csr_array:
    kept = np.isin(found.hashes, features)
    rows = np.repeat(np.arange(len(found.counts), dtype=np.int32), found.counts)[kept]
    columns = np.searchsorted(features, found.hashes[kept]).astype(np.int32)
    values = found.values[kept].astype(np.float64)
    return csr_array((values, (rows, columns)), shape=(len(found.counts), len(features)))


def _fit_node(
    inputs: csr_array,
    targets: NDArray[np.int64],
    draws: NDArray[np.float64],
    inverse_penalty: float = INVERSE_PENALTY,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """One softmax regression's weights and bias, with a column for each class in `targets`."""
    classes = len(np.unique(targets))
    if classes < 2:
        return np.zeros((inputs.shape[1], classes)), np.zeros(classes)
    model = LogisticRegression(C=inverse_penalty, solver="newton-cg", tol=1e-5)
    model.fit(inputs, targets, sample_weight=draws)
    if classes == 2:  # scikit-learn gives only the second class's log-odds.
        return model.coef_.T * [0, 1], model.intercept_ * [0, 1]
    return model.coef_.T, model.intercept_


def refit_classifier(fetcher: Fetcher, path: Path) -> None:
    """Fits on the training splits alone, so that the test figures describe what ships."""
    write_whole(path, fit_classifier(read_corpus(fetcher).training).to_bytes())
