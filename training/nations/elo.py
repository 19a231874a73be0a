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


class Elo:
    """Every team's strength at one moment, and how sure we are of it."""

    def __init__(self, results: Sequence[International], tuning: Tuning) -> None:
        """`results` only names the teams: nothing is learned until `replay`."""
        teams = {team for match in results for team in (match.home_team, match.away_team)}
        self._tuning = tuning
        self._rows = {team: row for row, team in enumerate(sorted(teams))}
        self._strengths = np.zeros(len(teams))
        self._covariance = np.zeros((len(teams), len(teams)), order="F")  # As BLAS updates it.
        self._last_played: dict[str, date] = {}

    def ratings(self, teams: Iterable[str]) -> dict[str, float]:
        """In points, centred on these teams' average."""
        strengths = {team: float(self._strengths[self._rows[team]]) for team in teams}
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
        home, away = self._rows[match.home_team], self._rows[match.away_team]
        lead = float(self._strengths[home] - self._strengths[away])
        return lead + self._tuning.home_advantage * match.at_home

    def _bring_up_to_date(self, team: str, opponent: str, day: date) -> None:
        row = self._rows[team]
        if team in self._last_played:
            years = (day - self._last_played[team]).days / DAYS_PER_YEAR
            self._covariance[row, row] += self._tuning.drift**2 * years
        else:
            self._covariance[row, row] = self._tuning.first_doubt**2
            self._strengths[row] = self._strengths[self._rows[opponent]] - self._tuning.newcomer_gap
        self._last_played[team] = day

    def _observe(self, match: International) -> None:
        home, away = self._rows[match.home_team], self._rows[match.away_team]
        expected = self._expected_margin(match)
        # How each team's strength varies with this match's margin.
        links = self._covariance[:, home] - self._covariance[:, away]
        # A mismatch has more goals, and so a less certain margin.
        variance = math.hypot(self._tuning.noise, expected) + float(links[home] - links[away])
        cap = self._tuning.surprise_cap * math.sqrt(variance)
        surprise = cap * math.tanh((match.margin - expected) / cap)
        self._strengths += links * (surprise / variance)
        dger(-1 / variance, links, links, a=self._covariance, overwrite_a=True)
