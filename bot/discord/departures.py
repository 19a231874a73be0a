"""Erases the servers that removed the bot while it was not there to hear of it."""

import asyncio
from datetime import datetime, timedelta

import discord

from bot.core.request import TERMINAL_ID
from bot.discord.playback import SEND_FAILURES
from bot.jobs.scheduler import Job
from bot.settings import Clock
from bot.store.database import Store
from bot.store.preferences import Preferences

GRACE = timedelta(days=7)  # So that a start with another bot's token erases nothing.
UNKNOWN_GUILD = 10004  # Discord's error code.


class DeparturesJob(Job):
    every = timedelta(days=1)

    def __init__(
        self, client: discord.Client, store: Store, preferences: Preferences, clock: Clock
    ) -> None:
        self._client = client
        self._store = store
        self._preferences = preferences
        self._clock = clock

    async def run(self) -> None:
        now = self._clock()
        stored = await asyncio.to_thread(self._stored)
        missing = [server for server in stored if await self._has_left(server)]
        await asyncio.to_thread(self._settle, {each: stored[each] for each in missing}, now)

    async def _has_left(self, server: int) -> bool:
        """In an outage a server stays listed, as unavailable. Any doubt means no."""
        if self._client.get_guild(server):
            return False
        try:
            await self._client.fetch_guild(server, with_counts=False)
        except SEND_FAILURES as error:
            return isinstance(error, discord.NotFound) and error.code == UNKNOWN_GUILD
        return False

    def _stored(self) -> dict[int, int | None]:
        with self._store.reading() as db:
            query = "select id, missing_since from servers where id != ?"
            return dict(db.execute(query, [TERMINAL_ID]).fetchall())

    def _settle(self, missing: dict[int, int | None], now: datetime) -> None:
        """A server's grace starts afresh unless every check has found it gone."""
        with self._store.writing() as db:
            db.execute("update servers set missing_since = null where missing_since is not null")
            for server, since in missing.items():
                since = since or int(now.timestamp())
                db.execute("update servers set missing_since = ? where id = ?", [since, server])
                if since <= (now - GRACE).timestamp():
                    self._preferences.forget_server(server)
