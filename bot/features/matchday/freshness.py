"""Says which fixtures can be trusted enough to post from.

Only the Premier League clubs' list can go stale: the other leagues' reach just days ahead.
"""

from collections.abc import Iterable, Set
from datetime import timedelta
from pathlib import Path

from bot.core.markup import counted, duration
from bot.core.serving import ServingModel
from bot.jobs.timetable import SYNC_EVERY
from bot.settings import Clock
from inference.football.records import Fixture
from inference.football.seasons import season_start
from training.release.sync_record import read_sync_record

TRUSTED_FOR = timedelta(hours=24)
LAPSE = SYNC_EVERY + timedelta(minutes=15)  # Any older, and the list has missed a sync.
SUMMER_BREAK = timedelta(days=50)  # From 1 July; by then the new fixtures are long overdue.
RESULT_OVERDUE = timedelta(days=7)
OVERDUE_TOLERATED = 3  # So few may be postponements that the source has not marked.
TRY_A_SYNC = (
    "Posts start by themselves once a sync brings a fresh one. Whoever runs me can run "
    "`touchline sync`, which tries now and names any source that fails."
)
AWAIT_SOURCES = (
    "Posts start by themselves once a source catches up. If none does, whoever runs me should "
    "check the host’s date, and look for a newer Touchline."
)


class FixtureFreshness:
    def __init__(self, home: Path, models: ServingModel, clock: Clock) -> None:
        self._home = home
        self._models = models
        self._clock = clock

    def age(self) -> timedelta | None:
        """How long ago a sync last confirmed the served fixture list; None if none ever has."""
        record = read_sync_record(self._home)
        if record is None or record.fixtures_confirmed_at is None:
            return None
        return max(self._clock() - record.fixtures_confirmed_at, timedelta())

    def has_missed_a_sync(self) -> bool:
        age = self.age()
        return age is not None and age > LAPSE

    def fault(self) -> str:
        """A clause such as “my fixture list is stale, …”; nothing if it is sound."""
        age, now = self.age(), self._clock()
        predictor = self._models.predictor()
        league = [each for each in predictor.fixtures if each.is_league]
        if age is None or not league:
            return "I have no fixture list yet"
        if all(each.score for each in league):  # A finished list needs no confirming.
            is_summer = now < season_start(predictor.season + 1) + SUMMER_BREAK
            return "" if is_summer else "my fixture list is stale (it is last season’s)"
        if age > TRUSTED_FOR:
            return f"my fixture list is stale (last confirmed {duration(age)} ago)"
        # A source that has stopped being updated still answers, so a sync alone proves too little.
        overdue = sum(
            each.score is None and predictor.as_of < each.kickoff < now - RESULT_OVERDUE
            for each in league
            if each.kickoff
        )
        if overdue > OVERDUE_TOLERATED:
            return f"my fixture list is stale (it lacks {counted(overdue, 'result')})"
        return ""

    def trusted(self, fixtures: Iterable[Fixture]) -> list[Fixture]:
        is_sound = not self.fault()
        return [each for each in fixtures if is_sound or each.is_reported_late]

    def silence_warning(self, clubs: Set[str]) -> str:
        """What to tell these clubs' followers while posts are held back; else nothing."""
        if not (fault := self.fault()):
            return ""
        predictor, age = self._models.predictor(), self.age()
        elsewhere = {club for league in predictor.leagues.values() for club in league.clubs}
        unaffected = elsewhere.difference(predictor.clubs)
        if clubs <= unaffected:
            return ""
        what = "Nothing" if clubs.isdisjoint(unaffected) else "Nothing on Premier League clubs"
        has_synced = age is not None and age <= TRUSTED_FOR and predictor.fixtures
        remedy = AWAIT_SOURCES if has_synced else TRY_A_SYNC
        return f"⚠️ **{what} will be posted for now**, because {fault}. {remedy}"
