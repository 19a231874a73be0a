"""The real bot, started as `touchline run` starts it, in the tests' simulated Discord server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import simcord

from bot.discord.launch import warm_up
from bot.jobs import scheduler
from bot.settings import load_settings
from tests.support.guild import Guild

NEVER = 10**6  # Seconds.
PATIENCE_SECONDS = 120


@asynccontextmanager
async def simulated_guild() -> AsyncIterator[Guild]:
    scheduler.TICK_SECONDS = NEVER  # simcord would wait out each tick that was nearly due.
    guild = Guild()
    guild.clock.now = load_settings().now
    warm_up(guild.bot.services)
    async with simcord.run(guild.bot, shard_count=1, settle_timeout=PATIENCE_SECONDS) as env:
        guild.furnish(env)
        try:
            yield guild
        finally:
            await guild.stop()
