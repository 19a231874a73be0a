"""What the served snapshot was made from, so that a sync with nothing new need not rebuild it."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

import msgspec

from inference.bundles.bundle import STARTER
from inference.errors import BundleError
from inference.football.seasons import long_date, season_name
from inference.storage import read_json, write_json
from training.history import JoinedWarehouse, join_stored
from training.sources import football_data, fpl_core

VERSION = 1
SYNC_RECORD = "receipt.json"
SERVED = ("current.json", "presents/*.gz", "bundles/*/*")
NEEDED = (fpl_core.NAME, football_data.NAME)  # Without either, the state knows much less.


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
    drawn_on: tuple[str, ...] = NEEDED  # The needed sources that the served state had in full.

    @property
    def warnings(self) -> list[str]:
        """Each with what can be done about it."""
        warnings = [
            f"{source} answers, but seems to have stopped: its results end before a match on "
            f"{long_date(missed)}. If it has moved, a newer Touchline will know where."
            for source, missed in self.stalled.items()
        ]
        if self.set_aside:
            others = len(self.set_aside) - 1
            warnings.append(
                f"Set aside until its source mends it: {self.set_aside[0]}"
                + (f" `touchline sync` lists {others} more." if others else "")
            )
        if self.shortfall:
            warnings.append(
                f"Syncing has not brought {self.shortfall}, so the ratings stay as they were "
                "until it does. `touchline sync` tries now, and names any source that fails."
            )
        elif self.unlisted_season:
            warnings.append(
                f"{season_name(self.unlisted_season)} has begun, but no source has its clubs and "
                f"squads yet. They will follow the first sync after {fpl_core.NAME} has them."
            )
        return warnings


def read_sync_record(home: Path) -> SyncRecord | None:
    """None before the first refresh; a damaged record costs no more than a rebuild."""
    try:
        return read_json(home / SYNC_RECORD, SyncRecord, VERSION)
    except BundleError:
        return None


def write_sync_record(home: Path, record: SyncRecord) -> None:
    write_json(home / SYNC_RECORD, record, VERSION)


def renewed(home: Path, last: SyncRecord) -> SyncRecord | None:
    """The record brought up to date, or None if the snapshot must be rebuilt."""
    joined = join_stored(home, last.since)
    digests = history_digest(joined), files_digest(home)
    is_released = last.shortfall and joined.whole_sources.issuperset(last.drawn_on)
    if is_released or digests != (last.history_digest, last.files_digest):
        return None
    return with_findings(replace(last, repairs=()), joined)


def history_digest(joined: JoinedWarehouse) -> str:
    return hashlib.sha256(msgspec.json.encode((joined.history, joined.europe))).hexdigest()


def files_digest(home: Path) -> str:
    """It covers the starter too, which an upgrade may replace."""
    checksum = hashlib.sha256()
    for path in sorted(
        [*STARTER.glob("*"), *(path for each in SERVED for path in home.glob(each))]
    ):
        checksum.update(path.read_bytes())
    return checksum.hexdigest()


def with_findings(record: SyncRecord, joined: JoinedWarehouse) -> SyncRecord:
    """Adds what the latest sync showed of the sources, which changes nothing that is served."""
    confirmed_at = joined.fixtures_confirmed_at.get(record.fixtures_season or 0)
    return replace(
        record,
        fixtures_confirmed_at=confirmed_at or record.fixtures_confirmed_at,
        set_aside=tuple(joined.set_aside),
        stalled=joined.stalled,
    )
