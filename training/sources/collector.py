"""Brings one source's files into the warehouse, asking only for those that may have changed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import IO, Protocol, TypeVar
from zoneinfo import ZoneInfo

from inference.football.seasons import season_of, season_start
from training.fetch import (
    DEFAULT_MAX_BYTES,
    Fetcher,
    NotFoundError,
    SourceError,
    UnreachableError,
    short_address,
)
from training.sources.reading import FormatError, MissingColumnsError
from training.sources.tables import Row, Visit

R = TypeVar("R", bound=Row)
Reader = Callable[[IO[bytes]], Iterable[Row]]

UK_TIME = ZoneInfo("Europe/London")
SETTLED_RECHECK = timedelta(days=7)
MISSING_RECHECK = timedelta(days=1)
LEAST_SHARE_KEPT = 0.9  # A list of players or matches that shrinks below this was cut short.
MOST_REFUSALS = 8  # After this many failed downloads the source is left until the next sync.


class RowStore(Protocol):
    """Where rows are kept between syncs."""

    def rows(self, kind: type[R], *key: int) -> list[R]: ...

    def save(self, rows: Iterable[Row]) -> set[type[Row]]: ...


@dataclass
class Collector:
    """One source's sync. A bad file is noted in `problems`, and the next one is tried."""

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
        self.visits = {visit.url: visit for visit in self.warehouse.rows(Visit)}
        self.unsaved: list[Visit] = []
        self.was_unreachable = False
        self.refusals = 0

    @property
    def season(self) -> int:
        return season_of(self.now)

    def seasons(self, first: int) -> range:
        return range(max(first, self.since), self.season + 1)

    def pull(
        self,
        url: str,
        read: Reader,
        *,
        settles: datetime | None = None,
        optional: bool = False,
        max_bytes: int = DEFAULT_MAX_BYTES,
    ) -> bool:
        """Saves the rows of a file that has changed, and says whether any of them was new.

        A file seen after it `settles` is asked about only weekly. An optional file may be
        missing, unless we have had it before.
        """
        visit = self.visits.get(url)
        if visit and settles and not self.thorough and self._is_fresh(visit, settles):
            self._note(visit)
            return False
        try:
            return self._fetch(url, read, visit.tag if visit else None, max_bytes)
        except UnreachableError as error:
            if self.was_unreachable:  # Twice running: the host is down, not just one file.
                raise
            self.was_unreachable = True
            self._complain(url, error)
            return False
        except SourceError as error:
            if isinstance(error, NotFoundError) and optional and not self.holds(url):
                self._remember(Visit(url, self.now, False, None))
            else:
                self._complain(url, error)
            return False

    def pull_pinned(self, url: str, read: Reader, max_bytes: int = DEFAULT_MAX_BYTES) -> None:
        """Saves the rows of a file that never changes, because its address names a commit."""
        if self.holds(url) and not self.thorough:
            self.found = True
        else:
            self.pull(url, read, max_bytes=max_bytes)

    def holds(self, url: str) -> bool:
        return url in self.visits and self.visits[url].was_found

    def save(self, rows: Iterable[Row]) -> bool:
        changed = bool(self.warehouse.save(rows) - {Visit})
        self.changed |= changed
        return changed

    def _is_fresh(self, visit: Visit, settles: datetime) -> bool:
        recheck = SETTLED_RECHECK if visit.was_found else MISSING_RECHECK
        return settles <= visit.at <= self.now < visit.at + recheck

    def _fetch(self, url: str, read: Reader, tag: str | None, max_bytes: int) -> bool:
        download = self.fetcher.download(url, tag, max_bytes)
        self.was_unreachable = False
        if download is None:
            self._remember(Visit(url, self.now, True, tag))
            return False
        rows: list[Row] = []
        with download.file:
            try:
                rows.extend(read(download.file))
            except MissingColumnsError as error:
                self._complain(url, error)
                download = replace(download, tag=None)  # So that every sync says so.
        visit = Visit(url, self.now, True, download.tag)
        changed = self.save([*rows, visit])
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

    def _complain(self, url: str, error: SourceError) -> None:
        """Unreadable files never stop a sync: one renamed column spoils a file a gameweek."""
        if isinstance(error, FormatError):
            self.problems.append(f"{short_address(url)} {error}.")
            return
        self.refusals += 1
        if self.refusals > MOST_REFUSALS:
            raise SourceError("Its other files were not tried.")
        self.problems.append(str(error))


def season_end(season: int) -> datetime:
    return season_start(season + 1)
