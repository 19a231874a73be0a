"""The record of retraining, which outlives a restart and sets the cooldown and the weekly run."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from bot.jobs.failures import record_failure, record_success
from bot.jobs.tasks import Task, TaskDone
from bot.jobs.worker import OccupiedError, TaskError, Worker, note_repairs
from bot.services import Services
from inference.bundles.bundle import STARTER, Bundle

WEEK = timedelta(days=7)
COOLDOWN = timedelta(hours=6)
FAILED_COOLDOWN = timedelta(minutes=10)
FAILED_RETRY = timedelta(days=1)

log = logging.getLogger(__name__)

AREA = "retraining"
RUNNING = "A retrain is already running. Its result will be in my status."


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


def last_entry(services: Services) -> RetrainEntry | None:
    with services.store.reading() as db:
        row = db.execute("select at, kind from model_events order by id desc limit 1").fetchone()
    return RetrainEntry(datetime.fromisoformat(row[0]), RetrainEvent(row[1])) if row else None


def write_entry(services: Services, event: RetrainEvent) -> RetrainEntry:
    entry = RetrainEntry(services.clock(), event)
    with services.store.writing() as db:
        db.execute(
            "insert into model_events (at, kind) values (?, ?)", [entry.at.isoformat(), event]
        )
    return entry


class Retraining:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._running = threading.Lock()

    @property
    def is_running(self) -> bool:
        return self._running.locked()

    def run(self, on_step: Callable[[str], None] = log.info) -> TaskDone:
        if not self._running.acquire(blocking=False):
            raise OccupiedError(RUNNING)
        try:
            return self._run(on_step)
        finally:
            self._running.release()

    def _run(self, on_step: Callable[[str], None]) -> TaskDone:
        services, runner = self._services, self._services.shared(Worker)
        write_entry(services, RetrainEvent.UNFINISHED)
        try:
            done = runner.run(Task.RETRAIN, queue=True, on_step=on_step)
        except TaskError as error:
            if not runner.is_stopping:
                record_failure(services, AREA, str(error))
            raise
        note_repairs(services, done.repairs)
        if done.verdict and done.verdict.objections:
            write_entry(services, RetrainEvent.REFUSED)
            record_failure(services, AREA, f"Refused: {'; '.join(done.verdict.objections)}.")
        else:
            write_entry(services, RetrainEvent.PROMOTED)
            record_success(services, AREA)
        return done


def model_name(bundle: Bundle | None) -> str:
    is_starter = bundle is None or bundle.folder == STARTER
    return f"Model {bundle.name}" if bundle and not is_starter else "The starter model"
