"""Each job runs on its own timer."""

import asyncio
from datetime import datetime, timedelta

import pytest

from bot.jobs.scheduler import Job, Scheduler


class Counting(Job):
    every = timedelta(milliseconds=10)
    runs = 0
    is_stopped = False

    async def run(self):
        self.runs += 1

    async def stop(self):
        self.is_stopped = True

    async def reach(self, runs):
        async with asyncio.timeout(20):
            while self.runs < runs:
                await asyncio.sleep(0.005)


class Stuck(Counting):
    async def run(self):
        await super().run()
        await asyncio.Event().wait()


class Failing(Counting):
    async def run(self):
        await super().run()
        raise KeyError


class Daily(Counting):
    every = timedelta(days=1)


async def test_a_stuck_or_failing_job_stops_no_other_and_never_overlaps_itself(caplog):
    jobs = stuck, failing, daily = Stuck(), Failing(), Daily()
    scheduler = Scheduler(jobs)
    await scheduler.start()
    await failing.reach(3)
    await scheduler.stop()
    assert (stuck.runs, daily.runs) == (1, 1)
    assert all(job.is_stopped for job in jobs)
    assert {record.getMessage() for record in caplog.records} == {"Failing failed"}


@pytest.mark.parametrize("days", [365, -365])
async def test_a_clock_that_jumps_and_comes_back_stops_no_timer(monkeypatch, days):
    class Jumped(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(days=days)

    scheduler = Scheduler([job := Counting()])
    await scheduler.start()
    await job.reach(1)
    with monkeypatch.context() as wrong:
        for module in ("apscheduler.schedulers.base", "bot.jobs.scheduler"):
            wrong.setattr(f"{module}.datetime", Jumped)
        await job.reach(job.runs + 3)
    await job.reach(job.runs + 3)
    await scheduler.stop()
