"""What the served snapshot was made from, so that a sync with nothing new need not rebuild it."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

import msgspec

from inference.bundles.bundle import STARTER
from inference.errors import BundleError
from inference.football.records import History
from inference.football.seasons import season_name
from inference.storage import read_json, write_json
from training.history import stored_history
from training.sources import fpl_core, premier_league
from training.sources.tables import Visit
from training.warehouse.store import WAREHOUSE, open_warehouse

VERSION = 1
SYNC_RECORD = "receipt.json"
SERVED = ("current.json", "presents/*.gz", "bundles/*/*")


@dataclass(frozen=True, slots=True)
class SyncRecord:
    since: int  # The first season that is replayed into the bundle's checkpoint.
    history_digest: str  # From that season on.
    files_digest: str
    facts: int  # How many results, line-ups and odds the served state has taken in.
    fixtures_season: int | None  # None unless the served fixtures are the warehouse's own.
    fixtures_confirmed_at: datetime | None
    shortfall: str | None = None  # What the warehouse lacks, if the old state had to be kept.
    unlisted_season: int | None = None  # One that has results but no squads.
    repairs: tuple[str, ...] = ()  # The damage that this refresh found and mended.
    set_aside: tuple[str, ...] = ()  # A sentence on each bad row that the sources hold now.
    stalled: dict[str, datetime] = field(default_factory=dict)  # Each source's first missed match.

    @property
    def warnings(self) -> list[str]:
        if self.shortfall:
            return [f"Syncing has not brought {self.shortfall}, so the ratings stay as they were."]
        if self.unlisted_season:
            season = season_name(self.unlisted_season)
            return [f"{season} has begun, but no source has its clubs and squads yet."]
        return []


def read_sync_record(home: Path) -> SyncRecord | None:
    """None before the first refresh; a damaged receipt costs no more than a rebuild."""
    try:
        return read_json(home / SYNC_RECORD, SyncRecord, VERSION)
    except BundleError:
        return None


def write_sync_record(home: Path, receipt: SyncRecord) -> None:
    write_json(home / SYNC_RECORD, receipt, VERSION)


def renewed(home: Path, last: SyncRecord) -> SyncRecord | None:
    """The receipt brought up to date, or None if anything that it covers has changed."""
    history = stored_history(home, last.since)
    if (history_digest(history), files_digest(home)) != (last.history_digest, last.files_digest):
        return None
    return confirmed(home, history, replace(last, repairs=()))


def history_digest(history: History) -> str:
    return hashlib.sha256(msgspec.json.encode(history)).hexdigest()


def files_digest(home: Path) -> str:
    """It covers the starter too, which an upgrade may replace."""
    checksum = hashlib.sha256()
    for path in sorted(
        [*STARTER.glob("*"), *(path for each in SERVED for path in home.glob(each))]
    ):
        checksum.update(path.read_bytes())
    return checksum.hexdigest()


def confirmed(home: Path, history: History, receipt: SyncRecord) -> SyncRecord:
    """Notes when a source last showed us the whole of the served fixture list."""
    season = receipt.fixtures_season
    if season is None:
        return receipt
    with open_warehouse(home / WAREHOUSE) as warehouse:
        seen = {visit.url: visit.at for visit in warehouse.rows(Visit) if visit.was_found}
    fixtures = [fixture for fixture in history.fixtures if fixture.season == season]
    to_play = [fixture for fixture in fixtures if fixture.score is None] or fixtures[-1:]
    rounds = {fpl_core.league_address(season, each.gameweek or 0, "matches") for each in to_play}
    moments = [
        min((seen[address] for address in addresses if address in seen), default=None)
        for addresses in (rounds, {premier_league.list_address(season)})
    ]
    return replace(receipt, fixtures_confirmed_at=max(filter(None, moments), default=None))
