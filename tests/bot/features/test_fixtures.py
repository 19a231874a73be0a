from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from inference.football.events import HOME
from inference.football.leagues import LeagueSeason
from inference.football.records import Fixture
from inference.football.ties import TieTerms
from tests.support.live import goal, in_play
from tests.support.matchday import confirm_fixtures
from tests.support.seasons import invented_season, serve
from tests.support.starter import starter


def at(month, day, hour=14):
    return datetime(2026 + (month < 7), month, day, hour, tzinfo=UTC)


PLAYED = Fixture(2026, "Arsenal", "Manchester City", at(8, 22), gameweek=1, score=(2, 1))
TODAY = Fixture(2026, "Everton", "Fulham", at(8, 23), gameweek=1)
LATE = Fixture(2026, "Leeds", "Hull", at(8, 23, 23), gameweek=1)  # Past midnight in London.
TIE = Fixture(
    2026, "Barnsley", "Arsenal", at(8, 25), competition="league-cup", tie=TieTerms("second round")
)
DERBY = Fixture(2026, "Tottenham", "Arsenal", at(8, 29), gameweek=2)
RETURN = Fixture(2026, "Manchester City", "Arsenal", at(3, 6), gameweek=27)
SPRING = Fixture(2026, "Hull", "Leeds", at(3, 7), gameweek=27)
CLASICO = Fixture(2026, "Barcelona", "Real Madrid", at(8, 24), competition="la-liga")


@pytest.fixture
def fan(talk, monkeypatch):
    serve(
        talk,
        monkeypatch,
        fixtures=(PLAYED, TODAY, LATE, TIE, DERBY, RETURN, SPRING),
        leagues={
            "la-liga": LeagueSeason("la-liga", 2026, (CLASICO.home, CLASICO.away), (CLASICO,))
        },
    )
    confirm_fixtures(talk.clock.now)
    talk.app.preferences.set_member_club(1, "Arsenal")
    return talk


def pairs(reply):
    return [(each["home"], each["away"]) for each in reply.data["fixtures"]]


def test_a_question_gets_just_its_matches(fan):
    for message, wanted in [
        ("fixtures", [TODAY, LATE, TIE, DERBY, RETURN, SPRING]),
        ("fixtures all", [TODAY, LATE, TIE, DERBY, RETURN, SPRING]),
        ("fixtures arsenal", [TIE, DERBY, RETURN]),
        ("fixtures today", [TODAY]),
        ("fixtures tomorrow", [LATE]),
        ("fixtures march", [RETURN]),
        ("fixtures leeds in March", [SPRING]),
        ("fixtures gw27", [RETURN, SPRING]),
        ("fixtures this weekend", [PLAYED, TODAY, LATE]),
        ("fixtures arsenal vs city", [PLAYED, RETURN]),
        ("fixtures vs spurs", [DERBY]),
        ("fixtures carabao cup", [TIE]),
        ("fixtures arsenal premier league", [DERBY, RETURN]),
        ("fixtures la liga", [CLASICO]),
        ("fixtures real madrid", [CLASICO]),
        ("fixtures 25 december", []),
        ("next", [TIE]),
        ("next spurs", [DERBY]),
    ]:
        assert pairs(fan(message)) == [(each.home, each.away) for each in wanted], message


def test_the_next_match_is_one_line_that_names_its_cup(fan):
    reply = fan("fixtures who do we play next")
    assert fan.read(reply).count("\n") == 0
    assert "**Barnsley vs Arsenal**" in reply.text
    assert "League Cup second round" in reply.text
    assert fan.press(reply.buttons[0]).data["kickoff"] == TIE.kickoff


def test_a_month_is_ones_own_clubs_with_everyones_a_press_away(fan):
    assert len(pairs(fan.press(fan("fixtures march").buttons[0]))) == 2


def test_another_leagues_list_says_how_little_is_known(fan):
    assert "only a few days ahead" in fan("fixtures barcelona").footer
    assert "only in the Premier League" in fan("fixtures la liga gw3").text


def test_a_match_stays_listed_from_kick_off_with_its_score_and_clock(fan):
    fan.clock.now = TODAY.kickoff + timedelta(minutes=84)
    assert "**Everton vs Fulham** · under way, no score yet" in fan("fixtures").text
    fan.app.live.keep(in_play(TODAY, fan.clock.now, 67, goal(HOME, 23)))
    for message in ("fixtures", "fixtures today", "next everton"):
        reply = fan(message)
        assert "**Everton 1–0 Fulham** · 🔴 67'" in reply.text
        first = reply.data["fixtures"][0]
        assert (first["status"], first["score"], first["minute"]) == ("in play", (1, 0), 67)


def test_a_long_list_comes_ten_at_a_time_with_none_lost(talk, monkeypatch):
    fixtures = invented_season(starter().clubs, 0)
    serve(talk, monkeypatch, fixtures=fixtures)
    talk.clock.now = fixtures[0].kickoff - timedelta(1)
    pages = [talk("fixtures Everton")]
    while pages[-1].buttons:
        pages.append(talk.press(pages[-1].buttons[0]))
    assert [len(pairs(page)) for page in pages] == [10, 10, 10, 8]
    assert len({pair for page in pages for pair in pairs(page)}) == 38


def test_a_tie_with_an_undecided_side_is_listed_but_not_forecast(fan, monkeypatch):
    tie = replace(TIE, home="Plymouth or Exeter", kickoff=at(8, 24), candidates=("Plymouth",))
    serve(fan, monkeypatch, undecided_ties=(tie,))
    assert "**Plymouth or Exeter vs Arsenal**" in fan("next").text
    assert [each.label for each in fan("next").buttons] == ["More fixtures"]
    assert len(fan("fixtures arsenal").choices) == len(pairs(fan("fixtures arsenal"))) - 1
