"""Live posts, as a channel sees them."""

import asyncio
import re
from dataclasses import replace

import pytest

from bot.core.outlet import DeliveryError, Obstacle
from bot.core.reply import Call
from bot.core.request import TERMINAL
from bot.discord.outlet import DiscordOutlet
from bot.jobs import pace
from bot.jobs.pace import Pace, Urgency
from inference.football.records import MatchStatus
from tests.support.feed import Incident, Script, fixture_of
from tests.support.guild import words_of
from tests.support.matchday import KICKOFF, MINUTE, announced, publish
from tests.support.server import status

FIXTURE = fixture_of("Tottenham", "Everton")
GOAL = Incident("Goal", 0, 23, "Ashby")
THRILLER = [
    Incident("Yellow", 1, 12, "Grimstow"),
    GOAL,
    Incident("Own", 1, 45, "Dunholm", added=2),
    Incident("StraightRed", 1, 61, "Fenshaw"),
    Incident("Penalty", 0, 88, "Ashby"),
]


def sent_to(channel):
    """After “Subscribed”."""
    return [each for each in channel.history() if each.author.bot and not each.is_system()][1:]


def short_posts(channel):
    return [each.content for each in sent_to(channel) if not each.embeds]


def chances_in(text):
    return [int(number) for number in re.findall(r"(\d+)%", text)]


async def following(live, *incidents, terms="Everton results live", fixture=FIXTURE):
    live.play(Script(fixture, list(incidents)))
    await live.subscribe(terms)
    return live.guild.channel


async def test_a_match_from_kick_off_to_the_result(live):
    channel = await following(live, *THRILLER, terms="Everton live")
    await live.at(-4)
    publish(announced(FIXTURE))
    await live.at(-3)
    assert not live.server.requests
    forecast = live.guild.bot.app.frozen.last_before(FIXTURE)

    await live.at(0.1)
    [*_, scoreboard] = sent_to(channel)
    assert scoreboard.embeds[0].title == "Live: Tottenham 0–0 Everton"
    opening = [100 * chance for chance in forecast.outcome]
    assert chances_in(words_of(scoreboard)) == pytest.approx(opening, abs=1.1)

    await live.at(22, 22.6)
    chart = sent_to(channel)[2].attachments[0].id
    await live.at(30)
    scoreboard = sent_to(channel)[2]
    assert [each.id for each in scoreboard.attachments] == [chart]
    assert "**30'**" not in words_of(scoreboard) and "**31'**" in words_of(scoreboard)
    assert "⚽ Tottenham: Ashby 23'\n🟨 Everton: Grimstow 12'" in words_of(scoreboard)
    before, after, *_ = chances_in(short_posts(channel)[0])
    assert after > before + 15
    asked = live.guild.bot.app.router.answer(Call("predict", "Tottenham vs Everton"), TERMINAL)
    now = [100 * chance for chance in asked.data["outcome"].values()]
    assert chances_in(words_of(scoreboard)) == pytest.approx(now, abs=1)

    await live.at(47, 50, 55, 79, 106, 114)
    assert [post.partition("\n")[0].partition(" · ")[0] for post in short_posts(channel)] == [
        "**⚽ Goal! Tottenham 1–0 Everton**",
        "**⚽ Goal! Tottenham 1–1 Everton**",
        "**Half time: Tottenham 1–1 Everton**",
        "**🟥 Red card. Tottenham 1–1 Everton**",
        "**⚽ Goal! Tottenham 2–1 Everton**",
    ]
    scoreboard, result = sent_to(channel)[2], words_of(channel.last_message)
    assert scoreboard.attachments[0].id != chart and "%" not in words_of(scoreboard)
    assert result.startswith(
        "Full time: Tottenham 2–1 Everton\n⚽ Tottenham: Ashby 23', 88' (pen)\n"
        "⚽ Everton: Dunholm 45+2' (og)\n🟥 Everton: Fenshaw 61'\n"
    )
    assert re.search(rf"Possession +59–41 +{round(forecast.possession)}–", result)
    assert re.search(r"Shots +14–9 +\d+–\d+\nxG +1.9–0.8 +\d.\d–\d.\d", result)
    assert "Tottenham: 10 of 11, and the " in result

    await live.at(119)
    asked = len(live.server.requests)
    await live.at(120, 130)
    assert len(live.server.requests) == asked


async def test_an_existing_subscription_gets_only_the_result_and_gets_it_at_the_whistle(live):
    channel = await following(live, *THRILLER, terms="Everton results")
    await live.at(1, 30, 50, 114)
    assert [each.embeds[0].title for each in sent_to(channel)] == [
        "Full time: Tottenham 2–1 Everton"
    ]


async def test_second_thoughts_are_put_right_in_place(live):
    doubtful = Incident("Goal", 1, 5, "Phantom", lasts=2)
    channel = await following(live, doubtful, replace(GOAL, first_name="Mistaken"))
    await live.at(4, 5, 7, 8, 23)
    ids = [each.id for each in sent_to(channel)]
    await live.at(27)
    ruled_out, goal = short_posts(channel)
    assert ruled_out.endswith(
        "Tottenham 0–0 Everton**\n~~Phantom 5' for Everton.~~ It was ruled out."
    )
    assert "Ashby 23' for Tottenham. ✏️ First given to Mistaken." in goal
    assert [each.id for each in sent_to(channel)] == ids


async def test_a_goal_given_to_another_after_the_whistle_corrects_the_result(live):
    channel = await following(live, Incident("Goal", 0, 90, "Ashby", 5, first_name="Mistaken"))
    await live.at(100, 113.1)
    assert "Mistaken 90+5'" in words_of(channel.last_message)
    await live.at(116)
    assert "Corrected" in words_of(channel.last_message)
    assert "⚽ Tottenham: Ashby 90+5'" in words_of(channel.last_message)


async def test_a_score_without_its_scorer_is_posted_and_then_named(live):
    channel = await following(live, GOAL)
    await live.at(22.3)
    live.feed.change = lambda kind, answer: None if kind == "events" else answer
    await live.at(22.6)
    assert "\nTottenham score, 23'.\n" in short_posts(channel)[0]
    live.feed.change = lambda kind, answer: answer
    await live.at(22.9)
    [post] = short_posts(channel)
    assert "\nAshby 23' for Tottenham.\n" in post


async def test_with_no_list_of_events_the_scores_are_still_right(live):
    channel = await following(live, *THRILLER)
    live.feed.change = lambda kind, answer: None if kind == "events" else answer
    await live.at(1, 30, 46, 47, 50, 70, 106)
    scores = [re.search(r"\d–\d", post)[0] for post in short_posts(channel)]
    assert scores == ["1–0", "1–1", "1–1", "2–1", "2–1"]  # The red card was first seen with a goal.


async def test_a_channel_that_joins_late_gets_no_old_goals(live):
    live.play(Script(FIXTURE, THRILLER))
    await live.at(30)
    live.move_to(KICKOFF + 31 * MINUTE)
    await live.subscribe("Everton results live")
    await live.at(32, 47)
    [scoreboard, goal] = sent_to(live.guild.channel)
    assert "Ashby 23'" in words_of(scoreboard) and "Dunholm" in goal.content


@pytest.mark.parametrize("kill", ["before", "after"])
@pytest.mark.parametrize("minute", [1, 23])
async def test_a_kill_neither_loses_nor_repeats_a_post(live, kill, minute):
    channel = await following(live, GOAL)
    for each in (1, 23):
        live.kill = kill if each == minute else None
        await live.at(each)
        if each == minute:
            await live.guild.restart()
    await live.at(24)
    scoreboard, goal = sent_to(channel)
    assert "**25'**" in words_of(scoreboard) and "Goal!" in goal.content


async def test_a_goal_outlasts_an_outage_at_discord_but_a_shut_channel_is_paused(live, monkeypatch):
    channel = await following(live, *THRILLER)
    await live.at(1)
    obstacles, send = [Obstacle.PASSING], DiscordOutlet.send

    async def unreliable(*arguments, **options):
        if obstacles:
            raise DeliveryError("No.", obstacles.pop())
        return await send(*arguments, **options)

    monkeypatch.setattr(DiscordOutlet, "send", unreliable)
    await live.at(23, 23.25)
    obstacles.append(Obstacle.SHUT)
    await live.at(47, 47.25)
    assert len(short_posts(channel)) == 1
    assert live.guild.bot.app.subscriptions.in_channel(channel.id)[0].pause.reason == "No."


async def test_a_thread_takes_the_goals_until_it_is_deleted(live):
    channel = await following(live, *THRILLER, terms="Everton results in a thread")
    await live.at(1, 23)
    [thread] = channel.threads
    assert thread.name == "Tottenham vs Everton" and "Ashby" in thread.last_message.content
    assert not short_posts(channel)
    live.guild.env.backend.delete_channel(thread.id)
    await live.at(47)
    assert ["Dunholm" in post for post in short_posts(channel)] == [True]


async def test_a_role_is_pinged_once_by_whichever_post_comes_first(live):
    role = live.guild.server.create_role("Fans", mentionable=True)
    await following(live, GOAL, terms=f"Everton live only {role.mention}")
    await live.at(1, 23, 114)
    pings = [each for each in live.sends() if each.json.get("allowed_mentions", {}).get("roles")]
    assert [each.json["embeds"][0]["title"] for each in pings] == ["Live: Tottenham 0–0 Everton"]


async def test_a_failing_feed_is_owned_up_to_once_and_the_record_ends_the_match(live):
    channel = await following(live, GOAL)
    await live.at(23)
    live.feed.is_down = True
    await live.at(24, 25, 28, 40)
    await live.guild.restart()
    await live.at(50, 55)
    assert "24' when last seen" in words_of(sent_to(channel)[0])
    assert sum("not answering" in post for post in short_posts(channel)) == 1
    assert "503" in live.guild.bot.app.failures.latest()[0].message
    publish(replace(FIXTURE, score=(1, 2)))
    await live.at(130)
    assert sent_to(channel)[0].embeds[0].title == "As it happened: Tottenham 1–2 Everton"
    assert channel.last_message.embeds[0].title == "Full time: Tottenham 1–2 Everton"


async def test_a_feed_that_is_switched_off_is_never_asked(live, monkeypatch):
    channel = await following(live, GOAL)
    monkeypatch.setenv("TOUCHLINE_PREMIER_LEAGUE_FEED", "false")
    for minute in (1, 30):
        await live.guild.restart()
        await live.at(minute)
    [notice] = short_posts(channel)
    assert "switched off" in notice and not live.server.requests


async def test_the_feed_is_left_alone_for_as_long_as_it_asks(live):
    await following(live, GOAL)
    live.server.fail("/matches/", status(429, {"Retry-After": 50}))
    await live.at(1, 1.25, 1.5, 1.75, 2)
    assert len(live.server.requests) == 2


async def test_an_abandoned_match_says_so_and_its_replay_starts_afresh(live):
    channel = await following(live, GOAL)
    await live.at(23)
    live.feed.change = lambda kind, answer: answer | {"period": "Abandoned"}
    await live.at(30)
    assert "**Abandoned**" in words_of(sent_to(channel)[0])
    assert live.guild.bot.app.live.called_off([FIXTURE]) == [FIXTURE]
    live.feed.change = lambda kind, answer: answer
    publish(replace(FIXTURE, kickoff=None, reported=MatchStatus.ABANDONED))
    await live.at(40)
    assert "**Abandoned**" in words_of(sent_to(channel)[0])
    live.feed.play(Script(replay := replace(FIXTURE, kickoff=KICKOFF + 3000 * MINUTE)))
    publish(replay)
    await live.at(3001)
    assert channel.last_message.embeds[0].title == "Live: Tottenham 0–0 Everton"


async def test_edits_that_wait_become_one_and_a_goal_overtakes_them(live, monkeypatch):
    await following(live, GOAL)
    await live.at(1)
    gate, wait = asyncio.Event(), Pace.wait

    async def held_up(self, urgency):
        await (gate.wait() if urgency is Urgency.EDIT else wait(self, urgency))

    monkeypatch.setattr(Pace, "wait", held_up)
    monkeypatch.setattr("bot.features.live.job.PATIENCE_SECONDS", 0.05)
    requests = live.guild.env.http_requests
    before = len(requests)
    await live.at(5, 10, 23)
    await live.guild.until(lambda: len(requests) > before)
    gate.set()
    monkeypatch.setattr("bot.features.live.job.PATIENCE_SECONDS", 60)
    await live.at(23.1)
    assert [each.method for each in requests[before:]] == ["POST", "PATCH"]


async def test_the_pace_serves_goals_then_posts_then_edits():
    turns, order = Pace(), []

    async def request(urgency):
        await turns.wait(urgency)
        order.append(urgency)

    urgencies = [*(pace.BURST + 2) * [Urgency.GOAL], Urgency.EDIT, Urgency.POST, Urgency.GOAL]
    await asyncio.gather(*map(request, urgencies))
    assert order == sorted(urgencies)


async def test_at_the_whistle_the_record_has_the_match_and_its_callers_are_named_once(live):
    live.play(Script(FIXTURE, [GOAL]))
    assert "Tottenham vs Everton live" in words_of(await live.subscribe("Spurs results live"))
    await live.guild.say("!pick 1-0")
    await live.at(-4, 24, 115)
    said = "\n".join(map(words_of, sent_to(live.guild.channel)))
    assert said.count("called it") == 1
    assert "of 1 right" in words_of(await live.guild.say("!record"))
