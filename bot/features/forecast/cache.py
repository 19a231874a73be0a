"""Makes each forecast and its reply once, however many members and channels are waiting for it."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from datetime import datetime

from cachetools import LRUCache, cachedmethod

from bot.core.reply import Reply
from bot.language.matchup import Matchup
from inference.football.records import Fixture
from inference.forecast import Forecast
from inference.forecast.announced import is_announced
from inference.predictor import Predictor

REMEMBERED = 64  # Of each: a round from both sides, its posts, and some what-ifs.


class ForecastCache:
    def __init__(self) -> None:
        self._forecasts: LRUCache[Hashable, Forecast] = LRUCache(REMEMBERED)
        self._replies: LRUCache[Hashable, Reply] = LRUCache(REMEMBERED)
        self._turn = threading.Condition()  # Latecomers wait for a result that is being made.

    def of_matchup(self, matchup: Matchup, predictor: Predictor, now: datetime) -> Forecast:
        """From the first club's side. A match with no date is taken to be played now."""
        fixture = predictor.next_fixture(now, matchup.club, matchup.opponent, matchup.venue)
        stage = is_announced(fixture, now) if fixture else _hour(now)
        key = predictor.version, replace(matchup, score=None), fixture, stage
        return self._forecast(key, lambda: matchup.forecast(predictor, now))

    def of_fixture(self, fixture: Fixture, predictor: Predictor, now: datetime) -> Forecast:
        """From the home side."""
        key = predictor.version, fixture, is_announced(fixture, now)
        return self._forecast(key, lambda: predictor.predict_fixture(fixture, now))

    def reply(self, key: Hashable, now: datetime, make: Callable[[], Reply]) -> Reply:
        """`key` is all else that the reply depends on; the hour keeps the age of its data true."""
        return self._reply((key, _hour(now)), make)

    @cachedmethod(
        lambda self: self._forecasts, lambda _, key, make: key, condition=lambda self: self._turn
    )
    def _forecast(self, key: Hashable, make: Callable[[], Forecast]) -> Forecast:
        return make()

    @cachedmethod(
        lambda self: self._replies, lambda _, key, make: key, condition=lambda self: self._turn
    )
    def _reply(self, key: Hashable, make: Callable[[], Reply]) -> Reply:
        return make()


def _hour(moment: datetime) -> datetime:
    return moment.replace(minute=0, second=0, microsecond=0)
