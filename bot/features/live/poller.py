"""Asks the feed about the matches that are on, and keeps what it says."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import datetime, timedelta

from bot.core.live import LiveScores, is_same_occasion
from bot.core.scorelines import versus
from bot.features.live.tracking import advanced
from bot.settings import Clock, Settings
from inference.bundles.registry import ModelRegistry
from inference.football.live import LiveMatch
from inference.football.records import LONGEST_MATCH, Fixture
from inference.state.career import Career
from training.fetch import Fetcher, RetryPolicy, SourceError, UnreachableError
from training.sources.premier_league_live import LiveFeed

AFTER_THE_WHISTLE = timedelta(minutes=4)  # For the statistics, and for second thoughts on a goal.
LONGEST_REST = timedelta(minutes=5)
# The next poll is the retry, and the polls' own interval keeps them within the feed's limit.
IMPATIENT = RetryPolicy(silence=4, deadline=4, attempts=1)


def is_on(fixture: Fixture, now: datetime) -> bool:
    """Whether it could be in play, by the clock."""
    kickoff = fixture.kickoff
    return bool(kickoff and fixture.time_is_set and kickoff <= now < kickoff + LONGEST_MATCH)


class Poller:
    """Each match may be polled in a thread of its own."""

    def __init__(self, settings: Settings, live: LiveScores, clock: Clock) -> None:
        self._fetcher = Fetcher(
            settings.mirror, settings.offline, patience=IMPATIENT, sleep=lambda seconds: None
        )
        self._feed = LiveFeed(self._fetcher)
        self._live = live
        self._clock = clock
        self._given_up: set[str] = set()  # Matches whose result came while the feed was failing.
        self._resting_until: datetime | None = None

    def wants(self, fixture: Fixture) -> bool:
        now, match = self._clock(), self._kept(fixture)
        is_done = match and match.ended_at and now - match.ended_at >= AFTER_THE_WHISTLE
        is_suspended = match and match.status.is_off  # Until the record agrees, it may resume.
        has_given_up = fixture.score and fixture.id in self._given_up
        is_over = (is_done and not is_suspended) or has_given_up
        return is_on(fixture, now) and bool(fixture.feed_id) and not is_over

    def poll(self, fixture: Fixture, careers: Mapping[int, Career]) -> None:
        """Raises SourceError."""
        assert fixture.kickoff
        now = self._clock()
        if self._resting_until and now < self._resting_until <= now + LONGEST_REST:
            raise SourceError("The feed has asked us to wait.")
        try:
            answer = self._feed.answer(
                fixture, lambda code: careers[code].player.name if code in careers else ""
            )
        except SourceError as error:
            if isinstance(error, UnreachableError) and error.retry_after:
                self._resting_until = now + min(timedelta(seconds=error.retry_after), LONGEST_REST)
            if fixture.score:
                self._given_up.add(fixture.id)
            raise
        now = self._clock()
        before = self._kept(fixture) or LiveMatch(fixture.id, fixture.kickoff, now)
        if (match := advanced(before, answer, now)) != before:
            self._live.keep(match)

    def close(self) -> None:
        self._fetcher.close()

    def _kept(self, fixture: Fixture) -> LiveMatch | None:
        match = self._live.matches().get(fixture.id)
        return match if match and is_same_occasion(fixture, match.kickoff) else None


def poll_once(settings: Settings) -> Iterator[str]:
    """For `touchline sync`. Gives a sentence for each match that could not be read."""
    clock, registry = settings.clock(), ModelRegistry(settings.home)
    snapshot = registry.snapshot(registry.pointer())
    with closing(Poller(settings, LiveScores(settings.home, clock), clock)) as poller:
        for fixture in filter(poller.wants, snapshot.fixtures):
            try:
                poller.poll(fixture, snapshot.state.squads.careers)
            except SourceError as error:
                if fixture.score is None:
                    yield f"No live score for {versus(fixture)}: {error}"
