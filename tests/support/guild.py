"""The real bot in a simulated Discord server."""

import asyncio
import time
from datetime import timedelta

import discord
import pytest
import simcord

from bot.app import App
from bot.discord.client import TouchlineBot
from bot.jobs.scheduler import Job
from bot.settings import load_settings
from tests.support.talk import SetClock


class Guild:
    """One server with a channel and a member of each rank.

    Timed edits wait for `env.advance_time`. A long job's thread is not waited for: use `until`.
    """

    def __init__(self):
        self.clock = SetClock()
        self.bot = self._new_bot()

    def _new_bot(self):
        return TouchlineBot(App(load_settings(), self.clock), self._sleep)

    async def _sleep(self, seconds):
        await self.env.external_wait(asyncio.sleep(seconds), reason="between frames")

    def furnish(self, env):
        self.env = env
        self.server = env.create_guild()
        self.channel = self.server.create_text_channel("general")
        self.fan = self.member("fan")
        self.manager = self.member("manager", manage_guild=True)
        self.admin = self.member("admin", administrator=True)
        self.owner = self.member("owner")
        self.bot.owners = [self.owner.id]

    def member(self, name, **rights):
        permissions = discord.Permissions(**rights)
        roles = [self.server.create_role(f"{name}s", permissions=permissions)] if rights else []
        return self.server.add_member(self.env.create_user(name), roles=roles)

    async def say(self, text, by=None, channel=None, **options):
        """The bot's answer, or None if it kept silent."""
        channel = channel or self.channel
        asked = await (by or self.fan).send(channel, text, **options)
        return None if channel.last_message.id == asked.id else channel.last_message

    async def until(self, condition, seconds=30):
        start = time.monotonic()
        while not condition():
            waited = time.monotonic() - start
            assert waited < seconds, "it never happened"
            await asyncio.sleep(min(0.01 + waited / 10, 0.3))

    async def restart(self):
        await self.stop()
        self.bot = self._new_bot()
        await self.env.restart_bot(self.bot)
        self.bot.owners = [self.owner.id]

    async def stop(self):
        await self.bot.scheduler.stop()
        self.bot.dispatcher.close()
        self.bot.app.close()


def words_of(message):
    """All the text of a message and its embed."""
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, embed.footer.text]
        parts += [text for field in embed.fields for text in (field.name, field.value)]
    return "\n".join(filter(None, parts))


@pytest.fixture
async def guild(migrated, monkeypatch):
    # simcord waits out any timer that is nearly due, so tests run the jobs themselves.
    monkeypatch.setattr(Job, "every", timedelta(weeks=1))
    monkeypatch.setattr("bot.features.live.job.POLL_EVERY", timedelta(weeks=1))
    place = Guild()
    env = simcord.Env(place.bot, shard_count=1, settle_timeout=20)
    await env.start()
    place.furnish(env)
    yield place
    await place.stop()
    await env.shutdown()
    env.raise_errors()
