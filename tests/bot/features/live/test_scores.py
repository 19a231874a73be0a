"""`!scores`, and the words of a live subscription."""

import json
from dataclasses import replace

import discord
import pytest
from typer.testing import CliRunner

from bot.cli import app
from inference.football.events import AWAY, HOME, EventKind, MatchEvent
from inference.football.leagues import LeagueSeason
from inference.football.live import Period
from inference.football.records import Fixture, MatchStatus
from inference.football.ties import Decider, TieEnding, TieTerms
from tests.support.feed import Incident, Script, ScriptedFeed, fixture_of
from tests.support.guild import words_of
from tests.support.live import goal, in_play, red_card
from tests.support.matchday import DAY, HOUR, KICKOFF, MATCH, MINUTE, publish
from tests.support.seasons import serve
from tests.support.server import MirrorServer

BRACE = 2 * (MatchEvent(EventKind.GOAL, HOME, None, 7, "Saka"),)
LAST_WEEK = Fixture(2026, "Arsenal", "Everton", KICKOFF - 7 * DAY, score=(3, 0), events=BRACE)
FRIDAY = Fixture(2026, "Leeds", "Arsenal", KICKOFF - DAY, score=(0, 0))
LATER = Fixture(2026, "Chelsea", "Fulham", KICKOFF + 3 * HOUR)


@pytest.fixture
def saturday(talk):
    publish(LAST_WEEK, FRIDAY, MATCH, LATER)
    talk.clock.now = KICKOFF + 85 * MINUTE
    events = goal(AWAY, 23, "Ndiaye*", EventKind.PENALTY), red_card(HOME, 40, "Romero")
    talk.app.live.keep(in_play(MATCH, talk.clock.now, 67, *events))
    return talk


def pairs(reply):
    return [f"{each['home']} v {each['away']}" for each in reply.data["matches"]]


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("scores", ["Tottenham v Everton"]),
        ("live spurs", ["Tottenham v Everton"]),
        ("results Arsenal", ["Leeds v Arsenal", "Arsenal v Everton"]),
        ("score everton v arsenal", ["Arsenal v Everton"]),
        ("scores yesterday", ["Leeds v Arsenal"]),
        ("scores today", ["Tottenham v Everton", "Chelsea v Fulham"]),
        ("scores premier league", ["Tottenham v Everton"]),
        ("scores Fulham", []),
    ],
)
def test_it_shows_what_is_in_play_or_else_the_latest(saturday, message, shown):
    assert pairs(saturday(message)) == shown


def test_a_match_in_play_has_its_clock_scorers_and_json(saturday):
    reply = saturday("scores")
    assert "Tottenham 0–1 Everton · 67'\nNdiaye* 23' (pen) · 🟥 Romero" in saturday.read(reply)
    [match] = reply.data["matches"]
    assert (match["status"], match["minute"], match["score"]) == ("in play", 67, (0, 1))
    assert [(each["team"], each["minute"]) for each in match["goals"]] == [("Everton", 23)]
    assert saturday.press(reply.buttons[0]).data["matches"] == [match]


def test_an_old_score_owns_up_and_then_goes(saturday):
    saturday.clock.now += 10 * MINUTE
    assert "67' when last seen" in saturday("scores").text
    saturday.clock.now += 3 * HOUR
    assert "waiting for the result of Tottenham vs Everton" in saturday("scores spurs").text


def test_scorers_without_minutes_are_counted_and_the_rest_owned_up_to(saturday):
    assert "Saka ×2 and 1 more" in saturday("results Arsenal").text


def test_the_record_has_the_last_word_on_a_result(saturday):
    saturday.app.live.keep(
        in_play(MATCH, saturday.clock.now, 90, goal(HOME, 5), period=Period.FULL_TIME)
    )
    assert saturday("scores spurs").data["matches"][0]["score"] == (1, 0)
    publish(replace(MATCH, score=(2, 2)))
    [match] = saturday("scores spurs").data["matches"]
    assert (match["score"], match["goals"]) == ((2, 2), [])


@pytest.mark.parametrize(
    ("first_leg", "ending", "words"),
    [
        (
            (0, 1),
            TieEnding(True, True),
            "After extra time. 1–1 on aggregate. It went to penalties, and",
        ),
        (None, TieEnding(False, False), "Champions League final, second leg"),
        ((0, 1), TieEnding(True, True, None, (3, 4)), "Everton go through, 4–3 on penalties."),
    ],
)
def test_a_tie_gives_only_the_figures_that_are_known(talk, first_leg, ending, words):
    tie = TieTerms("final", Decider.EXTRA_TIME, 2, first_leg)
    publish(replace(MATCH, competition="champions-league", score=(1, 0), tie=tie, ending=ending))
    talk.clock.now = KICKOFF + DAY
    text = talk.read(talk("scores"))
    assert words in text and ("aggregate" in text) is bool(first_leg)


def test_what_it_cannot_cover_is_said(talk):
    assert "first sync" in talk("scores").text
    assert not talk("scores Celtic").ok and not talk("scores Eredivisie").ok


def test_a_sync_reads_the_matches_in_play_for_ask(synced, unpaced, monkeypatch):
    game = next(each for each in synced.league.top_flight(2026) if each.kickoff > synced.now)
    synced.move_to(game.kickoff + 30 * MINUTE)
    fixture = fixture_of(game.home.club.name, game.away.club.name, game.id)
    feed = ScriptedFeed(lambda: synced.now)
    feed.play(Script(replace(fixture, kickoff=game.kickoff), [Incident("Goal", 1, 12, "Ashby")]))
    with MirrorServer(synced.mirror) as server:
        for path in ("v1/matches/", "v2/matches/"):
            server.fail(path, feed.answer)
        monkeypatch.setenv("TOUCHLINE_MIRROR", server.url)
        monkeypatch.setenv("TOUCHLINE_OFFLINE", "0")
        monkeypatch.setenv("TOUCHLINE_NOW", synced.now.isoformat())
        CliRunner().invoke(app, ["sync", "--live"])
    answer = CliRunner().invoke(app, ["ask", "--json", f"!scores {fixture.home}"])
    [match] = json.loads(answer.stdout)["data"]["matches"]
    assert (match["status"], match["minute"], match["score"]) == ("in play", 31, [0, 1])


@pytest.mark.parametrize(
    ("typed", "terms"),
    [
        ("Arsenal", (3, False, False, False)),
        ("Arsenal LIVE", (3, True, False, False)),
        ("live scores for Arsenal", (3, True, False, False)),
        ("Arsenal live only", (1, True, False, False)),
        ("Arsenal no previews, live", (2, True, False, False)),
        ("Arsenal without previews or live", (2, False, False, False)),
        ("Arsenal live, no thread", (3, True, False, False)),
        ("Arsenal league only 3h", (3, False, False, True)),
        ("Arsenal live without cups", (3, True, False, True)),
    ],
)
def test_live_terms_are_read_as_people_type_them(talk, typed, terms):
    [made] = talk(f"subscribe {typed}").data["subscriptions"]
    assert (len(made["posts"]), made["live"], made["thread"], made["league_only"]) == terms
    assert made["club"] == "Arsenal"


def test_terms_that_are_left_unsaid_are_kept(talk):
    talk("subscribe Arsenal results live league only")
    [made] = talk("subscribe Arsenal 3h").data["subscriptions"]
    assert made["live"] and made["league_only"]
    [made] = talk("subscribe Arsenal no live, with cups").data["subscriptions"]
    assert (made["posts"], made["live"], made["league_only"]) == (("full time",), False, False)


def test_other_leagues_clubs_can_be_followed_with_a_word_on_the_delay(talk):
    reply = talk("subscribe Real Madrid, Mainz 05")
    made = [(each["club"], each["lead_hours"]) for each in reply.data["subscriptions"]]
    assert made == [("Real Madrid", 24), ("Mainz", 24)] and "days late" in reply.text
    assert talk.press(reply.buttons[0]).ok


async def test_threads_are_promised_only_where_they_can_be_made(guild):
    channel = guild.server.create_text_channel(
        "strict",
        overwrites={
            guild.server.default_role: discord.PermissionOverwrite(create_public_threads=False)
        },
    )
    answer = await guild.say("!subscribe Arsenal live in a thread", guild.manager, channel)
    assert "I lack Create Public Threads" in words_of(answer)
    result = await guild.manager.slash(
        guild.channel, "subscribe", club="Arsenal", live="in a thread"
    )
    assert "live posts in a thread" in result.response.content


CLASICO = Fixture(2026, "Real Madrid", "Barcelona", KICKOFF, competition="la-liga")
SAID_TO_BE_ON = replace(MATCH, reported=MatchStatus.IN_PLAY)


@pytest.mark.parametrize(
    ("fixture", "minutes", "is_on"),
    [
        (MATCH, -1, False),
        (MATCH, 119, True),
        (MATCH, 120, False),
        (replace(MATCH, time_is_set=False), 30, False),
        (SAID_TO_BE_ON, -5, True),
        (SAID_TO_BE_ON, 150, True),
        (SAID_TO_BE_ON, 240, False),
        (replace(SAID_TO_BE_ON, time_is_set=False), 30, True),
        (CLASICO, 30, True),
        (CLASICO, 120, False),
    ],
)
def test_fixtures_and_scores_agree_on_what_is_under_way(talk, monkeypatch, fixture, minutes, is_on):
    leagues = {"la-liga": LeagueSeason("la-liga", 2026, CLASICO.clubs, (CLASICO,))}
    serve(talk, monkeypatch, fixtures=(MATCH if fixture is CLASICO else fixture,), leagues=leagues)
    talk.clock.now = KICKOFF + minutes * MINUTE
    line = f"{fixture.home} vs {fixture.away} · under way, no score yet"
    for command in ("fixtures", "scores"):
        for day in ("", "today"):
            assert (line in talk.read(talk(f"{command} {fixture.home} {day}"))) is is_on


def test_a_match_that_will_have_no_live_score_hides_no_results(talk, monkeypatch):
    earlier = Fixture(2026, "Getafe", "Barcelona", KICKOFF - 7 * DAY, score=(0, 2))
    fixtures = replace(earlier, competition="la-liga"), CLASICO
    serve(talk, monkeypatch, leagues={"la-liga": LeagueSeason("la-liga", 2026, (), fixtures)})
    talk.clock.now = KICKOFF + HOUR
    reply = talk("scores barcelona")
    assert pairs(reply) == ["Real Madrid v Barcelona", "Getafe v Barcelona"]
    assert reply.title == "Latest results: Barcelona" and not reply.buttons
