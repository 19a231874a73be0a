from dataclasses import replace
from itertools import permutations
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.analysis.season import RatingUncertainty, league_prospects, simulate_seasons
from inference.football.leagues import LeagueSeason
from inference.football.records import Fixture
from inference.football.scores import ScoreGrid
from inference.football.standings import standings
from inference.state.filters import RatingFilter
from inference.state.ratings import STRENGTH
from tests.support.seasons import invented_season

CLUBS = [f"Club {letter}" for letter in "ABCDEFGH"]


def rated(step=0.15):
    strength = RatingFilter(STRENGTH)
    for place, club in enumerate(CLUBS):
        strength.start_season(club, 1, None)
        strength.filter.renew(club, 0, -step * place, STRENGTH.summer_drift)
    return strength


def simulated(fixtures, doubt=None, step=0.15, deductions=None):
    rng = np.random.default_rng(1)
    return simulate_seasons(rated(step), CLUBS, fixtures, rng, doubt, deductions)


def test_the_table_is_by_points_then_goal_difference_then_goals():
    scores = {"AB": (1, 0), "CD": (3, 2), "EF": (2, 0), "GH": (1, 1), "BA": None}
    fixtures = [Fixture(2026, *pair, None, score=score) for pair, score in scores.items()]
    table = standings("ABCDEFGH", fixtures)
    assert "".join(row.club for row in table) == "ECAHGDBF"  # H scored at the ground of G.
    assert [row.points for row in table] == [3, 3, 3, 1, 1, 0, 0, 0]
    assert {row.played for row in table} == {1}


@settings(max_examples=12)
@given(st.integers(0, 56), st.integers(0, 99))
def test_every_place_is_filled_once_and_no_points_are_lost_or_invented(played, seed):
    prospects = simulated(invented_season(CLUBS, played, seed=seed))
    assert sum(prospect.places for prospect in prospects) == pytest.approx(np.ones(8))
    for prospect in prospects:
        standing, possible = prospect.standing, np.flatnonzero(prospect.totals)
        assert standing.points <= possible.min()
        assert possible.max() <= standing.points + 3 * (14 - standing.played)


def test_a_finished_season_ends_as_it_stands():
    prospects = simulated(invented_season(CLUBS, 56))
    assert [prospect.places[place] for place, prospect in enumerate(prospects)] == [1] * 8
    assert all(each.expected_points == each.standing.points for each in prospects)


def test_with_no_fixture_list_everyone_still_plays_everyone_twice():
    prospects = simulated(())
    expected = [prospect.expected_points for prospect in prospects]
    assert expected == sorted(expected, reverse=True)
    draws = 3 * 56 - sum(expected)
    assert 0.2 < draws / 56 < 0.28


def test_doubt_makes_the_favourites_less_sure():
    exact, doubted = (
        simulated((), doubt, 0.4)[0]
        for doubt in (RatingUncertainty(1, 0, 0), RatingUncertainty(1, 0.3, 1))
    )
    assert doubted.title < exact.title - 0.05
    assert np.ptp(doubted.likely_points) > np.ptp(exact.likely_points)


def all_drawn_but(scores):
    pairs = permutations(CLUBS, 2)
    return [Fixture(2026, *pair, None, score=scores.get(pair, (0, 0))) for pair in pairs]


def test_the_last_match_is_won_as_often_as_a_normal_margin_says():
    home, away = CLUBS[:2]
    prospects = simulated(all_drawn_but({(home, away): None}), RatingUncertainty(1, 0, 0))
    margin = NormalDist(0.15 + 0.25)  # A place in the ratings, and home advantage.
    totals = {each.standing.club: each.totals for each in prospects}
    assert totals[home][13 + 3] == pytest.approx(1 - margin.cdf(0.35), abs=0.015)
    assert totals[away][13 + 3] == pytest.approx(margin.cdf(-0.35), abs=0.015)


def test_goal_difference_settles_the_title_and_the_last_relegation_place():
    a, b, c, d, e, f, g, h = CLUBS
    scores = {(h, b): (5, 0), (g, c): (3, 0), (f, d): (2, 0), (e, a): (1, 0)}
    prospects = {each.standing.club: each for each in simulated(all_drawn_but(scores))}
    assert [club for club in CLUBS if prospects[club].title] == [h]
    assert [club for club in CLUBS if prospects[club].top_four] == [e, f, g, h]
    assert [club for club in CLUBS if prospects[club].relegation] == [b, c, d]


def test_clubs_level_on_all_else_are_parted_by_their_meetings():
    def order(scores):
        fixtures = [Fixture(2026, *pair, None, score=score) for pair, score in scores.items()]
        return "".join(row.club for row in standings("ABCD", fixtures) if row.club in "AB")

    assert order({"AB": (0, 1), "AC": (1, 0), "BD": (0, 1)}) == "BA"
    assert order({"AB": (2, 2), "BA": (0, 0)}) == "BA"


def test_a_cup_tie_earns_no_points():
    tie = Fixture(2026, "A", "B", None, score=(1, 0), competition="fa-cup")
    assert [row.played for row in standings("AB", [tie])] == [0, 0]


def test_a_deduction_costs_its_points_now_and_at_the_end():
    plain = simulated([])[0]
    docked = simulated([], deductions={"Club A": 50})[-1]
    assert (docked.standing.club, docked.standing.points) == ("Club A", -50)
    assert docked.expected_points == pytest.approx(plain.expected_points - 50, abs=0.3)
    assert docked.likely_points[1] < 0
    assert docked.relegation == 1 > 0.1 > plain.relegation


@pytest.mark.parametrize(("key", "champions"), [("la-liga", "Club A"), ("bundesliga", "Club B")])
def test_each_league_parts_level_clubs_in_its_own_way(key, champions):
    a, b, c, d, e, *_, g, h = CLUBS
    scores = {(a, b): (1, 0), (b, c): (6, 0), (b, d): (6, 0), (a, c): (1, 0), (e, a): (1, 0)}
    fixtures = [replace(each, competition=key) for each in all_drawn_but(scores | {(g, h): None})]
    prospects = league_prospects(rated(), LeagueSeason(key, 2026, CLUBS, fixtures), {})
    assert [each.standing.points for each in prospects[:2]] == [17, 17]
    assert (prospects[0].standing.club, prospects[0].title) == (champions, 1)


def test_a_supposed_result_changes_no_other_match():
    fixtures = invented_season(CLUBS, 20)
    match = fixtures[20]
    won, lost = (
        {each.standing.club: each for each in league_prospects(rated(), season, {})}
        for score in ((1, 0), (0, 1))
        for results in [(*fixtures[:20], replace(match, score=score))]
        for season in [LeagueSeason("premier-league", 2026, CLUBS, results)]
    )
    gains = {club: won[club].expected_points - lost[club].expected_points for club in CLUBS}
    assert gains == pytest.approx(dict.fromkeys(CLUBS, 0) | {match.home: 3, match.away: -3})


def test_a_match_in_play_ends_as_its_chances_now_say():
    home, away = CLUBS[:2]
    chances = np.zeros((13, 13))
    chances[0, 2], chances[2, 2] = 0.9, 0.1
    season = LeagueSeason("premier-league", 2026, CLUBS, all_drawn_but({(home, away): None}))
    prospects = league_prospects(rated(), season, {(home, away): ScoreGrid(chances)})
    visitors = next(each for each in prospects if each.standing.club == away)
    assert visitors.totals[[13 + 1, 13 + 3]] == pytest.approx([0.1, 0.9], abs=0.01)
