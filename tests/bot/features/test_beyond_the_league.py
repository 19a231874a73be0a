"""A cup week, and the fan of a club in another league, as the commands answer them."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from inference.football.knockout import play_on, through_from
from inference.football.leagues import LeagueSeason
from inference.football.records import Fixture
from inference.football.ties import Decider, TieTerms
from tests.support.matchday import confirm_fixtures
from tests.support.seasons import serve

MONDAY, DAY = datetime(2026, 8, 24, 19, tzinfo=UTC), timedelta(days=1)
LEAGUE = Fixture(2026, "Arsenal", "Leeds", MONDAY, gameweek=2)
SECOND_LEG = Fixture(
    2026,
    "Porto",
    "Arsenal",
    MONDAY + 3 * DAY,
    competition="champions-league",
    tie=TieTerms("quarter-final", Decider.EXTRA_TIME, leg=2, first_leg=(0, 1)),
)
PLAYED = Fixture(2026, "Sevilla", "Elche", MONDAY - 4 * DAY, score=(2, 0), competition="la-liga")
COMING = Fixture(2026, "Getafe", "Sevilla", MONDAY, competition="la-liga")
LA_LIGA = LeagueSeason("la-liga", 2026, ("Elche", "Getafe", "Sevilla"), (PLAYED, COMING))


@pytest.fixture
def fan(talk, monkeypatch):
    serve(talk, monkeypatch, fixtures=(LEAGUE, SECOND_LEG), leagues={"la-liga": LA_LIGA})
    confirm_fixtures(talk.clock.now)
    talk("club Arsenal")
    return talk


def test_a_named_cup_picks_out_the_tie(fan):
    assert fan("lineup champions league").title == "Arsenal: likely XI away to Porto"
    assert fan("predict Arsenal champions league").title == "Porto vs Arsenal"
    assert fan("predict champions league").title == "Champions League: coming up"
    assert "no FA Cup opponents for Arsenal" in fan("simulate Arsenal FA Cup").text


def test_a_simulated_tie_has_the_winner_that_its_scores_give(fan):
    endings = set()
    for seed in range(14):
        reply = fan(f"simulate Arsenal champions league seed {seed} at once")
        tie, level = reply.data["tie"], np.subtract(*reply.data["score"]) == 1
        porto, arsenal = tie["after_extra_time"] or reply.data["score"]
        assert bool(tie["after_extra_time"]) == level
        assert tie["on_penalties"] == (porto == arsenal + 1)
        assert tie["on_penalties"] or (tie["winner"] == "Porto") == (porto > arsenal + 1)
        assert f"{tie['winner']} go through" in fan.read(reply)
        endings.add(level)
    assert endings == {True, False}
    assert "tie" not in fan("simulate at once").data


@pytest.mark.parametrize("decider", [Decider.EXTRA_TIME, Decider.PENALTIES])
def test_playing_on_agrees_with_the_chance_of_going_through(talk, decider):
    grid, rng = (
        talk.app.models.predictor().predict("Arsenal", "Celtic").grid,
        np.random.default_rng(0),
    )
    win, draw, _ = grid.outcome
    lost = np.mean([play_on(grid, decider, rng)[1] for _ in range(2000)])
    assert 1 - lost == pytest.approx((through_from(grid, 0, decider) - win) / draw, abs=0.04)


def test_an_unknown_squad_is_given_as_the_reason(fan):
    assert fan("predict Barcelona vs Sevilla without Yamal").text.startswith(
        "I don’t know Barcelona’s squad"
    )
    text = fan("predict vs Bayern without Kane").text
    assert "in the Arsenal squad" in text and "don’t know Bayern Munich’s squad" in text


def test_a_fan_whose_league_has_not_begun_is_told_so_and_offered_one_of_its_clubs(fan):
    fan("club Dortmund")
    assert "no Bundesliga results yet" in fan("table").text
    assert "Bundesliga" not in fan("table premier league").text
    refusal = fan("predict")
    assert "only days ahead" in refusal.text
    assert fan.press(refusal.buttons[0]).title == "Borussia Dortmund vs Bayern Munich"


def test_a_question_that_names_no_league_is_about_the_askers(fan):
    fan("club Sevilla")
    for message, title in [
        ("fixtures", "La Liga fixtures"),
        ("scores", "Latest results: La Liga"),
        ("predict this weekend", "La Liga: coming up"),
    ]:
        assert fan(message).title == title
    for message in ("fixtures", "scores"):
        assert "Premier League" in fan.press(fan(message).buttons[-1]).title
    assert "days late" in fan("scores Bundesliga").footer
