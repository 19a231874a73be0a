"""Shares a few worker threads fairly: servers take turns, and so do the members within each."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from bot.core.errors import RefusalError
from bot.core.request import Origin

Result = TypeVar("Result")

WORKERS = 2
MEMBER_LIMIT = 5  # Requests waiting or running.
SERVER_LIMIT = 300
TOTAL_LIMIT = 1000
URGENT_LIMIT = 20_000  # In a server or in all: a crowd at a deadline must not be turned away.
EVERYONE = 0


class FairQueue:
    def __init__(
        self,
        workers: int = WORKERS,
        server_limit: int = SERVER_LIMIT,
        total_limit: int = TOTAL_LIMIT,
    ) -> None:
        self._server_limit = server_limit
        self._total_limit = total_limit
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="command")
        self._idle = workers
        self._admitted: Counter[int] = Counter()
        self._waiting: dict[int | None, dict[int, deque[asyncio.Future[None]]]] = {}

    @property
    def is_busy(self) -> bool:
        return not self._idle

    @contextmanager
    def admitting(self, origin: Origin) -> Iterator[None]:
        """Holds a place for one request, or refuses it at once."""
        if self._admitted[origin.member] >= MEMBER_LIMIT:
            raise RefusalError("I am still working on your last few. One moment.")
        place = origin.server or origin.channel
        is_crowded = self._admitted[place] >= self._server_limit
        if is_crowded or self._admitted[EVERYONE] >= self._total_limit:
            raise RefusalError("I am swamped just now. Try again in a minute.")
        holders = {origin.member, place, EVERYONE}
        self._admitted.update(holders)
        try:
            yield
        finally:
            for holder in holders:
                self._admitted[holder] -= 1
                if not self._admitted[holder]:
                    del self._admitted[holder]

    async def run(self, origin: Origin, work: Callable[[], Result]) -> Result:
        loop = asyncio.get_running_loop()
        turn = loop.create_future()
        members = self._waiting.setdefault(origin.server, {})
        members.setdefault(origin.member, deque()).append(turn)
        self._call_next()
        try:
            await turn
            return await loop.run_in_executor(self._executor, work)
        finally:
            if not turn.cancelled():
                self._idle += 1
                self._call_next()

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _call_next(self) -> None:
        """Serves the first member of the first server, and sends both to the back."""
        while self._idle and self._waiting:
            server = next(iter(self._waiting))
            members = self._waiting.pop(server)
            member = next(iter(members))
            turns = members.pop(member)
            turn = turns.popleft()
            if turns:
                members[member] = turns
            if members:
                self._waiting[server] = members
            if not turn.cancelled():
                self._idle -= 1
                turn.set_result(None)
