import math
from datetime import UTC, datetime

import pytest

from inference.football.competitions import PREMIER_LEAGUE
from inference.football.records import Market, Match, Outcome, Side
from inference.state.player_values import Worth
from inference.state.ratings import ClubRatings

KICKOFF = datetime(2021, 8, 14, 14, tzinfo=UTC)
EVENS = Market(Outcome(0.35, 0.3, 0.35))
HOME_FAVOURED = Market(Outcome(0.7, 0.2, 0.1))
AS_USUAL = Worth()


def after(home, away, lineups=AS_USUAL, **odds):
    """Two clubs of which nothing was known, after five such matches."""
    ratings = ClubRatings()
    for club in "AB":
        ratings.enter(club, 2021, PREMIER_LEAGUE)
    for _ in range(5):
        ratings.observe(Match(2021, "premier-league", KICKOFF, home, away, **odds), lineups)
    return ratings


def test_the_closing_odds_outrank_earlier_ones():
    ratings = after(Side("A", 1), Side("B", 1), pre_match=HOME_FAVOURED, closing=EVENS)
    assert ratings.strength.expect("A", "B") == pytest.approx(0, abs=0.02)


def test_in_a_draw_the_side_with_the_better_chances_gains():
    ratings = after(Side("A", 1, xg=3.0), Side("B", 1, xg=0.2), closing=EVENS)
    assert ratings.strength.expect("A", "B") > 0.05


def test_odds_that_a_weakened_xi_explains_are_not_held_against_the_club():
    ratings = after(Side("A", 1), Side("B", 1), Worth(edge=-0.4), closing=EVENS)
    assert ratings.strength.expect("A", "B") == pytest.approx(0.4, abs=0.02)


def test_the_side_that_keeps_the_ball_is_expected_to_keep_it():
    ratings = after(Side("A", 1, possession=70), Side("B", 1, possession=30), closing=EVENS)
    assert 10 < ratings.possession.expect("A", "B") < 20


def test_goals_raise_the_tempo_and_blanks_lower_it():
    wild, dull = (after(Side("A", goals), Side("B", goals)) for goals in (4, 0))
    assert wild.tempo.expect("A", "B") > math.log(2.6) > dull.tempo.expect("A", "B")


@pytest.mark.parametrize(("goals", "points"), [(2, [15, 0]), (1, [5, 5]), (0, [0, 15])])
def test_points_go_to_the_club_that_earned_them(goals, points):
    ratings = after(Side("A", goals), Side("B", 1))
    assert [ratings.clubs[club].points for club in "AB"] == points


@pytest.mark.parametrize("earlier", [EVENS, None])
def test_absurd_odds_count_for_no_more_than_none(earlier):
    def edge(closing):
        ratings = after(Side("A", 1), Side("B", 1), pre_match=earlier, closing=closing)
        return ratings.strength.expect("A", "B")

    assert edge(Market(Outcome(0.01, 0.04, 0.95))) == edge(None)


def test_absurd_odds_on_goals_count_for_no_more_than_none():
    def tempo(over):
        closing = Market(EVENS.outcome, over)
        return after(Side("A", 1), Side("B", 1), closing=closing).tempo.expect("A", "B")

    assert tempo(0.99) == tempo(0.02) == tempo(None) < tempo(0.7)
