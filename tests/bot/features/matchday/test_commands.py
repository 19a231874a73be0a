"""Subscribing, and asking what is coming, as admins and fans do."""

import json
from dataclasses import replace

import discord
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from bot.cli import app
from bot.core.errors import SURPRISE
from bot.core.request import Origin, Rank
from inference.football.records import Fixture
from inference.football.ties import TieTerms
from tests.support.guild import words_of
from tests.support.matchday import DAY, HOUR, KICKOFF, MATCH, announced, confirm_fixtures, publish

ALL_POSTS = ("preview", "team news", "full time")


@pytest.mark.parametrize(
    ("typed", "clubs", "hours", "posts"),
    [
        ("Arsenal", ["Arsenal"], 24, ALL_POSTS),
        ("ALL", ["all"], 24, ALL_POSTS),
        ("to spurs 3h", ["Tottenham"], 3, ALL_POSTS),
        ("man utd 48", ["Manchester United"], 48, ALL_POSTS),
        ("2 days before kick-off Nott’m Forest", ["Nottingham Forest"], 48, ALL_POSTS),
        ("Brighton & Hove Albion 1h30", ["Brighton"], 1.5, ALL_POSTS),
        ("Brighton and Hove Albion 1,5 hours", ["Brighton"], 1.5, ALL_POSTS),
        ("Leeds 1 day 6 hours", ["Leeds"], 30, ALL_POSTS),
        ("Leeds 90 mins", ["Leeds"], 1.5, ALL_POSTS),
        ("Leeds an hour before", ["Leeds"], 1, ALL_POSTS),
        ("Arsenal, Aston Villa results only", ["Arsenal", "Aston Villa"], 24, ("full time",)),
        ("Arsenal Chelsea no results", ["Arsenal", "Chelsea"], 24, ALL_POSTS[:2]),
        ("Newcastle preview and line-ups", ["Newcastle"], 24, ALL_POSTS[:2]),
        ("all without team news or previews", ["all"], 24, ("full time",)),
        ("all all posts", ["all"], 24, ALL_POSTS),
        ("everything", ["all"], 24, ALL_POSTS),
    ],
)
def test_a_subscription_is_read_as_people_type_it(talk, typed, clubs, hours, posts):
    made = talk(f"subscribe {typed}").data["subscriptions"]
    assert [(each["club"], each["lead_hours"], each["posts"]) for each in made] == [
        (club, hours, posts) for club in clubs
    ]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("", "Which club?"),
        ("United", "Manchester United"),
        ("Arsenal 0h", "10 minutes to 7 days"),
        ("Arsenal -3h", "10 minutes to 7 days"),
        ("Arsenal " + "9" * 350, "10 minutes to 7 days"),
        ("Arsenal 2h 3h", "one lead time"),
        ("Arsenal at 9am", "not a time of day"),
        ("Arsenal 18:00", "not a time of day"),
        ("all except Arsenal", "leave a club out"),
        ("Arsenal @everyone", "only one of a server’s roles"),
        ("Arsenal #football", "in that channel"),
        ("Arsenal no previews, news or results", "nothing to post"),
        ("Arsenal, Celtic", "Premier League"),
    ],
)
def test_a_doubtful_subscription_is_refused_whole(talk, typed, reason):
    reply = talk(f"subscribe {typed}")
    assert not reply.ok
    assert reason in talk.read(reply)
    assert talk("subscriptions").data["subscriptions"] == []


WORDS = ["all", "spurs", "no", "3h", "1.", "-", "and", "results", "@", "<#1>", "ping", "vs", "٣"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=5))
def test_no_text_surprises_a_command(talk, words):
    for command in ("subscribe", "unsubscribe", "fixtures", "record", "preview", "forget"):
        assert talk(f"{command} {' '.join(words)}").text != SURPRISE


def test_subscribing_again_changes_only_what_is_said(talk):
    talk("subscribe Arsenal 3h no results")
    (changed,) = talk("subscribe Arsenal 6h").data["subscriptions"]
    assert (changed["lead_hours"], changed["posts"]) == (6, ALL_POSTS[:2])


def test_subscribing_says_when_the_first_preview_is_due_even_after_a_break(talk):
    publish(replace(MATCH, kickoff=KICKOFF + 14 * DAY))
    confirm_fixtures(talk.clock.now)
    reply = talk("subscribe Everton 3h")
    assert reply.data["first_post"] == KICKOFF + 14 * DAY - 3 * HOUR
    assert "the preview of Tottenham vs Everton" in reply.text
    assert talk("fixtures Everton").data["fixtures"][0]["kickoff"] == KICKOFF + 14 * DAY


def test_a_preview_that_is_already_due_is_promised_at_once(talk):
    publish(MATCH)
    confirm_fixtures(talk.clock.now)
    assert "Tottenham vs Everton, in a moment" in talk("subscribe Everton 7 days").text


def test_unsubscribing_asks_which_and_never_reaches_another_server(talk):
    ours, theirs = Origin(5, 10, 100, Rank.MANAGER), Origin(6, 20, 200, Rank.MANAGER)
    publish(MATCH)
    talk("subscribe Arsenal, Everton, all", origin=ours)
    assert not talk("unsubscribe all <#10>", origin=theirs).ok
    assert talk("subscriptions", origin=theirs).data["subscriptions"] == []
    confirm_fixtures(talk.clock.now)
    for origin, is_shown in (
        (ours, True),
        (theirs, False),
        (Origin(6, 30, None, Rank.MANAGER), False),
    ):
        assert ("Tottenham vs Everton" in talk.read(talk("status", origin=origin))) is is_shown
    question = talk("unsubscribe", origin=ours)
    assert "still gets every match" in talk.press(question.buttons[0], origin=ours).text
    assert not talk("unsubscribe Chelsea", origin=ours).ok
    assert len(talk("unsubscribe all <#10>", origin=replace(ours, channel=11)).data["removed"]) == 2


async def test_in_a_server_it_takes_manage_server(ground):
    for command in ("subscribe Arsenal", "unsubscribe all", "subscriptions"):
        assert "Manage Server" in words_of(await ground.guild.say(f"!{command}"))


async def test_subscribing_names_the_missing_permissions(ground):
    server = ground.guild.server
    denied = discord.PermissionOverwrite(embed_links=False, attach_files=False)
    bare = server.create_text_channel("bare", overwrites={server.default_role: denied})
    assert "**Embed Links** and **Attach Files**" in words_of(await ground.subscribe("spurs", bare))
    await ground.tick(KICKOFF - DAY)
    assert bare.last_message.content.startswith("**Preview: Tottenham vs Everton**")


async def test_subscribing_says_what_a_ping_and_the_check_for_repeats_need(ground):
    server = ground.guild.server
    server.create_role("Fans", mentionable=False)
    denied = discord.PermissionOverwrite(read_message_history=False, mention_everyone=False)
    bare = server.create_text_channel("bare", overwrites={server.default_role: denied})
    answer = words_of(await ground.guild.say("!subscribe spurs @Fans", ground.guild.admin, bare))
    assert "missing **Read Message History**" in answer
    assert "My ping will not reach Fans" in answer


async def test_the_slash_form_takes_every_option(ground):
    guild = ground.guild
    role = guild.server.create_role("Fans", mentionable=True)
    options = {"club": "spurs", "lead": "6", "role": role, "posts": "preview and results"}
    answer = (await guild.manager.slash(guild.channel, "subscribe", **options)).response.content
    assert f"6 hours before kick-off and the result, pinging {role.mention}" in answer
    assert "pinging" not in words_of(await ground.subscribe("spurs no ping"))


def test_a_preview_is_a_sample_until_there_is_a_fixture_list(talk):
    assert talk("preview Everton").data["sample"]
    assert not talk("fixtures").ok
    publish(MATCH)
    confirm_fixtures(talk.clock.now)
    reply = talk("preview Everton")
    assert (reply.data["kickoff"], "sample" in reply.data) == (KICKOFF, False)
    assert reply.data["outcome"] == talk("predict Tottenham vs Everton").data["outcome"]


def test_fixtures_mark_placeholders_postponements_and_staleness(talk):
    vague = Fixture(2026, "Everton", "Hull", KICKOFF + 90 * DAY, time_is_set=False)
    publish(MATCH, vague, Fixture(2026, "Leeds", "Everton", None))
    confirm_fixtures(talk.clock.now - 3 * DAY)
    reply = talk("fixtures Everton")
    assert f"<t:{int(KICKOFF.timestamp())}:F>" in reply.text
    assert "time to be set" in reply.text and "stale" in reply.text
    assert reply.fields[0].value == "Leeds vs Everton"
    assert talk.press(reply.choices[0]).data["kickoff"] == KICKOFF


def test_home_or_away_narrows_a_clubs_fixtures(talk):
    wembley = TieTerms("final", is_neutral=True)
    final = Fixture(2026, "Everton", "Hull", KICKOFF + DAY, competition="fa-cup", tie=wembley)
    publish(MATCH, final, Fixture(2026, "Everton", "Leeds", KICKOFF + 7 * DAY, gameweek=3))
    for words, guests in (("home", ["Leeds"]), ("away", ["Everton"])):
        reply = talk(f"fixtures Everton {words}")
        assert reply.title == f"Everton {words} fixtures"
        assert [each["away"] for each in reply.data["fixtures"]] == guests
    assert "Next: **Everton vs Leeds**" in talk("next home game for Everton").text


@pytest.mark.parametrize(
    ("words", "hours", "gameweek"),
    [("this weekend", 5, 2), ("next week", 5, 3), ("next round", -5, 2), ("next weekend", 72, 3)],
)
def test_next_week_is_never_the_round_that_is_being_played(talk, words, hours, gameweek):
    sunday = Fixture(2026, "Leeds", "Hull", KICKOFF + DAY, gameweek=2)
    publish(MATCH, sunday, Fixture(2026, "Everton", "Leeds", KICKOFF + 7 * DAY, gameweek=3))
    talk.clock.now = KICKOFF + hours * HOUR
    assert {each["gameweek"] for each in talk(f"fixtures {words}").data["fixtures"]} == {gameweek}
    assert talk(f"predict {words}").data["round"] == gameweek


async def test_the_record_is_frozen_unasked_follows_corrections_and_outlives_the_season(ground):
    await ground.tick(KICKOFF - HOUR)
    for score, tally in (((3, 0), "1 of 1"), ((0, 3), "0 of 1")):
        publish(replace(announced(MATCH), score=score))
        await ground.tick(KICKOFF + 3 * HOUR)
        assert f"I called {tally} right" in words_of(await ground.guild.say("!record"))
    publish()
    record = words_of(await ground.guild.say("!record Everton"))
    assert "Tottenham 0–3 Everton" in record and "**10.5** of 11" in record
    assert "No Arsenal match" in words_of(await ground.guild.say("!record Arsenal"))


async def test_a_forecast_made_after_the_true_kick_off_does_not_count(ground):
    await ground.tick(KICKOFF - HOUR)
    publish(replace(MATCH, kickoff=KICKOFF - DAY, score=(1, 0)))
    assert "No match has finished" in words_of(await ground.guild.say("!record"))


def test_chat_keeps_its_subscriptions_and_prints_each_post_once(monkeypatch):
    def chat(moment, lines=""):
        confirm_fixtures(moment)
        monkeypatch.setenv("TOUCHLINE_NOW", moment.isoformat())
        output = CliRunner().invoke(app, ["chat", "--json"], input=lines).stdout
        return [json.loads(line)["data"].get("post") for line in output.splitlines()]

    publish(MATCH)
    assert chat(KICKOFF - 2 * DAY, "!subscribe Everton\n") == [None]
    assert chat(KICKOFF - DAY) == ["preview"]
    assert chat(KICKOFF - HOUR) == []
    publish(replace(MATCH, score=(0, 0)))
    assert chat(KICKOFF + 3 * HOUR, "!forget\n") == ["full time", None]


async def test_the_other_slash_forms_and_the_buttons_carry_their_club(ground):
    guild = ground.guild

    async def slash(name, **options):
        return (await guild.manager.slash(guild.channel, name, **options)).response

    assert "Everton fixtures" in words_of(await slash("fixtures", club="toffees"))
    assert "No Arsenal match" in words_of(await slash("record", club="arsenal"))
    assert "Sample preview: Leeds vs Hull" in words_of(await slash("preview", club="leeds v hull"))
    assert "one lead time" in words_of(await slash("subscribe", club="Leeds", lead="3h Arsenal"))
    await slash("subscribe", club="Leeds, Hull")
    assert "from **Hull**." in words_of(await slash("unsubscribe", club="hull"))


def test_buttons_act_on_the_club_and_the_channel_that_were_named(talk):
    here, there = Origin(5, 10, 100, Rank.MANAGER), Origin(5, 11, 100, Rank.MANAGER)
    for origin in (here, there):
        reply = talk("subscribe Leeds, Hull", origin=origin)
    assert talk.press(reply.buttons[0]).title.startswith("Sample preview: Leeds")
    everything = talk("unsubscribe <#11>", origin=here).buttons[-1]
    assert [each["channel"] for each in talk.press(everything, here).data["removed"]] == [11, 11]
    assert len(talk("subscriptions", origin=here).data["subscriptions"]) == 2


def test_a_dm_sees_and_ends_only_its_own_subscriptions(talk):
    mine, theirs = Origin(5, 10, None, Rank.MANAGER), Origin(6, 20, None, Rank.MANAGER)
    talk("subscribe Arsenal", origin=theirs)
    assert talk("subscriptions", origin=mine).data["subscriptions"] == []
    assert not talk("unsubscribe all <#20>", origin=mine).ok
    assert len(talk("subscriptions", origin=theirs).data["subscriptions"]) == 1


async def test_discord_leaves_the_terminals_posts_to_the_terminal(ground, talk):
    talk("subscribe Everton")
    await ground.tick(KICKOFF - DAY)
    assert ground.sends() == []
    assert not talk("subscriptions").data["subscriptions"][0]["paused"]
