import math

import numpy as np
import pytest

from inference.state.filters import Dynamics, KalmanFilter, RatingFilter

RULES = Dynamics(
    away_sign=-1,
    base=0.3,
    base_drift=0,
    drift=0,
    summer_drift=0.1,
    summer_memory=0.9,
    move_drift=0.1,
    move_memory=0.5,
    promotion=-0.6,
    relegation=0.4,
    reversion=0.5,
)


def unit_filter(names):
    kalman = KalmanFilter()
    for name in names:
        kalman.renew(name, 0, 0, 1)
    return kalman


def rated(division=1, **levels):
    rating = RatingFilter(RULES)
    for club, level in levels.items():
        rating.start_season(club, division, None)
        rating.filter.renew(club, 0, level, 0.1)
        rating.long_run[club] = level
    return rating


def test_observations_one_by_one_give_the_bayesian_regression_on_them_all():
    rng = np.random.default_rng(0)
    design, values, noise = rng.normal(size=(12, 3)), rng.normal(size=12), 0.5
    kalman = unit_filter("ABC")
    for row, value in zip(design, values, strict=True):
        kalman.observe(dict(zip("ABC", row, strict=True)), value, noise)
    covariance = np.linalg.inv(np.eye(3) + design.T @ design / noise**2)
    assert kalman.covariance == pytest.approx(covariance)
    assert kalman.mean == pytest.approx(covariance @ design.T @ values / noise**2)


def test_a_capped_surprise_counts_for_no_more_than_its_cap():
    kalman = unit_filter("A")
    kalman.observe({"A": 1}, 1000, noise=1, cap=3)
    assert kalman["A"] == pytest.approx(3 * math.sqrt(2) / 2)  # Half of three deviations.


def test_between_equals_the_home_side_has_the_advantage():
    assert rated(A=0.2, B=0.2).expect("A", "B") == pytest.approx(0.3)
    assert rated(A=0.2, B=0.7).expect("A", "B") == pytest.approx(0.2 - 0.7 + 0.3)


def test_what_one_club_gains_from_a_match_the_other_loses():
    rating = rated(A=0, B=0)
    rating.advance("A", "B", 1, nudge=0.05)
    assert (rating["A"], rating["B"]) == pytest.approx((0.05, -0.05))


def test_a_summer_shrinks_a_rating_and_draws_it_to_its_long_run_level():
    rating = rated(A=1.0)
    rating.long_run["A"] = 0.6
    rating.start_season("A", 1, 1)
    assert rating["A"] == pytest.approx(0.9 * 1.0 + 0.5 * (0.6 - 1.0))


@pytest.mark.parametrize(("before", "after", "expected"), [(2, 1, 0.2 - 0.6), (1, 2, 0.2 + 0.4)])
def test_a_club_is_weaker_among_better_company(before, after, expected):
    rating = rated(before, A=0.4)
    rating.start_season("A", after, before)
    assert rating["A"] == pytest.approx(expected)
