"""Asks the database what is due, and readies each post. All of it runs off the event loop."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.core.outlet import Address
from bot.core.reply import Reply
from bot.core.serving import ServingModel
from bot.features.matchday.ledger import Delivery, Ledger, match_key
from bot.features.matchday.rules import (
    CORRECTION_LASTS,
    RESULT_LASTS,
    SHEETS_BELIEVED,
    DuePost,
    PostRules,
)
from bot.features.matchday.subscriptions import Pause, Subscription, Subscriptions, by_channel
from bot.features.matchday.writer import MatchView, PostWriter
from bot.settings import Clock
from bot.store.database import Store
from inference.football.records import Fixture

PAUSE_LASTS = timedelta(days=1)  # Then one post is tried, in case a permission has come back.


@dataclass(frozen=True, slots=True)
class PendingMatch:
    """A match that needs attention in one channel."""

    channel: int
    match: str
    doubts: Sequence[Delivery]  # Begun, but never confirmed.


@dataclass(frozen=True, slots=True)
class ReadyPost:
    """A post that is entered in the ledger, and ready to send."""

    delivery: Delivery
    due: DuePost
    reply: Reply


class Outbox:
    def __init__(
        self, store: Store, writer: PostWriter, models: ServingModel, clock: Clock
    ) -> None:
        self._store = store
        self._subscriptions = Subscriptions(store)
        self._ledger = Ledger(store)
        self._writer = writer
        self._models = models
        self._clock = clock

    def pending(self, serves: Callable[[Address], bool]) -> dict[int, list[PendingMatch]]:
        """By channel, in order of kick-off."""
        now = self._clock()
        following = [
            each
            for each in self._subscriptions.everywhere()
            if serves(Address(each.channel))
            and (each.pause is None or now - each.pause.since >= PAUSE_LASTS)
        ]
        channels = by_channel(following)
        pending: dict[int, list[PendingMatch]] = {}
        for fixture in self._in_the_news(following, now):
            match = match_key(fixture)
            ledgers = self._ledger.of_match(match)
            for channel in by_channel(each for each in following if each.covers(fixture)):
                ledger = ledgers.get(channel, ())
                doubts = [each for each in ledger if not each.is_sent]
                if doubts or PostRules(fixture, channels[channel], ledger).due(now):
                    pending.setdefault(channel, []).append(PendingMatch(channel, match, doubts))
        return pending

    def begin(self, pending: PendingMatch) -> ReadyPost | None:
        """Decides afresh, since a long queue may have outlasted a kick-off or a subscription."""
        predictor, now = self._models.predictor(), self._clock()
        channel, match = pending.channel, pending.match
        fixture = next((each for each in predictor.fixtures if match_key(each) == match), None)
        following = self._subscriptions.in_channel(channel)
        ledger = self._ledger.in_channel(channel, match)
        due = PostRules(fixture, following, ledger).due(now) if fixture else None
        if fixture is None or due is None:
            return None
        post = self._writer.write(MatchView(predictor, fixture, now), due)
        title = post.reply.title
        delivery = Delivery(channel, match, due.kind, due.kickoff, post.forecast, title, now)
        return ReadyPost(delivery, due, post.reply) if self._ledger.begin(delivery) else None

    def complete(self, delivery: Delivery) -> None:
        with self._store.writing():
            self._ledger.confirm(delivery)
            self._subscriptions.resume(delivery.channel)

    def withdraw(self, delivery: Delivery) -> None:
        self._ledger.withdraw(delivery)

    def pause(self, channel: int, reason: str) -> None:
        self._subscriptions.pause(channel, Pause(self._clock(), reason))

    def _in_the_news(self, following: Sequence[Subscription], now: datetime) -> Iterator[Fixture]:
        if not following:
            return
        horizon = now + max(SHEETS_BELIEVED, *(each.lead for each in following))
        billed = self._ledger.matches_billed_after(now - CORRECTION_LASTS)
        for fixture in self._models.predictor().fixtures:
            is_near = fixture.kickoff and now - RESULT_LASTS < fixture.kickoff <= horizon
            if is_near or match_key(fixture) in billed:
                yield fixture
