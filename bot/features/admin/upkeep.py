"""Keeps the data and the model fresh: syncs, polls around kick-offs, and retrains weekly."""

import asyncio
import logging
import threading
from collections.abc import Sequence
from contextlib import suppress

from bot.features.admin.retraining import RetrainEvent, Retraining, last_entry, write_entry
from bot.features.matchday.freshness import fixture_list_fault
from bot.jobs import timetable
from bot.jobs.failures import record_failure, record_success
from bot.jobs.scheduler import Job
from bot.jobs.tasks import Task
from bot.jobs.timetable import Interval, Timetable
from bot.jobs.worker import OccupiedError, TaskError, Worker, note_repairs
from inference.bundles.registry import ModelRegistry
from inference.errors import TouchlineError
from inference.football.records import Fixture

log = logging.getLogger(__name__)

AREAS = {Task.SYNC: "sync", Task.POLL: "team news"}


class UpkeepJob(Job):
    """A job can last minutes, so it gets a thread of its own and not one of the shared few."""

    _worker: threading.Thread | None = None

    async def start(self) -> None:
        self._runner = self.services.shared(Worker)
        self._timetable = self.services.shared(Timetable)
        self._timetable.is_kept = not self.services.settings.offline

    async def tick(self) -> None:
        if self._timetable.is_kept and not (self._worker and self._worker.is_alive()):
            self._worker = threading.Thread(target=self._work, name="upkeep", daemon=True)
            self._worker.start()

    async def stop(self) -> None:
        self._runner.stop()
        await self.finished()

    async def finished(self) -> None:
        """Waits for the job in hand, if there is one."""
        if self._worker:
            await asyncio.to_thread(self._worker.join)

    def _work(self) -> None:
        try:
            self._do_what_is_due()
        except TouchlineError as error:
            log.error("Upkeep could not go on: %s", error)
            self._note_breakdown(str(error))
        except Exception:  # Nobody watches this thread, so the owner must hear of it.
            log.exception("Upkeep failed unexpectedly")
            self._note_breakdown("It failed unexpectedly; see the log.")
        else:
            record_success(self.services, "upkeep")

    def _note_breakdown(self, message: str) -> None:
        """A sync that is still due counts as failed, or every tick would ask the sources again."""
        now, sync = self.services.clock(), self._timetable.sync
        if sync.is_due(now):
            sync.note(now, failed=True)
        record_failure(self.services, "upkeep", message)

    def _do_what_is_due(self) -> None:
        now, sync, poll = self.services.clock(), self._timetable.sync, self._timetable.poll
        if sync.is_due(now):
            self._send(Task.SYNC, sync)
        elif awaited := timetable.awaited(self.services.predictor().fixtures, now):
            if self.services.settings.premier_league_feed and poll.is_due(now):
                self._send(Task.POLL, poll, awaited)
        elif self._is_retrain_due():
            with suppress(TaskError):  # It has been recorded.
                self.services.shared(Retraining).run()

    def _send(self, errand: Task, rhythm: Interval, fixtures: Sequence[Fixture] = ()) -> None:
        started = self.services.clock()
        try:
            done = self._runner.run(errand, fixtures=fixtures)
        except OccupiedError:
            return
        except TaskError as error:
            problems: Sequence[str] = [str(error)]
        else:
            problems = done.problems
            note_repairs(self.services, done.repairs)
        if self._runner.is_stopping:
            return
        self.services.predictor()  # Loads the news before any post that was waiting for it.
        rhythm.note(started, failed=bool(problems))
        if errand is Task.SYNC and not problems and (fault := fixture_list_fault(self.services)):
            problems = [f"The sources answer, but {fault}, so nothing is being posted."]
        if problems:
            log.warning("The %s had trouble: %s", errand, " ".join(problems))
            record_failure(self.services, AREAS[errand], " ".join(problems))
        else:
            record_success(self.services, AREAS[errand])

    def _is_retrain_due(self) -> bool:
        services, now = self.services, self.services.clock()
        entry = last_entry(services) or write_entry(services, RetrainEvent.FIRST_START)
        if now < entry.next_weekly or ModelRegistry(services.settings.home).is_rolled_back:
            return False
        predictor = services.predictor()
        has_news = (
            predictor.bundle and predictor.as_of > predictor.bundle.provenance.trained_through
        )
        return bool(has_news) and timetable.is_quiet(predictor.fixtures, now)


DUTY = UpkeepJob
