"""What Discord's documentation asks of an application, where simcord would let it pass."""

import re

import discord

IN_SERVERS, IN_DMS_WITH_THE_BOT = 0, 1


async def test_slash_commands_are_registered_within_the_limits(guild):
    (sync,) = [each for each in guild.env.http_requests if each.method == "PUT"]
    assert 0 < len(sync.json) <= 100
    for command in sync.json:
        assert command["integration_types"] == [IN_SERVERS]
        assert command["contexts"] == [IN_SERVERS, IN_DMS_WITH_THE_BOT]
        assert len(command["options"]) <= 25
        for part in (command, *command["options"]):
            assert re.fullmatch(r"[a-z0-9_-]{1,32}", part["name"])
            assert 0 < len(part["description"]) <= 100
            assert len(part.get("choices", ())) <= 25


async def test_a_deferred_answer_edits_the_original_and_keeps_its_alt_text(drills, guild):
    result = await guild.fan.slash(guild.channel, "card")
    (answer,) = [each for each in guild.env.http_requests if each.path.startswith("/webhooks")]
    assert (answer.method, answer.path.endswith("/@original")) == ("PATCH", True)
    assert answer.json["allowed_mentions"] == {"parse": []}
    assert result.response.message.attachments[0].description == "A card"


async def test_the_bots_own_role_is_a_mention_and_no_other_role_is(drills, guild):
    own = guild.server.create_role("Touchline")
    # simcord makes no managed role, so tag one as Discord does when a bot joins.
    cached = guild.bot.get_guild(guild.server.id).get_role(own.id)
    cached.tags = discord.RoleTags({"bot_id": guild.bot.user.id})
    assert (await guild.say(f"{own.mention} echo hi")).content == "hi"
    assert await guild.say(f"{guild.server.create_role('Fans').mention} echo hi") is None


async def test_a_thread_is_as_welcome_as_its_channel(guild):
    await guild.say(f"!settings channels {guild.channel.mention}", by=guild.manager)
    for parent in (guild.channel, guild.server.create_text_channel("elsewhere")):
        topic = await guild.fan.send(parent, "Derby day")
        message = await guild.bot.get_channel(parent.id).fetch_message(topic.id)
        thread = await message.create_thread(name="Derby")
        guild.env.backend.create_message(thread.id, guild.fan.id, "!help")
        await guild.env.settle()
        answers = [each async for each in thread.history() if each.author.bot]
        assert len(answers) == (parent is guild.channel)
