"""The record of retraining, which outlives a restart and sets the cooldown and the weekly run."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from bot.services import Services

WEEK = timedelta(days=7)
COOLDOWN = timedelta(hours=6)
FAILED_COOLDOWN = timedelta(minutes=10)
FAILED_RETRY = timedelta(days=1)


class Event(StrEnum):
    FIRST_START = "first start"  # The first week is counted from here.
    UNFINISHED = "unfinished"  # Written before a run, so that a kill counts as a failure.
    PROMOTED = "promoted"
    REFUSED = "refused"


@dataclass(frozen=True, slots=True)
class Entry:
    at: datetime
    event: Event

    @property
    def cooldown_ends(self) -> datetime:
        waits = {Event.FIRST_START: timedelta(), Event.UNFINISHED: FAILED_COOLDOWN}
        return self.at + waits.get(self.event, COOLDOWN)

    @property
    def next_weekly(self) -> datetime:
        return self.at + (FAILED_RETRY if self.event is Event.UNFINISHED else WEEK)


def last_entry(services: Services) -> Entry | None:
    with services.store.reading() as db:
        row = db.execute("select at, kind from model_events order by id desc limit 1").fetchone()
    return Entry(datetime.fromisoformat(row[0]), Event(row[1])) if row else None


def write_entry(services: Services, event: Event) -> Entry:
    entry = Entry(services.clock(), event)
    with services.store.writing() as db:
        db.execute(
            "insert into model_events (at, kind) values (?, ?)", [entry.at.isoformat(), event]
        )
    return entry
