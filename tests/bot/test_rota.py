"""The one tick that drives every duty."""

import asyncio
from types import SimpleNamespace

from bot import rota


async def test_a_stuck_or_failing_duty_stops_no_other_and_never_overlaps_itself(monkeypatch):
    ticks, ticked_thrice = [], asyncio.Event()

    class Stuck(rota.Duty):
        async def tick(self):
            ticks.append("stuck")
            await asyncio.Event().wait()

    class Failing(rota.Duty):
        async def tick(self):
            ticks.append("failing")
            if ticks.count("failing") == 3:
                ticked_thrice.set()
            raise KeyError

    modules = [SimpleNamespace(DUTY=Stuck), SimpleNamespace(DUTY=Failing)]
    monkeypatch.setattr(rota, "modules_of", lambda package: modules)
    monkeypatch.setattr(rota, "TICK_SECONDS", 0.01)
    duties = rota.Rota(services=None, outlet=None)
    await duties.start()
    await asyncio.wait_for(ticked_thrice.wait(), 30)
    await duties.stop()
    assert ticks.count("stuck") == 1
