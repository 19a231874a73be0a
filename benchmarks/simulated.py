"""The real bot, started as `touchline run` starts it, in the tests' simulated Discord server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

import simcord

from bot.discord.launch import warm_up
from bot.features.live import job
from bot.jobs.scheduler import Job
from bot.settings import load_settings
from tests.support.guild import Guild

NEVER = timedelta(weeks=1)
PATIENCE_SECONDS = 120


@asynccontextmanager
async def simulated_guild() -> AsyncIterator[Guild]:
    Job.every = job.POLL_EVERY = NEVER  # simcord would wait out each run that was nearly due.
    guild = Guild()
    guild.clock.now = load_settings().clock()()
    warm_up(guild.bot.app)
    async with simcord.run(guild.bot, shard_count=1, settle_timeout=PATIENCE_SECONDS) as env:
        guild.furnish(env)
        try:
            yield guild
        finally:
            await guild.stop()
