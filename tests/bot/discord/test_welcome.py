"""A new server is greeted once, and a manager sets it up in two presses."""

import discord
from simcord.backend.serializers import guild_create_payload

from tests.support.guild import words_of


async def join(guild):
    """simcord announces every server as one that is back from an outage, not as a new one."""
    backend = guild.env.backend
    news = guild_create_payload(backend, backend.get_guild(guild.server.id))
    del news["unavailable"]
    backend.emit("GUILD_CREATE", news)
    await guild.env.settle()


def value_of(message, label):
    return next(
        each.value for each in message.components[0].children[0].options if each.label == label
    )


async def test_two_presses_set_the_club_and_subscribe_the_channel(guild):
    await join(guild)
    greeting = guild.channel.last_message
    assert "`!predict vs Everton`" in words_of(greeting)
    arsenal = value_of(greeting, "Arsenal")

    refused = await guild.fan.select(greeting, [arsenal])
    assert "Manage Server" in words_of(refused.response)
    assert guild.bot.app.preferences.of_server(guild.server.id).club is None

    chosen = await guild.manager.select(greeting, [arsenal])
    await guild.manager.click(chosen.response, label="Post them with live goals")
    assert "**Arsenal**, this server’s club" in words_of(await guild.say("!club"))
    following = words_of(await guild.say("!subscriptions", by=guild.manager))
    assert "Arsenal" in following
    assert "live" in following


async def test_it_goes_where_the_bot_may_write_and_not_again_after_a_restart(guild):
    shut = {guild.server.default_role: discord.PermissionOverwrite(send_messages=False)}
    rules = guild.server.create_text_channel("rules", overwrites=shut)
    await guild.bot.get_channel(guild.channel.id).delete()
    chat = guild.server.create_text_channel("chat")
    await join(guild)
    await guild.restart()
    assert (len(rules.history()), len(chat.history())) == (0, 1)
