"""Sends what is due: each post once, at Discord's pace, with no channel waiting on another."""

import asyncio
import logging
from datetime import timedelta

from aiolimiter import AsyncLimiter

from bot.core.outlet import Address, DeliveryError, Outlet
from bot.features.matchday.ledger import Delivery
from bot.features.matchday.outbox import Outbox, PendingMatch, ReadyPost
from bot.jobs.failures import FailureLog
from bot.jobs.timetable import Interval
from bot.settings import Clock
from inference.errors import TouchlineError

log = logging.getLogger(__name__)

AREA = "delivery"
# Discord allows 50 requests a second, and no second can hold more than these two together.
REQUESTS_PER_SECOND = 45
BURST = 4
PATIENCE_SECONDS = 20  # How long a run waits for slow channels, which then carry on alone.
REQUEST_TIMEOUT = timedelta(minutes=2)  # It includes discord.py's own retries after a 429 or 5xx.
FIRST_RETRY = timedelta(seconds=20)
LONGEST_RETRY = timedelta(minutes=5)
CLOCK_SKEW = timedelta(minutes=5)  # Allowed between this computer and Discord.


class Sender:
    def __init__(self, outbox: Outbox, outlet: Outlet, failures: FailureLog, clock: Clock) -> None:
        self._outbox = outbox
        self._outlet = outlet
        self._failures = failures
        self._clock = clock
        self._pace = AsyncLimiter(BURST, BURST / REQUESTS_PER_SECOND)
        self._turns = asyncio.Semaphore(BURST)
        self._tasks: dict[int, asyncio.Task[None]] = {}  # By channel, while they last.
        self._retries: dict[int, Interval] = {}  # By channel, while it is failing.
        self._has_delivered = False
        self._failure = ""

    async def deliver(self) -> None:
        busy = set(self._tasks)
        due = await asyncio.to_thread(self._outbox.pending, self._outlet.serves)
        self._retries = {channel: each for channel, each in self._retries.items() if channel in due}
        started = []
        for channel, matches in due.items():
            retry = self._retries.get(channel)
            if channel not in busy and (retry is None or retry.is_due(self._clock())):
                self._tasks[channel] = asyncio.create_task(self._serve(channel, matches))
                started.append(self._tasks[channel])
                async with self._turns:  # Thousands starting together would stall the loop.
                    await asyncio.sleep(0)
        if started:
            await asyncio.wait(started, timeout=PATIENCE_SECONDS)
        await self._report()

    async def stop(self) -> None:
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _serve(self, channel: int, matches: list[PendingMatch]) -> None:
        try:
            for pending in matches:
                if not await self._attempt(pending):
                    return
        finally:
            del self._tasks[channel]

    async def _attempt(self, pending: PendingMatch) -> bool:
        """Whether the channel is fit for its next match."""
        try:
            for doubt in pending.doubts:
                await self._resolve(doubt)
            if post := await self._take_turn(pending):
                await self._send(post)
        except TimeoutError:
            self._back_off(pending, "Discord did not answer in time.")
        except DeliveryError as error:
            if error.is_permanent:
                await self._pause(pending.channel, str(error))
            else:
                self._back_off(pending, str(error))
        except Exception as error:  # One match that cannot be forecast must not hold up the rest.
            log.exception("Could not post %s", pending.match)
            reason = str(error) if isinstance(error, TouchlineError) else "See the log."
            self._failure = f"Could not post {pending.match}. {reason}"
            return True
        else:
            return True
        return False

    async def _take_turn(self, pending: PendingMatch) -> ReadyPost | None:
        """A post is readied only just before it can go, so a kill leaves few in doubt."""
        async with self._turns:
            post = await asyncio.to_thread(self._outbox.begin, pending)
            if post:
                await self._pace.acquire()
            return post

    async def _resolve(self, doubt: Delivery) -> None:
        """Looks in the channel for a post that a kill or an error left unconfirmed."""
        address, since = Address(doubt.channel), doubt.begun_at - CLOCK_SKEW
        async with self._turns:
            await self._pace.acquire()
        async with asyncio.timeout(REQUEST_TIMEOUT.total_seconds()):
            has_arrived = await self._outlet.has_posted(address, doubt.title, since)
        await asyncio.to_thread(
            self._outbox.complete if has_arrived else self._outbox.withdraw, doubt
        )

    async def _send(self, post: ReadyPost) -> None:
        delivery, due = post.delivery, post.due
        allowed = min(REQUEST_TIMEOUT, due.expires - self._clock())
        if allowed <= timedelta():
            return
        nonce = repr(delivery.identity)
        async with asyncio.timeout(allowed.total_seconds()):
            address = Address(delivery.channel)
            await self._outlet.send(address, post.reply, ping=due.roles, nonce=nonce)
        await asyncio.to_thread(self._outbox.complete, delivery)
        self._retries.pop(delivery.channel, None)
        self._has_delivered = True

    async def _pause(self, channel: int, reason: str) -> None:
        """This is the server's choice, not a failure to tell the owner of."""
        log.info("Pausing channel %d: %s", channel, reason)
        await asyncio.to_thread(self._outbox.pause, channel, reason)

    def _back_off(self, pending: PendingMatch, reason: str) -> None:
        log.warning("Could not post %s in channel %d: %s", pending.match, pending.channel, reason)
        fresh = Interval(timedelta(), FIRST_RETRY, LONGEST_RETRY)
        self._retries.setdefault(pending.channel, fresh).note(self._clock(), failed=True)
        self._failure = reason

    async def _report(self) -> None:
        failure, has_delivered = self._failure, self._has_delivered
        self._failure, self._has_delivered = "", False
        if failure:
            await asyncio.to_thread(self._failures.failed, AREA, failure)
        elif has_delivered:
            await asyncio.to_thread(self._failures.succeeded, AREA)
