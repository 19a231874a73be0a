"""Reads CSV files and archives at the edge, with errors that name the line and the column."""

import csv
import gzip
import io
import re
import tarfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath, PureWindowsPath
from typing import IO, TypeVar

from training.fetch import MEGABYTE, SourceError

T = TypeVar("T")

UNKNOWN = {"", "nan", "na", "n/a", "null", "none", "-"}
FLAGS = {"true": True, "false": False, "1": True, "0": False}
LARGEST_NUMBER = 1e12
MOST_GOALS = 30  # For one side; any more is a fault in the file.
MAX_MEMBER_BYTES = 16 * MEGABYTE
MAX_UNPACKED_BYTES = 2000 * MEGABYTE


class FormatError(SourceError):
    """A file that is not as its source writes it; the message follows the file's name."""


class MissingColumnsError(FormatError):
    """Raised after a file's last row, if it lacks columns that its rows can do without."""

    def __init__(self, columns: Sequence[str]) -> None:
        super().__init__(f"{_no_column(columns)}, so only its other columns were read")


class CsvLine:
    """One line of a CSV file. A column that the file lacks reads as blank."""

    __slots__ = ("cells", "columns", "line")

    def __init__(self, columns: Mapping[str, int], cells: list[str], line: int) -> None:
        self.columns = columns
        self.cells = cells
        self.line = line

    def text(self, column: str) -> str:
        index = self.columns.get(column)
        return "" if index is None else self.cells[index].strip()

    def name(self, column: str) -> str:
        if not (text := self.text(column)):
            raise self.fault(column, "a name")
        return text

    def number(self, column: str, most: float = LARGEST_NUMBER) -> float | None:
        text = self.text(column)
        if text.lower() in UNKNOWN:
            return None
        try:
            value = float(text)
        except ValueError:
            raise self.fault(column, "a number") from None
        if not 0 <= value <= most:
            raise self.fault(column, f"a number from 0 to {most:g}")
        return value

    def count(self, column: str, most: float = LARGEST_NUMBER) -> int | None:
        value = self.number(column, most)
        if value is not None and not value.is_integer():
            raise self.fault(column, "a whole number")
        return None if value is None else int(value)

    def whole(self, column: str, most: float = LARGEST_NUMBER) -> int:
        """A count that may not be blank."""
        if (value := self.count(column, most)) is None:
            raise self.fault(column, "a whole number")
        return value

    def choice(self, column: str, meanings: Mapping[str, T]) -> T:
        if (text := self.text(column).lower()) not in meanings:
            raise self.fault(column, f"one of {', '.join(meanings)}")
        return meanings[text]

    def flag(self, column: str) -> bool:
        return bool(self.text(column)) and self.choice(column, FLAGS)

    def fault(self, column: str, expected: str) -> FormatError:
        found = self.text(column)[:40]
        return FormatError(f"has {found!r} under {column} on line {self.line}, not {expected}")


def read_csv(file: IO[bytes], required: Collection[str]) -> list[CsvLine]:
    return parse_csv(_decoded(file.read()), required)


def _decoded(content: bytes) -> str:
    """A few of football-data's files have a stray byte, in a column that we do not read."""
    return content.decode("utf-8-sig", errors="replace")


def parse_csv(text: str, required: Collection[str]) -> list[CsvLine]:
    """The lines that are not empty, below a header that has every required column."""
    reader = csv.reader(io.StringIO(text, newline=""))
    try:
        lines = [(reader.line_num, cells) for cells in reader if any(cells)]
    except csv.Error as error:
        raise FormatError(f"is not a CSV file ({error})") from error
    if not lines:
        raise FormatError("is empty")
    (_, header), (last_line, last_cells) = lines[0], lines[-1]
    if missing := [name for name in required if name not in header]:
        raise FormatError(_no_column(missing))
    if len(last_cells) < len(header) and not text.endswith(("\n", "\r")):
        raise FormatError(f"was cut short on line {last_line}")
    columns = {name: header.index(name) for name in header}
    return [
        CsvLine(columns, cells + [""] * (len(header) - len(cells)), line)
        for line, cells in lines[1:]
    ]


def _no_column(names: Sequence[str]) -> str:
    return f"has no column named {', '.join(names[:3])}"


def lacking(records: Sequence[CsvLine], columns: Iterable[str]) -> list[str]:
    """Those of the columns that the records' file does not have."""
    return [name for name in columns if records and name not in records[0].columns]


def read_archive(file: IO[bytes], wanted: re.Pattern[str]) -> Iterator[tuple[re.Match[str], str]]:
    """The text of each wanted member of a .tar.gz file. Nothing is written to disk."""
    try:
        with gzip.open(file) as unpacked, tarfile.open(fileobj=unpacked, mode="r:") as archive:
            for member in archive:
                _check_member(member)
                if member.isfile() and (found := wanted.search(member.name)):
                    yield found, _member_text(archive, member)
            unpacked.read(MEGABYTE)  # Past the padding, to the checksum.
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise FormatError(f"is damaged or cut short ({error})") from error


def _check_member(member: tarfile.TarInfo) -> None:
    as_on_windows = PureWindowsPath(member.name)
    if as_on_windows.anchor or ".." in as_on_windows.parts:
        raise FormatError(f"holds a path that escapes it: {member.name[:80]!r}")
    if member.offset_data + member.size > MAX_UNPACKED_BYTES:
        raise FormatError(f"unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB")


def _member_text(archive: tarfile.TarFile, member: tarfile.TarInfo) -> str:
    content = archive.extractfile(member)
    if content is None or member.size > MAX_MEMBER_BYTES:
        raise FormatError(f"holds a {PurePosixPath(member.name).name} that is far too large")
    return _decoded(content.read())
