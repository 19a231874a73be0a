"""What a club's cup line-ups teach us of its next one."""

from dataclasses import replace
from datetime import timedelta

import pytest

from inference.football.records import CupTie, Fixture
from inference.football.ties import Decider, TieTerms
from inference.forecast import Venue
from inference.predictor import Predictor

CLUB = "Arsenal"


@pytest.fixture
def predictor():
    return Predictor.load()


def tie(predictor, competition, rotation):
    terms = TieTerms("a round", Decider.PENALTIES, rotation=rotation)
    kickoff = predictor.as_of + timedelta(days=4)
    return Fixture(predictor.season, CLUB, "Barnet", kickoff, competition=competition, tie=terms)


def xi(predictor, fixture):
    forecast = predictor.forecast((CLUB, "Barnet"), Venue.HOME, fixture.kickoff, fixture=fixture)
    return [pick.player.code for pick in forecast.club.lineup.picks]


def see(predictor, fixture, starters, times):
    for _ in range(times):
        played = CupTie(CLUB, fixture.kickoff, {}, fixture, tuple(starters))
        predictor.state.rotation.observe(played, predictor.state.squads.of(CLUB))


def test_an_early_round_rests_the_regulars_until_a_club_shows_that_it_does_not(predictor):
    early = tie(predictor, "league-cup", 0.8)
    strongest = xi(predictor, replace(early, tie=None))
    assert len({*xi(predictor, early)} & {*strongest}) <= 5
    see(predictor, early, strongest, times=4)
    assert len({*xi(predictor, early)} & {*strongest}) >= 9


def test_a_cup_keeper_keeps_his_place_at_home_but_not_in_europe(predictor):
    early, late = tie(predictor, "league-cup", 0.8), tie(predictor, "fa-cup", 0.55)
    european = tie(predictor, "champions-league", 0.15)
    first_choice, reserves = xi(predictor, european)[0], xi(predictor, early)
    keepers = [each.player.code for each in predictor.state.squads.of(CLUB) if each.is_keeper]
    third_choice = next(each for each in keepers if each not in (first_choice, reserves[0]))
    see(predictor, early, [third_choice, *reserves[1:]], times=3)
    assert (xi(predictor, late)[0], xi(predictor, european)[0]) == (third_choice, first_choice)
