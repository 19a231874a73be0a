"""Makes each forecast and each post once, however many channels are waiting for it."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from cachetools import LRUCache, cachedmethod

from bot.core.outlet import Address
from bot.core.reply import Reply
from bot.features.matchday import posts
from bot.features.matchday.frozen import FrozenForecast, FrozenForecasts
from bot.features.matchday.ledger import Delivery, Ledger, PostKind, match_key
from bot.features.matchday.rules import (
    CORRECTION_LASTS,
    RESULT_LASTS,
    SHEETS_BELIEVED,
    DuePost,
    PostRules,
    is_announced,
)
from bot.features.matchday.subscriptions import Subscription, Subscriptions, by_channel
from bot.services import Services
from inference.football.records import Fixture, TeamSheet
from inference.forecast import Forecast, Plan, Venue

if TYPE_CHECKING:
    from inference.predictor import Predictor


REMEMBERED = 48  # Two rounds' worth, and a few versions of each.

PAUSE_LASTS = timedelta(days=1)  # Then one post is tried, in case a permission has come back.


@dataclass(frozen=True, slots=True)
class MatchView:
    """One match, as one version of the data sees it."""

    predictor: "Predictor"
    fixture: Fixture
    kickoff: datetime
    now: datetime

    @property
    def knows_lineups(self) -> bool:
        return is_announced(self.fixture, self.now)

    @property
    def key(self) -> tuple[object, ...]:
        return self.predictor.version, self.fixture, self.knows_lineups


@dataclass(frozen=True, slots=True)
class WrittenPost:
    reply: Reply
    forecast: int | None = None  # The frozen one that it shows.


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


def _by_edition(_: object, edition: MatchView, *rest: object) -> object:
    return edition.key, *rest


def _by_hour(_: object, edition: MatchView, *rest: object) -> object:
    """The hour keeps the footer's age of the data true."""
    return edition.key, edition.now.date(), edition.now.hour, *rest


class PostWriter:
    def __init__(self, services: Services) -> None:
        self._frozen = FrozenForecasts(services.store)
        self._forecasts: LRUCache[object, Forecast] = LRUCache(REMEMBERED)
        self._numbers: LRUCache[object, int] = LRUCache(REMEMBERED)
        self._replies: LRUCache[object, Reply] = LRUCache(REMEMBERED)
        self._turn = threading.Condition()  # Latecomers wait for a result that is being made.

    def story(
        self, predictor: "Predictor", fixture: Fixture, due: DuePost, now: datetime
    ) -> WrittenPost:
        if due.kind in (PostKind.PREVIEW, PostKind.TEAM_NEWS):
            edition = MatchView(predictor, fixture, due.kickoff, now)
            earlier = self._said(fixture, due, blind=True) if edition.knows_lineups else None
            return WrittenPost(self.build_up(edition, due.kind, earlier), self.freeze(edition))
        if due.kind is PostKind.FULL_TIME:
            blind_tip = self._said(fixture, due, blind=True)
            return WrittenPost(posts.full_time_post(fixture, self._said(fixture, due), blind_tip))
        return WrittenPost(posts.notice_post(fixture, due))

    @cachedmethod(lambda self: self._numbers, _by_edition, condition=lambda self: self._turn)
    def freeze(self, edition: MatchView) -> int:
        tip = FrozenForecast.of(
            self._forecast(edition), edition.now, knows_lineups=edition.knows_lineups
        )
        return self._frozen.freeze(edition.fixture, edition.kickoff, edition.predictor.version, tip)

    @cachedmethod(lambda self: self._replies, _by_hour, condition=lambda self: self._turn)
    def build_up(self, edition: MatchView, kind: PostKind, earlier: FrozenForecast | None) -> Reply:
        forecast, title = self._forecast(edition), kind.headline(edition.fixture)
        if edition.knows_lineups:
            return posts.team_news_post(title, forecast, edition.fixture, earlier, edition.now)
        return posts.preview_post(title, forecast, edition.predictor, edition.now)

    @cachedmethod(lambda self: self._forecasts, _by_edition, condition=lambda self: self._turn)
    def _forecast(self, edition: MatchView) -> Forecast:
        fixture, plans = edition.fixture, (Plan(), Plan())
        if edition.knows_lineups and fixture.home_sheet and fixture.away_sheet:
            plans = _plan(fixture.home_sheet), _plan(fixture.away_sheet)
        clubs = fixture.home, fixture.away
        return edition.predictor.forecast(clubs, Venue.HOME, edition.kickoff, plans, fixture)

    def _said(
        self, fixture: Fixture, due: DuePost, *, blind: bool = False
    ) -> FrozenForecast | None:
        """What this channel last saw, or failing that our last word."""
        shown = [self._frozen.numbered(each.forecast) for each in reversed(due.follows)]
        fitting = (tip for tip in shown if tip and not (blind and tip.knows_lineups))
        return next(fitting, None) or self._frozen.last_before(fixture, blind=blind)


def _plan(sheet: TeamSheet) -> Plan:
    order = sheet.starters if sheet.formation else ()
    return Plan(frozenset(sheet.starters), formation=sheet.formation, order=order)


class Outbox:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._subscriptions = Subscriptions(services.store)
        self._ledger = Ledger(services.store)

    def errands(self, serves: Callable[[Address], bool]) -> dict[int, list[PendingMatch]]:
        """By channel, in order of kick-off."""
        now = self._services.clock()
        following = [
            each
            for each in self._subscriptions.everywhere()
            if serves(Address(each.channel))
            and (each.pause is None or now - each.pause.since >= PAUSE_LASTS)
        ]
        channels = by_channel(following)
        errands: dict[int, list[PendingMatch]] = {}
        for fixture in self._in_the_news(following, now):
            match = match_key(fixture)
            ledgers = self._ledger.of_match(match)
            for channel in dict.fromkeys(
                each.channel for each in following if each.covers(fixture)
            ):
                ledger = ledgers.get(channel, ())
                doubts = [each for each in ledger if not each.is_sent]
                if doubts or PostRules(fixture, channels[channel], ledger).due(now):
                    errands.setdefault(channel, []).append(PendingMatch(channel, match, doubts))
        return errands

    def begin(self, errand: PendingMatch) -> ReadyPost | None:
        """Decides afresh, since a long queue may have outlasted a kick-off or a subscription."""
        predictor, now = self._services.predictor(), self._services.clock()
        channel, match = errand.channel, errand.match
        fixture = next((each for each in predictor.fixtures if match_key(each) == match), None)
        following = self._subscriptions.in_channel(channel)
        ledger = self._ledger.in_channel(channel, match)
        due = PostRules(fixture, following, ledger).due(now) if fixture else None
        if fixture is None or due is None:
            return None
        story = self._services.shared(PostWriter).story(predictor, fixture, due, now)
        title = story.reply.title
        delivery = Delivery(channel, match, due.kind, due.kickoff, story.forecast, title, now)
        return ReadyPost(delivery, due, story.reply) if self._ledger.begin(delivery) else None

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
