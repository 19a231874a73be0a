"""Brings news from the sources all the way to what is served."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from inference.bundles.registry import ModelRegistry
from inference.football.records import Fixture
from training.fetch import Fetcher, SourceError
from training.release.publishing import refresh, soundest_served, writer_lock
from training.release.sync_record import SyncRecord, read_sync_record
from training.warehouse.store import WAREHOUSE, UnusableWarehouseError
from training.warehouse.sync import SourceReport, poll_feed, sync


@dataclass(frozen=True, slots=True)
class UpdateReport:
    sources: tuple[SourceReport, ...]
    record: SyncRecord

    @property
    def repairs(self) -> tuple[str, ...]:
        return self.record.repairs

    @property
    def failures(self) -> list[str]:
        return [f"{source.name}: {source.error}" for source in self.sources if source.error]

    @property
    def problems(self) -> list[str]:
        return self.failures + self.record.warnings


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
    if record := read_sync_record(home):
        return record.since
    serving, _, _ = soundest_served(ModelRegistry(home))
    return serving.provenance.checkpoint_season


def poll(
    home: Path, fetcher: Fetcher, now: datetime, fixtures: Collection[Fixture]
) -> UpdateReport:
    """Asks the Premier League feed alone for these fixtures' XIs or scores, and publishes them."""
    with writer_lock(home):
        try:
            report = poll_feed(home / WAREHOUSE, fetcher, now, fixtures)
        except UnusableWarehouseError:
            return update(home, fetcher, now)
        return UpdateReport((report,), refresh(home))
