"""Makes each post, and freezes its forecast, once however many channels are waiting for it."""

import threading
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np
from cachetools import LRUCache, cachedmethod

from bot.core.live import LiveScores, is_same_occasion
from bot.core.reply import Reply
from bot.features.forecast.cache import ForecastCache
from bot.features.matchday import posts
from bot.features.matchday.corrections import announced_starters, result_claim, rightful_claim
from bot.features.matchday.frozen import FrozenForecast, FrozenForecasts
from bot.features.matchday.full_time import full_time_post
from bot.features.matchday.ledger import CHOOSABLE, Claim, PostKind
from bot.features.matchday.races import RaceMove, race_moves
from bot.features.matchday.rules import DuePost
from inference.football.records import Fixture, MatchStatus
from inference.football.scores import ScoreGrid, scaled_grids
from inference.forecast import Forecast
from inference.forecast.announced import is_announced
from inference.predictor import Predictor
from inference.simulator.parameters import load_parameters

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
    def __init__(
        self, forecasts: ForecastCache, frozen: FrozenForecasts, live: LiveScores, learned: Path
    ) -> None:
        self._learned = learned
        self._live = live
        self._forecasts = forecasts
        self._frozen = frozen
        self._ids: LRUCache[object, int] = LRUCache(REMEMBERED)
        self._lock = threading.Lock()
        self._moves: LRUCache[object, list[RaceMove]] = LRUCache(REMEMBERED)
        self._turn = threading.Condition()  # Latecomers wait for moves that are being worked out.

    def write(self, view: MatchView, due: DuePost) -> WrittenPost:
        fixture, wrong = view.fixture, due.replaces
        if wrong is None or due.kind not in CHOOSABLE:  # A notice is its own correction.
            return self._fresh(view, due)
        claim = rightful_claim(wrong, fixture)
        note = posts.correction_note(wrong, claim, view.predictor)
        if wrong.message and _can_rewrite(view, due, claim):
            post = self._fresh(view, due)
            is_only_fuller = due.kind is PostKind.FULL_TIME and not (note or wrong.is_changing)
            return (
                post if is_only_fuller else replace(post, reply=posts.corrected(post.reply, note))
            )
        said = self._frozen.numbered(fixture, wrong.forecast)
        reply = posts.short_correction(fixture, wrong, claim, note, said, view.predictor)
        return WrittenPost(reply, claim, wrong.forecast)

    def _fresh(self, view: MatchView, due: DuePost) -> WrittenPost:
        fixture = view.fixture
        if due.kind is PostKind.FULL_TIME:
            return WrittenPost(self._full_time(view, due), result_claim(fixture))
        claim = Claim(fixture.home, fixture.away)
        if due.kind not in CHOOSABLE:
            return WrittenPost(posts.notice_post(fixture, due), claim)
        earlier = None
        if view.knows_lineups:
            earlier = self._said(fixture, due, blind=True)
            claim = replace(claim, starters=announced_starters(fixture))
        return WrittenPost(self.build_up(view, due.kind, earlier), claim, self.freeze(view))

    def _full_time(self, view: MatchView, due: DuePost) -> Reply:
        fixture = view.fixture
        said, blind = self._said(fixture, due), self._said(fixture, due, blind=True)
        return self._forecasts.reply(
            (due.kind, view.key, said, blind),
            view.now,
            lambda: full_time_post(
                fixture, said, blind, self._race_moves(view), load_parameters(self._learned)
            ),
        )

    @cachedmethod(
        lambda self: self._moves, lambda _, view: view.key, condition=lambda self: self._turn
    )
    def _race_moves(self, view: MatchView) -> list[RaceMove]:
        def grid_of(other: Fixture) -> ScoreGrid | None:
            return self.opening_grid(replace(view, fixture=other))

        return race_moves(view.predictor, self._live, view.fixture, grid_of)

    def opening_grid(self, view: MatchView) -> ScoreGrid | None:
        """The forecast at kick-off. Once the model may have seen the result, the frozen one's."""
        fixture = view.fixture
        if fixture.score is None and fixture.kickoff:
            in_play = replace(fixture, reported=MatchStatus.IN_PLAY)
            return self.forecast(replace(view, fixture=in_play)).grid
        said = self._frozen.last_before(fixture)
        if said is None or said.expected_goals is None:
            return None
        return ScoreGrid(scaled_grids(np.array(said.expected_goals), np.array(said.outcome)))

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
        return self._forecasts.of_fixture(view.fixture, view.predictor, view.now)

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
    is_ahead = fixture.kickoff and view.now < fixture.kickoff and not fixture.has_begun
    has_lineups = view.knows_lineups or not claim.starters
    return bool(is_ahead and has_lineups and is_same_occasion(fixture, due.kickoff))
