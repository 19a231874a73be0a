"""Brings the warehouse up to date. Each source succeeds or fails alone."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from inference.football.records import Fixture
from training.fetch import Fetcher, SourceError
from training.sources import (
    fbref_logs,
    fbref_players,
    football_data,
    fpl_core,
    id_map,
    premier_league,
    understat,
)
from training.sources.collector import Collector, RowStore
from training.sources.tables import FeedMatchRow, SourceStatus
from training.warehouse.store import (
    UnusableWarehouseError,
    WarehouseError,
    create_warehouse,
    open_warehouse,
)


class Source(Protocol):
    NAME: str

    def collect(self, collector: Collector) -> None: ...


LIVE: tuple[Source, ...] = (fpl_core, football_data, premier_league)
HISTORY: tuple[Source, ...] = (understat, id_map, fbref_logs, fbref_players)


@dataclass(frozen=True, slots=True)
class SourceReport:
    name: str
    changed: bool
    published: bool  # False if it has nothing at all for these seasons.
    requests: int
    error: str | None
    missing: tuple[str, ...]  # Addresses with nothing at them yet, which is no failure.


@dataclass(frozen=True, slots=True)
class SyncReport:
    sources: tuple[SourceReport, ...]
    rebuilt: bool = False  # The warehouse was damaged or out of date, and was started afresh.

    @property
    def changed(self) -> bool:
        return any(source.changed for source in self.sources)

    @property
    def failures(self) -> tuple[SourceReport, ...]:
        return tuple(source for source in self.sources if source.error)


def sync(
    path: Path,
    fetcher: Fetcher,
    now: datetime,
    *,
    live_since: int | None = None,
    feed: bool = True,
    thorough: bool = False,
    on_progress: Callable[[str, float], None] = lambda source, share: None,
) -> SyncReport:
    """Syncs every source or, given `live_since`, only the live ones from that season on.

    A thorough sync also asks about files that have settled, as one from a folder always does.
    """
    fetcher.check()
    sources = LIVE + HISTORY if live_since is None else LIVE
    reports = []
    with _sole_sync(path):
        rebuilt = _prepare(path)
        with open_warehouse(path) as warehouse:
            for source in sources:
                if source is premier_league and not feed:
                    continue
                progress = partial(on_progress, source.NAME)
                ask_all = thorough or fetcher.folder is not None
                collector = Collector(fetcher, warehouse, now, live_since or 0, ask_all, progress)
                progress(0)
                reports.append(_run(source.NAME, partial(_collect, source), collector))
                progress(1)
    return SyncReport(tuple(reports), rebuilt)


def poll_team_sheets(
    path: Path, fetcher: Fetcher, now: datetime, fixtures: Collection[Fixture]
) -> SourceReport:
    """Asks the Premier League feed about these fixtures' XIs only: one request for each."""

    def poll(collector: Collector) -> None:
        for season in {fixture.season for fixture in fixtures}:
            wanted = {(fixture.home, fixture.away) for fixture in fixtures}
            if len(_feed_matches(collector.warehouse, season, wanted)) < len(wanted):
                premier_league.collect_matches(collector, season)
            matches = _feed_matches(collector.warehouse, season, wanted)
            premier_league.collect_sheets(collector, season, matches)

    with open_warehouse(path) as warehouse:
        return _run(premier_league.NAME, poll, Collector(fetcher, warehouse, now))


def source_statuses(path: Path) -> list[SourceStatus]:
    """How each source that has been tried has fared; nothing before the first sync."""
    if not path.exists():
        return []
    with open_warehouse(path) as warehouse:
        return warehouse.rows(SourceStatus)


def _feed_matches(
    warehouse: RowStore, season: int, wanted: Collection[tuple[str, str]]
) -> list[FeedMatchRow]:
    matches = warehouse.rows(FeedMatchRow, season)
    return [match for match in matches if (match.home, match.away) in wanted]


@contextmanager
def _sole_sync(path: Path) -> Iterator[None]:
    try:
        lock = FileLock(path.with_name(f"{path.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise WarehouseError(f"Another sync is already updating {path}.") from None
    except OSError as error:
        raise WarehouseError(f"{path.parent} could not be used: {error.strerror}.") from error
    with lock:
        yield


def _prepare(path: Path) -> bool:
    """Makes sure of a sound warehouse, and says whether an unsound one had to go."""
    existed = path.exists()
    try:
        with open_warehouse(path) as warehouse:
            warehouse.check()
    except UnusableWarehouseError:
        create_warehouse(path)
        return existed
    return False


def _collect(source: Source, collector: Collector) -> None:
    source.collect(collector)
    # Only the season now starting can be unpublished, and mirrors do not carry the feed.
    is_due = source is not premier_league and collector.since < collector.season
    if is_due and collector.missing and not collector.found and not collector.problems:
        raise SourceError(f"None of its files was found, such as {collector.missing[0]}.")


def _run(name: str, collect: Callable[[Collector], None], collector: Collector) -> SourceReport:
    requests_before = collector.fetcher.requests
    try:
        collect(collector)
    except SourceError as error:
        collector.problems.append(str(error))
    report = SourceReport(
        name,
        collector.changed,
        collector.found,
        collector.fetcher.requests - requests_before,
        _summary(collector.problems),
        tuple(collector.missing),
    )
    collector.warehouse.save([*collector.unsaved, _status(report, collector)])
    return report


def _summary(problems: list[str]) -> str | None:
    if len(problems) > 1:
        return f"{problems[0]} ({len(problems) - 1} more failed.)"
    return problems[0] if problems else None


def _status(report: SourceReport, collector: Collector) -> SourceStatus:
    """The new status; the warehouse keeps the stored value wherever this one has None."""
    now = collector.now
    failures = {status.name: status.failures for status in collector.warehouse.rows(SourceStatus)}
    return SourceStatus(
        report.name,
        last_success=now if report.published and not report.error else None,
        last_change=now if report.changed else None,
        changed=report.changed,
        failures=failures.get(report.name, 0) + 1 if report.error else 0,
    )
