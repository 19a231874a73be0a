"""Brings the warehouse up to date. Each source succeeds or fails alone."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from inference.bundles.europe import first_replayed_season
from inference.football.records import Fixture
from inference.football.seasons import season_of
from training.fetch import Fetcher, SourceError
from training.sources import (
    fbref_logs,
    fbref_players,
    feed_cups,
    football_data,
    fpl_core,
    id_map,
    openfootball,
    other_leagues,
    premier_league,
    understat,
)
from training.sources.collector import Collector
from training.sources.tables import MatchRow, SourceStatus
from training.warehouse.store import (
    UnusableWarehouseError,
    Warehouse,
    WarehouseError,
    create_warehouse,
    open_warehouse,
)


class Source(Protocol):
    NAME: str

    def collect(self, collector: Collector) -> None: ...


LIVE: tuple[Source, ...] = (fpl_core, football_data, premier_league)
EUROPE: tuple[Source, ...] = (other_leagues, openfootball)
HISTORY: tuple[Source, ...] = (understat, id_map, fbref_logs, fbref_players)
OVERDUE = timedelta(minutes=30)  # With no XIs this near kick-off, a match may be off.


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

    Of other leagues and the cups it takes only what the packaged ratings have not seen.
    A thorough sync also asks about files that have settled, as one from a folder always does.
    """
    sources = LIVE + HISTORY if live_since is None else LIVE
    firsts: dict[Source, int | None] = dict.fromkeys(sources, live_since or 0)
    firsts |= dict.fromkeys(EUROPE, min(first_replayed_season(), season_of(now)))
    if not feed:
        firsts[premier_league] = None
    return _sync(path, fetcher, now, firsts, thorough, on_progress)


def sync_european_history(path: Path, fetcher: Fetcher, now: datetime) -> SyncReport:
    """All that Europe's packaged ratings were made from, which only refits and backtests need."""
    return _sync(path, fetcher, now, dict.fromkeys(EUROPE, 0), False, lambda source, share: None)


def _sync(
    path: Path,
    fetcher: Fetcher,
    now: datetime,
    first_seasons: Mapping[Source, int | None],  # None for a source that is switched off.
    thorough: bool,
    on_progress: Callable[[str, float], None],
) -> SyncReport:
    fetcher.check()
    reports = []
    with _sole_sync(path):
        rebuilt = _prepare(path)
        with open_warehouse(path) as warehouse:
            for source, since in first_seasons.items():
                if since is None:
                    # Kept, its rows could never be corrected.
                    stored = [each.url for each in warehouse.visits() if each.source == source.NAME]
                    warehouse.forget(stored)
                    continue
                progress = partial(on_progress, source.NAME)
                ask_all = thorough or fetcher.folder is not None
                collector = Collector(
                    source.NAME, fetcher, warehouse, now, since, ask_all, progress
                )
                progress(0)
                reports.append(_run(partial(_collect, source), collector, warehouse))
                progress(1)
    return SyncReport(tuple(reports), rebuilt)


def poll_feed(
    path: Path, fetcher: Fetcher, now: datetime, fixtures: Collection[Fixture]
) -> SourceReport:
    """Asks the Premier League feed about these fixtures only: their XIs, and then their status."""
    with open_warehouse(path) as warehouse:
        collector = Collector(premier_league.NAME, fetcher, warehouse, now)
        return _run(partial(_poll, fixtures, now), collector, warehouse)


def _poll(fixtures: Collection[Fixture], now: datetime, collector: Collector) -> None:
    overdue = [each for each in fixtures if each.kickoff and each.kickoff - OVERDUE <= now]
    _poll_league(collector, [each for each in fixtures if each.is_league], overdue)
    feed_cups.poll(collector, [each for each in fixtures if not each.is_league], overdue)


def _poll_league(
    collector: Collector, fixtures: Collection[Fixture], overdue: Collection[Fixture]
) -> None:
    for season in {fixture.season for fixture in fixtures}:
        listed = {(row.home, row.away) for row in collector.rows(MatchRow, season)}
        if any((each.home, each.away) not in listed or each in overdue for each in fixtures):
            premier_league.collect_matches(collector, season)
        wanted = {
            (each.home, each.away) for each in fixtures if not (each.home_sheet and each.away_sheet)
        }
        rows = collector.rows(MatchRow, season)
        premier_league.collect_sheets(
            collector, [row for row in rows if (row.home, row.away) in wanted]
        )


def source_statuses(path: Path) -> list[SourceStatus]:
    """How each source that has been tried has fared; nothing before the first sync."""
    if not path.exists():
        return []
    with open_warehouse(path) as warehouse:
        return warehouse.statuses()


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
    if source is premier_league:
        feed_cups.collect(collector)
    collector.drop_the_rest()
    # Only the season now starting can be unpublished, and a mirror may lack the feed or Europe.
    is_due = source not in (premier_league, *EUROPE) and collector.since < collector.season
    if is_due and collector.missing and not collector.found and not collector.problems:
        raise SourceError(f"None of its files was found, such as {collector.missing[0]}.")


def _run(
    collect: Callable[[Collector], None], collector: Collector, warehouse: Warehouse
) -> SourceReport:
    requests_before = collector.fetcher.requests
    try:
        collect(collector)
    except SourceError as error:
        collector.problems.append(str(error))
    report = SourceReport(
        collector.source,
        collector.changed,
        collector.found,
        collector.fetcher.requests - requests_before,
        _summary(collector.problems),
        tuple(collector.missing),
    )
    statuses = {status.name: status for status in warehouse.statuses()}
    last = statuses.get(report.name, SourceStatus(report.name))
    warehouse.save_status(_status(report, last, collector.now), collector.unsaved)
    return report


def _summary(problems: list[str]) -> str | None:
    if len(problems) > 1:
        return f"{problems[0]} ({len(problems) - 1} more failed.)"
    return problems[0] if problems else None


def _status(report: SourceReport, last: SourceStatus, now: datetime) -> SourceStatus:
    def latest(happened: bool, before: datetime | None) -> datetime | None:
        """A moment after now was written by a clock that was wrong."""
        return now if happened else before and min(before, now)

    return SourceStatus(
        report.name,
        last_success=latest(report.published and not report.error, last.last_success),
        last_change=latest(report.changed, last.last_change),
        changed=report.changed,
        failures=last.failures + 1 if report.error else 0,
    )
