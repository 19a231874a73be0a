"""How fresh the fixture list is, and what has been failing."""

import asyncio
import logging
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import msgspec

from bot.core.markup import counted, plain, timestamp
from bot.core.outlet import DeliveryError
from bot.core.reply import Field, Reply, choice
from bot.jobs.scheduler import Job
from bot.services import Services
from bot.store.database import StoreError

PERSISTENT_COUNT = 3
PERSISTENT_SPAN = timedelta(hours=1)
QUIET_SPAN = timedelta(days=1)  # However often an area recovers and fails, one DM in this time.

log = logging.getLogger(__name__)


class AlertJob(Job):
    async def tick(self) -> None:
        troubles = await asyncio.to_thread(self.services.shared, FailureLog)
        due = [each for each in await asyncio.to_thread(troubles.latest) if each.needs_telling]
        if not due or self.outlet.owner is None:
            return
        nonce = " ".join(f"{each.area} {each.first_at}" for each in due)
        try:
            await self.outlet.send(self.outlet.owner, _alert(due), nonce=nonce)
        except DeliveryError as error:
            log.warning("Could not tell the owner that %s keeps failing: %s", due[0].area, error)
            if not error.is_permanent:
                return
        for trouble in due:
            await asyncio.to_thread(troubles.told, trouble.area)


DUTY = AlertJob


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

    def __init__(self, services: Services) -> None:
        self._services = services
        self._lock = threading.Lock()
        with services.store.reading() as db:
            rows = msgspec.convert(list(db.table("troubles").rows), list[FailureRun], strict=False)
        self._by_area = {trouble.area: trouble for trouble in rows}

    def latest(self) -> list[FailureRun]:
        """The most recent first."""
        with self._lock:
            return sorted(self._by_area.values(), key=lambda each: each.last_at, reverse=True)

    def failed(self, area: str, message: str) -> None:
        now = self._services.clock()
        with self._lock:
            last = self._by_area.get(area)
            if last and not last.is_over:
                self._keep(replace(last, message=message, last_at=now, count=last.count + 1))
            else:
                self._keep(
                    FailureRun(area, message, now, now, told_at=last.told_at if last else None)
                )

    def succeeded(self, area: str) -> None:
        with self._lock:
            if (last := self._by_area.get(area)) and not last.is_over:
                self._keep(replace(last, is_over=True))

    def told(self, area: str) -> None:
        with self._lock:
            self._keep(replace(self._by_area[area], told_at=self._services.clock()))

    def _keep(self, trouble: FailureRun) -> None:
        self._by_area[trouble.area] = trouble
        with suppress(StoreError), self._services.store.writing() as db:
            db.execute(
                "replace into troubles values "
                "(:area, :message, :first_at, :last_at, :count, :is_over, :told_at)",
                msgspec.to_builtins(trouble),
            )


def record_failure(services: Services, area: str, message: str) -> None:
    """The area is a noun, such as “delivery”; the message is plain text, for the owner alone."""
    services.shared(FailureLog).failed(area, message)


def record_success(services: Services, area: str) -> None:
    services.shared(FailureLog).succeeded(area)


def _alert(troubles: list[FailureRun]) -> Reply:
    fields = [
        Field(
            f"{trouble.area.capitalize()}: {counted(trouble.count, 'failure')} in a row",
            f"Since {timestamp(trouble.first_at, 'f')}. The latest: {plain(trouble.message)}",
        )
        for trouble in troubles
    ]
    return Reply(
        "I will keep trying, and will not write about this again. "
        "On the host, `touchline doctor` says how to fix most things.",
        title="Something keeps failing",
        fields=fields,
        buttons=[choice("Show the status", "status")],
    )
