"""The starter's forecasts, as Python users get them."""

import subprocess
import sys
from datetime import UTC, datetime, timedelta
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference import Predictor
from inference.bundles.bundle import STARTER
from inference.errors import ImpossibleMatchError
from inference.football.formations import Formation, Spot
from inference.football.records import Fixture, Line, PlayerStatus
from inference.forecast import Plan, Venue
from inference.state.career import PlayerFitness

AUGUST = datetime(2026, 8, 23, tzinfo=UTC)


@pytest.fixture(scope="module")
def predictor(tmp_path_factory):
    return Predictor.load(tmp_path_factory.mktemp("empty"))


def codes(picks):
    return frozenset(pick.player.code for pick in picks)


def forecast_for(predictor, club, plan=None, now=AUGUST):
    opponent = "Fulham" if club == "Everton" else "Everton"
    return predictor.predict(club, opponent, plan=plan or Plan(), now=now)


def test_every_pairing_has_a_coherent_forecast(predictor):
    for club, opponent in permutations(predictor.clubs, 2):
        forecast = predictor.predict(club, opponent, now=AUGUST)
        assert sum(forecast.outcome) == pytest.approx(1)
        assert min(forecast.outcome) > 0.02
        assert 2 < sum(forecast.grid.expected_goals) < 4.2
        assert sum(forecast.club.formations.values()) == pytest.approx(1)
        assert forecast.club.possession + forecast.opponent.possession == pytest.approx(100)
        if abs(forecast.club.possession - 50) > 0.2:
            assert (forecast.club.offensive > 0.5) == (forecast.club.possession > 50)


def test_a_match_looks_the_same_from_either_side(predictor):
    home = predictor.predict("Spurs", "Everton", "home", now=AUGUST)
    away = predictor.predict("Everton", "Spurs", "away", now=AUGUST)
    assert home.club == away.opponent
    assert np.array_equal(home.grid.chances, away.grid.chances.T)
    assert home.outcome.win > predictor.predict("Spurs", "Everton", "away", now=AUGUST).outcome.win


def test_losing_the_best_player_hurts_and_a_reserve_xi_hurts_more(predictor):
    for club in predictor.clubs:
        plain = forecast_for(predictor, club)
        worth = {
            pick.player.code: predictor.state.values.worth(
                predictor.state.squads.career(pick.player.code)
            ).edge
            * pick.chance
            for pick in plain.club.lineup.picks
        }
        without_best = forecast_for(
            predictor, club, Plan(absent=frozenset({max(worth, key=worth.get)}))
        )
        reserves = forecast_for(predictor, club, Plan(absent=frozenset(worth)))
        assert 0 < plain.outcome.win - without_best.outcome.win < 0.08, club
        assert 0.02 < plain.outcome.win - reserves.outcome.win < 0.3, club
        assert reserves.outcome.win < without_best.outcome.win, club


@given(data=st.data())
def test_any_plan_gives_a_legal_xi_that_obeys_it(predictor, data):
    club = data.draw(st.sampled_from(predictor.clubs))
    outfield = [player.code for player in predictor.squad(club) if player.line is not Line.KEEPER]
    drawn = data.draw(st.permutations(outfield))
    count = data.draw(st.integers(0, 10))
    formation = data.draw(st.none() | st.sampled_from(Formation))
    plan = Plan(frozenset(drawn[:count]), frozenset(drawn[-3:]), formation)
    lineup = forecast_for(predictor, club, plan).club.lineup
    assert len(codes(lineup.picks)) == 11
    assert plan.starters <= codes(lineup.picks)
    assert not plan.absent & codes(lineup.picks)
    assert formation in (None, lineup.formation)
    for pick in lineup.picks:
        assert (pick.slot.spot is Spot.GK) == (pick.player.line is Line.KEEPER)
    reordered = Plan(frozenset(reversed(drawn[:count])), plan.absent, formation)
    assert forecast_for(predictor, club, reordered).club.lineup == lineup


def test_likely_xis_keep_defenders_and_forwards_at_their_own_ends(predictor):
    for club in predictor.clubs:
        for pick in forecast_for(predictor, club).club.lineup.picks:
            spots = predictor.state.squads.career(pick.player.code).spot_starts
            usual = list(Spot)[spots.argmax()]
            if usual is Spot.CB:
                assert pick.slot.spot in (Spot.CB, Spot.RB, Spot.LB, Spot.DM), pick
            if usual is Spot.ST:
                assert pick.slot.row > 2, pick


def test_impossible_plans_name_their_cause(predictor):
    squad = predictor.squad("Tottenham")
    keepers = [player.code for player in squad if player.line is Line.KEEPER]
    others = [player.code for player in squad if player.line is not Line.KEEPER]
    causes = {
        "12 players": Plan(frozenset(others[:11] + keepers[:1])),
        "are keepers": Plan(frozenset(keepers[:2])),
        "no goalkeeper": Plan(frozenset(others[:11])),
        "both in and out": Plan(frozenset(others[:1]), frozenset(others[:1])),
        "fewer than ten": Plan(absent=frozenset(others[9:])),
        "plays for Arsenal": Plan(frozenset({predictor.squad("Arsenal")[0].code})),
    }
    for cause, plan in causes.items():
        with pytest.raises(ImpossibleMatchError, match=cause):
            forecast_for(predictor, "Tottenham", plan)


def test_an_announced_xi_keeps_its_order_even_with_an_unlisted_keeper(predictor):
    likely = forecast_for(predictor, "Arsenal").club.lineup
    order = (1, *(pick.player.code for pick in reversed(likely.picks[1:])))
    plan = Plan(frozenset(order), formation=likely.formation, order=order)
    picks = forecast_for(predictor, "Arsenal", plan).club.lineup.picks
    assert tuple(pick.player.code for pick in picks) == order


def test_old_injury_news_fades(predictor):
    assert forecast_for(predictor, "Tottenham").club.absentees
    assert not forecast_for(predictor, "Tottenham", now=AUGUST + timedelta(days=130)).club.absentees


def test_a_past_fixture_without_a_result_is_not_the_next_match(predictor):
    lost = Fixture(2026, "Tottenham", "Everton", AUGUST - timedelta(days=1))
    coming = Fixture(2026, "Everton", "Tottenham", AUGUST + timedelta(days=100))
    scheduled = Predictor(predictor.model, predictor.state, (lost, coming))
    forecast = scheduled.predict("Tottenham", "Everton", now=AUGUST)
    assert (forecast.fixture, forecast.venue) == (coming, Venue.AWAY)
    assert scheduled.predict("Tottenham", "Everton", "home", now=AUGUST).fixture is None


@pytest.mark.parametrize("venue", Venue)
def test_comparing_a_lineup_agrees_with_asking_for_it(predictor, venue):
    lineup = forecast_for(predictor, "Chelsea").club.lineup
    order = tuple(pick.player.code for pick in lineup.picks)
    plan = Plan(frozenset(order), formation=lineup.formation, order=order)
    asked = predictor.predict("Chelsea", "Leeds", venue, plan=plan, now=AUGUST)
    compared = predictor.compare("Chelsea", "Leeds", venue, [lineup], AUGUST)
    assert compared.grids[0] == pytest.approx(asked.grid.chances, abs=1e-6)


def test_the_starter_is_small_and_holds_no_rows_from_the_sources(predictor):
    assert sum(path.stat().st_size for path in STARTER.iterdir()) < 5_000_000
    assert predictor.fixtures == ()
    for state in (predictor.state, predictor.bundle.checkpoint()):
        assert not any(career.fitness.news for career in state.squads.careers.values())


def test_a_forecast_imports_neither_pandas_nor_scikit_learn():
    code = (
        "import sys; from inference import Predictor;"
        "Predictor.load().predict('Tottenham', 'Everton');"
        "print(sorted({'pandas', 'sklearn', 'numpy'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "['numpy']"


def test_a_ban_ends_sooner_than_an_injury(tmp_path):
    predictor = Predictor.load(tmp_path)
    banned, injured = predictor.state.squads.of("Arsenal")[:2]
    banned.fitness, injured.fitness = (
        PlayerFitness(PlayerStatus.SUSPENDED, 0),
        PlayerFitness(PlayerStatus.INJURED, 0),
    )
    soon, later = (
        predictor.contender("Arsenal", "Leeds", AUGUST + timedelta(days), None).pool.available[:2]
        for days in (3, 30)
    )
    assert list(soon) == [0, 0]
    assert later[0] > 0.9 > 0.4 > later[1]


@pytest.mark.parametrize(
    ("status", "back_in", "match_in", "available"),
    [
        (PlayerStatus.SUSPENDED, 28, 21, 0),
        (PlayerStatus.SUSPENDED, 7, 7, 1),
        (PlayerStatus.INJURED, 90, 80, 0),
        (PlayerStatus.INJURED, 3, 3, 0.5),
        (PlayerStatus.INJURED, 3, 17, 0.875),
        (PlayerStatus.INJURED, -5, 3, 0),
    ],
)
def test_a_return_date_is_honoured(predictor, monkeypatch, status, back_in, match_in, available):
    squads = predictor.state.squads
    fitness = PlayerFitness(status, 0, back_on=squads.listed_at + timedelta(back_in))
    monkeypatch.setattr(squads.of("Arsenal")[0], "fitness", fitness)
    kickoff = squads.listed_at + timedelta(match_in)
    assert predictor.contender("Arsenal", "Leeds", kickoff, None).pool.available[0] == available
