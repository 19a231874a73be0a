"""Runs one retrain at a time, whether someone asked for it or the week came round."""

import logging
import threading
from collections.abc import Callable

from bot.services import Services
from bot.upkeep.errands import Done, Errand
from bot.upkeep.health import record_failure, record_success
from bot.upkeep.logbook import Event, write_entry
from bot.upkeep.repair import note_repairs
from bot.upkeep.runner import ErrandError, OccupiedError, Runner

log = logging.getLogger(__name__)

AREA = "retraining"
RUNNING = "A retrain is already running. Its result will be in my status."


class Retraining:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._running = threading.Lock()

    @property
    def is_running(self) -> bool:
        return self._running.locked()

    def run(self, on_step: Callable[[str], None] = log.info) -> Done:
        if not self._running.acquire(blocking=False):
            raise OccupiedError(RUNNING)
        try:
            return self._run(on_step)
        finally:
            self._running.release()

    def _run(self, on_step: Callable[[str], None]) -> Done:
        services, runner = self._services, self._services.shared(Runner)
        write_entry(services, Event.UNFINISHED)
        try:
            done = runner.run(Errand.RETRAIN, queue=True, on_step=on_step)
        except ErrandError as error:
            if not runner.is_stopping:
                record_failure(services, AREA, str(error))
            raise
        note_repairs(services, done.repairs)
        if done.verdict and done.verdict.objections:
            write_entry(services, Event.REFUSED)
            record_failure(services, AREA, f"Refused: {'; '.join(done.verdict.objections)}.")
        else:
            write_entry(services, Event.PROMOTED)
            record_success(services, AREA)
        return done
