"""Servers that removed the bot while it was offline are erased, and no others."""

from datetime import timedelta

import pytest

from bot.core.request import TERMINAL_ID
from bot.discord.departures import GRACE

GONE = 10**18
DAY = timedelta(days=1)


async def prefix_after(guild, wait, server=GONE):
    guild.clock.now += wait
    await guild.bot.scheduler.run_now()
    return guild.bot.app.preferences.of_server(server).prefix


@pytest.fixture
def guild_with_prefixes(guild):
    for server in (GONE, TERMINAL_ID, guild.server.id):
        guild.bot.app.preferences.set_prefix(server, "?")
    return guild


async def test_a_server_is_erased_once_discord_has_denied_it_for_a_week(guild_with_prefixes):
    guild = guild_with_prefixes
    assert await prefix_after(guild, DAY) == "?"
    await guild.restart()
    assert await prefix_after(guild, GRACE - DAY) == "?"
    assert await prefix_after(guild, DAY) == "!"
    await guild.restart()
    for server, prefix in ((GONE, "!"), (TERMINAL_ID, "?"), (guild.server.id, "?")):
        assert await prefix_after(guild, GRACE, server) == prefix


@pytest.mark.parametrize("status", [403, 404, 503])
async def test_any_other_failure_starts_the_wait_again(guild_with_prefixes, status):
    guild = guild_with_prefixes
    await prefix_after(guild, DAY)
    guild.env.inject_error("GET", "/guilds/*", status=status)
    assert await prefix_after(guild, GRACE) == "?"
    assert await prefix_after(guild, DAY) == "?"


async def test_an_unavailable_server_is_kept(guild_with_prefixes):
    guild = guild_with_prefixes
    guild.env.backend.emit("GUILD_DELETE", {"id": str(guild.server.id), "unavailable": True})
    await guild.env.settle()
    assert guild.bot.get_guild(guild.server.id).unavailable
    guild.env.inject_error("GET", "/guilds/*", status=404, code=10004, times=None)
    for _ in range(2):
        assert await prefix_after(guild, GRACE, guild.server.id) == "?"
