"""Any two clubs, from the starter alone."""

import random
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from inference import Predictor
from inference.analysis.season import simulate_seasons
from inference.bundles.bundle import STARTER
from inference.errors import UnknownSquadError
from inference.football.clubs import CLUBS
from inference.football.competitions import COMPETITIONS
from inference.football.formations import Formation
from inference.football.records import Fixture, PlayerStatus, TeamSheet
from inference.football.ties import TieTerms
from inference.forecast import Cause, Plan, Venue
from inference.state.career import PlayerFitness


@pytest.fixture(scope="module")
def predictor(tmp_path_factory):
    return Predictor.load(tmp_path_factory.mktemp("empty"))


def test_the_starter_stays_under_5_mb():
    assert sum(path.stat().st_size for path in STARTER.iterdir()) < 5_000_000


def test_an_unknown_squad_has_no_xi_formation_or_style(predictor):
    forecast = predictor.predict("Arsenal", "Bayern")
    known, unknown = forecast.club, forecast.opponent
    assert len(known.lineup.picks) == 11
    assert (unknown.club, unknown.has_squad, unknown.is_rated) == ("Bayern Munich", False, True)
    assert not (unknown.known_lineup or unknown.style or unknown.formations or unknown.bench)
    assert Cause.OPPONENT_LINEUP not in [driver.cause for driver in forecast.drivers]
    with pytest.raises(UnknownSquadError, match="Bayern Munich’s squad"):
        _ = unknown.lineup
    with pytest.raises(UnknownSquadError):
        predictor.predict("Arsenal", "Bayern", opponent_plan=Plan(formation=Formation.F433))


def test_a_relegated_club_keeps_no_squad(predictor):
    assert predictor.squad("West Ham") == ()
    assert predictor.league_of("West Ham").key == "championship"


def test_a_club_that_we_cannot_rate_is_marked_and_taken_for_its_tier(predictor):
    forecast = predictor.predict("Tamworth", "Wrexham")
    assert (forecast.club.is_rated, forecast.opponent.is_rated) == (False, True)
    assert forecast.outcome.win < 0.25
    assert predictor.predict("Woking", "Wrexham").outcome == forecast.outcome


def test_any_pairing_is_sane_and_the_same_from_either_side(predictor):
    rng = random.Random(13)
    pairs = [rng.sample(sorted(CLUBS), 2) for _ in range(25)]
    pairs += [("Arsenal", "Chelsea"), ("Manchester City", "Tre Fiori"), ("Leeds", "Real Madrid")]
    for club, other in pairs:
        home, neutral, away = (
            predictor.predict(club, other, venue) for venue in ("home", "neutral", "away")
        )
        assert home.outcome.win > neutral.outcome.win > away.outcome.win
        assert Cause.VENUE not in [driver.cause for driver in neutral.drivers]
        turned = predictor.predict(other, club, "neutral").grid.mirrored()
        assert turned.chances == pytest.approx(neutral.grid.chances, abs=1e-5)
        assert max(home.outcome) < 0.98 and 1.8 < sum(home.grid.expected_goals) < 6


@pytest.mark.parametrize(
    "order",
    [
        ("Real Madrid", "Celtic", "Linfield"),
        ("Bayern Munich", "Mainz", "Magdeburg"),
        ("Arsenal", "Millwall", "Walsall"),
    ],
)
def test_the_scale_orders_clubs_as_any_fan_would(predictor, order):
    best, middle, worst = map(predictor.state.strength, order)
    assert best > middle + 0.25 > worst + 0.5


def test_a_league_that_no_sync_has_shown_has_no_clubs_yet(predictor):
    league = predictor.league("serie-a")
    assert (league.clubs, league.is_complete, league.results_until) == ((), False, None)
    assert predictor.league("premier-league").is_complete


def test_another_leagues_season_can_be_played_out(predictor):
    league, europe = COMPETITIONS["bundesliga"], predictor.state.europe
    clubs = europe.domestic.members(league.key)
    strength, rng = europe.strength_in(league, clubs), np.random.default_rng(0)
    prospects = simulate_seasons(strength, clubs, (), rng, league=league)
    assert prospects[0].standing.club == "Bayern Munich" and prospects[0].title > 0.5
    assert sum(each.relegation for each in prospects) == pytest.approx(2)


def test_englands_bans_hold_in_its_cups_but_not_in_europe(tmp_path):
    predictor = Predictor.load(tmp_path)
    keeper = predictor.predict("Arsenal", "Porto").club.lineup.picks[0].player
    kickoff = predictor.as_of + timedelta(days=3)
    ban = PlayerFitness(PlayerStatus.SUSPENDED, 0.0, "Suspended", kickoff + timedelta(days=9))
    predictor.state.squads.careers[keeper.code].fitness = ban
    predictor = replace(predictor)

    def is_out(opponent, competition):
        tie = Fixture(2026, "Arsenal", opponent, kickoff, competition=competition, tie=TieTerms())
        side = predictor.forecast(tie.clubs, Venue.HOME, kickoff, fixture=tie).club
        is_listed = keeper in [each.player for each in side.absentees]
        assert is_listed == (side.lineup.picks[0].player != keeper)
        return is_listed

    assert is_out("Chelsea", "fa-cup") and is_out("Wrexham", "league-cup")
    assert not is_out("Chelsea", "champions-league") and not is_out("Porto", "champions-league")


def test_a_promoted_club_with_no_squad_list_has_no_xi_until_one_is_announced(tmp_path):
    predictor = Predictor.load(tmp_path)
    sheets = [
        TeamSheet(tuple(pick.player.code for pick in side.lineup.picks), None)
        for side in predictor.predict("Hull", "Leeds").sides
    ]
    predictor.state.squads.members["Hull"] = []
    predictor, now = replace(predictor), predictor.as_of + timedelta(days=7)
    forecast = predictor.predict("Hull", "Leeds", now=now)
    assert (forecast.club.has_squad, forecast.opponent.has_squad) == (False, True)
    with pytest.raises(UnknownSquadError, match="squad lists have not reached me"):
        predictor.predict("Hull", "Leeds", plan=Plan(formation=Formation.F433))
    match = Fixture(2026, "Hull", "Leeds", now, home_sheet=sheets[0], away_sheet=sheets[1])
    picks = predictor.predict_fixture(match, now).club.lineup.picks
    assert {pick.player.code for pick in picks} == set(sheets[0].starters)


def test_a_tie_against_an_undecided_side_still_cuts_a_clubs_rest(predictor):
    saturday = predictor.as_of + timedelta(days=7)
    tie = Fixture(2026, "Hull", "Luton or Exeter", saturday - timedelta(days=4), candidates=())
    forecast = replace(predictor, undecided_ties=(tie,)).predict("Hull", "Leeds", now=saturday)
    assert forecast.club.rest_days == 4
