"""Shows replies that change: timed frames, and the progress of long jobs."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress

import aiohttp
import discord

from bot.core.errors import finish
from bot.core.reply import LongTask, Reply
from bot.discord.messages import OutgoingMessage, prepare
from bot.store.database import Store

log = logging.getLogger(__name__)

Send = Callable[[OutgoingMessage], Awaitable[discord.Message]]
Sleep = Callable[[float], Awaitable[None]]

SEND_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
PROGRESS_SECONDS = 2.0  # Between edits, well inside Discord's rate limit.


class LiveMessage:
    """One message, which is sent the first time that it shows a post and edited after that."""

    def __init__(self, send: Send, store: Store, missing_permissions: Collection[str] = ()) -> None:
        self._send = send
        self._store = store
        self._missing = missing_permissions
        self._message: discord.Message | None = None
        self.is_gone = False

    def prepare(self, reply: Reply) -> OutgoingMessage:
        return prepare(reply, self._store, self._missing)

    async def show(self, shown: Reply | OutgoingMessage) -> bool:
        """Whether it got through."""
        post = (
            shown
            if isinstance(shown, OutgoingMessage)
            else await asyncio.to_thread(self.prepare, shown)
        )
        try:
            if self._message is None:
                self._message = await self._send(post)
            else:
                await self._message.edit(**post.for_editing())
        except SEND_FAILURES as error:
            log.warning("Could not show a reply: %s", error)
            self.is_gone = isinstance(error, discord.Forbidden | discord.NotFound)
            return False
        return True


async def play(post: OutgoingMessage, screen: LiveMessage, sleep: Sleep) -> None:
    for frame in post.reply.frames:
        await screen.show(frame.reply)
        if screen.is_gone:
            return
        await sleep(frame.seconds)
    await screen.show(post)


class TaskReport:
    """Runs a job in a thread of its own, and keeps one message up with the latest word from it."""

    def __init__(self, screen: LiveMessage) -> None:
        self._screen = screen
        self._loop = asyncio.get_running_loop()
        self._latest: Reply | None = None
        self._editor: asyncio.Task[None] | None = None
        self._finished = asyncio.Event()

    def start(self, job: LongTask) -> None:
        def work() -> None:
            self._pass_on(finish(job, self._pass_on), is_last=True)

        threading.Thread(target=work, name="job", daemon=True).start()

    def _pass_on(self, reply: Reply, *, is_last: bool = False) -> None:
        with suppress(RuntimeError):  # The loop has closed, as the bot is stopping.
            self._loop.call_soon_threadsafe(self._receive, reply, is_last)

    def _receive(self, reply: Reply, is_last: bool) -> None:
        self._latest = reply
        if is_last:
            self._finished.set()
        if self._editor is None or self._editor.done():
            self._editor = asyncio.create_task(self._catch_up())

    async def _catch_up(self) -> None:
        while reply := self._latest:
            self._latest = None
            await self._screen.show(reply)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._finished.wait(), PROGRESS_SECONDS)
