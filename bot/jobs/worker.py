"""Sends tasks to the worker process, one at a time, so that the bot stays small and prompt."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec

from bot.jobs.failures import FailureLog
from bot.jobs.tasks import Task, TaskDone, TaskFailed, TaskMessage, TaskOrder, TaskStep
from bot.settings import Clock, Settings
from inference.errors import TouchlineError
from inference.football.records import Fixture

log = logging.getLogger(__name__)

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
REPAIR_AREA = "model files"


class TaskError(TouchlineError):
    """A task that did not finish."""


class OccupiedError(TaskError):
    """A task that did not start, because another writer had the data folder."""


class Worker:
    def __init__(self, settings: Settings, failures: FailureLog, clock: Clock) -> None:
        self._settings = settings
        self._failures = failures
        self._clock = clock
        self._turn = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._is_stopping = False

    def run(
        self,
        task: Task,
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
            with self._spawned(self._order(task, fixtures, wait)) as child:
                done = self._listen(child, task, on_step)
        except OSError as error:
            raise TaskError(f"The {task} process could not run: {error.strerror}.") from error
        finally:
            self._turn.release()
        self._note_repairs(done.repairs)
        return done

    @property
    def is_stopping(self) -> bool:
        return self._is_stopping

    def stop(self) -> None:
        """Every step of every task is safe to kill."""
        self._is_stopping = True
        if child := self._child:
            child.kill()

    def _note_repairs(self, repairs: Sequence[str]) -> None:
        for damage in repairs:
            log.warning("Repaired: %s", damage)
            self._failures.failed(REPAIR_AREA, damage)
        self._failures.succeeded(REPAIR_AREA)

    def _order(self, task: Task, fixtures: Sequence[Fixture], wait: float) -> TaskOrder:
        settings = self._settings
        return TaskOrder(
            task,
            os.getpid(),
            str(settings.home),
            settings.mirror,
            settings.offline,
            settings.premier_league_feed,
            self._clock(),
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
        self, child: subprocess.Popen[bytes], task: Task, on_step: Callable[[str], None]
    ) -> TaskDone:
        deadline = threading.Timer(60 * DEADLINE_MINUTES[task], child.kill)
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
            raise TaskError(_cause_of_death(task, child.wait()))
        finally:
            deadline.cancel()


def _read_message(line: bytes) -> TaskMessage | None:
    """None for a line that a library printed, or that a kill cut short."""
    try:
        message: TaskMessage = msgspec.json.decode(line, type=TaskMessage)
    except msgspec.DecodeError:
        return None
    return message


def _cause_of_death(task: Task, code: int) -> str:
    if code < 0:
        minutes = DEADLINE_MINUTES[task]
        return (
            f"The {task} process was killed, as happens when memory runs out or it takes over "
            f"{minutes} minutes."
        )
    return f"The {task} process crashed (exit code {code}); the log says where."
