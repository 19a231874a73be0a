"""Keeps all that the bot posts unasked within Discord's rate limit, the most urgent first."""

import asyncio
from collections import Counter
from enum import IntEnum

from aiolimiter import AsyncLimiter

# Discord allows 50 requests a second, and no second can hold more than these two together.
REQUESTS_PER_SECOND = 45
BURST = 4
EDITS_PER_SECOND = 30  # They can go on all match, so they leave room for the answers to commands.


class Urgency(IntEnum):
    GOAL = 0
    POST = 1
    EDIT = 2


class Pace:
    def __init__(self) -> None:
        self._requests = AsyncLimiter(BURST, BURST / REQUESTS_PER_SECOND)
        self._edits = AsyncLimiter(BURST, BURST / EDITS_PER_SECOND)
        self._waiting: Counter[Urgency] = Counter()
        self._has_moved = asyncio.Event()

    async def wait(self, urgency: Urgency) -> None:
        """Until one request may be made."""
        self._waiting[urgency] += 1
        try:
            if urgency is Urgency.EDIT:
                await self._edits.acquire()
            while any(self._waiting[each] for each in Urgency if each < urgency):
                self._has_moved.clear()
                await self._has_moved.wait()
            await self._requests.acquire()
        finally:
            self._waiting[urgency] -= 1
            self._has_moved.set()
