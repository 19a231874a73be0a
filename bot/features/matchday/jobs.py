"""Matchday's jobs: freezing forecasts, posting what is due, noting results and pruning."""

import asyncio
import logging
from datetime import timedelta

from bot.core.serving import ServingModel
from bot.features.matchday.freshness import FixtureFreshness
from bot.features.matchday.frozen import FrozenForecasts
from bot.features.matchday.ledger import Ledger
from bot.features.matchday.sender import Sender
from bot.features.matchday.writer import MatchView, PostWriter
from bot.jobs.scheduler import Job
from bot.jobs.timetable import Timetable
from bot.settings import Clock

log = logging.getLogger(__name__)

FROZEN_FROM = timedelta(hours=24)  # Before kick-off.


class MatchdayJob(Job):
    def __init__(
        self,
        sender: Sender,
        writer: PostWriter,
        frozen: FrozenForecasts,
        freshness: FixtureFreshness,
        timetable: Timetable | None,
        models: ServingModel,
        clock: Clock,
    ) -> None:
        """There is no timetable where nothing syncs by itself: offline, or in the terminal."""
        self._sender = sender
        self._writer = writer
        self._frozen = frozen
        self._freshness = freshness
        self._timetable = timetable
        self._models = models
        self._clock = clock
        self._settled_version: str | None = None

    async def run(self) -> None:
        if not await asyncio.to_thread(self._is_awaiting_sync):
            await asyncio.to_thread(self._freeze_coming)
            await self._sender.deliver()
            await asyncio.to_thread(self._settle)

    async def stop(self) -> None:
        await self._sender.stop()

    def _is_awaiting_sync(self) -> bool:
        """After downtime a match may have moved, and the sync that would tell is on its way."""
        is_syncing = self._timetable and self._timetable.is_catching_up(self._clock())
        return bool(is_syncing and self._freshness.has_missed_a_sync())

    def _freeze_coming(self) -> None:
        """Every match is forecast, followed or not, so that the record picks none of them."""
        predictor, now = self._models.predictor(), self._clock()
        for fixture in self._freshness.trusted(predictor.all_fixtures):
            is_near = fixture.kickoff and now < fixture.kickoff <= now + FROZEN_FROM
            if is_near and not fixture.has_begun:
                try:
                    self._writer.freeze(MatchView(predictor, fixture, now))
                except Exception:
                    log.exception("Could not forecast %s v %s", fixture.home, fixture.away)

    def _settle(self) -> None:
        predictor = self._models.predictor()
        if predictor.version != self._settled_version:
            self._frozen.settle(predictor.fixtures)
            self._settled_version = predictor.version


class PruneJob(Job):
    """Lets what is kept about people lapse, even when there is no news."""

    every = timedelta(days=1)

    def __init__(self, ledger: Ledger, clock: Clock) -> None:
        self._ledger = ledger
        self._clock = clock

    async def run(self) -> None:
        await asyncio.to_thread(self._ledger.prune, self._clock())
