"""Plays out the rest of a season many times, each time with different true club strengths.

A match is one normal draw around the home side's edge, and is drawn if that lands near zero.
"""

import threading
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache, cached
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from inference.football.competitions import PREMIER_LEAGUE, Competition, TieBreak
from inference.football.leagues import LeagueSeason
from inference.football.records import Fixture
from inference.football.scores import DRAW, MARGINS, POINTS, WIN, Floats, ScoreGrid
from inference.football.standings import LeagueStanding, standings
from inference.state.filters import RatingFilter

Singles = NDArray[np.float32]
Counts = NDArray[np.uint8]
Flags = NDArray[np.bool_]
UnderWay = Mapping[tuple[str, str], ScoreGrid]  # How each match in play may end, hosts first.

SEASONS = 10_000
SEED = 0
BATCH = 500  # Seasons at a time, which keeps the arrays in the processor's cache.
DRAWS = 200_000  # So many that two seasons have about one draw in common.
REMEMBERED = 16  # Tables: every league's, and some what-ifs.
LIKELY_RANGE = (0.1, 0.9)
DRAWN_WITHIN = 0.35  # Gives the draw rate of 2012-13 to 2022-23.
GOALS_PER_MARGIN = 1.6  # Gives the spread of those seasons' goal margins.
TIE_BREAK_RANGE = 500  # No two clubs differ by so much in any one tie-break.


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


def _question(strength: RatingFilter, season: LeagueSeason, under_way: UnderWay) -> Hashable:
    return (
        season.key,
        tuple((club, strength[club], season.deductions.get(club)) for club in season.clubs),
        tuple((each.home, each.away, each.score) for each in season.fixtures if each.score),
        tuple((pair, grid.chances.tobytes()) for pair, grid in under_way.items()),
    )


@cached(LRUCache(REMEMBERED), _question, lock=threading.Lock())
def league_prospects(
    strength: RatingFilter, season: LeagueSeason, under_way: UnderWay
) -> Sequence[SeasonProspect]:
    """The prospects that users see.

    Every other match falls the same way whichever results are given, so the difference between
    two answers is what those results did, with next to no noise.
    """
    return simulate_seasons(
        strength,
        season.clubs,
        season.fixtures,
        np.random.default_rng(SEED),
        deductions=season.deductions,
        league=season.competition,
        under_way=under_way,
    )


def simulate_seasons(
    strength: RatingFilter,
    clubs: Sequence[str],
    fixtures: Iterable[Fixture],
    rng: np.random.Generator,
    uncertainty: RatingUncertainty | None = None,
    deductions: Mapping[str, int] | None = None,
    league: Competition = PREMIER_LEAGUE,
    under_way: UnderWay | None = None,
) -> list[SeasonProspect]:
    """Each club's prospect, in the table's order, or by strength where clubs are level.

    Everyone hosts everyone once, so what is left follows from the results, with no fixture list.
    """
    results = [each for each in fixtures if each.score and each.competition == league.key]
    table = standings(sorted(clubs, key=lambda club: -strength[club]), results, deductions, league)
    run_in = _RunIn(strength, sorted(clubs), league, uncertainty or RatingUncertainty(), rng)
    run_in.settle(results, under_way or {}, rng)
    rows = [run_in.rows[standing.club] for standing in table]
    lost = np.array([(deductions or {}).get(club, 0) for club in run_in.rows])
    batches = [run_in.play(first, lost, np.argsort(rows)) for first in range(0, SEASONS, BATCH)]
    earned, places = (np.hstack(part)[rows] for part in zip(*batches, strict=True))
    rounds = 2 * (len(table) - 1)
    if all(standing.played == rounds for standing in table):  # It has every tie-break.
        places[:] = np.arange(len(table))[:, None]
    return [
        SeasonProspect(
            standing,
            np.bincount(places[row], minlength=len(table)) / SEASONS,
            np.bincount(earned[row], minlength=POINTS[WIN] * rounds + 1) / SEASONS,
            league,
        )
        for row, standing in enumerate(table)
    ]


class _RunIn:
    """Every match's margin in goals, in arrays that run by host, guest and season.

    Drawing normals would take most of the time, so each match reads its seasons from a place of
    its own in one long run of them. Within a season, no two matches share a draw.
    """

    def __init__(
        self,
        strength: RatingFilter,
        clubs: Sequence[str],
        league: Competition,
        uncertainty: RatingUncertainty,
        rng: np.random.Generator,
    ) -> None:
        self.rows = {club: row for row, club in enumerate(clubs)}
        self.meetings_come_first = league.tie_breaks[0] is TieBreak.HEAD_TO_HEAD_POINTS
        rated = uncertainty.slope * np.array([[strength[club]] for club in clubs], np.float32)
        errors = rng.standard_normal((SEASONS, len(clubs)), np.float32)
        errors = errors @ _error_scales(strength, clubs, uncertainty)
        self.strengths = GOALS_PER_MARGIN * np.ascontiguousarray(rated + errors.T)
        home_edge = uncertainty.slope * strength.base(league.tier)
        draws = GOALS_PER_MARGIN * (rng.standard_normal(DRAWS, np.float32) + home_edge)
        self.runs = sliding_window_view(draws, BATCH)
        self.starts = rng.choice(DRAWS - SEASONS, (len(clubs), len(clubs)), replace=False)
        self.is_settled = np.eye(len(clubs), dtype=bool)
        self.settled = np.zeros(self.starts.shape, np.float32)
        self.under_way: dict[tuple[int, int], NDArray[np.int64]] = {}

    def settle(
        self, results: Iterable[Fixture], under_way: UnderWay, rng: np.random.Generator
    ) -> None:
        rows = self.rows
        for each in results:
            if each.score and each.home in rows and each.away in rows:
                match = rows[each.home], rows[each.away]
                self.is_settled[match], self.settled[match] = True, each.score[0] - each.score[1]
        for (home, away), grid in under_way.items():
            counts = rng.multinomial(SEASONS, grid.chances.ravel() / grid.chances.sum())
            margins = rng.permutation(np.repeat(MARGINS.ravel(), counts))
            self.under_way[rows[home], rows[away]] = margins

    def play(
        self, first: int, deducted: NDArray[np.int64], standing: NDArray[np.int64]
    ) -> tuple[Counts, Counts]:
        """The points earned and the final places in one batch, by club and season.

        Clubs that nothing parts keep the order of `standing`, their present places.
        """
        margins = self._margins(first)
        least = GOALS_PER_MARGIN * DRAWN_WITHIN
        won, lost = margins > least, margins < -least
        earned = _points(won, lost, 2 * (len(self.rows) - 1))
        points = earned - deducted[:, None]
        merits = [margins.sum(axis=1) - margins.sum(axis=0), -standing[:, None]]
        if self.meetings_come_first:
            narrow = points.astype(np.int16)
            is_level = narrow[:, None] == narrow
            goals = margins * is_level
            between = _points(won & is_level, lost & is_level, 2 * _count(is_level, 1))
            merits[:0] = between, goals.sum(axis=1) - goals.sum(axis=0)
        ranking = points.astype(float)
        for merit in merits:
            ranking = ranking * TIE_BREAK_RANGE + merit
        return earned, _count(ranking[:, None] < ranking, 1)

    def _margins(self, first: int) -> Singles:
        seasons = slice(first, first + BATCH)
        margins: Singles = self.runs[self.starts + first]
        margins += self.strengths[:, None, seasons]
        margins -= self.strengths[:, seasons]
        for match, in_play in self.under_way.items():
            margins[match] = in_play[seasons]
        margins[self.is_settled] = self.settled[self.is_settled, None]
        return margins


def _points(won: Flags, lost: Flags, matches: int | Counts) -> Counts:
    """Each club's, from the matches that their hosts won and lost."""
    wins, defeats = _count(won, 1) + _count(lost, 0), _count(lost, 1) + _count(won, 0)
    points: Counts = POINTS[WIN] * wins + POINTS[DRAW] * (matches - wins - defeats)
    return points


def _count(flags: Flags, axis: int) -> Counts:
    counts: Counts = flags.view(np.uint8).sum(axis=axis, dtype=np.uint8)
    return counts


def _error_scales(
    strength: RatingFilter, clubs: Sequence[str], uncertainty: RatingUncertainty
) -> Singles:
    """Turns standard normals into clubs' errors, which are widest after a summer or a promotion."""
    places = [strength.filter.places[club] for club in clubs]
    covariance = uncertainty.rating_error**2 * strength.filter.covariance[np.ix_(places, places)]
    variances, directions = np.linalg.eigh(covariance)
    scales: Floats = np.sqrt(variances + uncertainty.spread**2) * directions
    return scales.T.astype(np.float32)
