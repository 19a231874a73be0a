"""On each tick: freezes coming forecasts, notes results, and delivers the posts that are due."""

import asyncio
import logging
from datetime import date, timedelta

from bot.matchday.courier import Courier
from bot.matchday.freshness import awaits_sync, fixture_list_fault
from bot.matchday.frozen import FrozenForecasts
from bot.matchday.ledger import Ledger
from bot.matchday.newsroom import Edition, Newsroom
from bot.messages.outlet import Outlet
from bot.rota import Duty
from bot.services import Services

log = logging.getLogger(__name__)

FROZEN_FROM = timedelta(hours=24)  # Before kick-off.


class Matchday(Duty):
    runs_in_chat = True

    def __init__(self, services: Services, outlet: Outlet) -> None:
        super().__init__(services, outlet)
        self._courier = Courier(services, outlet)
        self._settled_version: str | None = None
        self._pruned_on: date | None = None

    async def tick(self) -> None:
        if await asyncio.to_thread(self._can_trust_fixtures):
            await asyncio.to_thread(self._freeze_coming)
            await self._courier.deliver()
            await asyncio.to_thread(self._settle)
        await asyncio.to_thread(self._prune)

    async def stop(self) -> None:
        await self._courier.stop()

    def _can_trust_fixtures(self) -> bool:
        return not (awaits_sync(self.services) or fixture_list_fault(self.services))

    def _freeze_coming(self) -> None:
        """Every match is forecast, followed or not, so that the record picks none of them."""
        predictor, now = self.services.predictor(), self.services.clock()
        for fixture in predictor.upcoming(now):
            if fixture.kickoff and fixture.kickoff - now <= FROZEN_FROM:
                self._freeze(Edition(predictor, fixture, fixture.kickoff, now))

    def _settle(self) -> None:
        predictor = self.services.predictor()
        if predictor.version != self._settled_version:
            FrozenForecasts(self.services.store).settle(predictor.fixtures)
            self._settled_version = predictor.version

    def _prune(self) -> None:
        """Daily, so that what is kept about people lapses even when there is no news."""
        now = self.services.clock()
        if now.date() != self._pruned_on:
            Ledger(self.services.store).prune(now)
            self._pruned_on = now.date()

    def _freeze(self, edition: Edition) -> None:
        try:
            self.services.shared(Newsroom).freeze(edition)
        except Exception:
            log.exception("Could not forecast %s v %s", edition.fixture.home, edition.fixture.away)


DUTY = Matchday
