"""What the state learns of players: their selection, worth, price and place."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from inference.football.formations import Formation, Spot
from inference.football.records import (
    Appearance,
    Line,
    Listing,
    Market,
    Match,
    Outcome,
    Player,
    PlayerStatus,
    Side,
    SquadList,
)
from inference.state.career import STARTED, Career, PlayerFitness, observe_squad
from inference.state.crowd import crowds
from inference.state.league import LeagueState
from inference.state.placement import affinities, fill
from inference.state.player_values import PlayerValues

START = datetime(2021, 8, 14, 14, tzinfo=UTC)
ANY_FORMATION = np.full(len(Formation), 1 / len(Formation))
EVENS = Market(Outcome(0.35, 0.3, 0.35))


def forward(code=1):
    return Player(code, f"P{code}", f"P{code}", Line.ATTACK)


def side(club, starters):
    return Side(club, 1, appearances=tuple(Appearance(code, 90, True) for code in starters))


def test_the_latest_match_weighs_most_in_a_players_record():
    career = Career(forward())
    for appearances in ([], [], [Appearance(1, 90, True)]):
        observe_squad([career], appearances, ANY_FORMATION)
    assert career.traces[STARTED] == pytest.approx([1, 0.5, 0.25, 0.1, 0.04])
    observe_squad([career], [], ANY_FORMATION)
    assert career.traces[STARTED] == pytest.approx([0, 0.25, 0.1875, 0.09, 0.0384])


def test_being_dropped_costs_standing_and_being_injured_does_not():
    dropped = Career(forward(), standing=0.9)
    injured = Career(forward(), standing=0.9, fitness=PlayerFitness(PlayerStatus.INJURED, 0))
    for career in (dropped, injured):
        observe_squad([career], [], ANY_FORMATION)
    assert dropped.standing < injured.standing == 0.9


def test_an_injury_moves_only_the_quickest_traces_and_only_the_injured_mans():
    injured, dropped = Career(forward(1)), Career(forward(2))
    starts = [Appearance(1, 90, True), Appearance(2, 90, True)]
    observe_squad([injured, dropped], starts, ANY_FORMATION)
    injured.fitness = PlayerFitness(PlayerStatus.INJURED, 0)
    observe_squad([injured, dropped], [], ANY_FORMATION)
    assert injured.traces[STARTED] == pytest.approx([0, 0.25, 0.25, 0.1, 0.04])
    assert dropped.traces[STARTED] == pytest.approx([0, 0.25, 0.1875, 0.09, 0.0384])


def test_a_team_sheet_given_to_both_sides_does_not_stop_the_replay():
    state = LeagueState()
    state.observe(Match(2021, "premier-league", START, *(side(c, range(11)) for c in "AB")), {})
    assert state.squads.of("A") == []
    assert [each.traces[STARTED, 0] for each in state.squads.of("B")] == 11 * [1]


def test_the_crowd_is_read_from_prices_ownership_and_transfers():
    listings = (
        Listing(forward(1), "A", price=9.0, ownership=14.9, bought=3.9995, sold=0.4995),
        Listing(forward(2), "A", price=5.0, bought=1.0),
        Listing(forward(3), "A", ownership=50),
    )
    dear, cheap = crowds(listings).values()
    # Owned by 15% of squads of 15, he is 1% of all that is owned.
    assert (dear.premium, dear.following, dear.trade) == (2, 2.708, (1.386, -0.693))
    assert (cheap.premium, cheap.following, cheap.trade) == (-2, -2.303, None)
    assert crowds(listings[2:]) == {}


def test_a_forward_who_threatens_more_is_worth_more():
    sharp, blunt = (Career(forward(), nineties=20, xg=xg) for xg in (18, 2))
    assert PlayerValues().worth(sharp).edge > PlayerValues().worth(blunt).edge


@pytest.mark.parametrize("is_home", [True, False])
def test_when_the_odds_drift_on_a_change_the_man_left_out_gains_and_his_stand_in_loses(is_home):
    state, order = LeagueState(), 1 if is_home else -1
    usual, changed, others = range(11), range(1, 12), side("B", range(20, 31))
    for week, starters in enumerate(8 * [usual] + [changed]):
        odds = EVENS if starters is usual else Market(Outcome(*(0.2, 0.3, 0.5)[::order]))
        sides = (side("A", starters), others)[::order]
        state.observe(
            Match(2021, "premier-league", START + timedelta(weeks=week), *sides, closing=odds), {}
        )
    learned, shares = state.values.learned, state.values.usual["A"]
    assert learned[0].edge > 0.005
    assert learned[11].edge == pytest.approx(-learned[0].edge)
    assert learned[5].edge == pytest.approx(0)
    assert [shares[0], shares[5], shares[11]] == pytest.approx([0.9, 1, 0.1])


def test_of_two_unseen_forwards_the_dearer_is_expected_to_start():
    state = LeagueState()
    listings = (
        Listing(forward(1), "A", price=4.5, ownership=0.1),
        Listing(forward(2), "A", price=9.0, ownership=5),
    )
    state.observe_list(SquadList(2021, START, listings))
    cheap, dear = state.squads.of("A")
    assert cheap.price_prior < 0.3 < 0.7 < dear.price_prior
    assert state.values.worth(dear).edge > state.values.worth(cheap).edge + 0.05


@pytest.mark.parametrize(
    ("status", "flagged", "chance"),
    [
        (PlayerStatus.AVAILABLE, None, 1),
        (PlayerStatus.DOUBTFUL, 0.75, 0.75),
        (PlayerStatus.INJURED, None, 0),
        (PlayerStatus.SUSPENDED, None, 0),
    ],
)
def test_a_squad_list_says_how_likely_a_player_is_to_be_fit(status, flagged, chance):
    state = LeagueState()
    state.observe_list(SquadList(2021, START, (Listing(forward(), "A", status, flagged),)))
    assert state.squads.career(1).fitness.chance == chance


def test_each_slot_gets_its_likeliest_specialist_on_his_own_side():
    names = ["ST", "ST", "ST", "LM", "CM", "CM", "RM", "LB", "CB", "CB", "RB", "GK"]
    starts = np.array([[spot is Spot[name] for spot in Spot] for name in names], dtype=float)
    sides = np.array([0, 0.3, -0.3, 0.4, -0.1, 0.1, -0.4, 0.4, 0.1, -0.1, -0.4, 0])  # Left is +.
    for reserve, strikers in ((0, [2, 1]), (1, [2, 0]), (2, [0, 1])):
        merit = np.where(np.arange(12) == reserve, 0.2, 0.8)
        rows = fill(Formation.F442, affinities(starts, np.equal(names, "GK")), sides, merit)
        assert rows.tolist() == [11, 10, 9, 8, 7, 6, 4, 5, 3, *strikers]
