"""The Kalman filter behind every rating, and one club rating carried through the seasons by it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from inference.football.competitions import PREMIER_LEAGUE
from inference.football.scores import Floats

Weights = Mapping[str, float]

LONG_RUN_RATE = 0.04  # Per match.
STRANGER_PROMOTION = 0.5  # The share of a promotion's shift that a club with no past takes.
STRANGER_DRIFT = 2  # Times that of a club that changes division.


@dataclass
class KalmanFilter:
    """Named quantities, observed through their weighted sums."""

    places: dict[str, int] = field(default_factory=dict)
    mean: np.ndarray = field(default_factory=lambda: np.zeros(0))
    covariance: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))

    def __getitem__(self, name: str) -> float:
        value: float = self.mean.item(self.places[name])
        return value

    def estimate(self, weights: Weights) -> float:
        return sum(weight * self[name] for name, weight in weights.items())

    def error(self, weights: Weights) -> float:
        """The standard error of that estimate."""
        places, factors = [self.places[name] for name in weights], np.array([*weights.values()])
        return math.sqrt(factors @ self.covariance[np.ix_(places, places)] @ factors)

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

    def observe(
        self, weights: Weights, value: float, noise: float, cap: float | None = None
    ) -> None:
        """With a `cap`, a surprise counts for no more than so many standard deviations."""
        places = [self.places[name] for name in weights]
        shared: Floats = np.dot(list(weights.values()), self.covariance.take(places, axis=0))
        expected = doubt = 0.0
        for place, weight in zip(places, weights.values(), strict=True):
            expected += weight * self.mean.item(place)
            doubt += weight * shared.item(place)
        variance, surprise = noise**2 + doubt, value - expected
        if cap is not None:
            limit = cap * math.sqrt(variance)
            surprise = limit * math.tanh(surprise / limit)
        self.mean += shared / variance * surprise
        self._narrow(shared, variance)

    def _narrow(self, shared: Floats, variance: float) -> None:
        """Take away what an observation of this variance shares with each quantity."""
        self.covariance -= (shared / variance)[:, None] * shared


@dataclass(frozen=True, slots=True)
class Dynamics:
    """How a rating behaves, in its own units. Each club is rated against its own division."""

    away_sign: float  # -1 if a match shows the clubs' difference, 1 if it shows their sum.
    base: float  # Where the league-wide term starts: home advantage, or the usual level.
    base_drift: float
    drift: float  # Per match.
    summer_drift: float
    summer_memory: float
    move_drift: float  # In a summer that changes the club's division.
    move_memory: float
    promotion: float
    relegation: float = 0.0
    newcomer: float = 0.0  # Up from the third division.
    reversion: float = 0.0  # How far a summer takes a club back to its long-run level.


@dataclass
class RatingFilter:
    """One additive rating of clubs, through matches, summers, promotions and relegations."""

    dynamics: Dynamics
    filter: KalmanFilter = field(default_factory=KalmanFilter)
    long_run: dict[str, float] = field(default_factory=dict)

    def __getitem__(self, club: str) -> float:
        return self.filter[club]

    def start_season(self, club: str, division: int, previous: int | None) -> None:
        rules = self.dynamics
        if _league(division) not in self.filter.places:
            self.filter.renew(_league(division), 0, rules.base, rules.summer_drift)
        if previous == division:
            shift = rules.reversion * (self.long_run.get(club, self[club]) - self[club])
            self.filter.renew(club, rules.summer_memory, shift, rules.summer_drift)
            return
        if previous is None:
            shift = (
                rules.newcomer
                if division > PREMIER_LEAGUE.tier
                else STRANGER_PROMOTION * rules.promotion
            )
            self.filter.renew(club, 0, shift, STRANGER_DRIFT * rules.move_drift)
        else:
            shift = rules.promotion if division < previous else rules.relegation
            self.filter.renew(club, rules.move_memory, shift, rules.move_drift)
        self.long_run[club] = self[club]

    def base(self, division: int = PREMIER_LEAGUE.tier) -> float:
        return self.filter[_league(division)]

    def expect(self, home: str, away: str, division: int = PREMIER_LEAGUE.tier) -> float:
        return self.filter.estimate(self._weights(home, away, division))

    def error(self, home: str, away: str, division: int) -> float:
        return self.filter.error(self._weights(home, away, division))

    def observe(self, home: str, away: str, division: int, value: float, noise: float) -> None:
        self.filter.observe(self._weights(home, away, division), value, noise)

    def advance(self, home: str, away: str, division: int, nudge: float = 0.0) -> None:
        """Let a match's worth of time pass, having moved both clubs by what it showed."""
        rules = self.dynamics
        self.filter.move(home, nudge, rules.drift)
        self.filter.move(away, nudge * rules.away_sign, rules.drift)
        self.filter.move(_league(division), 0, rules.base_drift)
        for club in (home, away):
            level = self.long_run.get(club, self[club])
            self.long_run[club] = level + LONG_RUN_RATE * (self[club] - level)

    def _weights(self, home: str, away: str, division: int) -> Weights:
        return {home: 1, away: self.dynamics.away_sign, _league(division): 1}


def _league(division: int) -> str:
    return f"division {division}"
