"""Plays out the rest of a season many times, each time with different true club strengths.

A match is one normal draw around the home side's edge, and is drawn if that lands near zero.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from inference.football.competitions import PREMIER_LEAGUE, Competition
from inference.football.records import Fixture
from inference.football.scores import DRAW, POINTS, WIN, Floats
from inference.football.standings import LeagueStanding, standings
from inference.state.filters import RatingFilter

Singles = NDArray[np.float32]

SEASONS = 10_000
BATCH = 1_000  # Seasons at a time, which keeps the arrays small.
LIKELY_RANGE = (0.1, 0.9)
DRAWN_WITHIN = 0.35  # Gives the draw rate of 2012-13 to 2022-23.
GOALS_PER_MARGIN = 1.6  # Gives the spread of those seasons' goal margins.
GOAL_WORTH = 1e-3  # In points: enough to break a tie, never enough to make up a point.


@dataclass(frozen=True, slots=True)
class RatingUncertainty:
    """How far the ratings are trusted; the backtest of seasons chose the defaults."""

    slope: float = 1.0  # The margin that one unit of rated edge is worth.
    spread: float = 0.15  # Of every club's true strength over the rest of the season, in margin.
    rating_error: float = 1.0  # How many times the filter's own error is added to that.


@dataclass(frozen=True, eq=False)
class SeasonProspect:
    """Where one club stands, and where it may finish."""

    standing: LeagueStanding
    places: Floats  # The chance of each final place, from first.
    totals: Floats  # The chance of earning each number of points, from none, before any deduction.
    league: Competition = PREMIER_LEAGUE

    @property
    def expected_points(self) -> float:
        return float(self.totals @ np.arange(len(self.totals))) - self.standing.deducted

    @property
    def likely_points(self) -> tuple[int, int]:
        low, high = np.searchsorted(self.totals.cumsum(), LIKELY_RANGE) - self.standing.deducted
        return int(low), int(high)

    @property
    def title(self) -> float:
        return self.chance_of("title")

    @property
    def top_four(self) -> float:
        return self.chance_of("top four")

    @property
    def relegation(self) -> float:
        return self.chance_of("relegation")

    def chance_of(self, zone: str) -> float:
        """Counted in whole seasons, so that a certainty is exactly one."""
        shares = self.places[self.league.places(zone, len(self.places))]
        return round(float(shares.sum()) * SEASONS) / SEASONS


def simulate_seasons(
    strength: RatingFilter,
    clubs: Sequence[str],
    fixtures: Sequence[Fixture],
    rng: np.random.Generator,
    uncertainty: RatingUncertainty | None = None,
    deductions: Mapping[str, int] | None = None,
    league: Competition = PREMIER_LEAGUE,
) -> list[SeasonProspect]:
    """Each club's prospect, in the table's order, or by strength where clubs are level.

    Everyone hosts everyone once, so what is left follows from the results, with no fixture list.
    """
    fixtures = [fixture for fixture in fixtures if fixture.competition == league.key]
    table = standings(sorted(clubs, key=lambda club: -strength[club]), fixtures, deductions, league)
    run_in = _RunIn(strength, table, fixtures, uncertainty or RatingUncertainty(), league.tier)
    batches = [run_in.play(rng) for _ in range(SEASONS // BATCH)]
    points, ranking = (np.concatenate(part) for part in zip(*batches, strict=True))
    places = np.argsort(np.argsort(-ranking, axis=1, kind="stable"), axis=1)
    earned = points.astype(int) + [standing.deducted for standing in table]
    most_points = POINTS[WIN] * 2 * (len(table) - 1)
    return [
        SeasonProspect(
            standing,
            np.bincount(places[:, column], minlength=len(table)) / SEASONS,
            np.bincount(earned[:, column], minlength=most_points + 1) / SEASONS,
            league,
        )
        for column, standing in enumerate(table)
    ]


class _RunIn:
    """The unplayed matches, as arrays with a row for each match and a column for each club."""

    def __init__(
        self,
        strength: RatingFilter,
        table: Sequence[LeagueStanding],
        fixtures: Sequence[Fixture],
        uncertainty: RatingUncertainty,
        division: int,
    ) -> None:
        clubs = [standing.club for standing in table]
        played = {(fixture.home, fixture.away) for fixture in fixtures if fixture.score}
        left = [pair for pair in permutations(clubs, 2) if pair not in played]
        columns = np.eye(len(clubs), dtype=np.float32)
        self.hosts = columns[[clubs.index(home) for home, _ in left]]
        self.guests = columns[[clubs.index(away) for _, away in left]]
        self.edges = np.array(
            [uncertainty.slope * strength.expect(*pair, division) for pair in left], np.float32
        )
        self.error_scales = _error_scales(strength, clubs, uncertainty)
        self.points = np.array([standing.points for standing in table], np.float32)
        self.goals = np.array([standing.goal_difference for standing in table], np.float32)

    def play(self, rng: np.random.Generator) -> tuple[Singles, Singles]:
        """Final points, and the same with ties broken, with a row for each season."""
        sides = self.hosts - self.guests
        errors = rng.standard_normal((BATCH, len(self.points)), np.float32) @ self.error_scales
        margins = rng.standard_normal((BATCH, len(self.edges)), np.float32)
        margins += self.edges + errors @ sides.T
        won = (margins > DRAWN_WITHIN).astype(np.float32)
        lost = (margins < -DRAWN_WITHIN).astype(np.float32)
        # Start from a draw in every match; a result then pays its winner and charges its loser.
        hosts, guests = POINTS[DRAW] * self.hosts, POINTS[DRAW] * self.guests
        points = self.points + (hosts + guests).sum(axis=0)
        points = points + won @ (POINTS[WIN] * self.hosts - hosts - guests)
        points += lost @ (POINTS[WIN] * self.guests - hosts - guests)
        goals = self.goals + GOALS_PER_MARGIN * (margins @ sides)
        return points, points + GOAL_WORTH * goals


def _error_scales(
    strength: RatingFilter, clubs: Sequence[str], uncertainty: RatingUncertainty
) -> Singles:
    """Turns standard normals into clubs' errors, which are widest after a summer or a promotion."""
    places = [strength.filter.places[club] for club in clubs]
    covariance = uncertainty.rating_error**2 * strength.filter.covariance[np.ix_(places, places)]
    variances, directions = np.linalg.eigh(covariance)
    scales: Floats = np.sqrt(variances + uncertainty.spread**2) * directions
    return scales.T.astype(np.float32)
