"""Keeps the warehouse's copy of one source the same as the source, asking as little as it can."""

import zlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Protocol, TypeVar

from msgspec.structs import replace

from inference.football.seasons import season_of, season_start
from training.fetch import (
    DEFAULT_MAX_BYTES,
    Fetcher,
    NotFoundError,
    SourceError,
    UnreachableError,
    short_address,
)
from training.sources.reading import FormatError, SourceFile
from training.sources.tables import NO_SEASON, Row, Visit

R = TypeVar("R", bound=Row)
Reader = Callable[[SourceFile], Iterable[Row]]

NO_REST, DAY, WEEK = timedelta(), timedelta(days=1), timedelta(weeks=1)
MOST_REFUSALS = 8  # After this many failed downloads the source is left until the next sync.


class RowStore(Protocol):
    """Where rows are kept between syncs."""

    def rows_with_visits(self, kind: type[R], season: int) -> Iterable[tuple[Visit, R]]: ...

    def visits(self) -> list[Visit]: ...

    def replace(self, visit: Visit, rows: Iterable[Row]) -> bool: ...

    def forget(self, urls: Collection[str]) -> bool: ...


@dataclass
class Collector:
    """One source's sync. A file that fails keeps its rows, and is noted in `problems`."""

    source: str
    fetcher: Fetcher
    warehouse: RowStore
    now: datetime
    since: int = 0
    thorough: bool = False  # Ask even about files that have settled.
    on_progress: Callable[[float], None] = lambda share: None
    changed: bool = False
    found: bool = False
    problems: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.visits = {
            each.url: each for each in self.warehouse.visits() if each.source == self.source
        }
        self.unsaved: list[Visit] = []  # Those that changed no row.
        self._wanted: set[str] = set()
        self._asked: set[str] = set()
        self._answered: set[int] = set()  # The seasons for which the source has shown a file.
        self._was_unreachable = False
        self._refusals = 0
        self._has_given_up = False  # On dispensable files.

    @property
    def season(self) -> int:
        return season_of(self.now)

    def seasons(self, first: int) -> range:
        return range(max(first, self.since), self.season + 1)

    def rows(self, kind: type[R], season: int) -> list[R]:
        """This source's own."""
        found = self.warehouse.rows_with_visits(kind, season)
        return [row for visit, row in found if visit.source == self.source]

    def holds(self, url: str) -> bool:
        return url in self.visits and self.visits[url].was_found

    def holds_season(self, season: int) -> bool:
        return any(visit.was_found and visit.season == season for visit in self.visits.values())

    def has_rested(self, url: str) -> bool:
        """Whether this sync has passed over the file without asking."""
        return url in self._wanted and url not in self._asked

    def pull(
        self,
        url: str,
        read: Reader,
        season: int,
        *,
        settles: datetime | None = None,
        rest: timedelta = NO_REST,
        optional: bool = False,
        expected: bool = True,
        conditional: bool = True,
        max_bytes: int = DEFAULT_MAX_BYTES,
    ) -> bool:
        """Replaces the rows of a file that has changed, and says whether they differ.

        A file is left to `rest` after each visit. Once seen after it `settles`, it is asked about
        weekly, or daily while it is `expected` but missing. One that is faulty or has just changed
        is always asked about. An optional file may be missing, unless we have had it before.
        """
        self._wanted.add(url)
        last = self.visits.get(url)
        if last and not self.thorough and self._is_fresh(last, settles, rest, expected):
            self._note(last)
            return False
        self._asked.add(url)
        visit = (
            replace(last, at=self.now, was_altered=False)
            if last
            else Visit(url, self.source, season, self.now)
        )
        try:
            return self._fetch(visit, read, visit.tag if conditional else None, max_bytes)
        except NotFoundError as error:
            if optional and not self.holds(url):
                self._remember(replace(visit, was_found=False, faults=()))
                return False
            self.problems.append(str(error))
            if season != NO_SEASON:  # A pinned file's rows cannot have become wrong.
                self._wanted.remove(url)
                self._drop([url])
        except FormatError as error:
            self.problems.append(f"{short_address(url)} {error}.")
        except SourceError as error:
            self._note_refusal(error)
        return False

    def pull_dispensable(
        self,
        url: str,
        read: Reader,
        season: int,
        subject: str,
        settles: datetime,
        *,
        conditional: bool = True,
    ) -> None:
        """Pulls a file whose failure is only a fault in that file, and none of the source's."""
        if self._has_given_up:
            self._wanted.add(url)
            return
        earlier, self.problems = self.problems, []
        try:
            self.pull(url, read, season, settles=settles, optional=True, conditional=conditional)
        except SourceError as error:
            self.problems.append(str(error))
            self._has_given_up = True
        failures, self.problems = self.problems, earlier
        if failures:
            reason = failures[0].removeprefix(short_address(url)).strip(" .")
            last = self.visits.get(url) or Visit(url, self.source, season, self.now, False)
            self._wanted.add(url)
            self._remember(replace(last, tag=None, faults=(f"{reason}, for the {subject}",)))

    def pull_pinned(self, url: str, read: Reader, max_bytes: int = DEFAULT_MAX_BYTES) -> None:
        """Saves the rows of a file that never changes, because its address names a commit."""
        if self.holds(url) and not self.thorough:
            self._wanted.add(url)
            self.found = True
        else:
            self.pull(url, read, NO_SEASON, max_bytes=max_bytes)

    def drop_the_rest(self) -> None:
        """After a whole pass, lets go of the files that have gone or that it no longer wanted."""
        self._drop(self.visits.keys() - self._wanted)

    def _drop(self, urls: Iterable[str]) -> None:
        """A season of which the source shows nothing is an outage, not a correction, and stays."""
        gone = [
            url for url in urls if url in self.visits and self.visits[url].season in self._answered
        ]
        self.changed |= self.warehouse.forget(gone)
        for url in gone:
            del self.visits[url]

    def _is_fresh(
        self, visit: Visit, settles: datetime | None, rest: timedelta, expected: bool
    ) -> bool:
        """Never if the visit is dated after now, by a clock that was wrong."""
        if visit.faults or visit.was_altered or self.now < visit.at:
            return False
        if settles is None or visit.at < settles:
            return self.now < visit.at + rest
        if expected and not visit.was_found:
            return self.now < visit.at + DAY
        return _week_of(visit.url, visit.at) == _week_of(visit.url, self.now)

    def _fetch(self, visit: Visit, read: Reader, tag: str | None, max_bytes: int) -> bool:
        download = self.fetcher.download(visit.url, tag, max_bytes)
        self._was_unreachable = False
        self._answered.add(visit.season)
        if download is None:
            self._remember(visit)
            return False
        with download.file:
            file = SourceFile(download.file)
            rows = list(read(file))
        faults = tuple(dict.fromkeys(file.faults))
        visit = replace(visit, was_found=True, tag=download.tag, faults=faults)
        changed = self.warehouse.replace(visit, rows)
        self.changed |= changed
        if changed and visit.url in self.visits:
            self._remember(replace(visit, was_altered=True))
        else:
            self._note(visit)
        return changed

    def _remember(self, visit: Visit) -> None:
        self.unsaved.append(visit)
        self._note(visit)

    def _note(self, visit: Visit) -> None:
        self.visits[visit.url] = visit
        self.found |= visit.was_found
        if not visit.was_found:
            self.missing.append(short_address(visit.url))

    def _note_refusal(self, error: SourceError) -> None:
        if isinstance(error, UnreachableError):
            if self._was_unreachable:  # Twice running: the host is down, not just one file.
                raise error
            self._was_unreachable = True
        self._refusals += 1
        if self._refusals > MOST_REFUSALS:
            raise SourceError("Its other files were not tried.")
        self.problems.append(str(error))


def _week_of(url: str, moment: datetime) -> int:
    """Each file's week starts on a day of its own, so that no day has to ask about them all."""
    return (moment.toordinal() + zlib.crc32(url.encode())) // WEEK.days


def season_end(season: int) -> datetime:
    return season_start(season + 1)
