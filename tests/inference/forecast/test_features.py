"""MOS's inputs, and the selection behind them, on the starter with one thing changed at a time."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from inference import Predictor
from inference.football.formations import Formation
from inference.football.records import Line, PlayerStatus
from inference.football.scores import ScoreGrid
from inference.forecast import Cause, Plan
from inference.forecast.features import Continuous, _Company, match_inputs
from inference.roles.segmenter import ROLE_SLOTS
from inference.state.career import PlayerFitness
from inference.state.pairing import rate_pairing

NOW = datetime(2026, 8, 23, tzinfo=UTC)
NO_PLAN = Plan()


@pytest.fixture
def predictor(tmp_path):
    return Predictor.load(tmp_path)


def inputs_of(predictor, home_plan=NO_PLAN, away_plan=NO_PLAN):
    """For Arsenal at home to Leeds."""
    home = predictor.contender("Arsenal", "Leeds", NOW, None).plan(home_plan)
    away = predictor.contender("Leeds", "Arsenal", NOW, None).plan(away_plan)
    return match_inputs(rate_pairing(predictor.state, "Arsenal", "Leeds"), home, away)


def starting_chances(predictor, plan=NO_PLAN, now=NOW):
    contender = predictor.contender("Arsenal", "Leeds", now, None)
    chances = contender.pool.chances(contender.odds, plan)
    return {
        each.player: chance for each, chance in zip(contender.pool.careers, chances, strict=True)
    }


def likely_xi(predictor):
    return predictor.predict("Arsenal", "Leeds", now=NOW).club.lineup


def test_each_gap_is_a_sides_own_figure_less_its_opponents(predictor):
    state = predictor.state
    for club, strength, ball, rest in (("Arsenal", 0.8, 6, 2), ("Leeds", -0.2, -4, 6)):
        state.ratings.strength.filter.renew(club, 0, strength, 0)
        state.ratings.possession.filter.renew(club, 0, ball, 0)
        state.habits[club].last_played = NOW - timedelta(days=rest)
    state.ratings.strength.filter.renew("division 1", 0, 0.25, 0)
    state.ratings.possession.filter.renew("division 1", 0, 1, 0)
    home, away = (Continuous(*row) for row in inputs_of(predictor).continuous)
    for view, sign in ((home, 1), (away, -1)):
        assert view.venue == sign
        assert view.edge == pytest.approx(sign * 1.25)
        assert view.possession == pytest.approx(sign * 1.1)  # In tens of points.
        assert view.rest == pytest.approx(sign * -0.5)  # Four days, of a full rest's eight.
        assert view.quality == pytest.approx(0.6)


def test_each_view_has_its_own_xis_roles_first(predictor):
    binary = inputs_of(
        predictor, Plan(formation=Formation.F442), Plan(formation=Formation.F352)
    ).binary
    is_centre_back = np.char.startswith(ROLE_SLOTS, "CB")
    centre_backs = binary[:, :-1].reshape(2, 2, -1) @ is_centre_back
    assert centre_backs.tolist() == [[2, 3], [3, 2]]
    assert binary[:, -1].tolist() == [1, 0]


def test_a_formation_is_likelier_with_the_man_who_starts_only_in_it_and_less_so_without():
    starts = np.zeros((12, 2, 3))  # Five matches in each of two formations, and none in a third.
    starts[:10, :, :2] = starts[10, :, 0] = starts[11, :, 1] = 5
    company = _Company(starts)
    with_first, with_neither = (
        company.evidence(np.array([*10 * [1], first, 0])).round(5) for first in (1, 0)
    )
    assert np.sign(with_first).tolist() == 2 * [[1, -1, 0]]
    assert np.sign(with_neither).tolist() == 2 * [[-1, -1, 0]]


def test_the_same_eleven_are_worth_less_out_of_position(predictor):
    lineup = likely_xi(predictor)
    keeper, *outfield = (pick.player.code for pick in lineup.picks)
    natural, reversed_ = (
        Continuous(
            *inputs_of(
                predictor, Plan(frozenset(order), formation=lineup.formation, order=order)
            ).continuous[0]
        )
        for order in ((keeper, *outfield), (keeper, *outfield[::-1]))
    )
    assert reversed_.lineup_edge < natural.lineup_edge - 0.1


def test_a_players_chance_of_starting_falls_with_his_fitness(predictor):
    player = max(likely_xi(predictor).picks[1:], key=lambda pick: pick.chance).player
    chances = []
    for fitness in (1, 0.5, 0):
        predictor.state.squads.career(player.code).fitness = PlayerFitness(
            PlayerStatus.DOUBTFUL, fitness
        )
        chances.append(starting_chances(predictor)[player])
    assert chances[0] - 0.2 > chances[1] > 0.2
    assert chances[2] < 0.01
    assert player not in [pick.player for pick in likely_xi(predictor).picks]


def test_a_red_card_bears_on_the_next_match_and_not_on_one_a_month_away(predictor):
    player = max(likely_xi(predictor).picks[1:], key=lambda pick: pick.chance).player
    predictor.state.habits["Arsenal"].last_played = NOW
    dates = [NOW + timedelta(days) for days in (7, 30)]
    before = [starting_chances(predictor, now=date)[player] for date in dates]
    predictor.state.squads.career(player.code).is_banned = True
    soon, later = (starting_chances(replace(predictor), now=date)[player] for date in dates)
    assert soon < before[0] - 0.3
    assert later == before[1]


def test_a_missing_defenders_chance_goes_to_other_defenders(predictor):
    missing = likely_xi(predictor).picks[2].player  # A centre-back in any formation.
    before = starting_chances(predictor)
    after = starting_chances(predictor, Plan(absent=frozenset({missing.code})))
    gains = {player: after[player] - before[player] for player in before if player != missing}
    defenders, forwards = (
        max(gain for player, gain in gains.items() if player.line is line)
        for line in (Line.DEFENCE, Line.ATTACK)
    )
    assert defenders == max(gains.values()) > 3 * forwards


@pytest.mark.parametrize(("venue", "sign"), [("home", 1), ("away", -1)])
def test_the_reasons_say_that_the_ground_helps_the_home_side(predictor, venue, sign):
    drivers = predictor.predict("Arsenal", "Leeds", venue, now=NOW).drivers
    (ground,) = (driver for driver in drivers if driver.cause is Cause.VENUE)
    assert sign * ground.effect > 0.02


def test_a_side_with_no_known_squad_is_judged_on_its_ratings(predictor):
    def chances(is_neutral, clubs=("Arsenal", "Leeds")):
        pairing = rate_pairing(predictor.state, *clubs, is_neutral)
        grids = predictor.model.estimate(match_inputs(pairing, None, None)).grids
        return ScoreGrid(grids[0]).outcome

    known = predictor.predict("Arsenal", "Leeds", "home", now=NOW).outcome
    assert chances(False) == pytest.approx(known, abs=0.06)
    assert chances(True).win < chances(False).win - 0.03
    assert chances(True) == pytest.approx(chances(True, ("Leeds", "Arsenal"))[::-1], abs=1e-6)
