"""Keeps the data and the model fresh: syncs, polls around kick-offs, and retrains weekly."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime

from bot.core.live import LiveScores
from bot.core.serving import ServingModel
from bot.features.admin.retraining import Retraining
from bot.features.matchday.freshness import FixtureFreshness
from bot.jobs.failures import FailureLog
from bot.jobs.scheduler import Job
from bot.jobs.tasks import Task, TaskDone
from bot.jobs.timetable import Interval, Timetable, awaited, is_quiet
from bot.jobs.worker import OccupiedError, TaskError, Worker
from bot.settings import Clock, Settings
from inference.bundles.registry import ModelRegistry
from inference.errors import TouchlineError
from inference.football.records import Fixture

log = logging.getLogger(__name__)

AREA = "upkeep"
DATA_AREA = "source data"
TASK_AREAS = {Task.SYNC: "sync", Task.POLL: "team news"}


class UpkeepJob(Job):
    """One job for all three tasks, since they share the worker, and a sync must come first."""

    def __init__(
        self,
        timetable: Timetable,
        worker: Worker,
        retraining: Retraining,
        freshness: FixtureFreshness,
        failures: FailureLog,
        models: ServingModel,
        live: LiveScores,
        settings: Settings,
        clock: Clock,
    ) -> None:
        self._timetable = timetable
        self._worker = worker
        self._retraining = retraining
        self._freshness = freshness
        self._failures = failures
        self._models = models
        self._live = live
        self._registry = ModelRegistry(settings.home)
        self._has_feed = settings.premier_league_feed
        self._clock = clock
        # A task can last minutes, so it gets a thread of its own and not one of the shared few.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=AREA)
        self._in_hand: Future[None] | None = None

    async def run(self) -> None:
        """Only starts the task, so that nothing has to wait for it."""
        if self._in_hand is None or self._in_hand.done():
            self._in_hand = self._thread.submit(self._work)

    async def finished(self) -> None:
        if self._in_hand:
            await asyncio.wrap_future(self._in_hand)

    async def stop(self) -> None:
        self._worker.stop()
        await self.finished()
        self._thread.shutdown(wait=False)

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
            self._failures.succeeded(AREA)

    def _note_breakdown(self, message: str) -> None:
        """A sync that is still due counts as failed, or every run would ask the sources again."""
        now, sync = self._clock(), self._timetable.sync
        if sync.is_due(now):
            sync.note(now, failed=True)
        self._failures.failed(AREA, message)

    def _do_what_is_due(self) -> None:
        now, sync, poll = self._clock(), self._timetable.sync, self._timetable.poll
        if sync.is_due(now):
            self._fetch(Task.SYNC, sync)
        elif fixtures := self._awaited(now):
            if self._has_feed and poll.is_due(now):
                self._fetch(Task.POLL, poll, fixtures)
        elif self._is_retrain_due():
            with suppress(TaskError):  # It has been recorded.
                self._retraining.run()

    def _awaited(self, now: datetime) -> list[Fixture]:
        fixtures = self._models.predictor().fixtures
        return list(dict.fromkeys([*awaited(fixtures, now), *self._live.called_off(fixtures)]))

    def _fetch(self, task: Task, interval: Interval, fixtures: Sequence[Fixture] = ()) -> None:
        started = self._clock()
        try:
            done = self._worker.run(task, fixtures=fixtures)
        except OccupiedError:
            return
        except TaskError as error:
            done = TaskDone(problems=(str(error),))
        if self._worker.is_stopping:
            return
        self._models.predictor()  # Loads the news before any post that was waiting for it.
        problems: Sequence[str] = done.problems
        interval.note(started, failed=bool(problems))
        if task is Task.SYNC and not problems:
            # An area of their own, so that a lasting bad row hides no outage from the owner.
            self._record(DATA_AREA, done.warnings)
            if fault := self._freshness.fault():
                problems = [
                    f"The sources answer, but {fault}, so its matches are not being posted."
                ]
        self._record(TASK_AREAS[task], problems)

    def _record(self, area: str, problems: Sequence[str]) -> None:
        if problems:
            log.warning("Trouble with the %s: %s", area, " ".join(problems))
            self._failures.failed(area, " ".join(problems))
        else:
            self._failures.succeeded(area)

    def _is_retrain_due(self) -> bool:
        if not self._retraining.is_week_up() or self._registry.is_rolled_back:
            return False
        predictor = self._models.predictor()
        bundle = predictor.bundle
        has_news = bundle is not None and predictor.as_of > bundle.provenance.trained_through
        return has_news and is_quiet(predictor.fixtures, self._clock())
