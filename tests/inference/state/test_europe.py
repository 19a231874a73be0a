import math
from datetime import UTC, datetime
from itertools import permutations

import pytest

from inference.football.competitions import COMPETITIONS
from inference.football.leagues import CupResult, CupStage
from inference.football.records import Market, Match, Outcome, Side
from inference.state.divisions import Estimate, learn
from inference.state.europe import EuropeanRatings

KICKOFF = datetime(2021, 9, 1, tzinfo=UTC)
SPAIN = {"Barcelona": 0.6, "Betis": 0.0, "Getafe": -0.2, "Elche": -0.4}
ITALY = {"Roma": 0.3, "Lazio": 0.0, "Lecce": -0.3}


def priced(home, away, edge, key="la-liga", season=2021):
    win = 0.75 / (1 + math.exp(-2 * edge))
    sides = Side(home, 1, xg=1.5 + edge / 2), Side(away, 1, xg=1.5 - edge / 2)
    return Match(season, key, KICKOFF, *sides, closing=Market(Outcome(win, 0.25, 0.75 - win)))


def played(strengths, key="la-liga", season=2021):
    return 4 * [
        priced(home, away, strengths[home] - strengths[away] + 0.25, key, season)
        for home, away in permutations(strengths, 2)
    ]


def tie(clubs, countries, score, season=2021, competition="champions-league"):
    return CupResult(season, competition, KICKOFF, clubs, countries, score, CupStage.NEUTRAL)


@pytest.fixture
def europe():
    ratings = EuropeanRatings()
    ratings.observe([*played(SPAIN), *played(ITALY, "serie-a")])
    return ratings


def gap(europe, club, other):
    return europe.place(club).strength - europe.place(other).strength


def test_the_less_certain_term_takes_more_of_a_surprise():
    loose, firm = Estimate(0, 3), Estimate(0, 1)
    learn([(loose, 1), (firm, -1)], 8, noise=2)
    assert (loose, firm) == (Estimate(3, 1.875), Estimate(-1, 0.875))


def test_the_odds_place_clubs_within_their_country(europe):
    for club, other in permutations(SPAIN, 2):
        assert gap(europe, club, other) == pytest.approx(SPAIN[club] - SPAIN[other], abs=0.06)


def test_absurd_odds_are_ignored(europe):
    before = gap(europe, "Elche", "Barcelona")
    europe.observe([priced("Elche", "Barcelona", 1.5)])
    assert gap(europe, "Elche", "Barcelona") < before + 0.3


def test_one_clubs_ties_move_its_whole_country_but_not_its_league_matches(europe):
    def derby():
        return europe.edge(europe.place("Roma"), europe.place("Lazio"), is_neutral=False)

    before, at_home = gap(europe, "Lecce", "Elche"), derby()
    europe.observe(10 * [tie(("Roma", "Betis"), ("Italy", "Spain"), (3, 0))])
    assert gap(europe, "Lecce", "Elche") > before + 0.2
    assert derby() == at_home


def test_the_english_cups_teach_nothing(europe):
    rout = tie(("Barrow", "Leeds"), ("England", "England"), (9, 0), competition="fa-cup")
    europe.observe([rout])
    assert not europe.place("Barrow").is_rated


def test_a_club_with_no_league_is_rated_by_its_ties_until_they_are_forgotten(europe):
    assert not europe.place("Molde").is_rated
    europe.observe(6 * [tie(("Molde", "Betis"), ("Norway", "Spain"), (2, 0))])
    assert europe.place("Molde").is_rated and not europe.place("Brann").is_rated
    assert gap(europe, "Molde", "Brann") > 0.3
    europe.observe([tie(("Roma", "Betis"), ("Italy", "Spain"), (0, 0), season=2025)])
    assert not europe.place("Molde").is_rated


def test_a_promoted_club_starts_low_and_a_relegated_one_high(europe):
    europe.observe(played({"Eibar": 0.3, "Burgos": -0.3}, "segunda-division"))
    assert gap(europe, "Elche", "Burgos") > 0  # Each is last in its division.
    assert europe.domestic.enter("Eibar", 2022, "la-liga").strength.mean < -0.25
    assert europe.domestic.enter("Elche", 2022, "segunda-division").strength.mean > 0.1
    unrated = europe.place("Xerez")
    assert not unrated.is_rated and unrated.strength < europe.place("Burgos").strength


def test_a_club_that_misses_a_whole_season_is_no_longer_rated(europe):
    staying = {"Barcelona": 0.3, "Betis": -0.3}
    europe.observe(played(staying, season=2022))
    assert europe.place("Elche").is_rated
    europe.observe(played(staying, season=2023))
    assert not europe.place("Elche").is_rated


def test_late_in_a_season_a_club_on_a_border_has_more_to_play_for():
    clubs = [f"Verein {number}" for number in range(18)]
    domestic, league = EuropeanRatings().domestic, COMPETITIONS["bundesliga"]
    for home, away in permutations(range(18), 2):
        if {home, away} != {home, 17 - home}:  # Each has one opponent left, home and away.
            sides = Side(clubs[home], int(home < away)), Side(clubs[away], int(away < home))
            domestic.observe(Match(2021, league.key, KICKOFF, *sides))
    assert domestic.stakes(clubs[15], clubs[10], league) > 0.3
    domestic.enter(clubs[0], 2022, league.key)
    assert domestic.stakes(clubs[15], clubs[10], league) == 0
