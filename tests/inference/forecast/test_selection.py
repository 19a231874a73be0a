"""Who is picked and where, and what an asker can fix about an XI, on the starter."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from msgspec import structs

from inference import Predictor
from inference.errors import ImpossibleMatchError
from inference.football.formations import Formation, Spot
from inference.forecast import Plan, Strength

NOW = datetime(2026, 8, 23, tzinfo=UTC)
RAYA, RICE, MERINO, GYOKERES, SAKA = 154561, 204480, 195384, 224117, 223340


@pytest.fixture(scope="module")
def predictor(tmp_path_factory):
    return Predictor.load(tmp_path_factory.mktemp("empty"))


def forecast_of(predictor, club="Arsenal", **asked):
    opponent = "Fulham" if club == "Everton" else "Everton"
    return predictor.predict(club, opponent, plan=Plan(**asked), now=NOW)


def spots_in(forecast):
    return {pick.player.code: pick.slot.spot for pick in forecast.club.lineup.picks}


@pytest.mark.parametrize(
    ("spot", "formation", "drawn"),
    [
        (Spot.RB, None, Spot.RB),
        (Spot.ST, None, Spot.ST),
        (Spot.RB, Formation.F343, Spot.RWB),
        (Spot.CM, Formation.F4231, Spot.DM),
    ],
)
def test_a_placed_player_takes_that_spot_or_the_nearest(predictor, spot, formation, drawn):
    forecast = forecast_of(predictor, placed=((RICE, spot),), formation=formation)
    assert spots_in(forecast)[RICE] is drawn


def test_a_placed_player_displaces_the_man_in_that_spot_and_costs_the_side(predictor):
    plain, moved = forecast_of(predictor), forecast_of(predictor, placed=((SAKA, Spot.LB),))
    (left_back,) = (code for code, spot in spots_in(plain).items() if spot is Spot.LB)
    assert spots_in(moved).get(left_back) is not Spot.LB
    assert moved.outcome.win < forecast_of(predictor, starters=frozenset({SAKA})).outcome.win


def test_two_strikers_get_a_formation_that_has_two(predictor):
    spots = spots_in(forecast_of(predictor, placed=((MERINO, Spot.ST), (GYOKERES, Spot.ST))))
    assert spots[MERINO] is spots[GYOKERES] is Spot.ST


@pytest.mark.parametrize(
    ("placed", "cause"),
    [
        (((RICE, Spot.GK),), "Rice does not play in goal"),
        (((RAYA, Spot.ST),), "Raya does not play out of goal"),
        (((RICE, Spot.RB), (SAKA, Spot.RB)), "no formation has 2 players at RB"),
        (((RICE, Spot.RB), (RICE, Spot.ST)), "Rice cannot be in two places"),
    ],
)
def test_an_impossible_place_is_refused_with_its_cause(predictor, placed, cause):
    with pytest.raises(ImpossibleMatchError, match=cause):
        forecast_of(predictor, placed=placed)


def test_full_strength_helps_and_a_rotated_side_hurts_and_neither_has_the_injured(predictor):
    for club in predictor.clubs:
        plain = forecast_of(predictor, club)
        full, rotated = (forecast_of(predictor, club, strength=each) for each in Strength)
        assert rotated.outcome.win < plain.outcome.win < full.outcome.win, club
        assert len(spots_in(full).keys() & spots_in(plain).keys()) >= 7, club
        assert len(spots_in(rotated).keys() & spots_in(plain).keys()) <= 5, club
        for code in spots_in(full) | spots_in(rotated):
            assert predictor.state.squads.career(code).fitness.chance > 0, club


def test_leaving_out_a_regular_almost_never_raises_his_sides_chances(predictor):
    changes = []
    for club in predictor.clubs:
        plain = forecast_of(predictor, club)
        for pick in (pick for pick in plain.club.lineup.picks if pick.chance > 0.6):
            without = forecast_of(predictor, club, absent=frozenset({pick.player.code}))
            changes.append(without.outcome.win - plain.outcome.win)
    assert len(changes) > 150
    assert sum(change > 0 for change in changes) <= 0.02 * len(changes)
    assert max(changes) < 0.002


@pytest.mark.parametrize(
    ("club", "name", "never"),
    [
        ("Arsenal", "Martinelli", Spot.AM),
        ("Newcastle", "Barnes", Spot.AM),
        ("Aston Villa", "Garnacho", Spot.AM),
        ("Manchester City", "Foden", Spot.DM),
        ("Arsenal", "Lewis-Skelly", Spot.CB),
        ("Liverpool", "Van Dijk", Spot.RB),
        ("Tottenham", "Robertson", Spot.RB),
        ("Coventry", "van Ewijk", Spot.LB),
    ],
)
def test_a_starter_is_not_drawn_where_a_fan_would_laugh(predictor, club, name, never):
    (code,) = (player.code for player in predictor.squad(club) if player.name == name)
    assert spots_in(forecast_of(predictor, club, starters=frozenset({code})))[code] is not never


def test_a_regular_whom_the_crowd_is_selling_is_less_likely_to_start_that_week(tmp_path):
    predictor = Predictor.load(tmp_path)
    squad, career = predictor.state.squads.of("Arsenal"), predictor.state.squads.career(RICE)

    def chance(trade, days):
        for each in squad:
            each.crowd = structs.replace(each.crowd, trade=trade if each is career else (0, 0))
            each.has_played_since_list = False
        contender = replace(predictor).contender("Arsenal", "Leeds", NOW + timedelta(days), None)
        return contender.plain_chances[[each is career for each in squad].index(True)]

    assert chance((-3, 2), days=5) < chance((0, 0), days=5) - 0.25
    assert chance((-3, 2), days=30) == chance((0, 0), days=30)
