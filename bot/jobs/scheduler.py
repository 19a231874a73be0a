"""Runs the jobs, each on its own timer: work that goes on beside the commands."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler

log = logging.getLogger(__name__)


class Job(ABC):
    """It asks what is due each time that it runs, so an extra run or a missed one does no harm."""

    every = timedelta(seconds=30)

    @abstractmethod
    async def run(self) -> None:
        """On the event loop: put slow work in a thread."""

    async def stop(self) -> None:  # noqa: B027
        """Ends whatever outlasts a run."""


class _Timers(AsyncIOScheduler):  # type: ignore[misc]
    def _process_jobs(self) -> object:
        """APScheduler trusts the wall clock, and would sit out the whole of a jump in it."""
        now = datetime.now(UTC)
        for timer in self.get_jobs():
            if abs(timer.next_run_time - now) > timer.trigger.interval:
                timer.modify(next_run_time=now)
        return super()._process_jobs()


class Scheduler:
    def __init__(self, jobs: Iterable[Job]) -> None:
        self._turns = {job: asyncio.Lock() for job in jobs}
        self._timers = _Timers(timezone=UTC)

    async def start(self) -> None:
        """Each job runs at once, and then at its own interval."""
        # It would log every run, and warn of each that it skips while the last goes on.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        for job in self._turns:
            self._timers.add_job(
                self._run,
                "interval",
                args=[job],
                seconds=job.every.total_seconds(),
                next_run_time=datetime.now(UTC),
                misfire_grace_time=None,
            )
        self._timers.start()

    async def run_now(self) -> None:
        """Runs each job in turn, without waiting for its timer."""
        for job in self._turns:
            await self._run(job)

    async def stop(self) -> None:
        turns, self._turns = self._turns, {}
        if turns and self._timers.running:
            self._timers.shutdown(wait=False)  # It cancels the runs in hand.
        for job, turn in turns.items():
            async with turn:
                await job.stop()

    async def _run(self, job: Job) -> None:
        if job not in self._turns:  # Its timer went off just as we stopped.
            return
        async with self._turns[job]:
            try:
                await job.run()
            except asyncio.CancelledError:
                if self._turns:  # On stopping, APScheduler would log it as a failure.
                    raise
            except Exception:
                log.exception("%s failed", type(job).__name__)
