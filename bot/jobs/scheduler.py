"""Runs the duties: work that goes on beside the commands, on one tick."""

import asyncio
import logging
from collections.abc import Awaitable
from datetime import UTC

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.core.outlet import Outlet
from bot.discovery import modules_of
from bot.services import Services

log = logging.getLogger(__name__)

TICK_SECONDS = 30


class Job:
    """Override what is needed. These run on the event loop: put slow work in a thread."""

    runs_in_chat = False  # Whether `touchline chat` runs it too; if so, it must stay offline.

    def __init__(self, services: Services, outlet: Outlet) -> None:
        self.services = services
        self.outlet = outlet

    async def start(self) -> None:
        """Once, before the first tick; it should be quick."""

    async def tick(self) -> None:
        """At start, then on every tick that finds this duty's last one finished."""

    async def stop(self) -> None:
        """Once, after any running tick has been cancelled."""


class Scheduler:
    def __init__(self, services: Services, outlet: Outlet, *, in_chat: bool = False) -> None:
        modules = [*modules_of("bot.jobs"), *modules_of("bot.features")]
        kinds: list[type[Job]] = [module.DUTY for module in modules if hasattr(module, "DUTY")]
        self.jobs = [kind(services, outlet) for kind in kinds if kind.runs_in_chat or not in_chat]
        self._ticks: dict[Job, asyncio.Task[None]] = {}
        self._scheduler = AsyncIOScheduler(timezone=UTC)

    async def start(self) -> None:
        for duty in self.jobs:
            await _logging_failure(duty, duty.start())
        self._scheduler.add_job(
            self._launch, "interval", seconds=TICK_SECONDS, misfire_grace_time=None, coalesce=True
        )
        self._scheduler.start()
        await self._launch()

    async def tick(self) -> None:
        """Ticks now, and waits for every duty to finish."""
        await self._launch()
        await asyncio.gather(*self._ticks.values())

    async def stop(self) -> None:
        if not self._scheduler.running:
            return
        self._scheduler.shutdown(wait=False)
        for task in self._ticks.values():
            task.cancel()
        await asyncio.gather(*self._ticks.values(), return_exceptions=True)
        for duty in self.jobs:
            await _logging_failure(duty, duty.stop())

    async def _launch(self) -> None:
        """Each duty has its own task, so that a long sync delays no post."""
        for duty in self.jobs:
            if duty not in self._ticks or self._ticks[duty].done():
                self._ticks[duty] = asyncio.create_task(_logging_failure(duty, duty.tick()))


async def _logging_failure(duty: Job, step: Awaitable[None]) -> None:
    try:
        await step
    except Exception:
        log.exception("%s failed", type(duty).__name__)
