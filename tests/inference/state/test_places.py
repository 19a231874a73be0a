"""Where the state thinks that players play, from team sheets, friendlies and hints."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from inference.football.formations import Formation, Spot
from inference.football.records import (
    Appearance,
    Foot,
    Friendly,
    Line,
    Listing,
    Match,
    Player,
    Side,
    SquadList,
)
from inference.state.career import Career, versatility
from inference.state.league import LeagueState
from inference.state.placement import ALL_FORMATIONS, SLOT_KINDS, SPOTS, fill, kind_affinities

START = datetime(2026, 8, 1, tzinfo=UTC)
LINES = [Line.KEEPER, *4 * [Line.DEFENCE], *5 * [Line.MIDFIELD], Line.ATTACK, Line.DEFENCE]
SQUAD = [Player(code, f"P{code}", f"P{code}", line) for code, line in enumerate(LINES)]
XI = list(range(11))


def listed(friendlies=(), feet=None):
    state = LeagueState()
    listings = tuple(Listing(each, "A", foot=(feet or {}).get(each.code)) for each in SQUAD)
    state.observe_list(SquadList(2026, START, listings, friendlies=friendlies))
    return state


def play(state, formation, order, times=1, **details):
    starts = tuple(Appearance(code, 90, True, slot) for slot, code in enumerate(order))
    side = Side("A", 1, possession=50.0, formation=formation, appearances=starts, **details)
    for _ in range(times):
        kickoff = max(state.as_of, START) + timedelta(weeks=1)
        state.observe(Match(2026, "premier-league", kickoff, side, Side("B", 1)), {})


def suits(state, code):
    return dict(zip(SPOTS, versatility([state.squads.career(code)])[0][0], strict=True))


def test_a_winger_who_plays_as_one_of_two_behind_the_striker_is_still_no_number_ten():
    state = listed()
    play(state, Formation.F4231, XI, times=5)  # 9 is on the left wing.
    play(state, Formation.F3421, [0, 1, 2, 3, 7, 5, 6, 4, 8, 9, 10], times=10)
    assert suits(state, 9)[Spot.LW] == 1 > 0.5 > suits(state, 9)[Spot.AM]


def test_a_ten_who_plays_ahead_of_a_holder_still_cannot_hold():
    state = listed()
    play(state, Formation.F4231, XI, times=5)  # 8 is the ten, and 5 and 6 hold.
    play(state, Formation.F433, [0, 1, 2, 3, 4, 8, 5, 6, 7, 10, 9], times=10)
    assert suits(state, 8)[Spot.DM] < 0.05 < 0.1 < suits(state, 6)[Spot.DM]


def test_a_full_back_who_has_changed_flanks_is_soon_drawn_there():
    state = listed()
    play(state, Formation.F4231, XI, times=10)
    play(state, Formation.F4231, [0, 4, 2, 3, 1, *XI[5:]], times=3)
    assert suits(state, 1)[Spot.LB] > suits(state, 1)[Spot.RB]


def test_a_centre_back_covers_the_flank_beside_him():
    state = listed()
    play(state, Formation.F4231, XI, times=10)
    assert suits(state, 3)[Spot.LB] > 3 * suits(state, 3)[Spot.RB]


@pytest.mark.parametrize("guess", [Spot.CB, Spot.LB])
def test_a_likely_starter_whom_no_sheet_has_placed_takes_the_place_that_is_free(guess):
    state = listed()
    play(state, Formation.F4231, XI, times=10)
    hint = 0.75 * np.equal(SPOTS, guess) + 0.125 * np.array(state.squads.career(11).hint)
    careers = [*state.squads.of("A")[:11], Career(SQUAD[11], hint=tuple(2 * hint))]
    chances = np.array([1, 0.2, *9 * [0.9], 0.87])  # The old right-back has lost his place.
    assert fill(Formation.F4231, *versatility(careers), chances).tolist() == [0, 11, *XI[2:]]


def test_an_unplaced_defenders_foot_gives_his_flank():
    state = listed(feet={1: Foot.LEFT, 2: Foot.RIGHT})
    assert suits(state, 1)[Spot.LB] > 2 * suits(state, 1)[Spot.RB]
    assert suits(state, 2)[Spot.RB] > 2 * suits(state, 2)[Spot.LB]


def test_a_friendly_places_its_starters_only_if_its_rows_can_be_a_team_sheet():
    ordered, shuffled = (listed((Friendly("A", dict.fromkeys(xi, 90)),)) for xi in (XI, XI[::-1]))
    assert suits(ordered, 1)[Spot.RB] == suits(ordered, 4)[Spot.LB] == 1
    assert suits(shuffled, 1) == suits(listed(), 1)


def test_the_latest_friendly_counts_most_and_missing_them_all_counts_for_nothing():
    state = listed((Friendly("A", {1: 90, 2: 90, 4: 5}), Friendly("A", {1: 90, 3: 90})))
    both, early, late, cameo, none = (state.squads.career(code).warm_up for code in range(1, 6))
    assert both > late > early > none == 0 > cameo


def test_a_new_manager_is_followed_faster_than_an_old_one_who_changes():
    def after(manager):
        state = listed()
        play(state, Formation.F4231, XI, times=20, manager=1)
        play(state, Formation.F352, XI, manager=manager)
        doubt = state.ratings.possession.error("A", "B", 1)
        return state.habits.plays_back_three("A"), doubt

    (same, sure), (unnamed, _), (new, unsure) = map(after, (1, None, 2))
    assert same == unnamed < 0.3 < 0.5 < new
    assert unsure > sure


def test_a_club_that_keeps_its_xi_keeps_its_formation_when_the_team_sheets_stop():
    state = listed()
    play(state, Formation.F4231, XI, times=10)
    for week in range(30):
        side = Side("A", 1, appearances=tuple(Appearance(code, 90, True) for code in XI))
        kickoff = START + timedelta(weeks=11 + week)
        state.observe(Match(2026, "premier-league", kickoff, side, Side("B", 1)), {})
    assert state.habits.usual("A")[list(Formation).index(Formation.F4231)] > 0.7


@pytest.mark.parametrize(
    ("formation", "spot", "suited"),
    [
        (Formation.F3421, Spot.AM, {Spot.AM: 1, Spot.RW: 0.6, Spot.LW: 0.6}),
        (Formation.F4231, Spot.AM, {Spot.AM: 1}),
        (Formation.F4141, Spot.CM, {Spot.CM: 1, Spot.AM: 0.4}),
        (Formation.F442, Spot.CM, {Spot.CM: 1}),
    ],
)
def test_inside_forwards_and_number_eights_may_come_from_other_spots(formation, spot, suited):
    slot = [each.spot for each in formation.slots].index(spot)
    kind = SLOT_KINDS[ALL_FORMATIONS.index(formation), slot]
    specialists = kind_affinities(np.eye(len(SPOTS)))[:, kind]
    assert {own: fit for own, fit in zip(SPOTS, specialists, strict=True) if fit} == suited
