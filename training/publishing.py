"""Keeps what is served in step with the warehouse, one writer at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from inference.bundle import Bundle
from inference.errors import TouchlineError
from training.rebuilding import rebuild
from training.receipt import Receipt, read_receipt, renewed, write_receipt

LOCK_FILE = "writer.lock"


class BusyError(TouchlineError):
    """Another process is writing to the data folder."""


class FolderError(TouchlineError):
    """A data folder that is full, or cannot be written."""


@contextmanager
def writer_lock(home: Path, wait: float = 0) -> Iterator[None]:
    """The right to sync, train or publish. It may be nested, and a kill releases it."""
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / LOCK_FILE, is_singleton=True).acquire(timeout=wait):
            yield
    except Timeout:
        raise BusyError(
            f"Another sync or training run is using {home}. Try again when it has finished."
        ) from None
    except OSError as error:
        raise FolderError(f"Could not write to {home}: {error.strerror or error}.") from error


def refresh(home: Path, bundle: Bundle | None = None) -> Receipt:
    """Publishes the present that the warehouse implies, with `bundle` or else the serving one.

    It mends whatever is damaged, and never publishes less than is already known.
    """
    with writer_lock(home):
        last = read_receipt(home)
        receipt = renewed(home, last) if last and bundle is None else None
        if receipt is None:
            receipt = rebuild(home, bundle, last)
        write_receipt(home, receipt)
        return receipt
