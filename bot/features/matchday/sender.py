"""Sends what is due: each post once, at Discord's pace, with no channel waiting on another."""

import asyncio
import logging
from collections import Counter
from datetime import timedelta

from bot.core.outlet import Address, DeliveryError, Obstacle, Outlet
from bot.features.matchday.ledger import Delivery
from bot.features.matchday.outbox import Outbox, PendingMatch, ReadyPost
from bot.jobs.failures import FailureLog
from bot.jobs.pace import BURST, Pace, Urgency
from bot.jobs.timetable import Interval
from bot.settings import Clock
from inference.errors import TouchlineError

log = logging.getLogger(__name__)

AREA = "delivery"
PATIENCE_SECONDS = 20  # How long a run waits for slow channels, which then carry on alone.
REQUEST_TIMEOUT = timedelta(minutes=2)  # It includes discord.py's own retries after a 429 or 5xx.
FIRST_RETRY = timedelta(seconds=20)
LONGEST_RETRY = timedelta(minutes=5)
MOST_REJECTIONS = 3  # In a row; then the channel is paused.
CLOCK_SKEW = timedelta(minutes=5)  # Allowed between this computer and Discord.


class Sender:
    def __init__(
        self, outbox: Outbox, outlet: Outlet, pace: Pace, failures: FailureLog, clock: Clock
    ) -> None:
        self._outbox = outbox
        self._outlet = outlet
        self._failures = failures
        self._clock = clock
        self._pace = pace
        self._turns = asyncio.Semaphore(BURST)
        self._tasks: dict[int, asyncio.Task[None]] = {}  # By channel, while they last.
        self._retries: dict[int, Interval] = {}  # By channel, while it is failing.
        self._rejections: Counter[int] = Counter()  # By channel, since it last took a post.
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
            for delivery in pending.ledger:
                if delivery.is_in_doubt:
                    await self._resolve(delivery, pending)
            for _ in range(max(pending.due, 1)):
                if post := await self._take_turn(pending):
                    await self._send(post, pending.address)
        except TimeoutError:
            self._back_off(pending, "Discord did not answer in time.")
        except DeliveryError as error:
            if self._is_hopeless(pending.channel, error.obstacle):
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
                await self._pace.wait(Urgency.POST)
            return post

    async def _resolve(self, doubt: Delivery, pending: PendingMatch) -> None:
        """Looks in the channel for a post that a kill or an error left unconfirmed."""
        known, since = {each.message for each in pending.ledger}, doubt.begun_at - CLOCK_SKEW
        async with self._turns:
            await self._pace.wait(Urgency.POST)
        async with asyncio.timeout(REQUEST_TIMEOUT.total_seconds()):
            found = await self._outlet.find(pending.address, doubt.title, since)
        if message := next((each for each in found if each not in known), None):
            await asyncio.to_thread(self._outbox.complete, doubt, message)
        else:
            await asyncio.to_thread(self._outbox.withdraw, doubt)

    async def _send(self, post: ReadyPost, address: Address) -> None:
        delivery, due, allowed = post.delivery, post.due, REQUEST_TIMEOUT
        if due.expires and (allowed := min(allowed, due.expires - self._clock())) <= timedelta():
            return
        message = delivery.message
        async with asyncio.timeout(allowed.total_seconds()):
            if message:
                await self._outlet.edit(address, message, post.reply)
            else:
                message = await self._outlet.send(
                    address, post.reply, ping=due.roles, nonce=post.nonce
                )
        await asyncio.to_thread(self._outbox.complete, delivery, message)
        self._retries.pop(delivery.channel, None)
        del self._rejections[delivery.channel]
        self._has_delivered = True

    def _is_hopeless(self, channel: int, obstacle: Obstacle) -> bool:
        if obstacle is Obstacle.REJECTED:
            self._rejections[channel] += 1
            return self._rejections[channel] >= MOST_REJECTIONS
        return obstacle is Obstacle.SHUT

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
