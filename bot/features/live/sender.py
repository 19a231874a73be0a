"""Brings each channel's live posts up to date, one request at a time and the most urgent first.

Nothing waits in a queue but the channel itself. What it lacks is decided when its turn comes, so
edits that had to wait become one, and a goal that was ruled out meanwhile is never posted.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta

from bot.core.outlet import Address, DeliveryError, Obstacle, Outlet
from bot.core.reply import Reply
from bot.core.scorelines import versus
from bot.features.live.ledger import LiveEntry, LiveLedger, Occasion
from bot.features.live.posts import SCOREBOARD, Coverage, LivePost
from bot.features.matchday.sender import (
    CLOCK_SKEW,
    LONGEST_RETRY,
    MOST_REJECTIONS,
    REQUEST_TIMEOUT,
)
from bot.features.matchday.subscriptions import Pause, Subscription, Subscriptions, by_channel
from bot.jobs.pace import Pace, Urgency
from bot.jobs.timetable import Interval
from bot.settings import Clock
from inference.football.records import Fixture

log = logging.getLogger(__name__)

THREAD = LivePost("thread", "", Reply(), "", is_news=True)  # Its message is the thread's id.
FIRST_RETRY = timedelta(seconds=5)
GIVE_UP_AFTER = timedelta(days=3)  # From kick-off; a correction may begin until two days after.

Localise = Callable[[Reply, Fixture, int], Reply]


@dataclass(eq=False)
class Follower:
    """One channel, following one match."""

    channel: int
    coverage: Coverage
    entries: dict[str, LiveEntry]
    subscriptions: Sequence[Subscription] = ()  # Empty once it has left, or is paused.
    detail: str = ""  # What its scoreboard last showed.
    doubted: set[str] = field(default_factory=set)  # Items that were sought, and not found.
    is_busy: bool = False
    retry: Interval = field(
        default_factory=lambda: Interval(timedelta(), FIRST_RETRY, LONGEST_RETRY)
    )

    def next_step(self) -> tuple[Urgency, LivePost] | None:
        if not self.subscriptions:
            return None
        scoreboard = self.coverage.scoreboard
        owed = [post for post in self.coverage.posts if self._lacks(post)]
        urgency = min((post.urgency for post in owed), default=Urgency.POST)
        if scoreboard:
            opening = self.entries.get(SCOREBOARD)
            if not (opening and opening.is_sent):
                return (urgency, scoreboard) if self._lacks(scoreboard) else None
            wants_thread = opening.message and any(each.in_thread for each in self.subscriptions)
            if wants_thread and THREAD.item not in self.entries and (scoreboard.is_news or owed):
                return urgency, THREAD
            is_behind = self._lacks(scoreboard) or scoreboard.detail not in ("", self.detail)
            if is_behind and opening.message and not owed:
                return Urgency.EDIT, scoreboard
        return (urgency, owed[0]) if owed else None

    def place_for(self, post: LivePost) -> int:
        thread = self.entries.get(THREAD.item)
        is_inside = thread and post.item != SCOREBOARD
        return thread.message if is_inside and thread and thread.message else self.channel

    def _lacks(self, post: LivePost) -> bool:
        if entry := self.entries.get(post.item):
            return not entry.is_sent or entry.claim != post.claim
        since = min(each.live_since for each in self.subscriptions if each.live_since)
        return post.is_news and since <= (post.dates_from or since)


class LiveSender:
    def __init__(
        self,
        ledger: LiveLedger,
        subscriptions: Subscriptions,
        outlet: Outlet,
        pace: Pace,
        localise: Localise,
        clock: Clock,
    ) -> None:
        self._ledger = ledger
        self._subscriptions = subscriptions
        self._outlet = outlet
        self._pace = pace
        self._localise = localise
        self._clock = clock
        self._followers: dict[Occasion, dict[int, Follower]] = {}
        self._queues: dict[Urgency, dict[Follower, None]] = {}  # While each is being served.
        self._tasks: set[asyncio.Task[None]] = set()
        self.failure = ""  # The latest, until it is cleared.

    async def offer(self, coverage: Coverage, following: Sequence[Subscription]) -> None:
        """It takes the place of the match's last, for the channels that follow it now."""
        followers = self._followers.setdefault(coverage.occasion, {})
        channels = by_channel(following)
        if newcomers := [channel for channel in channels if channel not in followers]:
            entries = await asyncio.to_thread(self._ledger.of_match, coverage.occasion)
            for channel in newcomers:
                followers[channel] = Follower(channel, coverage, entries.get(channel, {}))
        for channel, follower in followers.items():
            follower.coverage, follower.subscriptions = coverage, channels.get(channel, ())
            self._enqueue(follower)

    def review(self, current: set[Occasion]) -> None:
        """Tries again what failed for the other matches, until it is done or no longer news."""
        for occasion in self._followers.keys() - current:
            followers = self._followers[occasion].values()
            for follower in followers:
                if self._clock() - occasion[1] > GIVE_UP_AFTER:
                    follower.subscriptions = ()
                self._enqueue(follower)
            if not any(each.is_busy or each.next_step() for each in followers):
                del self._followers[occasion]

    async def finished(self, seconds: float | None = None) -> None:
        """Waits until nothing more can be sent, or for so long."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._tasks:
                    await asyncio.wait(self._tasks)

    async def stop(self) -> None:
        while tasks := list(self._tasks):
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._tasks.difference_update(tasks)

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _due(self, follower: Follower) -> tuple[Urgency, LivePost] | None:
        is_free = not follower.is_busy and follower.retry.is_due(self._clock())
        return follower.next_step() if is_free else None

    def _enqueue(self, follower: Follower) -> None:
        if step := self._due(follower):
            if step[0] not in self._queues:
                self._queues[step[0]] = {}
                self._start(self._serve(step[0]))
            self._queues[step[0]][follower] = None

    async def _serve(self, urgency: Urgency) -> None:
        queue, has_turn = self._queues[urgency], False
        try:
            while queue:
                if not has_turn:
                    await self._pace.wait(urgency)
                del queue[follower := next(iter(queue))]
                step = self._due(follower)
                has_turn = step is None or step[0] is not urgency
                if has_turn:
                    self._enqueue(follower)
                elif step:
                    follower.is_busy = True
                    self._start(self._attempt(follower, step[1]))
        finally:
            del self._queues[urgency]

    async def _attempt(self, follower: Follower, post: LivePost) -> None:
        try:
            async with asyncio.timeout(REQUEST_TIMEOUT.total_seconds()):
                await self._deliver(follower, post)
        except Exception as error:  # One channel's trouble must not hold up the rest.
            await self._note_failure(follower, error)
        else:
            follower.retry.note(self._clock(), failed=False)
        finally:
            follower.is_busy = False
        self._enqueue(follower)

    async def _deliver(self, follower: Follower, post: LivePost) -> None:
        entry = follower.entries.get(post.item)
        try:
            if post is THREAD:
                await self._start_thread(follower)
            elif entry is None:
                await self._send(follower, post)
            elif entry.is_sent:
                await self._edit(follower, post, entry)
            else:
                await self._resolve(follower, entry)
        except DeliveryError as error:
            entry = follower.entries.get(post.item)
            is_in_thread = post is THREAD or (entry and entry.place != follower.channel)
            if error.obstacle is Obstacle.PASSING:
                raise
            if entry and not entry.is_sent:
                await self._withdraw(follower, entry)
            if not is_in_thread:
                raise
            # The thread is forbidden, locked or gone, so the rest goes in the channel.
            await self._note_thread(follower, None)
            if entry and entry.is_sent:
                await self._save(follower, replace(entry, claim=post.claim))

    async def _send(self, follower: Follower, post: LivePost) -> None:
        channel, place = follower.channel, follower.place_for(post)
        entry = LiveEntry(channel, post.item, place, post.title, post.claim, self._clock())
        reply = await self._localised(follower, post)
        if not await self._save(follower, entry):
            follower.subscriptions = ()
            return
        # A role is pinged once a match, by its first post; this is that, if nothing comes before.
        roles = {each.role for each in follower.subscriptions if each.role and each.is_live_first}
        message = await self._outlet.send(
            Address(place),
            reply,
            ping=sorted(roles) if post.item == SCOREBOARD else (),
            nonce=repr((place, follower.coverage.occasion, post.item)),
        )
        # Discord may have answered with the earlier try, whose words could differ.
        claim = "" if message and post.item in follower.doubted else post.claim
        await self._save(follower, replace(entry, claim=claim, is_sent=True, message=message))
        follower.detail = post.detail or follower.detail
        if any(each.pause for each in follower.subscriptions):
            await asyncio.to_thread(self._subscriptions.resume, channel)

    async def _edit(self, follower: Follower, post: LivePost, entry: LiveEntry) -> None:
        address, reply = Address(entry.place), await self._localised(follower, post)
        if entry.message is None:
            await self._outlet.send(address, reply)
            await self._save(follower, replace(entry, claim=post.claim))
        elif entry.claim == post.claim:
            await self._outlet.edit(address, entry.message, reply, keeps_picture=True)
        else:
            await self._save(follower, replace(entry, claim=""))
            await self._outlet.edit(address, entry.message, reply)
            await self._save(follower, replace(entry, claim=post.claim))
        follower.detail = post.detail or follower.detail

    async def _resolve(self, follower: Follower, doubt: LiveEntry) -> None:
        """Looks for a post that a kill or an error left unconfirmed."""
        known = {each.message for each in follower.entries.values()}
        since = doubt.begun_at - CLOCK_SKEW
        found = await self._outlet.find(Address(doubt.place), doubt.title, since)
        if message := next((each for each in found if each not in known), None):
            await self._save(follower, replace(doubt, is_sent=True, message=message))
        else:
            follower.doubted.add(doubt.item)
            await self._withdraw(follower, doubt)

    async def _start_thread(self, follower: Follower) -> None:
        fixture, message = follower.coverage.fixture, follower.entries[SCOREBOARD].message
        assert fixture and message
        name = versus(fixture)
        thread = await self._outlet.start_thread(Address(follower.channel), message, name)
        await self._note_thread(follower, thread)

    async def _note_thread(self, follower: Follower, thread: int | None) -> None:
        channel = follower.channel
        entry = LiveEntry(channel, THREAD.item, channel, "", "", self._clock(), True, thread)
        await self._save(follower, entry)

    async def _localised(self, follower: Follower, post: LivePost) -> Reply:
        fixture = follower.coverage.fixture
        if fixture is None or post.item != SCOREBOARD:
            return post.reply
        return await asyncio.to_thread(self._localise, post.reply, fixture, follower.channel)

    async def _save(self, follower: Follower, entry: LiveEntry) -> bool:
        is_saved = await asyncio.to_thread(self._ledger.save, follower.coverage.occasion, entry)
        follower.entries[entry.item] = entry
        return is_saved

    async def _withdraw(self, follower: Follower, entry: LiveEntry) -> None:
        await asyncio.to_thread(self._ledger.withdraw, follower.coverage.occasion, entry)
        del follower.entries[entry.item]

    async def _note_failure(self, follower: Follower, error: Exception) -> None:
        follower.retry.note(self._clock(), failed=True)
        obstacle = error.obstacle if isinstance(error, DeliveryError) else Obstacle.PASSING
        is_refused = obstacle is Obstacle.REJECTED and follower.retry.failures >= MOST_REJECTIONS
        if obstacle is Obstacle.SHUT or is_refused:
            log.info("Pausing channel %d: %s", follower.channel, error)
            follower.subscriptions = ()
            pause = Pause(self._clock(), str(error))
            await asyncio.to_thread(self._subscriptions.pause, follower.channel, pause)
            return
        is_expected = isinstance(error, DeliveryError | TimeoutError)
        log.warning(
            "Could not post live in channel %d: %r",
            follower.channel,
            error,
            exc_info=not is_expected,
        )
        self.failure = str(error) if isinstance(error, DeliveryError) else "See the log."
