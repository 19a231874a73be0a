"""Limits how often one member can have a heavy command run."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from cachetools import LRUCache

from bot.messages.command import Cooldown
from bot.messages.errors import RefusalError
from bot.messages.markup import duration
from bot.messages.request import Rank, Request

REMEMBERED = 10_000  # Pairs of member and command.


class Cooldowns:
    def __init__(self) -> None:
        self._expiries: LRUCache[tuple[int, str], list[datetime]] = LRUCache(REMEMBERED)
        self._lock = threading.Lock()

    @contextmanager
    def using(self, cooldown: Cooldown | None, request: Request) -> Iterator[None]:
        """Takes one use, and gives it back if the command raises."""
        if cooldown is None or request.origin.rank is Rank.OWNER:
            yield
            return
        with self._lock:
            expiries = self._expiries.setdefault((request.origin.member, request.command), [])
            expiries[:] = [expiry for expiry in expiries if expiry > request.now]
            if len(expiries) >= cooldown.uses:
                wait = duration(expiries[0] - request.now)
                raise RefusalError(f"That one is hard work. Ask me again in {wait}.")
            expiries.append(request.now + timedelta(seconds=cooldown.seconds))
        try:
            yield
        except Exception:
            with self._lock:
                del expiries[-1:]
            raise
