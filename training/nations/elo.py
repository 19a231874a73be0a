"""Our Elo: ratings move by the surprise in the goal margin, as far as they are uncertain.

A Kalman filter takes the place of the fixed K factor. It knows which ratings are tied together
by past matches, so a result between continents also moves the two teams' usual opponents.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

import numpy as np
from scipy.linalg.blas import dger

from inference.football.scores import Floats
from inference.state.filters import KalmanFilter
from training.sources.internationals import International

POINTS_PER_GOAL = 200  # Puts gaps on about the usual Elo scale.
AVERAGE_RATING = 1500
DAYS_PER_YEAR = 365.25


@dataclass(frozen=True, slots=True)
class Tuning:
    """In goals of margin; the defaults are round guesses from which the search starts."""

    drift: float = 0.2  # Standard deviation of a year's change in strength.
    first_doubt: float = 1.5  # Standard deviation of a new team's strength.
    newcomer_gap: float = 0.8  # A new team starts this far below its first opponent.
    home_advantage: float = 0.7
    noise: float = 2.0  # Variance of the margin between equals.
    surprise_cap: float = 3.0  # In standard deviations, so that a rout counts only so much.


class _LargeFilter(KalmanFilter):
    """With hundreds of teams, narrowing the covariance in place is several times quicker."""

    def _narrow(self, shared: Floats, variance: float) -> None:
        # BLAS wants columns first, which the transpose of a symmetric matrix gives without a copy.
        dger(-1 / variance, shared, shared, a=self.covariance.T, overwrite_a=True)


class Elo:
    """Every team's strength at one moment, and how sure we are of it."""

    def __init__(self, results: Sequence[International], tuning: Tuning) -> None:
        """`results` only names the teams: nothing is learned until `replay`."""
        teams = {team for match in results for team in (match.home_team, match.away_team)}
        self._tuning = tuning
        places = {team: place for place, team in enumerate(sorted(teams))}
        self._filter = _LargeFilter(places, np.zeros(len(teams)), np.zeros((len(teams),) * 2))
        self._last_played: dict[str, date] = {}

    def ratings(self, teams: Iterable[str]) -> dict[str, float]:
        """In points, centred on these teams' average."""
        strengths = {team: self._filter[team] for team in teams}
        average = sum(strengths.values()) / len(strengths)
        return {
            team: AVERAGE_RATING + POINTS_PER_GOAL * (strength - average)
            for team, strength in strengths.items()
        }

    def gap(self, match: International) -> float:
        """The home side's lead in points, with its advantage if it really is at home."""
        return POINTS_PER_GOAL * self._expected_margin(match)

    def replay(self, results: Iterable[International]) -> Floats:
        """Takes in results, and gives each one's gap as it stood at the start of its day."""
        gaps: list[float] = []
        for _, same_day in groupby(results, key=lambda match: match.day):
            matches = list(same_day)
            for match in matches:
                self._bring_up_to_date(match.home_team, match.away_team, match.day)
                self._bring_up_to_date(match.away_team, match.home_team, match.day)
                gaps.append(self.gap(match))
            for match in matches:
                self._observe(match)
        return np.array(gaps)

    def _expected_margin(self, match: International) -> float:
        lead = self._filter[match.home_team] - self._filter[match.away_team]
        return lead + self._tuning.home_advantage * match.at_home

    def _bring_up_to_date(self, team: str, opponent: str, day: date) -> None:
        tuning = self._tuning
        if team in self._last_played:
            years = (day - self._last_played[team]).days / DAYS_PER_YEAR
            self._filter.move(team, 0, tuning.drift * math.sqrt(years))
        else:
            start = self._filter[opponent] - tuning.newcomer_gap
            self._filter.move(team, start, tuning.first_doubt)
        self._last_played[team] = day

    def _observe(self, match: International) -> None:
        tuning = self._tuning
        # A mismatch has more goals, and so a less certain margin.
        noise = math.sqrt(math.hypot(tuning.noise, self._expected_margin(match)))
        lead = match.margin - tuning.home_advantage * match.at_home
        weights = {match.home_team: 1, match.away_team: -1}
        self._filter.observe(weights, lead, noise, cap=tuning.surprise_cap)
