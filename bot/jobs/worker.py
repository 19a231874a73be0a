"""Sends errands to a child process, one at a time, so that the bot stays small and prompt."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec

from bot.jobs.failures import record_failure, record_success
from bot.jobs.tasks import Task, TaskDone, TaskFailed, TaskMessage, TaskOrder, TaskStep
from bot.services import Services
from inference.errors import BundleError, TouchlineError
from inference.football.records import Fixture

# -P keeps the working folder's own files from being imported.
WORKER_COMMAND = (sys.executable, "-P", "-m", "bot.jobs.worker_process")
DEADLINE_MINUTES = {
    Task.SYNC: 30,
    Task.POLL: 5,
    Task.REPAIR: 15,
    Task.RETRAIN: 120,
    Task.ROLLBACK: 15,
}
QUEUE_SECONDS = 300
OCCUPIED = "Another sync or training run is in progress. Try again when it has finished."

log = logging.getLogger(__name__)

AREA = "model files"


class TaskError(TouchlineError):
    """An errand that did not finish."""


class OccupiedError(TaskError):
    """An errand that did not start, because another writer had the data folder."""


class Worker:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._turn = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._is_stopping = False

    def run(
        self,
        errand: Task,
        *,
        fixtures: Sequence[Fixture] = (),
        queue: bool = False,
        on_step: Callable[[str], None] = lambda text: None,
    ) -> TaskDone:
        """Blocks until it is done; with `queue`, it waits a while for any other writer."""
        wait = QUEUE_SECONDS if queue else 0
        if not self._turn.acquire(timeout=wait):
            raise OccupiedError(OCCUPIED)
        try:
            with self._spawned(self._order(errand, fixtures, wait)) as child:
                return self._listen(child, errand, on_step)
        except OSError as error:
            raise TaskError(f"The {errand} process could not run: {error.strerror}.") from error
        finally:
            self._turn.release()

    @property
    def is_stopping(self) -> bool:
        return self._is_stopping

    def stop(self) -> None:
        """Every step of every errand is safe to kill."""
        self._is_stopping = True
        if child := self._child:
            child.kill()

    def _order(self, errand: Task, fixtures: Sequence[Fixture], wait: float) -> TaskOrder:
        settings = self._services.settings
        return TaskOrder(
            errand,
            os.getpid(),
            str(settings.home),
            settings.mirror,
            settings.offline,
            settings.premier_league_feed,
            self._services.clock(),
            wait,
            tuple(fixtures),
        )

    @contextmanager
    def _spawned(self, order: TaskOrder) -> Iterator[subprocess.Popen[bytes]]:
        public = {
            name: text for name, text in os.environ.items() if name.upper() != "DISCORD_TOKEN"
        }
        pipe, threads = subprocess.PIPE, {"OMP_NUM_THREADS": "1"}
        with subprocess.Popen(
            WORKER_COMMAND, stdin=pipe, stdout=pipe, env=public | threads
        ) as child:
            self._child = child
            try:
                if child.stdin and not self._is_stopping:
                    with suppress(BrokenPipeError), child.stdin as orders:
                        orders.write(msgspec.json.encode(order))
                else:
                    child.kill()
                yield child
            finally:
                child.kill()
                self._child = None

    def _listen(
        self, child: subprocess.Popen[bytes], errand: Task, on_step: Callable[[str], None]
    ) -> TaskDone:
        deadline = threading.Timer(60 * DEADLINE_MINUTES[errand], child.kill)
        deadline.daemon = True
        deadline.start()
        try:
            for line in child.stdout or ():
                match _read_message(line):
                    case TaskStep(text):
                        on_step(text)
                    case TaskFailed(message, is_busy):
                        raise OccupiedError(OCCUPIED) if is_busy else TaskError(message)
                    case TaskDone() as done:
                        return done
            raise TaskError(_cause_of_death(errand, child.wait()))
        finally:
            deadline.cancel()


def _read_message(line: bytes) -> TaskMessage | None:
    """None for a line that a library printed, or that a kill cut short."""
    try:
        word: TaskMessage = msgspec.json.decode(line, type=TaskMessage)
    except msgspec.DecodeError:
        return None
    return word


def _cause_of_death(errand: Task, code: int) -> str:
    if code < 0:
        minutes = DEADLINE_MINUTES[errand]
        return (
            f"The {errand} process was killed, as happens when memory runs out or it takes over "
            f"{minutes} minutes."
        )
    return f"The {errand} process crashed (exit code {code}); the log says where."


def repair_if_damaged(services: Services) -> None:
    """Files from a newer Touchline are not damage: they are refused, and left as they are."""
    try:
        services.predictor()
    except BundleError:
        note_repairs(services, services.shared(Worker).run(Task.REPAIR, queue=True).repairs)


def note_repairs(services: Services, repairs: Sequence[str]) -> None:
    for damage in repairs:
        log.warning("Repaired: %s", damage)
        record_failure(services, AREA, damage)
    record_success(services, AREA)
