"""The warehouse's SQLite file: the rows that each source's files hold now.

A file's rows are written and read together, so each kind and season of them is one JSON value.
"""

import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from inference.errors import TouchlineError
from training.sources.tables import VERSION, Row, SourceStatus, Visit

R = TypeVar("R", bound=Row)

WAREHOUSE = "warehouse.db"
BUSY_SECONDS = 30
SCHEMA = f"""
    BEGIN;
    CREATE TABLE sources (name TEXT PRIMARY KEY, status BLOB);
    CREATE TABLE files (url TEXT PRIMARY KEY, visit BLOB);
    CREATE TABLE contents (
        url TEXT, kind TEXT, season INTEGER, checksum INTEGER, rows BLOB,
        PRIMARY KEY (kind, season, url)
    );
    CREATE INDEX contents_by_file ON contents (url);
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
PRIMARY_CODE_MASK = 0xFF
MACHINE_FAULTS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}


class WarehouseError(TouchlineError):
    """A warehouse that cannot be read or written."""


class UnusableWarehouseError(WarehouseError):
    """A warehouse that is missing, damaged or out of date, which a sync can build afresh."""


class Warehouse:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def rows(self, kind: type[R], season: int | None = None) -> list[R]:
        return [row for _, row in self.rows_with_visits(kind, season)]

    def rows_with_visits(self, kind: type[R], season: int | None) -> Iterator[tuple[Visit, R]]:
        """Each row with the last visit to its file, in an order that no sync's order affects."""
        found = self._connection.execute(
            "SELECT visit, rows FROM contents JOIN files USING (url) "
            "WHERE kind = ? AND season = coalesce(?, season) ORDER BY season, url",
            (kind.__name__, season),
        )
        decode = msgspec.json.Decoder(list[kind]).decode  # type: ignore[valid-type]
        for visit_text, rows_text in found:
            visit = msgspec.json.decode(visit_text, type=Visit)
            yield from ((visit, row) for row in decode(rows_text))

    def rows_naming(self, kind: type[R], names: tuple[str, str]) -> Iterator[tuple[Visit, R]]:
        """Those of any season that hold both names, found without decoding the rest."""
        first, second = map(msgspec.json.encode, names)
        found = self._connection.execute(
            "SELECT visit, rows FROM contents JOIN files USING (url) "
            "WHERE kind = ? AND instr(rows, ?) AND instr(rows, ?) ORDER BY season, url",
            (kind.__name__, first, second),
        )
        for visit_text, rows_text in found:
            for text in map(bytes, msgspec.json.decode(rows_text, type=list[msgspec.Raw])):
                if first in text and second in text:
                    visit = msgspec.json.decode(visit_text, type=Visit)
                    yield visit, msgspec.json.decode(text, type=kind)

    def seasons(self, *kinds: type[Row]) -> list[int]:
        names = {kind.__name__ for kind in kinds}
        found = self._connection.execute("SELECT DISTINCT kind, season FROM contents")
        return sorted({season for name, season in found if name in names})

    def visits(self) -> list[Visit]:
        found = self._connection.execute("SELECT visit FROM files ORDER BY url")
        return [msgspec.json.decode(text, type=Visit) for (text,) in found]

    def statuses(self) -> list[SourceStatus]:
        found = self._connection.execute("SELECT status FROM sources ORDER BY name")
        return [msgspec.json.decode(text, type=SourceStatus) for (text,) in found]

    def replace(self, visit: Visit, rows: Iterable[Row]) -> bool:
        """Puts these rows in the place of all that the file held, and says whether they differ."""
        groups = defaultdict(list)
        for row in rows:
            groups[type(row).__name__, row.season].append(row)
        new = {(*key, msgspec.json.encode(group)) for key, group in groups.items()}
        query = "SELECT kind, season, rows FROM contents WHERE url = ?"
        changed = new != set(self._connection.execute(query, [visit.url]))
        with self._connection:
            self._save_visits([visit])
            if changed:
                self._connection.execute("DELETE FROM contents WHERE url = ?", [visit.url])
                self._connection.executemany(
                    "INSERT INTO contents VALUES (?, ?, ?, ?, ?)",
                    [(visit.url, kind, year, zlib.crc32(text), text) for kind, year, text in new],
                )
        return changed

    def forget(self, urls: Collection[str]) -> bool:
        """Removes files, and says whether any row went with them."""
        keys = [(url,) for url in urls]
        with self._connection:
            self._connection.executemany("DELETE FROM files WHERE url = ?", keys)
            gone = self._connection.executemany("DELETE FROM contents WHERE url = ?", keys)
        return gone.rowcount > 0

    def save_status(self, status: SourceStatus, visits: Iterable[Visit]) -> None:
        """Ends a source's sync, with its visits that changed no row."""
        with self._connection:
            self._save_visits(visits)
            cells = status.name, msgspec.json.encode(status)
            self._connection.execute("REPLACE INTO sources VALUES (?, ?)", cells)

    def check(self) -> None:
        """Raises unless every page of the file, and all that they hold, is in order."""
        (verdict,) = self._connection.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict)
        self.visits()
        self.statuses()
        query = "SELECT checksum, CAST(rows AS BLOB) FROM contents"
        if any(zlib.crc32(text or b"") != crc for crc, text in self._connection.execute(query)):
            raise sqlite3.DatabaseError("some rows are garbled")

    def _save_visits(self, visits: Iterable[Visit]) -> None:
        cells = [(visit.url, msgspec.json.encode(visit)) for visit in visits]
        self._connection.executemany("REPLACE INTO files VALUES (?, ?)", cells)


@contextmanager
def open_warehouse(path: Path, *, frozen: bool = False) -> Iterator[Warehouse]:
    """An existing warehouse; a frozen one sees none of what is saved while it is open."""
    if not path.is_file():
        raise UnusableWarehouseError(f"There is no football data at {path}: run `touchline sync`.")
    # Even a reader needs write access, to roll back what a killed sync left half done.
    address = f"{path.resolve().as_uri()}?mode=rw"
    with _explained(path), closing(sqlite3.connect(address, BUSY_SECONDS, uri=True)) as connection:
        if frozen:
            connection.execute("BEGIN")
        _check_version(path, connection.execute("PRAGMA user_version").fetchone()[0])
        yield Warehouse(connection)


def create_warehouse(path: Path) -> None:
    """Puts an empty warehouse in the place of whatever is at `path`."""
    with _explained(path):
        for stale in (path, path.with_name(f"{path.name}-journal")):
            stale.unlink(missing_ok=True)
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(SCHEMA)


def _check_version(path: Path, version: int) -> None:
    if version > VERSION:
        raise WarehouseError(
            f"{path} was written by a newer Touchline: upgrade, or delete it and run "
            "`touchline sync`."
        )
    if version < VERSION:
        raise UnusableWarehouseError(f"{path} is out of date: run `touchline sync`.")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
        if primary_code(error) in MACHINE_FAULTS:
            raise WarehouseError(f"{path} could not be used: {error}.") from error
        raise UnusableWarehouseError(
            f"{path} is damaged ({error}): delete it and run `touchline sync`."
        ) from error
    except OSError as error:
        raise WarehouseError(f"{path} could not be used: {error.strerror}.") from error


def primary_code(error: Exception) -> int:
    """The part of an extended SQLite result code that gives its kind."""
    return getattr(error, "sqlite_errorcode", 0) & PRIMARY_CODE_MASK
