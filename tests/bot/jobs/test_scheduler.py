"""The one tick that drives every duty."""

import asyncio
from types import SimpleNamespace

from bot.jobs import scheduler


async def test_a_stuck_or_failing_duty_stops_no_other_and_never_overlaps_itself(monkeypatch):
    ticks, ticked_thrice = [], asyncio.Event()

    class Stuck(scheduler.Job):
        async def tick(self):
            ticks.append("stuck")
            await asyncio.Event().wait()

    class Failing(scheduler.Job):
        async def tick(self):
            ticks.append("failing")
            if ticks.count("failing") == 3:
                ticked_thrice.set()
            raise KeyError

    modules = [SimpleNamespace(DUTY=Stuck), SimpleNamespace(DUTY=Failing)]
    monkeypatch.setattr(scheduler, "modules_of", lambda package: modules * (package == "bot.jobs"))
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.01)
    jobs = scheduler.Scheduler(services=None, outlet=None)
    await jobs.start()
    await asyncio.wait_for(ticked_thrice.wait(), 30)
    await jobs.stop()
    assert ticks.count("stuck") == 1
