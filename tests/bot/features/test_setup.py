"""`!club`, `!settings` and `!help`, in a server."""

import re

import discord
import pytest

from bot.core.reply import Call
from bot.core.request import TERMINAL, TERMINAL_ID
from tests.support.guild import words_of


async def test_a_members_club_comes_before_the_servers_and_the_default(guild):
    async def club_used():
        return (await guild.say("!predict vs Everton")).embeds[0].title.removesuffix(" vs Everton")

    assert "Manage Server" in words_of(await guild.say("!club server Arsenal"))
    assert await club_used() == "Tottenham"
    await guild.manager.slash(guild.channel, "club", whose="server", club="gunners")
    assert await club_used() == "Arsenal"
    await guild.fan.click(await guild.say("!club manchester"), label="Manchester City")
    await guild.restart()
    assert await club_used() == "Manchester City"
    await guild.say("!club none")
    assert await club_used() == "Arsenal"


async def test_a_manager_sets_the_prefix(guild):
    assert "Manage Server" in words_of(await guild.say("!settings prefix ?"))
    assert "one to five" in words_of(await guild.say("!settings prefix @everyone", guild.manager))
    await guild.say("!settings prefix tl.", guild.manager)
    assert await guild.say("!help") is None
    overview = words_of(await guild.say("TL.help"))
    assert "`tl.predict vs Everton`" in overview
    assert "tl.settings" not in overview


async def test_allowed_channels_silence_the_rest_but_lock_no_manager_out(guild):
    football = guild.server.create_text_channel("football")
    mistyped = await guild.say("!settings prefix ? channels #football #nowhere", guild.manager)
    assert "Usage: `!settings" in mistyped.content
    await guild.say(f"!settings channels {football.mention}", guild.manager)
    assert await guild.say("!help") is None
    assert await guild.say("!help", channel=football)
    pointer = (await guild.fan.slash(guild.channel, "help")).response
    assert (pointer.content, pointer.ephemeral) == (f"Ask me in {football.mention}.", True)
    await guild.say("!settings channels all", guild.manager)
    assert await guild.say("!help")


@pytest.mark.parametrize("words", ["I support Villa", "set my club to villa", "my team is Villa"])
def test_a_club_can_be_set_in_a_sentence(talk, words):
    assert talk(f"club {words}").data["own"] == "Aston Villa"


def test_help_me_is_help(talk):
    assert talk("help me") == talk("help")


async def test_the_servers_club_is_one_press_from_a_managers_own(guild):
    assert not (await guild.say("!club Leeds", guild.member("other"))).components
    answer = await guild.say("!club Arsenal", guild.admin)
    assert "Everyone else here gets Tottenham" in answer.content
    label = "Make Arsenal the server’s club"
    assert "Manage Server" in (await guild.fan.click(answer, label=label)).response.content
    await guild.admin.click(answer, label=label)
    assert "**Arsenal**, this server’s club" in (await guild.say("!club")).content
    assert not (await guild.say("!club Arsenal", guild.manager)).components


@pytest.mark.parametrize("message", ["table", "roles striker"])
def test_a_relegated_clubs_fan_gets_the_answers_that_need_no_club(talk, message):
    talk.router.request(Call("club"), TERMINAL).preferences.set_member_club(TERMINAL_ID, "Burnley")
    reply = talk(message)
    assert reply.ok
    assert reply.picture
    assert "None" not in talk.read(reply) + reply.picture.alt


async def test_set_up_works_outside_the_allowed_channels_for_managers_only(guild):
    football = guild.server.create_text_channel("football")
    await guild.say(f"!settings channels {football.mention}", guild.manager)
    assert await guild.say("!club server Leeds") is None
    assert await guild.say("!predict vs Everton", guild.manager) is None
    assert "now **Leeds**" in (await guild.say("!club server Leeds", guild.manager)).content


async def test_deleting_the_allowed_channels_lets_the_bot_answer_anywhere(guild):
    first, second = (guild.server.create_text_channel(name) for name in ("one", "two"))
    await guild.say(f"!settings channels {first.mention} {second.mention}", guild.manager)
    await guild.bot.get_channel(first.id).delete()
    assert await guild.say("!help") is None
    pointer = (await guild.fan.slash(guild.channel, "help")).response
    assert pointer.content == f"Ask me in {second.mention}."
    await guild.bot.get_channel(second.id).delete()
    assert await guild.say("!help")


async def test_a_hidden_channel_is_neither_named_nor_found_by_name(guild):
    hidden = {guild.server.default_role: discord.PermissionOverwrite(view_channel=False)}
    staff = guild.server.create_text_channel("staff", overwrites=hidden)
    assert "Usage" in (await guild.say("!settings channels #staff", guild.manager)).content
    assert staff.mention in words_of(await guild.say("!settings channels #staff", guild.admin))
    assert staff.mention not in words_of(await guild.say("!settings", guild.manager))
    assert staff.mention not in (await guild.fan.slash(guild.channel, "help")).response.content


def test_help_is_short_and_leads_with_a_forecast(talk):
    lines = talk.read(talk("help")).splitlines()
    assert lines[1].startswith("!predict")
    assert len(lines) <= 12
    for example in re.findall(r"`!(.+?)`", talk("help").text):
        assert talk.router.commands.read(example)


def test_a_club_may_be_in_any_league_that_has_a_table(talk):
    assert talk("club barca").data["own"] == "Barcelona"
    assert "no fixtures for Celtic" in talk("club Celtic").text
    assert talk("club").data["own"] == "Barcelona"
