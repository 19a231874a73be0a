"""Runs one retrain at a time, and keeps the record that sets the cooldown and the weekly run."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from bot.jobs.failures import FailureLog
from bot.jobs.tasks import Task, TaskDone
from bot.jobs.worker import OccupiedError, TaskError, Worker
from bot.settings import Clock
from bot.store.database import Store
from inference.bundles.bundle import STARTER, Bundle

log = logging.getLogger(__name__)

AREA = "retraining"
RUNNING = "A retrain is already running. Its result will be in my status."
WEEK = timedelta(days=7)
COOLDOWN = timedelta(hours=6)
FAILED_COOLDOWN = timedelta(minutes=10)
FAILED_RETRY = timedelta(days=1)


class RetrainEvent(StrEnum):
    FIRST_START = "first start"  # The first week is counted from here.
    UNFINISHED = "unfinished"  # Written before a run, so that a kill counts as a failure.
    PROMOTED = "promoted"
    REFUSED = "refused"


@dataclass(frozen=True, slots=True)
class RetrainEntry:
    at: datetime
    event: RetrainEvent

    @property
    def cooldown_ends(self) -> datetime:
        waits = {RetrainEvent.FIRST_START: timedelta(), RetrainEvent.UNFINISHED: FAILED_COOLDOWN}
        return self.at + waits.get(self.event, COOLDOWN)

    @property
    def next_weekly(self) -> datetime:
        return self.at + (FAILED_RETRY if self.event is RetrainEvent.UNFINISHED else WEEK)


class Retraining:
    def __init__(self, store: Store, worker: Worker, failures: FailureLog, clock: Clock) -> None:
        self._store = store
        self._worker = worker
        self._failures = failures
        self._clock = clock
        self._running = threading.Lock()

    @property
    def is_running(self) -> bool:
        return self._running.locked()

    def last_entry(self) -> RetrainEntry | None:
        """One from the future was written by a wrong clock, and would put off every retrain."""
        now = self._clock().isoformat()
        with self._store.reading() as db:
            rows = db.table("model_events").rows_where(
                "at <= ?", [now], "at desc, id desc", limit=1
            )
            row = next(rows, None)
        if row is None:
            return None
        return RetrainEntry(datetime.fromisoformat(row["at"]), RetrainEvent(row["kind"]))

    def is_week_up(self) -> bool:
        """The first time that this is asked starts the first week."""
        entry = self.last_entry() or self._write(RetrainEvent.FIRST_START)
        return self._clock() >= entry.next_weekly

    def run(self, on_step: Callable[[str], None] = log.info) -> TaskDone:
        if not self._running.acquire(blocking=False):
            raise OccupiedError(RUNNING)
        try:
            return self._run(on_step)
        finally:
            self._running.release()

    def _run(self, on_step: Callable[[str], None]) -> TaskDone:
        self._write(RetrainEvent.UNFINISHED)
        try:
            done = self._worker.run(Task.RETRAIN, queue=True, on_step=on_step)
        except TaskError as error:
            if not self._worker.is_stopping:
                self._failures.failed(AREA, str(error))
            raise
        if done.verdict and done.verdict.objections:
            self._write(RetrainEvent.REFUSED)
            self._failures.failed(AREA, f"Refused: {'; '.join(done.verdict.objections)}.")
        else:
            self._write(RetrainEvent.PROMOTED)
            self._failures.succeeded(AREA)
        return done

    def _write(self, event: RetrainEvent) -> RetrainEntry:
        entry = RetrainEntry(self._clock(), event)
        with self._store.writing() as db:
            db.table("model_events").insert({"at": entry.at.isoformat(), "kind": event.value})
        return entry


def model_name(bundle: Bundle | None) -> str:
    is_starter = bundle is None or bundle.folder == STARTER
    return f"Model {bundle.name}" if bundle and not is_starter else "The starter model"
