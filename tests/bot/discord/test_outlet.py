"""Jobs, and what they post unasked."""

from datetime import timedelta

import pytest

from bot.core.outlet import Address, DeliveryError
from bot.core.reply import Reply

pytestmark = pytest.mark.usefixtures("drills")

POST = Reply("@everyone look", title="Preview *1*")


async def test_a_post_pings_only_its_role_and_carries_a_fixed_nonce(guild):
    outlet, role = guild.bot.outlet, guild.server.create_role("Fans", mentionable=True)
    for _ in range(2):
        await outlet.send(Address(guild.channel.id), POST, ping=[role.id], nonce="preview " * 9)
    first, second = (each.json for each in guild.env.http_requests[-2:])
    assert first["content"] == role.mention
    assert first["allowed_mentions"] == {"parse": [], "roles": [role.id]}
    assert first["nonce"] == second["nonce"]
    assert len(first["nonce"]) == 25


async def test_a_post_can_be_found_again_in_a_channel_or_dm(guild):
    outlet, since = guild.bot.outlet, guild.env.now() - timedelta(minutes=1)
    for address in (Address(guild.channel.id), Address(guild.fan.id, is_member=True)):
        assert await outlet.find(address, POST.title, since) == []
        message = await outlet.send(address, POST)
        assert await outlet.find(address, POST.title, since) == [message]
        await outlet.edit(address, message, Reply("Now", title="Another"))
        assert await outlet.find(address, "Another", since) == [message]
        assert await outlet.find(address, POST.title, since) == []


@pytest.mark.parametrize(
    ("status", "obstacle"),
    [
        *((400, "REJECTED"), (405, "REJECTED"), (413, "REJECTED"), (403, "SHUT"), (404, "SHUT")),
        *((401, "PASSING"), (408, "PASSING"), (503, "PASSING")),
    ],
)
async def test_a_failure_says_whether_to_try_again(guild, status, obstacle):
    guild.env.inject_error("POST", "/channels/*/messages", status=status)
    with pytest.raises(DeliveryError) as failure:
        await guild.bot.outlet.send(Address(guild.channel.id), POST)
    assert failure.value.obstacle.name == obstacle


async def test_jobs_start_once_and_a_server_that_removes_the_bot_is_erased(drills, guild):
    await guild.say("!settings prefix ?", by=guild.manager)
    await guild.bot.on_ready()
    await guild.bot.on_guild_remove(guild.bot.get_guild(guild.server.id))
    await guild.bot.scheduler.stop()
    await guild.bot.scheduler.stop()
    assert drills.events == ["run", "stop"]
    await guild.restart()
    assert guild.bot.app.preferences.of_server(guild.server.id).prefix == "!"
