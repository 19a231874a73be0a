"""The game through Discord and the terminal: forms, privacy, names, and its posts."""

import asyncio
import threading
from dataclasses import replace

import discord
from typer.testing import CliRunner

from bot.cli import app as command_line
from bot.core.request import Origin, Rank
from bot.discord import dispatcher
from bot.features.picks.picture import can_draw, drawable
from tests.support.guild import words_of
from tests.support.matchday import DAY, HOUR, KICKOFF, MATCH, MINUTE, publish
from tests.support.picks import ROUND

RUDE = "**@everyone** <@1> `x`"


def boxes(result):
    return [label["component"] for label in result.modal["components"]]


def titled(channel, words):
    return [each for each in channel.history() if each.embeds and words in each.embeds[0].title]


async def test_two_presses_pick_in_private_even_after_a_restart(ground):
    guild, fan = ground.guild, ground.guild.fan
    publish(*ROUND)
    offer = await guild.say("!pick Spurs vs Everton")
    await guild.restart()
    form = await fan.click(offer, label="Pick the score")
    answer = await fan.submit_modal(form, {boxes(form)[0]["custom_id"]: "3 1"})
    assert answer.ephemeral and "**Tottenham 3–1 Everton**" in answer.response.content

    form = await fan.click(answer.response, label="Pick the 3 missing")
    typed = dict(
        zip((box["custom_id"] for box in boxes(form)), ("1-0 to Leeds", "", "x"), strict=True)
    )
    answer = await fan.submit_modal(form, typed)
    assert "Chelsea 0–1 Leeds" in answer.response.content
    assert "“x” is not a score" in answer.response.content
    shown = await fan.slash(guild.channel, "picks")
    assert shown.ephemeral and "2 to pick" in words_of(shown.response)

    form = await fan.click(offer, label="Pick the score")
    assert boxes(form)[0]["value"] == "3-1"
    ground.move_to(KICKOFF)
    guild.clock.now -= MINUTE  # Our own clock is slow.
    late = await fan.submit_modal(form, {boxes(form)[0]["custom_id"]: "0-0"})
    assert "Too late" in late.response.content


async def test_a_pick_waits_behind_no_other_command_and_a_slow_one_is_deferred(ground, monkeypatch):
    guild, release = ground.guild, threading.Event()
    queue, busy = guild.bot.dispatcher.queue, Origin(2, 2, guild.server.id, Rank.ANYONE)
    blocking = [asyncio.create_task(queue.run(busy, lambda: release.wait(20))) for _ in range(4)]
    wait = asyncio.wait

    async def expiring(tasks, timeout=None, **options):  # simcord holds timers back.
        is_ours = timeout == dispatcher.URGENT_SECONDS
        return None if is_ours else await wait(tasks, timeout=timeout, **options)

    monkeypatch.setattr(asyncio, "wait", expiring)
    answer = await guild.fan.slash(guild.channel, "pick", score="2-1")
    assert not any(each.done() for each in blocking)
    release.set()
    await asyncio.gather(*blocking)
    (callback,) = (each for each in guild.env.http_requests if each.path.endswith("/callback"))
    assert callback.json["type"] == discord.InteractionResponseType.deferred_channel_message.value
    assert answer.ephemeral
    assert "Tottenham 2–1 Everton" in answer.response.content


async def test_the_xi_is_chosen_from_a_menu(ground):
    guild = ground.guild
    menu = (await guild.fan.slash(guild.channel, "namexi")).response
    select = menu.components[0]["components"][0]
    assert (select["min_values"], select["max_values"]) == (11, 11)
    chosen = select["options"][:11]
    answer = await guild.fan.select(menu, [each["value"] for each in chosen])
    assert answer.ephemeral and "Your Tottenham XI" in answer.response.content
    assert all(each["label"] in answer.response.content for each in chosen)


async def test_a_round_brings_each_post_once_through_kills_and_corrections(ground):
    guild, channel = ground.guild, ground.guild.channel
    publish(*ROUND[:2])
    rude, elsewhere = guild.member(RUDE), guild.env.create_guild()
    other = elsewhere.create_text_channel("other")
    stranger = elsewhere.add_member(guild.env.create_user("stranger"))
    assert "the prediction league" in words_of(await ground.subscribe("picks"))
    await ground.subscribe("Spurs results")
    await guild.say("!pick Spurs 5-4", by=rude)
    await guild.say("!pick Spurs 5-4", by=stranger, channel=other)
    await guild.say("!pick Spurs 4-5")
    await guild.say("!picks remind me")

    async def tick(moment, kill):
        ground.kill = kill
        await ground.tick(moment)
        await guild.restart()
        await ground.tick(moment + MINUTE)

    await tick(KICKOFF - DAY, "after")
    assert len(titled(channel, "round 2 is open")) == 1
    await ground.tick(KICKOFF - 2 * HOUR)
    assert not [each for each in ground.sends() if "Round 2: you" in repr(each.json)]
    await tick(KICKOFF - HOUR, "after")
    (reminder,) = [each for each in ground.sends() if "Round 2: you" in repr(each.json)]
    assert "Chelsea vs Leeds" in repr(reminder.json) and str(channel.id) not in reminder.path

    publish(replace(MATCH, score=(5, 4)), ROUND[1])
    await ground.tick(KICKOFF + 2 * HOUR)
    (result,) = titled(channel, "Full time")
    assert r"\*\*@" in words_of(result) and "called it" in words_of(result)
    assert "2 picks" in words_of(result) and "stranger" not in words_of(result)
    assert not titled(channel, "winner")

    publish(replace(MATCH, score=(5, 4)), replace(ROUND[1], score=(0, 0)))
    await tick(KICKOFF + 5 * HOUR, "before")
    (winner,) = titled(channel, "winner")
    assert "everyone" in words_of(winner) and winner.attachments
    publish(replace(MATCH, score=(4, 5)), replace(ROUND[1], score=(0, 0)))
    await ground.tick(KICKOFF + 6 * HOUR)
    (winner,), (result,) = titled(channel, "winner"), titled(channel, "Full time")
    assert "Corrected" in words_of(winner) and "**fan** got 3 points" in words_of(winner)
    assert "**fan** called it" in words_of(result)
    assert not any(each.mention_everyone or each.mentions for each in (winner, result))
    assert not any(each.json["allowed_mentions"]["parse"] for each in ground.sends())


def test_a_name_is_drawn_as_it_is_or_in_letters_that_the_font_has():
    drawn = {
        "Zoë Ørsted": "Zoë Ørsted",
        "𝓢𝓪𝓶 🔥": "Sam",
        "李明": "LiMing",
        "🔥": "fire",
        "a\u202eb": "ab",
    }
    assert {name: drawable(name) for name in drawn} == drawn
    assert [name for name in drawn if not can_draw(name)] == ["李明", "🔥"]


def test_in_the_terminal_a_form_is_a_typed_answer(monkeypatch):
    publish(*ROUND)
    monkeypatch.setenv("TOUCHLINE_NOW", str(KICKOFF - DAY))
    chat = CliRunner().invoke(command_line, ["chat"], input="!picks\n1\n2-1, 0-0\n")
    assert "Tottenham 2–1 Everton" in chat.output and "Chelsea 0–0 Leeds" in chat.output
    publish(*(replace(each, score=(2, 1)) for each in ROUND))
    monkeypatch.setenv("TOUCHLINE_NOW", str(KICKOFF + 2 * DAY))
    table = CliRunner().invoke(command_line, ["ask", "!leaderboard"]).output
    assert "You · 3 points · 1 exact" in table and "Touchline" in table
