"""Brings news from the sources all the way to what is served."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from inference.bundles.registry import ModelRegistry
from inference.football.records import Fixture
from training.fetch import Fetcher, SourceError
from training.release.publishing import refresh, soundest_served, writer_lock
from training.release.sync_record import SyncRecord, read_sync_record
from training.sources import premier_league
from training.sources.collector import Collector
from training.warehouse.store import WAREHOUSE, open_warehouse
from training.warehouse.sync import SourceReport, poll_team_sheets, sync

OVERDUE = timedelta(minutes=30)  # With no XIs this near kick-off, a match may be off.


@dataclass(frozen=True, slots=True)
class UpdateReport:
    sources: tuple[SourceReport, ...]
    receipt: SyncRecord

    @property
    def failures(self) -> list[str]:
        return [f"{source.name}: {source.error}" for source in self.sources if source.error]

    @property
    def problems(self) -> list[str]:
        return self.failures + self.receipt.warnings


def update(
    home: Path,
    fetcher: Fetcher,
    now: datetime,
    *,
    feed: bool = True,
    with_history: bool = False,
    thorough: bool = False,
    on_progress: Callable[[str, float], None] = lambda source, share: None,
) -> UpdateReport:
    """Syncs and publishes. Serving needs only the live sources; training needs the history."""
    with writer_lock(home):
        since = None if with_history else _first_replayed_season(home)
        try:
            report = sync(
                home / WAREHOUSE,
                fetcher,
                now,
                live_since=since,
                feed=feed,
                thorough=thorough,
                on_progress=on_progress,
            )
        except SourceError:
            refresh(home)  # Damage can be mended offline.
            raise
        return UpdateReport(report.sources, refresh(home))


def _first_replayed_season(home: Path) -> int:
    if receipt := read_sync_record(home):
        return receipt.since
    serving, _, _ = soundest_served(ModelRegistry(home))
    return serving.provenance.checkpoint_season


def poll(
    home: Path, fetcher: Fetcher, now: datetime, fixtures: Collection[Fixture]
) -> UpdateReport:
    """Asks the Premier League feed alone for these fixtures' XIs or scores, and publishes them."""
    with writer_lock(home):
        overdue = [each for each in fixtures if each.kickoff and each.kickoff - OVERDUE <= now]
        failure = _read_lists(home, fetcher, now, {fixture.season for fixture in overdue})
        unannounced = [each for each in fixtures if not (each.home_sheet and each.away_sheet)]
        report = poll_team_sheets(home / WAREHOUSE, fetcher, now, unannounced)
        return UpdateReport((replace(report, error=report.error or failure),), refresh(home))


def _read_lists(
    home: Path, fetcher: Fetcher, now: datetime, seasons: Collection[int]
) -> str | None:
    """Returns any failure, for the XIs are worth asking about even without the match list."""
    try:
        with open_warehouse(home / WAREHOUSE) as warehouse:
            for season in seasons:
                premier_league.collect_matches(Collector(fetcher, warehouse, now), season)
    except SourceError as error:
        return str(error)
    return None
