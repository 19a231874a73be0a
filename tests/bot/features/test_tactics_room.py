from dataclasses import replace
from datetime import timedelta

import pytest

from inference.football.records import PlayerStatus
from tests.support.seasons import invented_season


def play_until(talk, monkeypatch, played):
    """Gives the starter an invented season, and sets the clock to just after its last result."""
    starter = talk.app.models.predictor()
    fixtures = invented_season(starter.clubs, played)
    last = fixtures[played - 1].kickoff
    predictor = replace(starter, fixtures=fixtures, state=replace(starter.state, as_of=last))
    monkeypatch.setattr(talk.app.models, "predictor", lambda: predictor)
    talk.clock.now = last + timedelta(hours=3)
    return predictor


@pytest.mark.parametrize("command", ["lineup", "scout", "tactics"])
def test_every_club_gets_an_answer_with_a_picture(talk, command):
    clubs = talk.app.models.predictor().clubs
    for place, club in enumerate(clubs):
        against = f" vs {clubs[place - 1]}" if command == "tactics" else ""
        reply = talk(f"{command} {club}{against}")
        assert reply.data["club"] == club
        assert reply.picture.data.startswith(b"\x89PNG")
        assert club in reply.picture.alt


def test_a_lineup_is_for_the_next_fixture_and_agrees_with_its_forecast(talk, monkeypatch):
    play_until(talk, monkeypatch, 100)
    lineup, forecast = talk("lineup Everton").data, talk("predict Everton").data
    assert lineup["opponent"] == forecast["opponent"]
    assert [each["name"] for each in lineup["lineup"]] == [
        each["name"] for each in forecast["lineup"]
    ]


def test_a_lineup_takes_wishes_and_says_what_it_assumed(talk):
    keeper = talk("lineup Arsenal").data["lineup"][0]["name"]
    reply = talk(f"lineup Arsenal without {keeper} in 352")
    assert reply.data["formation"] == "3-5-2"
    assert keeper not in [each["name"] for each in reply.data["lineup"]]
    assert "no coming fixture" in talk.read(reply)


def test_a_lineup_can_be_for_a_named_opponent(talk):
    reply, forecast = talk("lineup Arsenal at Hull"), talk("predict Arsenal at Hull").data
    assert reply.title == "Arsenal: likely XI away to Hull"
    assert "no coming fixture" not in talk.read(reply)
    assert [each["name"] for each in reply.data["lineup"]] == [
        each["name"] for each in forecast["lineup"]
    ]


def test_a_lineup_heeds_the_venue(talk, monkeypatch):
    play_until(talk, monkeypatch, 100)
    assert "at home to" in talk("lineup home").title
    assert "away to" in talk("lineup away").title


def test_an_injured_player_who_is_asked_for_is_not_also_listed_as_out(talk):
    out = next(
        each
        for each in talk("lineup Arsenal").data["absentees"]
        if each["status"] != PlayerStatus.DOUBTFUL
    )
    asked = talk(f"lineup Arsenal with {out['name']}").data
    assert out["name"] in [each["name"] for each in asked["lineup"]]
    assert out not in asked["absentees"]


def test_scout_finds_the_next_opponent(talk, monkeypatch):
    assert "no coming fixture" in talk("scout next").text
    play_until(talk, monkeypatch, 100)
    for words in ("next", "our next opponent", "the opposition"):
        assert talk(f"scout {words}").data["club"] == talk("predict").data["opponent"]


@pytest.mark.parametrize("words", ["prem", "the Premier League", "EPL"])
def test_the_table_may_be_asked_for_by_the_leagues_name(talk, words):
    assert "**Tottenham** are heading" in talk(f"table {words}").text
    assert "**Everton** are heading" in talk(f"table {words} Everton").text


def test_the_starters_table_is_not_passed_off_as_the_standings(talk):
    reply = talk("table")
    assert "I have no 2026-27 standings" in reply.text
    totals = [sum(row[race] for row in reply.data["table"]) for race in ("title", "relegation")]
    assert totals == pytest.approx([1, 3])


def test_the_table_in_mid_season_and_when_results_are_missing(talk, monkeypatch):
    predictor = play_until(talk, monkeypatch, 190)
    reply = talk("table Everton")
    points = [row["points"] for row in reply.data["table"]]
    assert points == sorted(points, reverse=True)
    assert sum(row["played"] for row in reply.data["table"]) == 380
    assert "**Everton** are heading for" in reply.text
    assert "missing" not in reply.text
    talk.clock.now = predictor.fixtures[229].kickoff + timedelta(hours=3)
    assert "I am missing 40 results" in talk("table").text


def test_the_table_has_the_official_points(talk, monkeypatch):
    def everton():
        return next(row for row in talk("table").data["table"] if row["club"] == "Everton")

    predictor = play_until(talk, monkeypatch, 190)
    before = everton()
    docked = replace(predictor, deductions={"Everton": 8})
    monkeypatch.setattr(talk.app.models, "predictor", lambda: docked)
    assert (everton()["points"], everton()["deducted"]) == (before["points"] - 8, 8)
    assert everton()["relegation"] >= before["relegation"]
    assert talk("table").footer.endswith("Points deducted: Everton 8.")


def test_nothing_is_certain_until_the_season_is_over(talk, monkeypatch):
    play_until(talk, monkeypatch, 375)
    assert "100%" not in talk("table").text
    play_until(talk, monkeypatch, 380)
    reply = talk("table")
    assert f"{reply.data['table'][0]['club']} won it" in reply.text
    assert "100%" in reply.text


@pytest.mark.parametrize("command", ["lineup", "scout", "table", "tactics vs"])
def test_a_club_in_doubt_is_asked_about(talk, command):
    reply = talk(f"{command} Manchester")
    assert not reply.ok
    assert [talk.press(choice).ok for choice in reply.choices] == [True, True]


async def test_the_tactics_room_in_discord(guild):
    for text in ("!lineup Everton", "!scout Everton", "!table Everton", "!tactics Everton v Hull"):
        message = await guild.say(text)
        assert len(message.attachments) == 1
    for name, options in {
        "lineup": {"opponent": "Hull"},
        "scout": {},
        "table": {},
        "tactics": {"opponent": "Hull"},
    }.items():
        result = await guild.fan.slash(guild.channel, name, club="Everton", **options)
        assert "Everton" in str(result.response.embeds[0].to_dict())
