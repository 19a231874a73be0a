"""Touchline as a player. Its picks are read from the forecasts that it froze before kick-off."""

import logging
import threading
from datetime import datetime

from cachetools import LRUCache, cachedmethod

from bot.features.matchday.frozen import FrozenForecasts
from bot.features.matchday.writer import MatchView, PostWriter
from inference.football.pick_points import best_pick
from inference.football.records import Fixture, Player
from inference.football.ties import Score
from inference.forecast import Forecast
from inference.predictor import Predictor

log = logging.getLogger(__name__)

BOT_NAME = "Touchline"
REMEMBERED = 4096  # Finished matches: a season of every league.


class Opponent:
    def __init__(self, writer: PostWriter, frozen: FrozenForecasts) -> None:
        self._writer = writer
        self._frozen = frozen
        self._settled: LRUCache[object, Score | None] = LRUCache(REMEMBERED)
        self._lock = threading.Lock()

    def play(self, predictor: Predictor, fixture: Fixture, now: datetime) -> Forecast | None:
        """Freezes our forecast, as no job may be running to. A failure must cost nobody a pick."""
        view = MatchView(predictor, fixture, now)
        try:
            if fixture.kickoff and fixture.is_to_come(now):
                self._writer.freeze(view)
            return self._writer.forecast(view)
        except Exception:
            log.exception("Could not forecast %s", fixture.id)
            return None

    def score(self, fixture: Fixture) -> Score | None:
        """As things stand: like a member, we may change it until kick-off."""
        return self._settled_score(fixture) if fixture.score else self._score(fixture)

    def eleven(self, fixture: Fixture, side: int) -> tuple[Player, ...]:
        """The last that we named without the team sheets; none if we named none."""
        said = self._frozen.last_before(fixture, blind=True)
        return (said.home, said.away)[side].starters if said else ()

    @cachedmethod(
        lambda self: self._settled, lambda _, each: (each.id, each.kickoff), lambda self: self._lock
    )
    def _settled_score(self, fixture: Fixture) -> Score | None:
        return self._score(fixture)

    def _score(self, fixture: Fixture) -> Score | None:
        said = self._frozen.last_before(fixture)
        return best_pick(said.outcome, said.scores) if said else None
