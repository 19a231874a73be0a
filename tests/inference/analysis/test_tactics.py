from dataclasses import replace
from datetime import UTC, datetime

import pytest

from inference.analysis.tactics import advise
from inference.analysis.team_news import close_calls
from inference.errors import UnknownSquadError
from inference.football.formations import Formation, Position, Spot
from inference.football.records import PlayerStatus
from inference.forecast import Plan
from inference.predictor import Predictor
from inference.state.placement import SPOTS

NOW = datetime(2026, 8, 23, tzinfo=UTC)
NO_PLAN = Plan()


@pytest.fixture(scope="module")
def predictor(tmp_path_factory):
    return Predictor.load(tmp_path_factory.mktemp("home"))


def advice_for(predictor, club, opponent, plan=NO_PLAN):
    return advise(predictor, predictor.predict(club, opponent, plan=plan, now=NOW), NOW, plan)


@pytest.fixture(scope="module")
def league(predictor):
    clubs = predictor.clubs
    return [advice_for(predictor, club, clubs[place - 7]) for place, club in enumerate(clubs)]


def codes(set_up):
    return {pick.player.code for pick in set_up.lineup.picks}


def test_every_option_is_legal_and_near_the_expected_xi(predictor, league):
    assert sum(len(advice.options) for advice in league) > 40
    for advice in league:
        for option in advice.options:
            assert len(codes(option)) == 11
            assert {predictor.club_of(code) for code in codes(option)} == {
                advice.forecast.club.club
            }
            assert option.lineup.picks[0].player == advice.expected.lineup.picks[0].player
            assert len(option.incoming) == len(option.outgoing) <= 3
            for pick in option.incoming:
                fitness = predictor.state.squads.career(pick.player.code).fitness
                assert fitness.status in (PlayerStatus.AVAILABLE, PlayerStatus.DOUBTFUL)


def test_no_centre_back_is_sent_up_the_pitch(predictor, league):
    picks = {pick for advice in league for option in advice.options for pick in option.lineup.picks}
    starts = {pick: predictor.state.squads.career(pick.player.code).spots for pick in picks}
    centre_backs = [
        pick for pick in picks if starts[pick][SPOTS.index(Spot.CB)] > 0.95 * starts[pick].sum() > 3
    ]
    assert {pick.slot.spot.position for pick in centre_backs} == {Position.CB}


def test_options_are_distinct_and_ranked(league):
    for advice in league:
        points = [option.points for option in advice.options]
        assert points == sorted(points, reverse=True)
        assert len({option.lineup.formation for option in advice.options}) == len(points)
        assert len({frozenset(codes(option)) for option in advice.options}) == len(points)
        for option in advice.options:
            assert option.gain == pytest.approx(option.points - advice.expected.points, abs=1e-6)
            assert option.margin > 0


def test_a_negligible_gain_does_not_unseat_the_expected_set_up(league):
    advice = next(advice for advice in league if advice.options)
    slight, unsure, large = (
        replace(advice.options[0], gain=gain, margin=margin)
        for gain, margin in ((0.01, 0.005), (0.2, 0.3), (0.15, 0.1))
    )
    assert replace(advice, options=(slight,)).better is None
    assert replace(advice, options=(unsure, large)).better is large


def test_the_search_keeps_to_what_was_asked(predictor):
    side = predictor.predict("Arsenal", "Everton", now=NOW).club
    dropped, named = side.lineup.picks[-1].player.code, side.bench[0].player.code
    plan = Plan(starters=frozenset([named]), absent=frozenset([dropped]))
    options = advice_for(predictor, "Arsenal", "Everton", plan).options
    assert options
    assert all(named in codes(option) and dropped not in codes(option) for option in options)
    fixed = advice_for(predictor, "Arsenal", "Everton", Plan(formation=Formation.F442))
    assert {each.lineup.formation for each in (fixed.expected, *fixed.options)} == {Formation.F442}


def test_a_close_call_is_between_a_starter_and_one_rival_for_his_place(predictor, league):
    sides = [advice.forecast.club for advice in league]
    calls = {side.club: close_calls(predictor.state, side) for side in sides}
    assert sum(map(len, calls.values())) > 10
    for contests in calls.values():
        players = [pick.player for call in contests for pick in (call.starter, call.rival)]
        assert len(set(players)) == len(players)
        for call in contests:
            assert (call.starter.slot.spot is Spot.GK) == (call.rival.slot.spot is Spot.GK)


def test_a_season_without_a_squad_list_keeps_the_old_squads_and_guesses_no_new_one(tmp_path):
    predictor = Predictor.load(tmp_path)
    predictor.state.enter("Wrexham", 2027)
    assert advice_for(predictor, "Arsenal", "Wrexham").options
    with pytest.raises(UnknownSquadError, match="Wrexham’s squad"):
        advice_for(predictor, "Wrexham", "Arsenal")
