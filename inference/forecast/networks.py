"""The fitted selector and MOS, run in NumPy, as torch takes a second and 170 MB to load."""

from collections.abc import Callable, Mapping
from functools import reduce
from itertools import accumulate, count, takewhile
from typing import Self

import numpy as np
import safetensors.numpy

from inference.football.scores import Floats
from inference.forecast.features import (
    BINARY,
    EVIDENCE_WIDTH,
    VOCABULARIES,
    Continuous,
    MatchInputs,
)
from inference.forecast.mos import (
    NORM_EPSILON,
    QUANTITIES,
    AnchoredOutputs,
    AnchoredPass,
    MOSPass,
    MOSSizes,
    ResidualPass,
)
from inference.forecast.selector import SELECTOR_FEATURES
from inference.state.placement import ALL_FORMATIONS

Weights = Mapping[str, np.ndarray]  # By their names in torch's `state_dict`.
Layer = Callable[[np.ndarray], np.ndarray]

MOS_SIZES = MOSSizes(
    vocabularies=VOCABULARIES,
    binary=BINARY,
    continuous=len(Continuous._fields),
    formations=len(ALL_FORMATIONS),
    outcomes=QUANTITIES - 1,
    members=6,
    embedding=4,
    width=32,
    dropout=0.1,
)


class Networks:
    def __init__(self, weights: Weights) -> None:
        """Weights for other layers or other inputs raise `KeyError` or `ValueError`."""
        self.weights = weights
        self._selector = _dense(weights, "selector.layers")
        self._mos = _AnchoredMOS(weights, "mos")
        self.starting_chances(np.zeros((1, SELECTOR_FEATURES)))
        self.match_outputs(
            MatchInputs(
                np.zeros((1, len(VOCABULARIES)), int),
                np.zeros((1, MOS_SIZES.binary)),
                np.zeros((1, MOS_SIZES.continuous)),
                np.zeros((1, MOS_SIZES.formations, EVIDENCE_WIDTH)),
            )
        )

    @classmethod
    def from_bytes(cls, weights: bytes) -> Self:
        return cls(safetensors.numpy.load(weights))

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(dict(self.weights))

    def starting_chances(self, features: Floats) -> Floats:
        """Each available player's, before his rivals are counted."""
        return sigmoid(self._selector(features)[..., 0].mean(axis=0))

    def match_outputs(self, inputs: MatchInputs) -> AnchoredOutputs[np.ndarray]:
        shared = (np.broadcast_to(each, (self._mos.members, *each.shape)) for each in inputs)
        return self._mos.forward(*shared)


def sigmoid(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


class _AnchoredMOS(AnchoredPass[np.ndarray]):
    def __init__(self, weights: Weights, name: str) -> None:
        self.members = len(weights[f"{name}.anchor.weight"])
        self.mos = _MOS(weights, f"{name}.mos")
        self.anchor = _linear(weights, f"{name}.anchor")
        self.evidence = _dense(weights, f"{name}.evidence")
        self.evidence_anchor = _linear(weights, f"{name}.evidence_anchor")


class _MOS(MOSPass[np.ndarray]):
    library = np

    def __init__(self, weights: Weights, name: str) -> None:
        self.embeddings = _embeddings(weights[f"{name}.embeddings.table"])
        self.binary = _linear(weights, f"{name}.binary")
        blocks = (_Block(weights, f"{name}.blocks.{place}") for place in range(MOS_SIZES.blocks))
        self.blocks = _in_turn(*(block.forward for block in blocks))
        self.continuous, self.formation, self.style, self.outcome = (
            _dense(weights, f"{name}.{part}")
            for part in ("continuous", "formation", "style", "outcome")
        )


class _Block(ResidualPass[np.ndarray]):
    def __init__(self, weights: Weights, name: str) -> None:
        linear, norm = _linear(weights, f"{name}.first.0"), _norm(weights, f"{name}.first.3.norm")
        self.first = _in_turn(linear, _relu, norm)  # Dropout acts only in fitting.
        self.second = _linear(weights, f"{name}.second")
        self.relu = _relu


def _in_turn(*layers: Layer) -> Layer:
    return lambda values: reduce(lambda so_far, layer: layer(so_far), layers, values)


def _relu(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.maximum(values, 0))


def _linear(weights: Weights, name: str) -> Layer:
    """In double precision, so that a match's answer does not depend on the batch that it is in."""
    weight, bias = (weights[f"{name}.{part}"].astype(float) for part in ("weight", "bias"))
    return lambda values: values @ weight + bias


def _dense(weights: Weights, name: str) -> Layer:
    """Its odd places hold the ReLUs."""
    layers = [_linear(weights, f"{name}.0")]
    for place in takewhile(lambda place: f"{name}.{place}.weight" in weights, count(2, 2)):
        layers += [_relu, _linear(weights, f"{name}.{place}")]
    return _in_turn(*layers)


def _norm(weights: Weights, name: str) -> Layer:
    weight, bias, mean, variance = (
        weights[f"{name}.{part}"].astype(float).reshape(-1, 1, MOS_SIZES.width)
        for part in ("weight", "bias", "running_mean", "running_var")
    )
    scale = weight / np.sqrt(variance + NORM_EPSILON)
    return lambda values: (values - mean) * scale + bias


def _embeddings(table: np.ndarray) -> Layer:
    *starts, total = accumulate(VOCABULARIES, initial=0)
    tables = table.reshape(-1, total, MOS_SIZES.embedding)
    members = np.arange(len(tables)).reshape(-1, 1, 1)

    def look_up(categories: np.ndarray) -> np.ndarray:
        vectors: np.ndarray = tables[members, categories + np.array(starts)]
        return vectors.reshape(*categories.shape[:2], -1)

    return look_up
