"""The warehouse's SQLite file. Rows are added or corrected in whole transactions, never deleted."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import inspect

from inference.errors import TouchlineError
from training.sources.tables import TABLES, VERSION, Row

R = TypeVar("R", bound=Row)

BUSY_SECONDS = 30
PLAIN_COLUMNS: dict[type, type] = {
    inspect.BoolType: int,
    inspect.IntType: int,
    inspect.FloatType: float,
    inspect.StrType: str,
    inspect.EnumType: str,
    inspect.DateTimeType: str,
}
MACHINE_FAULTS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}
WAREHOUSE = "warehouse.db"


class WarehouseError(TouchlineError):
    """A warehouse that cannot be read or written."""


class UnusableWarehouseError(WarehouseError):
    """A warehouse that is missing, damaged or out of date, which a sync can build afresh."""


class Warehouse:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def rows(self, kind: type[R], *key: int) -> list[R]:
        """A table's rows in the order of their key, or those whose key starts as given."""
        columns = _columns(kind)
        cells = ", ".join(f"json({name})" if sort is dict else name for name, sort in columns)
        matching = " AND ".join(f"{name} = ?" for name, _ in columns[: len(key)]) or "TRUE"
        query = f"SELECT json_array({cells}) FROM {kind.table} WHERE {matching}"
        found = self.connection.execute(f"{query} ORDER BY {_key(kind)}", key)
        decode = msgspec.json.Decoder(kind, strict=False).decode
        return [decode(text) for (text,) in found]

    def seasons(self, *kinds: type[Row]) -> list[int]:
        query = " UNION ".join(f"SELECT DISTINCT season FROM {kind.table}" for kind in kinds)
        return sorted(int(season) for (season,) in self.connection.execute(query))

    def save(self, rows: Iterable[Row]) -> set[type[Row]]:
        """Stores all of the rows or none, and says which tables changed.

        None, like a key that a mapping lacks, means "not known" and replaces no stored value.
        """
        changed = set()
        with self.connection:
            for kind, group in groupby(rows, type):
                if self.connection.executemany(_upsert(kind), map(_cells, group)).rowcount:
                    changed.add(kind)
        return changed

    def check(self) -> None:
        """Raises unless every page of the file, and every table, is in order."""
        (verdict,) = self.connection.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict)
        for kind in TABLES:
            tests = (
                f"NOT json_valid(coalesce({name}, 0))"
                if sort is dict
                else f"typeof({name}) = 'blob'"
                for name, sort in _columns(kind)
            )
            query = f"SELECT 1 FROM {kind.table} WHERE {' OR '.join(tests)}"
            if self.connection.execute(query).fetchone():
                raise sqlite3.DatabaseError(f"a row of {kind.table} is garbled")


@contextmanager
def open_warehouse(path: Path, *, snapshot: bool = False) -> Iterator[Warehouse]:
    """An existing warehouse; a snapshot sees none of what is saved while it is open."""
    if not path.is_file():
        raise UnusableWarehouseError(f"There is no football data at {path}: run `touchline sync`.")
    # Even a reader needs write access, to roll back what a killed sync left half done.
    address = f"{path.resolve().as_uri()}?mode=rw"
    with _explained(path), closing(sqlite3.connect(address, BUSY_SECONDS, uri=True)) as connection:
        if snapshot:
            connection.execute("BEGIN")
        _check_version(path, connection.execute("PRAGMA user_version").fetchone()[0])
        yield Warehouse(connection)


def create_warehouse(path: Path) -> None:
    """Puts an empty warehouse in the place of whatever is at `path`."""
    import sqlite_utils  # It loads pandas, which readers do without.

    with _explained(path):
        for stale in (path, path.with_name(f"{path.name}-journal")):
            stale.unlink(missing_ok=True)
        with closing(sqlite_utils.Database(path)) as database, database.atomic():
            for kind in TABLES:
                key = kind.__struct_fields__[: kind.key_length]
                database.create_table(kind.table, dict(_columns(kind)), pk=key)
            database.execute(f"PRAGMA user_version = {VERSION}")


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
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if primary_code in MACHINE_FAULTS:
            raise WarehouseError(f"{path} could not be used: {error}.") from error
        raise UnusableWarehouseError(
            f"{path} is damaged ({error}): delete it and run `touchline sync`."
        ) from error
    except OSError as error:
        raise WarehouseError(f"{path} could not be used: {error.strerror}.") from error


@cache
def _columns(kind: type[Row]) -> list[tuple[str, type]]:
    """Each field's column type; anything nested is `dict`, which is stored as JSON."""
    fields = msgspec.structs.fields(kind)
    return [(field.name, PLAIN_COLUMNS.get(type(_type_of(field)), dict)) for field in fields]


def _type_of(field: msgspec.structs.FieldInfo) -> inspect.Type:
    """Its type when it is not None."""
    sort = inspect.type_info(field.type)
    return sort.types[0] if isinstance(sort, inspect.UnionType) else sort


def _key(kind: type[Row]) -> str:
    return ", ".join(kind.__struct_fields__[: kind.key_length])


def _upsert(kind: type[Row]) -> str:
    facts = kind.__struct_fields__[kind.key_length :]
    stored = ", ".join(facts)
    merged = ", ".join(map(_merged, msgspec.structs.fields(kind)[kind.key_length :]))
    marks = ", ".join("?" for _ in kind.__struct_fields__)
    return (
        f"INSERT INTO {kind.table} VALUES ({marks}) ON CONFLICT ({_key(kind)}) "
        f"DO UPDATE SET ({stored}) = ({merged}) WHERE ({stored}) IS NOT ({merged})"
    )


def _merged(field: msgspec.structs.FieldInfo) -> str:
    name = field.name
    if isinstance(_type_of(field), inspect.DictType):
        return f"coalesce(json_patch({name}, excluded.{name}), excluded.{name}, {name})"
    return f"coalesce(excluded.{name}, {name})"


def _cells(row: Row) -> list[object]:
    return [
        msgspec.json.encode(cell).decode() if isinstance(cell, list | tuple | dict) else cell
        for cell in msgspec.to_builtins(row)
    ]
