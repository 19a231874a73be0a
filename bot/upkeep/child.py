"""The child process: it runs one errand at low priority, and takes its memory with it."""

import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import msgspec
import psutil

from bot.slimming import without_pandas
from bot.upkeep.errands import Done, Errand, Failed, Order, Step, Word
from inference.errors import TouchlineError
from inference.library import Library
from training import live
from training.fetch import Fetcher, SourceError
from training.publishing import BusyError, refresh, writer_lock
from training.receipt import stored_history
from training.retraining.coverage import ThinHistoryError, require_history
from training.retraining.rollback import roll_back

NICENESS = 10
WATCH_SECONDS = 0.5

Say = Callable[[str], None]


def run(order: Order, say: Say) -> Done:
    home, now = Path(order.home), order.now
    with writer_lock(home, order.wait), Fetcher(order.mirror, order.offline) as fetcher:
        match order.errand:
            case Errand.SYNC:
                return _done(live.update(home, fetcher, now, feed=order.feed))
            case Errand.POLL:
                return _done(live.poll(home, fetcher, now, order.fixtures))
            case Errand.REPAIR:
                return Done(repairs=refresh(home).repairs)
            case Errand.RETRAIN:
                return _retrain(order, fetcher, say)
            case Errand.ROLLBACK:
                roll_back(home)
                return Done()


def _done(update: live.Update) -> Done:
    return Done(tuple(update.problems), update.receipt.repairs)


def _retrain(order: Order, fetcher: Fetcher, say: Say) -> Done:
    home = Path(order.home)
    with without_pandas():
        synced = _sync_everything(order, fetcher, say)
    history = stored_history(home)
    try:
        require_history(history, Library(home).current().provenance)
    except ThinHistoryError as error:
        raise ThinHistoryError("\n".join([str(error), *synced.problems[:1]])) from None
    with without_pandas():
        from training.retraining.promotion import retrain  # Only now is it worth loading.
    return Done(synced.problems, synced.repairs, retrain(home, history, say))


def _sync_everything(order: Order, fetcher: Fetcher, say: Say) -> Done:
    """What is already stored may be enough to train on, so a failure stops nothing."""

    def announce(source: str, share: float) -> None:
        if not share:
            say(f"Syncing {source}")

    try:
        home, now = Path(order.home), order.now
        return _done(
            live.update(
                home, fetcher, now, feed=order.feed, with_history=True, on_progress=announce
            )
        )
    except SourceError as error:
        return Done((str(error),))


def _tell(word: Word) -> None:
    sys.stdout.buffer.write(b"\n" + msgspec.json.encode(word) + b"\n")  # On a line of its own.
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
    order = msgspec.json.decode(sys.stdin.buffer.read(), type=Order)
    parent = psutil.Process(order.parent)
    threading.Thread(target=_outlive_nobody, args=[parent], daemon=True).start()
    try:
        _tell(run(order, lambda text: _tell(Step(text))))
    except TouchlineError as error:
        message = str(error).replace(order.home, "the data folder")  # It may be shown in public.
        _tell(Failed(message[0].upper() + message[1:], isinstance(error, BusyError)))


if __name__ == "__main__":
    main()
