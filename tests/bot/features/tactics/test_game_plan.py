from dataclasses import replace
from datetime import timedelta

import pytest

from inference.analysis import tactics
from inference.football.records import Fixture, TeamSheet
from tests.support.scouting import SHOTS, serve, serve_record

SEASON = {"season": 2026, "rounds": 19}


def titles(reply):
    return [point["title"] for point in reply.data["turning_points"]]


def starter(talk, club, spot):
    picks = talk.app.models.predictor().predict(club, "Fulham").club.lineup.picks
    return next(pick.player for pick in picks if pick.slot.spot == spot)


def test_every_club_gets_three_or_four_short_points_each_with_a_number(talk):
    clubs = talk.app.models.predictor().clubs
    pairs = [*zip(clubs[::2], clubs[1::2], strict=True), ("Coventry", "Hull")]
    for club, opponent in pairs:
        reply = talk(f"tactics {club} at {opponent}")
        assert reply.title == f"Game plan: {opponent} vs {club}"
        points = [line for line in reply.text.splitlines() if line[2].isdigit()]
        assert len(points) in (3, 4)
        assert all(any(map(str.isdigit, line[4:])) for line in points)
        assert len(reply.text.split()) < 190
        assert all(title in reply.picture.alt for title in titles(reply))


def test_a_strength_that_meets_a_weakness_leads_with_both_figures(talk, monkeypatch):
    corners = 2 * [SHOTS["corner"]]
    planted = {"takes": {"Everton": corners}, "allows": {"Fulham": corners[:1]}}
    serve_record(talk, monkeypatch, SEASON | planted)
    # Each meets the other once in 19 matches: Everton take 4 + 1/19, and Fulham allow 3 + 2/19.
    assert (
        "**1. Everton at corners.** They take 4.1 shots a match from corners, the league’s most "
        "(average 2.1); Fulham allow 3.1, the league’s most."
    ) in talk("tactics Everton vs Fulham").text


def test_the_attackers_left_is_the_defenders_right(talk, monkeypatch):
    serve_record(talk, monkeypatch, SEASON | {"allows": {"Fulham": 2 * [SHOTS["left"]]}})
    assert titles(talk("tactics Everton vs Fulham"))[0] == "Fulham are open down their right"


def test_counters_are_a_trait_of_those_who_make_them_and_not_of_their_victims(talk, monkeypatch):
    counters = 2 * [SHOTS["counter"]]
    planted = {"takes": {"Leeds": counters}, "allows": {"Fulham": counters}}
    serve_record(talk, monkeypatch, SEASON | planted)
    assert "Leeds on the break" in titles(talk("tactics Leeds vs Everton"))
    assert "on the break" not in talk("tactics Everton vs Fulham").text


@pytest.mark.parametrize(
    ("season", "rounds", "extra", "is_told"),
    [(2026, 4, 9, False), (2026, 5, 1, False), (2026, 8, 1, True), (2025, 8, 1, False)],
)
def test_a_small_or_old_sample_must_show_more(talk, monkeypatch, season, rounds, extra, is_told):
    takes = {"Everton": extra * [SHOTS["corner"]]}
    serve_record(talk, monkeypatch, {"season": season, "rounds": rounds, "takes": takes})
    assert ("Everton at corners" in titles(talk("tactics Everton vs Fulham"))) == is_told


def test_a_habit_goes_with_the_player_who_carries_it(talk, monkeypatch):
    striker = starter(talk, "Everton", "ST")
    takes = {"Everton": 2 * [SHOTS["corner"]._replace(player=striker.code)]}
    serve_record(talk, monkeypatch, SEASON | {"takes": takes})
    usual = talk(f"tactics Everton vs Fulham with {striker.full_name}")
    assert "Everton at corners" in titles(usual)
    assert f"{striker.name} has had 50% of Everton’s" in usual.text
    without = talk(f"tactics Everton vs Fulham without {striker.full_name}")
    assert titles(without)[0].startswith(f"Everton without {striker.name}")
    assert f"{striker.name} has had 50% of their shots from corners" in without.text
    assert "Everton at corners" not in titles(without)


def test_an_absence_is_told_with_the_forecasts_own_chance(talk):
    words = "Chelsea vs Manchester City without Haaland"
    win = talk(f"predict {words}").data["outcome"]["win"]
    line = talk(f"tactics {words}").text.splitlines()[1]
    before, after = (int(word.strip("%.")) for word in line.split()[-3::2])
    assert "Chelsea’s chance of winning" in line
    assert before < after == round(100 * win)


def test_a_winger_faces_the_full_back_on_the_other_side(talk):
    words = "Manchester City vs Fulham with Doku at left wing in 4231 against 4231"
    theirs = talk(f"predict {words}").data["opponent_lineup"]
    marker = next(each["name"] for each in theirs if each["spot"] == "RB")
    assert f"Doku against {marker}" in titles(talk(f"tactics {words}"))


def test_the_search_is_shown_only_when_it_finds_a_clear_gain(talk, monkeypatch):
    monkeypatch.setattr(tactics, "NEGLIGIBLE", 3)
    reply = talk("tactics Arsenal at Everton")
    assert reply.data["options"]
    assert "Worth a try" not in reply.text + reply.picture.alt
    assert [button.label for button in reply.buttons] == ["Forecast", "Scout Everton"]

    monkeypatch.setattr(tactics.SetUp, "is_clearly_better", True)
    serve(talk, monkeypatch)
    reply = talk("tactics Arsenal at Everton")
    best = reply.data["options"][0]
    assert f"{best['gain']:+.2f} points" in reply.text
    assert f"Worth a try for Arsenal: a {best['formation']}" in reply.picture.alt
    forecast = talk.press(reply.buttons[1]).data
    assert {each["name"] for each in forecast["lineup"]} == {e["name"] for e in best["lineup"]}
    assert forecast["outcome"] == pytest.approx(best["outcome"], abs=0.01)


def test_announced_xis_are_the_start_and_the_result_leads_afterwards(talk, monkeypatch):
    kickoff = talk.clock.now + timedelta(hours=1)
    rotated = (talk(f"lineup {club} with the kids in 442") for club in ("Everton", "Fulham"))
    xis = [each.data["lineup"] for each in rotated]
    sheets = [TeamSheet(tuple(each["code"] for each in xi), None) for xi in xis]
    fixture = Fixture(2026, "Everton", "Fulham", kickoff, True, 2, None, *sheets)
    serve(talk, monkeypatch, fixtures=(fixture,))
    reply = talk("tactics Everton")
    assert reply.text.startswith("The teams are out")
    assert {each["name"] for each in reply.data["expected"]["lineup"]} == {
        each["name"] for each in xis[0]
    }
    assert reply.data["options"] == []

    serve(talk, monkeypatch, fixtures=(replace(fixture, score=(2, 1)),))
    talk.clock.now += timedelta(hours=5)
    assert talk("tactics Everton vs Fulham").text.startswith("**Full time: Everton 2–1 Fulham")


def test_a_club_with_no_known_squad_gets_half_a_plan_or_a_polite_refusal(talk, monkeypatch):
    serve_record(talk, monkeypatch, SEASON | {"allows": {"Arsenal": 4 * [SHOTS["corner"]]}})
    for words in ("Arsenal vs Real Madrid", "Real Madrid vs Arsenal"):
        reply = talk(f"tactics {words}")
        assert "I do not know how Real Madrid play" in reply.text
        assert {"Arsenal are open at corners", "Arsenal give plenty away"} <= {*titles(reply)}
        assert reply.buttons[-1].label == "Scout Arsenal"
    refusal = talk("tactics Real Madrid vs Barcelona")
    assert not refusal.ok
    assert talk.press(refusal.buttons[0]).data["club"] == "Real Madrid"


def test_half_a_plan_is_not_padded_with_what_is_average(talk, monkeypatch):
    serve_record(talk, monkeypatch, SEASON)  # Every club takes and allows the usual shots.
    for club in ("Everton", "Fulham", "Leeds"):
        for words in (f"{club} vs Bayern", f"Wrexham vs {club}"):
            reply = talk(f"tactics {words}")
            assert "shots a match" not in reply.text
            assert not reply.ok or f"only what stands out about {club}." in reply.text
