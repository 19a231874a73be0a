from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.features.tactics.scouting import shape_account
from inference.analysis.scouting import Merit, scouting_report
from inference.football.formations import Formation
from inference.football.leagues import LeagueSeason
from inference.football.records import Fixture
from inference.forecast import Plan
from tests.support.scouting import SHOTS, serve, serve_record

THREE, FOUR = [Formation.F3421], [Formation.F4231]
LAST_SEASON = {"season": 2025, "rounds": 19}


def this_season(shapes):
    return {"season": 2026, "rounds": len(shapes), "shapes": {"Arsenal": shapes}}


@pytest.mark.parametrize(
    ("shapes", "account"),
    [
        (
            12 * THREE + 5 * FOUR,
            ", as in their last 5 matches this season; before that, most often a 3-4-2-1.",
        ),
        (3 * FOUR + THREE, ", as in 3 of 4 matches this season."),
        (
            FOUR + 3 * THREE,
            ", though their commonest was a 3-4-2-1, in 3 of 4 matches this season.",
        ),
        (
            2 * [None],
            ", as in 19 of 19 matches in 2025-26. I have no formation on record for this season.",
        ),
    ],
)
def test_the_expected_shape_is_set_against_a_dated_record(talk, monkeypatch, shapes, account):
    predictor = serve_record(talk, monkeypatch, LAST_SEASON, this_season(shapes))
    side = predictor.predict("Arsenal", "Everton", plan=Plan(formation=FOUR[0])).club
    assert shape_account(scouting_report(predictor, side)) == f"I expect a **4-2-3-1**{account}"


@pytest.mark.parametrize(
    ("rounds", "period"),
    [(0, "In 2025-26: W19 "), (14, "Since the start of 2025-26: W33 "), (15, "This season: W15 ")],
)
def test_the_record_says_which_matches_it_covers(talk, monkeypatch, rounds, period):
    serve_record(talk, monkeypatch, LAST_SEASON, {"season": 2026, "rounds": rounds})
    reply = talk("scout Arsenal")  # The first club by name, which is always at home.
    assert period in reply.text
    assert "lately" not in talk.read(reply).lower()


def test_the_report_has_the_game_plans_traits(talk, monkeypatch):
    planted = {"takes": {"Everton": 2 * [SHOTS["corner"]]}, "allows": {"Everton": [SHOTS["left"]]}}
    serve_record(talk, monkeypatch, LAST_SEASON | planted)
    fields = {field.name: field.value for field in talk("scout Everton").fields}
    assert "4.0 shots from corners, the league’s most (average 2.1)" in fields["Going forward"]
    assert "3.0 shots down their right" in fields["At the back"]


def test_form_takes_two_lines_and_marks_the_summer(talk, monkeypatch):
    serve_record(talk, monkeypatch, LAST_SEASON, {"season": 2026, "rounds": 2})
    kickoff = datetime(2026, 8, 22, 14, tzinfo=UTC)
    serve(talk, monkeypatch, fixtures=(Fixture(2026, "Arsenal", "Hull", kickoff, score=(1, 0)),))
    reply = talk("form Arsenal")
    assert reply.text.splitlines() == [
        "**Arsenal.** Form, latest last: **W W W W | W W** (the bar is the summer)",
        "They beat Hull 1–0 at home on 22 August 2026.",
    ]
    assert (reply.picture, reply.fields) == (None, ())


def test_a_club_with_no_known_squad_gets_its_form(talk, monkeypatch):
    assert not talk("scout Real Madrid").ok
    kickoff = datetime(2026, 8, 16, 19, tzinfo=UTC)
    lost = Fixture(2026, "Sevilla", "Real Madrid", kickoff, score=(3, 1), competition="la-liga")
    serve(talk, monkeypatch, leagues={"la-liga": LeagueSeason("la-liga", 2026, fixtures=(lost,))})
    text = talk("scout Real Madrid").text
    assert "La Liga form, latest last: **L**\nThey lost to Sevilla 3–1 away" in text
    assert "can’t say how they play" in text


def test_scout_owns_up_to_knowing_little_of_a_promoted_club(talk):
    promoted = talk("scout Hull")
    assert "I know little about Hull" in promoted.text
    assert "came up from the Championship with W" in promoted.text
    assert not any(name.startswith("Against") for name in promoted.data["splits"])
    newcomers = [each for each in promoted.data["key_players"] if each["merit"] == Merit.NEWCOMER]
    assert [each["role"] for each in newcomers] == [None]
    known = talk("scout Everton")
    assert "know little" not in known.text
    splits = {name: tally["wins"] for name, tally in known.data["splits"].items()}
    assert splits.pop("At home") + splits.pop("Away") == sum(splits.values()) > 0


def test_a_newcomer_is_a_key_player_only_if_he_is_likely_to_start(talk):
    predictor = talk.app.models.predictor()
    side = predictor.predict("Hull", "Everton").club
    picks = tuple(replace(pick, chance=0.4) for pick in side.lineup.picks)
    unsure = replace(side, known_lineup=replace(side.lineup, picks=picks))
    assert Merit.NEWCOMER not in [
        key.merit for key in scouting_report(predictor, unsure).key_players
    ]
