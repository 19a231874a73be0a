"""Asks the database what is due, and readies each post. All of it runs off the event loop."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Protocol

from bot.core.live import LiveScores
from bot.core.outlet import Address
from bot.core.reply import Reply
from bot.core.serving import ServingModel
from bot.features.matchday.corrections import is_wrong, reversals
from bot.features.matchday.freshness import FixtureFreshness
from bot.features.matchday.ledger import Delivery, Ledger
from bot.features.matchday.rules import NOTICE_LASTS, DuePost, PostRules, result_lasts
from bot.features.matchday.subscriptions import Pause, Subscription, Subscriptions, by_channel
from bot.features.matchday.writer import MatchView, PostWriter, WrittenPost
from bot.settings import Clock
from bot.store.database import Store, to_seconds
from inference.football.records import Fixture
from inference.forecast.announced import SHEETS_BELIEVED
from inference.predictor import Predictor


@dataclass(frozen=True, slots=True)
class PendingMatch:
    """A match that needs attention in one channel."""

    channel: int
    match: str
    ledger: Sequence[Delivery]
    due: int  # How many posts and edits.
    is_member: bool = False  # Whether `channel` is a member, to be reached by DM.

    @property
    def address(self) -> Address:
        return Address(self.channel, self.is_member)


@dataclass(frozen=True, slots=True)
class ReadyPost:
    """A post or an edit that is entered in the ledger, and ready to send."""

    delivery: Delivery  # As it will stand afterwards. If it has a message, that is to be edited.
    due: DuePost
    reply: Reply
    nonce: str  # The same for each try at it.


class GamePosts(Protocol):
    """The prediction league's part in posts. In the ledger, a round's id stands for a match's."""

    def pending(self, following: Sequence[Subscription]) -> Iterable[PendingMatch]:
        """The rounds that need attention."""

    def write(
        self, channel: int, round_id: str, ledger: Sequence[Delivery]
    ) -> tuple[DuePost, WrittenPost] | None:
        """What is due for a round, if anything still is."""

    def localised(self, reply: Reply, fixture: Fixture, channel: int) -> Reply:
        """A match's post, with how the channel's own server picked it."""


class Outbox:
    def __init__(
        self,
        store: Store,
        writer: PostWriter,
        models: ServingModel,
        live: LiveScores,
        freshness: FixtureFreshness,
        clock: Clock,
        game: GamePosts,
    ) -> None:
        self._store = store
        self._game = game
        self._subscriptions = Subscriptions(store)
        self._ledger = Ledger(store)
        self._writer = writer
        self._models = models
        self._live = live
        self._freshness = freshness
        self._clock = clock
        self._reviewing = threading.Lock()
        self._reviewed_version: str | None = None
        self._by_id: dict[str, Fixture] = {}  # The record as it was then.
        self._wrong: set[str] = set()  # Matches of which some post was wrong, at that review.

    def pending(self, serves: Callable[[Address], bool]) -> dict[int, list[PendingMatch]]:
        """By channel, in order of kick-off."""
        now = self._clock()
        following = [
            each
            for each in self._subscriptions.everywhere()
            if serves(Address(each.channel)) and not each.is_resting(now)
        ]
        channels = by_channel(following)
        pending: dict[int, list[PendingMatch]] = {}
        for fixture in self._in_the_news(following, now):
            ledgers = self._ledger.of_match(match := fixture.id)
            for channel in by_channel(each for each in following if each.covers(fixture)):
                ledger = ledgers.get(channel, ())
                due = len(PostRules(fixture, channels[channel], ledger).due(now))
                if due or any(each.is_in_doubt for each in ledger):
                    pending.setdefault(channel, []).append(
                        PendingMatch(channel, match, ledger, due)
                    )
        for each in () if self._freshness.fault() else self._game.pending(following):
            pending.setdefault(each.channel, []).append(each)
        return pending

    def begin(self, pending: PendingMatch) -> ReadyPost | None:
        """Decides afresh, since a long queue may have outlasted a kick-off or a subscription."""
        predictor, now = self._reviewed_predictor(), self._clock()
        channel, match = pending.channel, pending.match
        ledger = self._ledger.in_channel(channel, match)
        if recorded := self._by_id.get(match):
            [fixture] = self._live.apply([recorded])
            written = self._write(MatchView(predictor, fixture, now), channel, ledger)
        else:
            written = self._game.write(channel, match, ledger)
        if written is None:
            return None
        due, post = written
        title, old = post.reply.title, due.replaces
        delivery = Delivery(
            channel, match, due.kind, due.kickoff, post.claim, post.forecast, title, now
        )
        if old:
            self._ledger.update(replace(old, is_changing=True, title=title, begun_at=now))
            entered: Delivery | None = replace(delivery, id=old.id, message=old.message)
        else:
            entered = self._ledger.enter(delivery)
        sent = sum(each.is_sent for each in ledger)
        nonce = repr((channel, match, to_seconds(due.kickoff), sent, title, post.claim))
        return ReadyPost(entered, due, post.reply, nonce) if entered else None

    def complete(self, delivery: Delivery, message: int | None) -> None:
        with self._store.writing():
            self._ledger.update(replace(delivery, is_sent=True, message=message))
            self._subscriptions.resume(delivery.channel)

    def withdraw(self, delivery: Delivery) -> None:
        self._ledger.withdraw(delivery)

    def pause(self, channel: int, reason: str) -> None:
        self._subscriptions.pause(channel, Pause(self._clock(), reason))

    def _write(
        self, view: MatchView, channel: int, ledger: Sequence[Delivery]
    ) -> tuple[DuePost, WrittenPost] | None:
        rules = PostRules(view.fixture, self._subscriptions.in_channel(channel), ledger)
        due = next(iter(rules.due(view.now)), None)
        if due is None:
            return None
        post = self._writer.write(view, due)
        return due, replace(post, reply=self._game.localised(post.reply, view.fixture, channel))

    def _in_the_news(self, following: Sequence[Subscription], now: datetime) -> Iterator[Fixture]:
        if not following:
            return
        fixtures = self._freshness.trusted(self._reviewed_predictor().all_fixtures)
        horizon = now + max(SHEETS_BELIEVED, *(each.lead for each in following))
        spoken_of = self._ledger.matches_billed_after(now - NOTICE_LASTS) | self._wrong
        for fixture in self._live.apply(fixtures):
            is_near = fixture.kickoff and now - result_lasts(fixture) < fixture.kickoff <= horizon
            if is_near or fixture.id in spoken_of:
                yield fixture

    def _reviewed_predictor(self) -> Predictor:
        """Each new version of the data is set beside the whole ledger, once, before it is used."""
        with self._reviewing:
            predictor = self._models.predictor()
            if predictor.version != self._reviewed_version:
                self._wrong = self._review(self._live.apply(predictor.all_fixtures))
                self._by_id = {each.id: each for each in predictor.all_fixtures}
                self._reviewed_version = predictor.version
            return predictor

    def _review(self, fixtures: Sequence[Fixture]) -> set[str]:
        samples, by_id = self._ledger.samples(), {each.id: each for each in fixtures}
        wrong = {
            each.match
            for each in samples
            if each.match in by_id and is_wrong(each, by_id[each.match])
        }
        for sample, fixture in reversals(samples, fixtures):
            self._ledger.reassign(sample, fixture.id)
            wrong.add(fixture.id)
        return wrong
