from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from inference.bundles.bundle import Snapshot
from inference.football.formations import Formation, Spot
from inference.football.records import (
    Appearance,
    Line,
    Listing,
    Market,
    Match,
    Outcome,
    Player,
    Side,
    SquadList,
)
from inference.state.league import LeagueState
from inference.state.ratings import stakes

START = datetime(2021, 8, 14, 14, tzinfo=UTC)


def played(week, home=None, away=None, **details):
    return Match(
        2021,
        "premier-league",
        START + timedelta(weeks=week),
        home or Side("A", 1),
        away or Side("B", 1),
        **details,
    )


def test_ratings_settle_on_the_closing_odds():
    state, odds = LeagueState(), Market(Outcome(0.7, 0.2, 0.1))
    for week in range(10):
        state.observe(played(week, Side("A", 2, xg=2.0), Side("B", 1, xg=0.5), closing=odds), {})
    assert state.ratings.strength.expect("A", "B") == pytest.approx(0.973, abs=0.03)


def test_without_odds_results_still_move_ratings():
    state = LeagueState()
    for week in range(10):
        state.observe(played(week, Side("A", 0), Side("B", 3)), {})
    assert state.ratings.strength["B"] > state.ratings.strength["A"] + 0.5


def test_a_promoted_club_keeps_its_record_but_starts_lower():
    state = LeagueState()
    for week in range(10):
        state.observe(
            replace(played(week, Side("A", 3), Side("B", 0)), competition="championship"), {}
        )
    second_tier = state.ratings.strength["A"]
    state.enter("A", 2022)
    state.enter("B", 2022)
    assert state.ratings.strength["B"] < state.ratings.strength["A"] < second_tier - 0.4


def test_a_squad_list_moves_signings_and_drops_leavers():
    state = LeagueState()
    mover, leaver, stayer = (Player(code, f"P{code}", f"P{code}", Line.ATTACK) for code in range(3))
    listings = [Listing(player, "A") for player in (mover, leaver, stayer)]
    state.observe_list(SquadList(2021, START, tuple(listings)))
    state.observe_list(SquadList(2021, START, (Listing(mover, "B"), listings[2])))
    assert state.squads.members == {"A": [stayer.code], "B": [mover.code]}


def test_price_tells_an_unknown_winger_from_an_unknown_holder():
    state = LeagueState()
    players = [Player(code, f"P{code}", f"P{code}", Line.MIDFIELD) for code in range(2)]
    listings = Listing(players[0], "A", price=4.5), Listing(players[1], "A", price=7.5)
    state.observe_list(SquadList(2021, START, listings))
    cheap, dear = (list(Spot)[career.spot_starts.argmax()] for career in state.squads.of("A"))
    assert cheap in (Spot.DM, Spot.CM)
    assert dear in (Spot.AM, Spot.RW, Spot.LW)


def test_a_starter_who_left_unreplaced_beside_a_red_card_is_banned():
    minutes = {3: 30, 4: 60}
    appearances = [Appearance(code, minutes.get(code, 90), True) for code in range(11)]
    side = Side("A", 0, red_cards=1, appearances=(*appearances, Appearance(11, 30, False)))
    state = LeagueState()
    state.observe(played(0, side), {})
    assert [career.player.code for career in state.squads.of("A") if career.is_banned] == [3]


def test_without_a_squad_list_the_league_follows_the_matches():
    state = LeagueState()
    state.observe(played(0), {})
    state.observe(
        replace(played(52, Side("B", 0), Side("D", 0)), season=2022, competition="championship"), {}
    )
    assert state.clubs == ("A",)
    state.observe(replace(played(53, Side("A", 0), Side("C", 0)), season=2022), {})
    assert state.clubs == ("A", "C")


def test_a_side_with_one_starter_missing_from_the_source_still_counts():
    appearances = tuple(Appearance(code, 90, True) for code in range(10))
    state = LeagueState()
    state.observe(played(0, Side("A", 0, appearances=appearances)), {})
    assert state.habits["A"].last_played == START


def test_stakes_are_high_only_on_a_border_late_in_the_season():
    table = [90, 70, 68, 66, 58, 57, 56, 50, 49, 48, 47, 46, 45, 44, 43, 42, 33, 33, 20, 15]
    assert stakes(33, 37, table) > 0.7
    assert stakes(45, 37, table) < 0.01
    assert stakes(33, 19, table) < 0.05


def test_an_empty_state_still_works_after_being_stored(tmp_path):
    Snapshot(LeagueState()).write(tmp_path / "present.json")
    state = Snapshot.read(tmp_path / "present.json").state
    state.observe(played(0), {})
    assert state.clubs == ("A", "B")


def test_a_summer_undoes_much_of_a_late_slump():
    state = LeagueState()
    for week in range(38):
        odds = Outcome(0.7, 0.2, 0.1) if week < 30 else Outcome(0.3, 0.3, 0.4)
        state.observe(played(week, closing=Market(odds)), {})
    in_may = state.ratings.strength.expect("A", "B")
    state.enter("A", 2022)
    state.enter("B", 2022)
    assert state.ratings.strength.expect("A", "B") > in_may + 0.2


def test_a_result_is_filed_under_the_level_that_the_opponent_had_before_it():
    state = LeagueState()
    for club in "AB":
        state.enter(club, 2021)
        state.ratings.strength.filter.renew(club, 0, 0, 0.5)
    state.observe(played(0, closing=Market(Outcome(0.05, 0.1, 0.85))), {})
    assert state.ratings.level("B") == 0  # The odds have since shown it to be a top side.
    (season,) = state.scouting.dossiers["A"].campaigns
    assert [tally.played for tally in season.against] == [0, 1, 0]


def test_a_club_remembers_what_it_played_against_each_kind_of_defence():
    def side(club, formation, first):
        starters = tuple(Appearance(code, 90, True) for code in range(first, first + 11))
        return Side(club, 1, formation=formation, appearances=starters)

    state = LeagueState()
    back_three, back_four = side("B", Formation.F352, 20), side("C", Formation.F433, 40)
    for week in range(4):
        state.observe(played(2 * week, side("A", Formation.F343, 0), back_three), {})
        state.observe(played(2 * week + 1, side("A", Formation.F442, 0), back_four), {})
    habits = [list(Formation)[row.argmax()] for row in state.habits["A"].by_defence]
    assert habits == [Formation.F442, Formation.F343]
