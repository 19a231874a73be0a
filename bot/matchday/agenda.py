"""Asks the database what is due, and readies each post. All of it runs off the event loop."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.matchday.keys import match_key
from bot.matchday.ledger import Delivery, Ledger
from bot.matchday.newsroom import Newsroom
from bot.matchday.rules import CORRECTION_LASTS, RESULT_LASTS, SHEETS_BELIEVED, Coverage, Due
from bot.matchday.subscriptions import Subscription, Subscriptions, by_channel
from bot.messages.outlet import Address
from bot.messages.reply import Reply
from bot.services import Services
from inference.records import Fixture

PAUSE_LASTS = timedelta(days=1)  # Then one post is tried, in case a permission has come back.


@dataclass(frozen=True, slots=True)
class Errand:
    """A match that needs attention in one channel."""

    channel: int
    match: str
    doubts: Sequence[Delivery]  # Begun, but never confirmed.


@dataclass(frozen=True, slots=True)
class Parcel:
    """A post that is entered in the ledger, and ready to send."""

    delivery: Delivery
    due: Due
    reply: Reply


class Agenda:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._subscriptions = Subscriptions(services.store)
        self._ledger = Ledger(services.store)

    def errands(self, serves: Callable[[Address], bool]) -> dict[int, list[Errand]]:
        """By channel, in order of kick-off."""
        now = self._services.clock()
        following = [
            each
            for each in self._subscriptions.everywhere()
            if serves(Address(each.channel))
            and (each.pause is None or now - each.pause.since >= PAUSE_LASTS)
        ]
        channels = by_channel(following)
        errands: dict[int, list[Errand]] = {}
        for fixture in self._in_the_news(following, now):
            match = match_key(fixture)
            ledgers = self._ledger.of_match(match)
            for channel in dict.fromkeys(
                each.channel for each in following if each.covers(fixture)
            ):
                ledger = ledgers.get(channel, ())
                doubts = [each for each in ledger if not each.is_sent]
                if doubts or Coverage(fixture, channels[channel], ledger).due(now):
                    errands.setdefault(channel, []).append(Errand(channel, match, doubts))
        return errands

    def begin(self, errand: Errand) -> Parcel | None:
        """Decides afresh, since a long queue may have outlasted a kick-off or a subscription."""
        predictor, now = self._services.predictor(), self._services.clock()
        channel, match = errand.channel, errand.match
        fixture = next((each for each in predictor.fixtures if match_key(each) == match), None)
        following = self._subscriptions.in_channel(channel)
        ledger = self._ledger.in_channel(channel, match)
        due = Coverage(fixture, following, ledger).due(now) if fixture else None
        if fixture is None or due is None:
            return None
        story = self._services.shared(Newsroom).story(predictor, fixture, due, now)
        title = story.reply.title
        delivery = Delivery(channel, match, due.kind, due.kickoff, story.forecast, title, now)
        return Parcel(delivery, due, story.reply) if self._ledger.begin(delivery) else None

    def complete(self, delivery: Delivery) -> None:
        with self._services.store.writing():
            self._ledger.confirm(delivery)
            self._subscriptions.resume(delivery.channel)

    def _in_the_news(self, following: Sequence[Subscription], now: datetime) -> Iterator[Fixture]:
        if not following:
            return
        horizon = now + max(SHEETS_BELIEVED, *(each.lead for each in following))
        billed = self._ledger.matches_billed_after(now - CORRECTION_LASTS)
        for fixture in self._services.predictor().fixtures:
            is_near = fixture.kickoff and now - RESULT_LASTS < fixture.kickoff <= horizon
            if is_near or match_key(fixture) in billed:
                yield fixture
