"""Keeps count of what has been failing, and tells the owner once if it goes on."""

import asyncio
import logging
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import msgspec

from bot.core.markup import counted, plain, timestamp
from bot.core.outlet import DeliveryError, Obstacle, Outlet
from bot.core.reply import Field, Reply, choice
from bot.jobs.scheduler import Job
from bot.settings import Clock
from bot.store.database import Store, StoreError

log = logging.getLogger(__name__)

PERSISTENT_COUNT = 3
PERSISTENT_SPAN = timedelta(hours=1)
QUIET_SPAN = timedelta(days=1)  # However often an area recovers and fails, one DM in this time.


@dataclass(frozen=True, slots=True)
class FailureRun:
    """An area's latest run of failures."""

    area: str
    message: str
    first_at: datetime
    last_at: datetime
    count: int = 1
    is_over: bool = False
    told_at: datetime | None = None  # When the owner last heard about this area.

    @property
    def needs_telling(self) -> bool:
        lasts = self.count >= PERSISTENT_COUNT and self.last_at - self.first_at >= PERSISTENT_SPAN
        is_news = self.told_at is None or (
            self.told_at < self.first_at and self.last_at - self.told_at >= QUIET_SPAN
        )
        return lasts and is_news and not self.is_over


class FailureLog:
    """Held in memory as well as stored, because a full disk is one of the things to report."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._lock = threading.Lock()
        with store.reading() as db:
            runs = msgspec.convert(list(db.table("troubles").rows), list[FailureRun], strict=False)
        self._by_area = {run.area: run for run in runs}

    def latest(self) -> list[FailureRun]:
        """The most recent first."""
        with self._lock:
            return sorted(self._by_area.values(), key=lambda each: each.last_at, reverse=True)

    def failed(self, area: str, message: str) -> None:
        """The area is a noun, such as “delivery”; the message is plain text, for the owner."""
        now = self._clock()
        with self._lock:
            last = self._by_area.get(area)
            if last and now < max(last.last_at, last.told_at or now):
                last = None  # The clock was wrong, and its dates would hold back every alert.
            if last and not last.is_over:
                self._keep(replace(last, message=message, last_at=now, count=last.count + 1))
            else:
                told_at = last.told_at if last else None
                self._keep(FailureRun(area, message, now, now, told_at=told_at))

    def succeeded(self, area: str) -> None:
        with self._lock:
            if (last := self._by_area.get(area)) and not last.is_over:
                self._keep(replace(last, is_over=True))

    def told(self, area: str) -> None:
        with self._lock:
            self._keep(replace(self._by_area[area], told_at=self._clock()))

    def _keep(self, run: FailureRun) -> None:
        self._by_area[run.area] = run
        with suppress(StoreError), self._store.writing() as db:
            db.table("troubles").insert(msgspec.to_builtins(run), replace=True)


class AlertJob(Job):
    def __init__(self, failures: FailureLog, outlet: Outlet) -> None:
        self._failures = failures
        self._outlet = outlet

    async def run(self) -> None:
        due = [run for run in await asyncio.to_thread(self._failures.latest) if run.needs_telling]
        if not due or self._outlet.owner is None:
            return
        nonce = " ".join(f"{run.area} {run.first_at}" for run in due)
        try:
            await self._outlet.send(self._outlet.owner, _alert(due), nonce=nonce)
        except DeliveryError as error:
            log.warning("Could not tell the owner that %s keeps failing: %s", due[0].area, error)
            if error.obstacle is Obstacle.PASSING:
                return
        for run in due:
            await asyncio.to_thread(self._failures.told, run.area)


def _alert(runs: list[FailureRun]) -> Reply:
    fields = [
        Field(
            f"{run.area.capitalize()}: {counted(run.count, 'failure')} in a row",
            f"Since {timestamp(run.first_at, 'f')}. The latest: {plain(run.message)}",
        )
        for run in runs
    ]
    return Reply(
        "I will keep trying, and will not write about this again. "
        "On the host, `touchline doctor` says how to fix most things.",
        title="Something keeps failing",
        fields=fields,
        buttons=[choice("Show the status", "status")],
    )
