"""Makes each forecast and each post once, however many channels are waiting for it."""

import threading
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from cachetools import LRUCache, cachedmethod

from bot.matchday import build_up, corrections, full_time
from bot.matchday.frozen import FrozenForecasts, Tip
from bot.matchday.kinds import PostKind
from bot.matchday.rules import Due, is_announced
from bot.messages.reply import Reply
from bot.services import Services
from inference.forecast import Forecast, Plan, Venue
from inference.records import Fixture, TeamSheet

if TYPE_CHECKING:
    from inference.predictor import Predictor

REMEMBERED = 48  # Two rounds' worth, and a few versions of each.


@dataclass(frozen=True, slots=True)
class Edition:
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
class Story:
    reply: Reply
    forecast: int | None = None  # The frozen one that it shows.


def _by_edition(_: object, edition: Edition, *rest: object) -> object:
    return edition.key, *rest


def _by_hour(_: object, edition: Edition, *rest: object) -> object:
    """The hour keeps the footer's age of the data true."""
    return edition.key, edition.now.date(), edition.now.hour, *rest


class Newsroom:
    def __init__(self, services: Services) -> None:
        self._frozen = FrozenForecasts(services.store)
        self._forecasts: LRUCache[object, Forecast] = LRUCache(REMEMBERED)
        self._numbers: LRUCache[object, int] = LRUCache(REMEMBERED)
        self._replies: LRUCache[object, Reply] = LRUCache(REMEMBERED)
        self._turn = threading.Condition()  # Latecomers wait for a result that is being made.

    def story(self, predictor: "Predictor", fixture: Fixture, due: Due, now: datetime) -> Story:
        if due.kind in (PostKind.PREVIEW, PostKind.TEAM_NEWS):
            edition = Edition(predictor, fixture, due.kickoff, now)
            earlier = self._said(fixture, due, blind=True) if edition.knows_lineups else None
            return Story(self.build_up(edition, due.kind, earlier), self.freeze(edition))
        if due.kind is PostKind.FULL_TIME:
            blind_tip = self._said(fixture, due, blind=True)
            return Story(full_time.report(fixture, self._said(fixture, due), blind_tip))
        return Story(corrections.notice(fixture, due))

    @cachedmethod(lambda self: self._numbers, _by_edition, condition=lambda self: self._turn)
    def freeze(self, edition: Edition) -> int:
        tip = Tip.of(self._forecast(edition), edition.now, knows_lineups=edition.knows_lineups)
        return self._frozen.freeze(edition.fixture, edition.kickoff, edition.predictor.version, tip)

    @cachedmethod(lambda self: self._replies, _by_hour, condition=lambda self: self._turn)
    def build_up(self, edition: Edition, kind: PostKind, earlier: Tip | None) -> Reply:
        forecast, title = self._forecast(edition), kind.headline(edition.fixture)
        if edition.knows_lineups:
            return build_up.team_news(title, forecast, edition.fixture, earlier, edition.now)
        return build_up.preview(title, forecast, edition.predictor, edition.now)

    @cachedmethod(lambda self: self._forecasts, _by_edition, condition=lambda self: self._turn)
    def _forecast(self, edition: Edition) -> Forecast:
        fixture, plans = edition.fixture, (Plan(), Plan())
        if edition.knows_lineups and fixture.home_sheet and fixture.away_sheet:
            plans = _plan(fixture.home_sheet), _plan(fixture.away_sheet)
        clubs = fixture.home, fixture.away
        return edition.predictor.forecast(clubs, Venue.HOME, edition.kickoff, plans, fixture)

    def _said(self, fixture: Fixture, due: Due, *, blind: bool = False) -> Tip | None:
        """What this channel last saw, or failing that our last word."""
        shown = [self._frozen.numbered(each.forecast) for each in reversed(due.follows)]
        fitting = (tip for tip in shown if tip and not (blind and tip.knows_lineups))
        return next(fitting, None) or self._frozen.last_before(fixture, blind=blind)


def _plan(sheet: TeamSheet) -> Plan:
    order = sheet.starters if sheet.formation else ()
    return Plan(frozenset(sheet.starters), formation=sheet.formation, order=order)
