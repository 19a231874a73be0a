"""Makes each post, and freezes its forecast, once however many channels are waiting for it."""

import threading
from dataclasses import dataclass, replace
from datetime import datetime

from cachetools import LRUCache, cachedmethod

from bot.core.reply import Reply
from bot.features.forecast.cache import ForecastCache
from bot.features.matchday import posts
from bot.features.matchday.corrections import (
    announced_starters,
    has_begun,
    is_same_occasion,
    result_claim,
    rightful_claim,
)
from bot.features.matchday.frozen import FrozenForecast, FrozenForecasts
from bot.features.matchday.ledger import CHOOSABLE, Claim, PostKind
from bot.features.matchday.rules import DuePost, is_announced
from inference.football.records import Fixture, TeamSheet
from inference.forecast import Forecast, Plan, Venue
from inference.predictor import Predictor

REMEMBERED = 48  # Ids of frozen forecasts: two rounds' worth, and a few versions of each.


@dataclass(frozen=True, slots=True)
class MatchView:
    """One match, as one version of the data sees it."""

    predictor: Predictor
    fixture: Fixture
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
    claim: Claim
    forecast: int | None = None  # The id of the frozen one that it shows.


class PostWriter:
    def __init__(self, forecasts: ForecastCache, frozen: FrozenForecasts) -> None:
        self._forecasts = forecasts
        self._frozen = frozen
        self._ids: LRUCache[object, int] = LRUCache(REMEMBERED)
        self._lock = threading.Lock()

    def write(self, view: MatchView, due: DuePost) -> WrittenPost:
        fixture, wrong = view.fixture, due.replaces
        if wrong is None or due.kind not in CHOOSABLE:  # A notice is its own correction.
            return self._fresh(view, due)
        claim = rightful_claim(wrong, fixture)
        note = posts.correction_note(wrong, claim, view.predictor)
        if wrong.message and _can_rewrite(view, due, claim):
            post = self._fresh(view, due)
            return replace(post, reply=posts.corrected(post.reply, note))
        said = self._frozen.numbered(fixture, wrong.forecast)
        reply = posts.short_correction(fixture, wrong, claim, note, said, view.predictor)
        return WrittenPost(reply, claim, wrong.forecast)

    def _fresh(self, view: MatchView, due: DuePost) -> WrittenPost:
        fixture = view.fixture
        if due.kind is PostKind.FULL_TIME:
            said, blind = self._said(fixture, due), self._said(fixture, due, blind=True)
            return WrittenPost(posts.full_time_post(fixture, said, blind), result_claim(fixture))
        claim = Claim(fixture.home, fixture.away)
        if due.kind not in CHOOSABLE:
            return WrittenPost(posts.notice_post(fixture, due), claim)
        earlier = None
        if view.knows_lineups:
            earlier = self._said(fixture, due, blind=True)
            claim = replace(claim, starters=announced_starters(fixture))
        return WrittenPost(self.build_up(view, due.kind, earlier), claim, self.freeze(view))

    @cachedmethod(lambda self: self._ids, lambda _, view: view.key, lambda self: self._lock)
    def freeze(self, view: MatchView) -> int:
        kept = FrozenForecast.of(self.forecast(view), view.now, knows_lineups=view.knows_lineups)
        return self._frozen.freeze(view.fixture, view.predictor.version, kept)

    def build_up(self, view: MatchView, kind: PostKind, earlier: FrozenForecast | None) -> Reply:
        def make() -> Reply:
            forecast, title = self.forecast(view), kind.headline(view.fixture)
            if view.knows_lineups:
                return posts.team_news_post(title, forecast, view.fixture, earlier, view.now)
            return posts.preview_post(title, forecast, view.predictor, view.now)

        return self._forecasts.reply((kind, view.key, earlier), view.now, make)

    def forecast(self, view: MatchView) -> Forecast:
        fixture, plans = view.fixture, (Plan(), Plan())
        if view.knows_lineups and fixture.home_sheet and fixture.away_sheet:
            plans = _plan(fixture.home_sheet), _plan(fixture.away_sheet)
        clubs = fixture.home, fixture.away
        return self._forecasts.forecast(view.predictor, clubs, Venue.HOME, plans, fixture, view.now)

    def _said(
        self, fixture: Fixture, due: DuePost, *, blind: bool = False
    ) -> FrozenForecast | None:
        """What this channel last saw, or failing that our last word."""
        shown = [self._frozen.numbered(fixture, each.forecast) for each in reversed(due.follows)]
        fitting = (each for each in shown if each and not (blind and each.knows_lineups))
        return next(fitting, None) or self._frozen.last_before(fixture, blind=blind)


def _can_rewrite(view: MatchView, due: DuePost, claim: Claim) -> bool:
    """Without a score there is no result to give, and nothing is forecast after kick-off."""
    fixture = view.fixture
    if due.kind is PostKind.FULL_TIME:
        return claim.score is not None
    is_ahead = fixture.kickoff and view.now < fixture.kickoff and not has_begun(fixture)
    has_lineups = view.knows_lineups or not claim.starters
    return bool(is_ahead and has_lineups and is_same_occasion(fixture, due.kickoff))


def _plan(sheet: TeamSheet) -> Plan:
    order = sheet.starters if sheet.formation else ()
    return Plan(frozenset(sheet.starters), formation=sheet.formation, order=order)
