"""Chevtsov's own classifier: a binary bag of words, mutual information, copying and softmax."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from inference.commentary.actions import Action
from training.sources.commentary.examples import FOLDS, Example

MIN_INFORMATION = 0.01  # In nats: the paper's threshold.
INVERSE_PENALTY = 1.0  # The paper stops its descent early; a penalty does the same job.
SHARES = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)  # Of the balanced lines, as in its learning curves.

Rows = NDArray[np.int64]


@dataclass(frozen=True)
class Baseline:
    words: CountVectorizer  # Only those that were selected.
    softmax: LogisticRegression

    def classify(self, lines: Sequence[str]) -> list[Action]:
        return [Action(name) for name in self.softmax.predict(self.words.transform(lines))]


@dataclass(frozen=True)
class CurvePoint:
    """Mean errors over the folds, each with every action weighted alike by its copies."""

    lines: int  # After balancing, in all folds.
    training_error: float
    random_error: float  # The paper's test: copies of a line fall on both sides of the split.
    match_error: float  # With whole matches held out.


def fit_baseline(examples: Sequence[Example]) -> Baseline:
    actions = _actions(examples)
    copies = copy_to_balance(actions)
    words = _select_words(examples, copies)
    inputs = words.transform([example.text for example in examples])
    return Baseline(words, _fit_softmax(inputs, actions, copies))


def learning_curve(examples: Sequence[Example], seed: int = 0) -> list[CurvePoint]:
    """The paper's steps in its order: balance, select words, and only then slice into folds."""
    actions = _actions(examples)
    copies = np.random.default_rng(seed).permutation(copy_to_balance(actions))
    inputs = _select_words(examples, copies).transform([example.text for example in examples])
    match_folds = np.array([example.fold for example in examples])
    points = []
    for share in SHARES:
        rows = copies[: round(share * len(copies))]
        training, random = _cross_validate(inputs, actions, rows, np.arange(len(rows)) % FOLDS)
        _, by_match = _cross_validate(inputs, actions, rows, match_folds[rows])
        points.append(CurvePoint(len(rows), training, random, by_match))
    return points


def copy_to_balance(actions: NDArray[np.str_]) -> Rows:
    """Row numbers, with each action's lines copied whole until it is about as big as any."""
    _, kinds, sizes = np.unique(actions, return_inverse=True, return_counts=True)
    return np.repeat(np.arange(len(actions)), (sizes.max() // sizes)[kinds])


def mutual_information(present: csr_matrix, actions: NDArray[np.str_]) -> NDArray[np.float64]:
    """Of each word with the action, smoothed as in the paper's Illustration 2."""
    kinds, sizes = np.unique(actions, return_counts=True)
    m, k = len(actions), len(kinds)
    with_word = np.vstack([np.asarray(present[actions == kind].sum(axis=0)) for kind in kinds])
    p_y = (sizes[:, None] + 1) / (m + k)
    information = np.zeros(present.shape[1])
    for counts in (with_word, sizes[:, None] - with_word):
        p_x = (counts.sum(axis=0) + 1) / (m + 2)
        p_x_and_y = p_x * (counts + 1) / (counts.sum(axis=0) + k)
        information += (p_x_and_y * np.log(p_x_and_y / (p_x * p_y))).sum(axis=0)
    return information


def _actions(examples: Sequence[Example]) -> NDArray[np.str_]:
    return np.array([example.action.value for example in examples])


def _select_words(examples: Sequence[Example], copies: Rows) -> CountVectorizer:
    words = CountVectorizer(binary=True, token_pattern=r"\w+")
    present = words.fit_transform([example.text for example in examples])
    information = mutual_information(present[copies], _actions(examples)[copies])
    return words.set_params(
        vocabulary=words.get_feature_names_out()[information > MIN_INFORMATION]
    ).fit([])


def _fit_softmax(inputs: csr_matrix, actions: NDArray[np.str_], rows: Rows) -> LogisticRegression:
    """Weighting a line by its copies gives the same fit as repeating it, and is quicker."""
    lines, copies = np.unique(rows, return_counts=True)
    softmax = LogisticRegression(C=INVERSE_PENALTY, solver="newton-cg", tol=1e-3)
    return softmax.fit(inputs[lines], actions[lines], sample_weight=copies)


def _cross_validate(
    inputs: csr_matrix, actions: NDArray[np.str_], rows: Rows, folds: Rows
) -> tuple[float, float]:
    errors = []
    for fold in range(FOLDS):
        training, test = rows[folds != fold], rows[folds == fold]
        is_wrong = _fit_softmax(inputs, actions, training).predict(inputs) != actions
        errors.append((is_wrong[training].mean(), is_wrong[test].mean()))
    training_error, test_error = np.mean(errors, axis=0)
    return float(training_error), float(test_error)
