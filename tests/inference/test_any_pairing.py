"""Any two clubs, from the starter alone."""

import random

import numpy as np
import pytest

from inference import Predictor
from inference.analysis.season import simulate_seasons
from inference.bundles.bundle import STARTER
from inference.errors import UnknownSquadError
from inference.football.clubs import CLUBS
from inference.football.competitions import COMPETITIONS
from inference.football.formations import Formation
from inference.forecast import Cause, Plan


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
