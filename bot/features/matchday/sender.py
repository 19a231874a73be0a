"""Sends what is due: each post once, at Discord's pace, with no channel waiting on another."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from aiolimiter import AsyncLimiter

from bot.core.outlet import Address, DeliveryError, Outlet
from bot.features.matchday.freshness import awaits_sync, fixture_list_fault
from bot.features.matchday.frozen import FrozenForecasts
from bot.features.matchday.ledger import Delivery, Ledger
from bot.features.matchday.outbox import MatchView, Outbox, PendingMatch, PostWriter, ReadyPost
from bot.features.matchday.subscriptions import Pause, Subscriptions
from bot.jobs.failures import record_failure, record_success
from bot.jobs.scheduler import Job
from bot.services import Services
from inference.errors import TouchlineError

log = logging.getLogger(__name__)

AREA = "delivery"
# Discord allows 50 requests a second, and no second can hold more than these two together.
REQUESTS_PER_SECOND = 45
BURST = 4
PATIENCE_SECONDS = 20  # How long a tick waits for slow channels, which then carry on alone.
REQUEST_TIMEOUT = timedelta(minutes=2)  # It includes discord.py's own retries after a 429 or 5xx.
FIRST_RETRY = timedelta(seconds=20)
LONGEST_RETRY = timedelta(minutes=5)
CLOCK_SKEW = timedelta(minutes=5)  # Allowed between this computer and Discord.

FROZEN_FROM = timedelta(hours=24)  # Before kick-off.


class MatchdayJob(Job):
    runs_in_chat = True

    def __init__(self, services: Services, outlet: Outlet) -> None:
        super().__init__(services, outlet)
        self._courier = Sender(services, outlet)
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
                self._freeze(MatchView(predictor, fixture, fixture.kickoff, now))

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

    def _freeze(self, edition: MatchView) -> None:
        try:
            self.services.shared(PostWriter).freeze(edition)
        except Exception:
            log.exception("Could not forecast %s v %s", edition.fixture.home, edition.fixture.away)


DUTY = MatchdayJob


@dataclass(frozen=True, slots=True)
class Backoff:
    failed_at: datetime
    wait: timedelta


class Sender:
    def __init__(self, services: Services, outlet: Outlet) -> None:
        self._services = services
        self._outlet = outlet
        self._agenda = Outbox(services)
        self._ledger = Ledger(services.store)
        self._pace = AsyncLimiter(BURST, BURST / REQUESTS_PER_SECOND)
        self._counter = asyncio.Semaphore(BURST)
        self._rounds: dict[int, asyncio.Task[None]] = {}  # By channel, while they last.
        self._backoffs: dict[int, Backoff] = {}
        self._has_delivered = False
        self._failure = ""

    async def deliver(self) -> None:
        busy = set(self._rounds)
        due = await asyncio.to_thread(self._agenda.errands, self._outlet.serves)
        self._backoffs = {key: each for key, each in self._backoffs.items() if key in due}
        started = []
        for channel, errands in due.items():
            if channel not in busy and not self._is_backing_off(channel):
                self._rounds[channel] = asyncio.create_task(self._round(channel, errands))
                started.append(self._rounds[channel])
                async with self._counter:  # Thousands starting together would stall the loop.
                    await asyncio.sleep(0)
        if started:
            await asyncio.wait(started, timeout=PATIENCE_SECONDS)
        await self._report()

    async def stop(self) -> None:
        rounds = list(self._rounds.values())
        for task in rounds:
            task.cancel()
        await asyncio.gather(*rounds, return_exceptions=True)

    async def _round(self, channel: int, errands: list[PendingMatch]) -> None:
        try:
            for errand in errands:
                if not await self._attempt(errand):
                    return
        finally:
            del self._rounds[channel]

    async def _attempt(self, errand: PendingMatch) -> bool:
        """Whether the channel is fit for its next errand."""
        try:
            for doubt in errand.doubts:
                await self._resolve(doubt)
            if parcel := await self._take_turn(errand):
                await self._send(parcel)
        except TimeoutError:
            self._back_off(errand, "Discord did not answer in time.")
        except DeliveryError as error:
            if error.is_permanent:
                await self._pause(errand.channel, str(error))
            else:
                self._back_off(errand, str(error))
        except Exception as error:  # One match that cannot be forecast must not hold up the rest.
            log.exception("Could not post %s", errand.match)
            reason = str(error) if isinstance(error, TouchlineError) else "See the log."
            self._failure = f"Could not post {errand.match}. {reason}"
            return True
        else:
            return True
        return False

    async def _take_turn(self, errand: PendingMatch) -> ReadyPost | None:
        """A post is readied only just before it can go, so a kill leaves few in doubt."""
        async with self._counter:
            parcel = await asyncio.to_thread(self._agenda.begin, errand)
            if parcel:
                await self._pace.acquire()
            return parcel

    async def _resolve(self, doubt: Delivery) -> None:
        """Looks in the channel for a post that a kill or an error left unconfirmed."""
        address, since = Address(doubt.channel), doubt.begun_at - CLOCK_SKEW
        async with self._counter:
            await self._pace.acquire()
        async with asyncio.timeout(REQUEST_TIMEOUT.total_seconds()):
            has_arrived = await self._outlet.has_posted(address, doubt.title, since)
        await asyncio.to_thread(
            self._agenda.complete if has_arrived else self._ledger.withdraw, doubt
        )

    async def _send(self, parcel: ReadyPost) -> None:
        delivery, due = parcel.delivery, parcel.due
        allowed = min(REQUEST_TIMEOUT, due.expires - self._services.clock())
        if allowed <= timedelta():
            return
        nonce = repr(delivery.identity)
        async with asyncio.timeout(allowed.total_seconds()):
            address = Address(delivery.channel)
            await self._outlet.send(address, parcel.reply, ping=due.roles, nonce=nonce)
        await asyncio.to_thread(self._agenda.complete, delivery)
        self._backoffs.pop(delivery.channel, None)
        self._has_delivered = True

    async def _pause(self, channel: int, reason: str) -> None:
        """This is the server's choice, not a failure to tell the owner of."""
        log.info("Pausing channel %d: %s", channel, reason)
        pause = Pause(self._services.clock(), reason)
        await asyncio.to_thread(Subscriptions(self._services.store).pause, channel, pause)

    def _back_off(self, errand: PendingMatch, reason: str) -> None:
        log.warning("Could not post %s in channel %d: %s", errand.match, errand.channel, reason)
        last = self._backoffs.get(errand.channel)
        wait = min(2 * last.wait, LONGEST_RETRY) if last else FIRST_RETRY
        self._backoffs[errand.channel] = Backoff(self._services.clock(), wait)
        self._failure = reason

    def _is_backing_off(self, channel: int) -> bool:
        backoff = self._backoffs.get(channel)
        return backoff is not None and self._services.clock() < backoff.failed_at + backoff.wait

    async def _report(self) -> None:
        failure, has_delivered = self._failure, self._has_delivered
        self._failure, self._has_delivered = "", False
        if failure:
            await asyncio.to_thread(record_failure, self._services, AREA, failure)
        elif has_delivered:
            await asyncio.to_thread(record_success, self._services, AREA)
