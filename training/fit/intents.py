"""Fits the intent model on messages drawn from the model-labelled phrases."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from inference.intents.model import INTENTS, WEIGHT_UNIT, IntentModel, features_of
from inference.storage import write_whole
from training.fetch import Fetcher
from training.sources.phrases import LabelledMessage, read_phrases

MAX_FEATURES = 28_000  # Each takes a byte for each intent.
INVERSE_PENALTY = 0.6
TOLERANCE = 0.01


def fit_intents(
    messages: Sequence[LabelledMessage], words: frozenset[str], seed: int = 0
) -> IntentModel:
    """One support vector machine for each intent, against all the others."""
    found = [features_of(message.words, words) for message in messages]
    counts = Counter(feature for features in found for feature in features)
    commonest = {feature: 1 for feature, count in counts.most_common(MAX_FEATURES) if count > 1}
    vectoriser = DictVectorizer().fit([commonest])
    inputs = vectoriser.transform(found)
    inputs.indices, inputs.indptr = inputs.indices.astype(np.int32), inputs.indptr.astype(np.int32)
    machines = LinearSVC(C=INVERSE_PENALTY, tol=TOLERANCE, dual=True, random_state=seed)
    machines.fit(inputs, [INTENTS.index(message.intent) for message in messages])
    limit = np.iinfo(np.int8).max
    weights = np.round(machines.coef_.T / WEIGHT_UNIT).clip(-limit, limit).astype(np.int8)
    rows = {feature: row for row, feature in enumerate(vectoriser.feature_names_)}
    return IntentModel(
        words, rows, np.ascontiguousarray(weights), machines.intercept_.astype(np.float32)
    )


def refit_intents(fetcher: Fetcher, path: Path) -> None:
    """It fetches nothing: the phrases are packaged."""
    phrases = read_phrases()
    write_whole(path, fit_intents(phrases.messages(), phrases.words).to_bytes())
