"""What the game's commands and posts share: its stores, its calendar, and whether it is on."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from weakref import WeakKeyDictionary

from bot.core.errors import RefusalError
from bot.core.live import LiveScores, is_same_occasion
from bot.core.reply import choice
from bot.core.request import Rank, Request
from bot.core.serving import ServingModel
from bot.features.picks.calendar import Calendar, kickoff_of
from bot.features.picks.cards import Cards, Game, League
from bot.features.picks.opponent import Opponent
from bot.features.picks.standings import PicksTable
from bot.jobs.scheduler import Job
from inference.football.records import Fixture
from inference.football.ties import TieEnding
from inference.predictor import Predictor
from training.meetings import stored_meetings

REMOVED = "A manager has taken you off this server’s table, so your picks count only elsewhere."


class PredictionLeague:
    def __init__(
        self, cards: Cards, opponent: Opponent, live: LiveScores, home: Path, *, has_sheets: bool
    ) -> None:
        self.has_sheets = has_sheets  # Whether we learn of the real XIs.
        self.cards = cards
        self.opponent = opponent
        self._live = live
        self._home = home
        self._unstarted_at: dict[str, datetime] = {}  # By match: when a pick last found it so.
        self._latest: WeakKeyDictionary[Predictor, tuple[object, Calendar]] = WeakKeyDictionary()

    def calendar(self, predictor: Predictor) -> Calendar:
        """The match record, with what is known live laid over it; made once for each change."""
        in_play = self._live.matches()
        seen, calendar = self._latest.get(predictor, (None, None))
        if calendar is None or seen is not in_play:
            calendar = Calendar(self._live.apply(predictor.all_fixtures))
            self._latest[predictor] = in_play, calendar
        return calendar

    def is_in_time(self, fixture: Fixture, request: Request) -> bool:
        """News of the start does not lock out a pick that was already waiting in our queue."""
        if fixture.has_begun:
            arrived, unstarted = request.origin.arrived_at, self._unstarted_at.get(fixture.id)
            if not (arrived and unstarted and arrived < unstarted):
                return False
        else:
            self._unstarted_at[fixture.id] = request.now
        return asked_at(request) < kickoff_of(fixture)

    def picked_matches(self, predictor: Predictor, season: int | None = None) -> list[Fixture]:
        current = self.calendar(predictor).by_id
        records = self.cards.records(current, season)
        late = {
            each.id: played
            for each in records
            if each.season < predictor.season and each.score is None and each.id not in current
            if (played := self._from_history(each))
        }
        return self.cards.records(current | late, season) if late else records

    def table(self, league: League, game: Game, fixtures: Sequence[Fixture]) -> PicksTable:
        return PicksTable(self.cards.picks(league, game, fixtures), game, self.opponent)

    def _from_history(self, fixture: Fixture) -> Fixture | None:
        """With its result, for a match that left the fixture list before we looked at it again."""
        for each in stored_meetings(self._home, (fixture.home, fixture.away)):
            if each[:2] == (fixture.season, fixture.competition) and each.home == fixture.home:
                # A league's kick-off may lack its hour there. A tie's score is after 90 minutes.
                is_moved = not is_same_occasion(fixture, each.kickoff)
                return replace(
                    fixture,
                    kickoff=each.kickoff if is_moved else fixture.kickoff,
                    score=each.score,
                    reported=None,
                    ending=TieEnding(had_extra_time=False) if fixture.tie else None,
                )
        return None


class KeepResultsJob(Job):
    """So that a season's last XIs and results are kept even if nobody asks before the next."""

    every = timedelta(hours=1)

    def __init__(self, league: PredictionLeague, models: ServingModel) -> None:
        self._league = league
        self._models = models

    async def run(self) -> None:
        await asyncio.to_thread(lambda: self._league.picked_matches(self._models.predictor()))


def require_on(request: Request) -> None:
    if not request.has_picks:
        is_manager = request.origin.rank >= Rank.MANAGER
        buttons = [choice("Switch it on", "picks", action="on")] if is_manager else []
        raise RefusalError("The prediction league is switched off in this server.", buttons)


def asked_at(request: Request) -> datetime:
    """By Discord's clock, so that no delay or error of ours decides who was in time."""
    return request.origin.received_at or request.now


def is_in_private(request: Request) -> bool:
    """Whether the answer may show picks that are not public yet."""
    return request.origin.is_private or not request.origin.is_in_server
