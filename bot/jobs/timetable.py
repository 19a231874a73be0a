"""When to sync, when to poll the Premier League feed, and when to try again after a failure."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from inference.football.records import LONGEST_MATCH, Fixture

SYNC_EVERY = timedelta(hours=2)
SYNC_RETRY = timedelta(minutes=5)
POLL_EVERY = timedelta(minutes=2)
SLOWEST_POLL = timedelta(minutes=16)
SHEETS_FROM = timedelta(minutes=80)  # Before kick-off; XIs come out 75 minutes before.
WHISTLE_FROM, WHISTLE_UNTIL = timedelta(minutes=108), LONGEST_MATCH  # After kick-off.
QUIET_BEFORE = timedelta(hours=3)
MOST_DOUBLINGS = 10


@dataclass
class Interval:
    """A regular interval; after failures, a pause that doubles up to a limit."""

    every: timedelta
    first_retry: timedelta
    longest_retry: timedelta
    last: datetime | None = None
    failures: int = 0

    def is_due(self, now: datetime) -> bool:
        """Also if the clock has been put back."""
        return self.last is None or not self.last <= now < self.last + self._pause

    def note(self, now: datetime, *, failed: bool) -> None:
        self.last, self.failures = now, self.failures + 1 if failed else 0

    @property
    def _pause(self) -> timedelta:
        if not self.failures:
            return self.every
        factor: int = 2 ** min(self.failures - 1, MOST_DOUBLINGS)
        return min(self.first_retry * factor, self.longest_retry)


class Timetable:
    def __init__(self) -> None:
        self.sync = Interval(SYNC_EVERY, SYNC_RETRY, SYNC_EVERY)
        self.poll = Interval(POLL_EVERY, 2 * POLL_EVERY, SLOWEST_POLL)

    def is_catching_up(self, now: datetime) -> bool:
        """Whether a sync is due or under way, with no reason yet to think that it will fail."""
        return not self.sync.failures and self.sync.is_due(now)


def awaited(fixtures: Iterable[Fixture], now: datetime) -> list[Fixture]:
    """Those whose XIs or final score could appear at any moment."""
    return [
        fixture
        for fixture, since in _unfinished(fixtures, now)
        if WHISTLE_FROM <= since <= WHISTLE_UNTIL
        or (-SHEETS_FROM <= since < timedelta() and not (fixture.home_sheet and fixture.away_sheet))
    ]


def is_quiet(fixtures: Iterable[Fixture], now: datetime) -> bool:
    """Whether a long task can have the worker without delaying team news or a score."""
    return not any(
        -QUIET_BEFORE <= since <= WHISTLE_UNTIL for _, since in _unfinished(fixtures, now)
    )


def _unfinished(fixtures: Iterable[Fixture], now: datetime) -> list[tuple[Fixture, timedelta]]:
    """Each with the time since its kick-off."""
    return [(each, now - each.kickoff) for each in fixtures if each.kickoff and each.score is None]
