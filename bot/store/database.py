"""Opens and migrates the users' database, and lends it to one thread at a time."""

import sqlite3
import stat
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database

from bot.store.migrations import MIGRATIONS
from inference.errors import TouchlineError
from training.warehouse.store import MACHINE_FAULTS, primary_code

FILENAME = "users.db"
PRIVATE_FOLDER, PRIVATE_FILE = 0o700, 0o600
BUSY_SECONDS = 10
DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


class StoreError(TouchlineError):
    """A users' database that is damaged, too new or cannot be written."""


class Store:
    def __init__(self, home: Path) -> None:
        self.path = home / FILENAME
        self._lock = threading.RLock()
        try:
            home.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
            self._keep_private()
            with FileLock(home / f"{FILENAME}.lock"), self._explained():
                self._db = Database(
                    sqlite3.connect(self.path, timeout=BUSY_SECONDS, check_same_thread=False),
                    execute_plugins=False,
                )
                self._prepare()
        except OSError as error:
            raise StoreError(f"The data folder {home} cannot be used: {error.strerror}.") from error

    @contextmanager
    def reading(self) -> Iterator[Database]:
        with self._lock, self._explained():
            yield self._db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """A transaction: all of it is stored, or none. It may be nested."""
        with self.reading() as db:
            if db.conn.in_transaction:
                yield db
                return
            with db.conn:
                db.conn.execute("begin immediate")  # Waits for any other process, up front.
                yield db

    def scrub(self) -> None:
        """Empties the write-ahead log, which holds copies of rows that have been erased."""
        with self.reading() as db:
            if not db.conn.in_transaction:
                db.execute("pragma wal_checkpoint(truncate)")

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _keep_private(self) -> None:
        """SQLite gives its journals the database's own permissions."""
        if not self.path.exists():
            self.path.touch(PRIVATE_FILE)
        for file in self.path.parent.glob(f"{FILENAME}*"):
            with suppress(PermissionError, FileNotFoundError):  # Another's, or a spent journal.
                file.chmod(file.stat().st_mode & ~stat.S_IRWXO)

    def _prepare(self) -> None:
        if self._db.execute("pragma quick_check(1)").fetchone()[0] != "ok":
            raise _damaged()
        with closing(Database(memory=True)) as blank:
            known = {each.name for each in MIGRATIONS.pending(blank)}
        if any(each.name not in known for each in MIGRATIONS.applied(self._db)):
            raise StoreError(f"{FILENAME} was written by a newer Touchline. Upgrade to use it.")
        self._db.enable_wal()
        self._db.execute("pragma foreign_keys = on")
        self._db.execute("pragma secure_delete = on")  # Its default depends on SQLite's build.
        MIGRATIONS.apply(self._db)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = primary_code(error)
            if code in DAMAGE:
                raise _damaged() from error
            if code in MACHINE_FAULTS:
                raise StoreError(f"{FILENAME} cannot be used just now: {error}.") from error
            raise


def _damaged() -> StoreError:
    return StoreError(
        f"{FILENAME} in the data folder is damaged. "
        "Restore it from a backup, or move it away to start afresh."
    )


def to_seconds(moment: datetime) -> int:
    return int(moment.timestamp())


def from_seconds(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
