"""Makes each post, and freezes its forecast, once however many channels are waiting for it."""

import threading
from dataclasses import dataclass
from datetime import datetime

from cachetools import LRUCache, cachedmethod

from bot.core.reply import Reply
from bot.features.forecast.cache import ForecastCache
from bot.features.matchday import posts
from bot.features.matchday.frozen import FrozenForecast, FrozenForecasts
from bot.features.matchday.ledger import PostKind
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
    forecast: int | None = None  # The id of the frozen one that it shows.


class PostWriter:
    def __init__(self, forecasts: ForecastCache, frozen: FrozenForecasts) -> None:
        self._forecasts = forecasts
        self._frozen = frozen
        self._ids: LRUCache[object, int] = LRUCache(REMEMBERED)
        self._lock = threading.Lock()

    def write(self, view: MatchView, due: DuePost) -> WrittenPost:
        fixture = view.fixture
        if due.kind in (PostKind.PREVIEW, PostKind.TEAM_NEWS):
            earlier = self._said(fixture, due, blind=True) if view.knows_lineups else None
            return WrittenPost(self.build_up(view, due.kind, earlier), self.freeze(view))
        if due.kind is PostKind.FULL_TIME:
            said, blind = self._said(fixture, due), self._said(fixture, due, blind=True)
            return WrittenPost(posts.full_time_post(fixture, said, blind))
        return WrittenPost(posts.notice_post(fixture, due))

    @cachedmethod(lambda self: self._ids, lambda _, view: view.key, lambda self: self._lock)
    def freeze(self, view: MatchView) -> int:
        kept = FrozenForecast.of(self._forecast(view), view.now, knows_lineups=view.knows_lineups)
        return self._frozen.freeze(view.fixture, view.predictor.version, kept)

    def build_up(self, view: MatchView, kind: PostKind, earlier: FrozenForecast | None) -> Reply:
        def make() -> Reply:
            forecast, title = self._forecast(view), kind.headline(view.fixture)
            if view.knows_lineups:
                return posts.team_news_post(title, forecast, view.fixture, earlier, view.now)
            return posts.preview_post(title, forecast, view.predictor, view.now)

        return self._forecasts.reply((kind, view.key, earlier), view.now, make)

    def _forecast(self, view: MatchView) -> Forecast:
        fixture, plans = view.fixture, (Plan(), Plan())
        if view.knows_lineups and fixture.home_sheet and fixture.away_sheet:
            plans = _plan(fixture.home_sheet), _plan(fixture.away_sheet)
        clubs = fixture.home, fixture.away
        return self._forecasts.forecast(view.predictor, clubs, Venue.HOME, plans, fixture, view.now)

    def _said(
        self, fixture: Fixture, due: DuePost, *, blind: bool = False
    ) -> FrozenForecast | None:
        """What this channel last saw, or failing that our last word."""
        shown = [self._frozen.numbered(each.forecast) for each in reversed(due.follows)]
        fitting = (each for each in shown if each and not (blind and each.knows_lineups))
        return next(fitting, None) or self._frozen.last_before(fixture, blind=blind)


def _plan(sheet: TeamSheet) -> Plan:
    order = sheet.starters if sheet.formation else ()
    return Plan(frozenset(sheet.starters), formation=sheet.formation, order=order)
