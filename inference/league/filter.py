"""A Kalman filter over named quantities, observed through their weighted sums."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from inference.scores import Floats

Weights = Mapping[str, float]


@dataclass
class Filter:
    places: dict[str, int] = field(default_factory=dict)
    mean: np.ndarray = field(default_factory=lambda: np.zeros(0))
    covariance: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))

    def __getitem__(self, name: str) -> float:
        return float(self.mean[self.places[name]])

    def estimate(self, weights: Weights) -> float:
        return sum(weight * self[name] for name, weight in weights.items())

    def renew(self, name: str, kept: float, shift: float, spread: float) -> None:
        """Keep a share of a quantity (a new one starts at zero), then move and loosen it."""
        if name not in self.places:
            size = self.places[name] = len(self.places)
            self.mean = np.append(self.mean, 0.0)
            self.covariance = np.pad(self.covariance.reshape(size, size), (0, 1))
        place = self.places[name]
        self.mean[place] *= kept
        self.covariance[place] *= kept
        self.covariance[:, place] *= kept
        self.move(name, shift, spread)

    def move(self, name: str, shift: float, spread: float = 0.0) -> None:
        place = self.places[name]
        self.mean[place] += shift
        self.covariance[place, place] += spread**2

    def observe(self, weights: Weights, value: float, noise: float) -> None:
        terms = [(self.places[name], weight) for name, weight in weights.items()]
        shared: Floats = np.dot(list(weights.values()), self.covariance[[at for at, _ in terms]])
        variance = noise**2 + sum(weight * shared[at] for at, weight in terms)
        gain = shared / variance
        self.mean += gain * (value - self.estimate(weights))
        self.covariance -= gain[:, None] * shared
