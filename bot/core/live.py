"""The matches in play and just played, which are known sooner than the match record knows them.

They are kept in a small file, so that they outlast a restart and `touchline ask` can read them.
"""

import logging
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock

from bot.settings import Clock
from inference.errors import BundleError
from inference.football.live import LiveMatch, Period
from inference.football.records import (
    LONGEST_MATCH,
    MATCH_LENGTH,
    SAME_OCCASION,
    Fixture,
    MatchStatus,
)
from inference.football.ties import TieEnding
from inference.storage import read_json, write_json

log = logging.getLogger(__name__)

FILENAME = "live.json"
FORMAT = 1
KEPT = timedelta(days=14)  # After kick-off. For so long a result shows its goals' minutes.
STALE_AFTER = timedelta(minutes=3)


class LiveScores:
    """Threads may share it. It reads and writes its file, so call it off the event loop."""

    def __init__(self, home: Path, clock: Clock) -> None:
        self._path = home / FILENAME
        self._clock = clock
        self._lock = threading.RLock()
        self._matches: dict[str, LiveMatch] = {}
        self._stamp: tuple[int, int] | None = None

    def of(self, fixture: Fixture) -> LiveMatch | None:
        """The match, if it is in play or over, unless the record has since said otherwise."""
        return self._believed(fixture, self.matches().get(fixture.id))

    def apply(self, fixtures: Iterable[Fixture]) -> tuple[Fixture, ...]:
        """The fixtures, with what is known of their status, result and scorers laid over."""
        matches = self.matches()
        return tuple(
            _overlaid(each, match)
            if matches and (match := self._believed(each, matches.get(each.id)))
            else each
            for each in fixtures
        )

    def called_off(self, fixtures: Iterable[Fixture]) -> list[Fixture]:
        """Those that the feed has just called off, while the record still has them on."""
        now = self._clock()
        off = {
            key: each
            for key, each in self.matches().items()
            if each.status.is_off and now - each.seen_at < STALE_AFTER
        }
        return [
            each
            for each in fixtures
            if off and each.id in off and is_same_occasion(each, off[each.id].kickoff)
            if each.score is None
        ]

    def matches(self) -> dict[str, LiveMatch]:
        """By id, just as they were kept. Another process may have written them."""
        with self._lock:
            if (stamp := self._file_stamp()) != self._stamp:
                self._stamp = stamp
                with suppress(BundleError):  # The next poll replaces a damaged file.
                    kept = read_json(self._path, list[LiveMatch], FORMAT)
                    self._matches = {each.match: each for each in kept}
            return self._matches

    def keep(self, match: LiveMatch) -> None:
        with self._lock:
            recent = {
                key: each
                for key, each in self.matches().items()
                if abs(match.kickoff - each.kickoff) < KEPT
            }
            self._matches = recent | {match.match: match}
            try:
                with FileLock(f"{self._path}.lock"):
                    write_json(self._path, list(self._matches.values()), FORMAT)
                    self._stamp = self._file_stamp()
            except OSError as error:  # A full disk need not stop the match.
                log.warning("Could not save the live scores: %s", error)

    def _file_stamp(self) -> tuple[int, int] | None:
        try:
            stat = self._path.stat()
        except OSError:
            return None
        return stat.st_ino, stat.st_mtime_ns

    def _believed(self, fixture: Fixture, match: LiveMatch | None) -> LiveMatch | None:
        if (
            match is None
            or not is_same_occasion(fixture, match.kickoff)
            or match.period is Period.BEFORE
        ):
            return None
        if fixture.score:
            is_agreed = match.status is MatchStatus.FINISHED and match.score == fixture.score
            return match if is_agreed else None
        if match.status is MatchStatus.FINISHED:
            return match
        now = self._clock()
        if match.status.is_off or not match.kickoff - SAME_OCCASION < now < (
            match.kickoff + LONGEST_MATCH
        ):
            return None  # Calling a match off is for the record, which weighs every source.
        return aged(match, now)


def aged(match: LiveMatch, now: datetime) -> LiveMatch:
    """Marked as stale if it is in play, and we have not heard of it lately."""
    is_stale = match.status is MatchStatus.IN_PLAY and now - match.seen_at > STALE_AFTER
    return replace(match, is_stale=is_stale)


def is_under_way(fixture: Fixture, now: datetime) -> bool:
    """By a source's word, which may be from long ago; or else by the clock."""
    if fixture.score or not fixture.kickoff:
        return False
    if fixture.status is MatchStatus.IN_PLAY:
        return now < fixture.kickoff + LONGEST_MATCH
    return fixture.time_is_set and fixture.kickoff <= now < fixture.kickoff + MATCH_LENGTH


def is_same_occasion(fixture: Fixture, kickoff: datetime) -> bool:
    """Not if the fixture has been called off since, or is a replay."""
    return fixture.kickoff is not None and abs(fixture.kickoff - kickoff) < SAME_OCCASION


def _overlaid(fixture: Fixture, match: LiveMatch) -> Fixture:
    if match.status is not MatchStatus.FINISHED:
        return replace(fixture, reported=MatchStatus.IN_PLAY)
    is_named = all(goal.name for goal in match.goals)
    return replace(
        fixture,
        score=match.score,
        reported=None,
        events=match.events if is_named or not fixture.events else fixture.events,
        figures=match.figures or fixture.figures,
        ending=None if fixture.is_league else _ending(fixture.ending or TieEnding(), match),
    )


def _ending(recorded: TieEnding, match: LiveMatch) -> TieEnding:
    had_extra_time = bool(match.had_extra_time or recorded.had_extra_time)
    is_timed = all(goal.minute for goal in match.goals)
    return replace(
        recorded,
        had_extra_time=had_extra_time,
        had_shoot_out=match.had_shoot_out or recorded.had_shoot_out,
        normal_time=match.normal_time_score
        if had_extra_time and is_timed
        else recorded.normal_time,
    )
