"""The worker process: it runs one task at low priority, and takes its memory with it."""

import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import msgspec
import psutil

from bot.jobs.tasks import Task, TaskDone, TaskFailed, TaskMessage, TaskOrder, TaskStep
from inference.bundles.registry import ModelRegistry
from inference.data_folder import without_paths
from inference.errors import TouchlineError
from training.fetch import Fetcher, SourceError
from training.history import stored_history
from training.release import updates
from training.release.coverage import ThinHistoryError, require_history
from training.release.publishing import BusyError, refresh, writer_lock
from training.release.rollback import roll_back

NICENESS = 10
WATCH_SECONDS = 0.5

Say = Callable[[str], None]


def run(order: TaskOrder, say: Say) -> TaskDone:
    home, now = Path(order.home), order.now
    with writer_lock(home, order.wait), Fetcher(order.mirror, order.offline) as fetcher:
        match order.task:
            case Task.SYNC:
                return _done(updates.update(home, fetcher, now, feed=order.feed))
            case Task.POLL:
                return _done(updates.poll(home, fetcher, now, order.fixtures))
            case Task.REPAIR:
                return TaskDone(repairs=refresh(home).repairs)
            case Task.RETRAIN:
                return _retrain(order, fetcher, say)
            case Task.ROLLBACK:
                roll_back(home)
                return TaskDone()


def _done(update: updates.UpdateReport) -> TaskDone:
    return TaskDone(tuple(update.failures), update.repairs, warnings=tuple(update.record.warnings))


def _retrain(order: TaskOrder, fetcher: Fetcher, say: Say) -> TaskDone:
    home = Path(order.home)
    synced = _sync_everything(order, fetcher, say)
    history = stored_history(home)
    try:
        require_history(history, ModelRegistry(home).current().provenance)
    except ThinHistoryError as error:
        raise ThinHistoryError("\n".join([str(error), *synced.problems[:1]])) from None
    from training.release.retraining import retrain  # Only now is it worth loading.

    return TaskDone(synced.problems, synced.repairs, retrain(home, history, say))


def _sync_everything(order: TaskOrder, fetcher: Fetcher, say: Say) -> TaskDone:
    """What is already stored may be enough to train on, so a failure stops nothing."""

    def announce(source: str, share: float) -> None:
        if not share:
            say(f"Syncing {source}")

    try:
        home, now = Path(order.home), order.now
        return _done(
            updates.update(
                home, fetcher, now, feed=order.feed, with_history=True, on_progress=announce
            )
        )
    except SourceError as error:
        return TaskDone((str(error),))


def _tell(message: TaskMessage) -> None:
    sys.stdout.buffer.write(b"\n" + msgspec.json.encode(message) + b"\n")  # On a line of its own.
    sys.stdout.buffer.flush()


def _give_way() -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)


def _outlive_nobody(parent: psutil.Process) -> None:
    """An orphan would keep the writer lock from a restarted bot. Any moment is safe to stop at."""
    while parent.is_running():
        time.sleep(WATCH_SECONDS)
    os._exit(1)


def main() -> None:
    _give_way()
    order = msgspec.json.decode(sys.stdin.buffer.read(), type=TaskOrder)
    parent = psutil.Process(order.parent)
    threading.Thread(target=_outlive_nobody, args=[parent], daemon=True).start()
    try:
        _tell(run(order, lambda text: _tell(TaskStep(text))))
    except TouchlineError as error:
        message = without_paths(str(error), Path(order.home))
        _tell(TaskFailed(message[0].upper() + message[1:], isinstance(error, BusyError)))


if __name__ == "__main__":
    main()
