"""Reads CSV files and archives at the edge, naming the line and the column of what is wrong.

A bad cell costs that cell or, if its row needs it, that row. Only a file with no good row fails.
"""

import csv
import gzip
import io
import math
import re
import tarfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath, PureWindowsPath
from typing import IO, TypeVar
from zoneinfo import ZoneInfo

from training.fetch import MEGABYTE, SourceError

T = TypeVar("T")
Item = TypeVar("Item")

UK_TIME = ZoneInfo("Europe/London")
UNKNOWN = {"", "nan", "na", "n/a", "null", "none", "-"}
FLAGS = {"true": True, "false": False, "1": True, "0": False}
LARGEST_NUMBER = 1e12
# For one side in one match; any more is a fault in the file.
MOST_GOALS, MOST_XG, MOST_SHOTS, MOST_RED_CARDS = 30, 10, 80, 5
MAX_MEMBER_BYTES = 16 * MEGABYTE
MAX_UNPACKED_BYTES = 2000 * MEGABYTE
LONGEST_QUOTE = 40  # Characters of a source's own text, in a message about it.


class FormatError(SourceError):
    """A file that is not as its source writes it; the message follows the file's name."""


class CsvLine:
    """One line of a CSV file. A column that the file lacks reads as blank."""

    __slots__ = ("cells", "columns", "faults", "line")

    def __init__(
        self, columns: Mapping[str, int], cells: list[str], line: int, faults: list[str]
    ) -> None:
        self.columns = columns
        self.cells = cells
        self.line = line
        self.faults = faults  # The whole file's.

    def text(self, column: str) -> str:
        index = self.columns.get(column)
        return "" if index is None else self.cells[index].strip()

    def name(self, column: str) -> str:
        if not (text := self.text(column)):
            raise self.fault(column, "a name")
        return text

    def number(self, column: str, most: float = LARGEST_NUMBER) -> float | None:
        """None if it is blank, or is noted as a fault."""
        text = self.text(column)
        if text.lower() in UNKNOWN:
            return None
        if 0 <= (value := _as_number(text)) <= most:
            return value
        self.note(column, f"a number from 0 to {most:g}")
        return None

    def count(self, column: str, most: float = LARGEST_NUMBER) -> int | None:
        value = self.number(column, most)
        if value is not None and not value.is_integer():
            self.note(column, "a whole number")
            return None
        return None if value is None else int(value)

    def whole(self, column: str, most: float = LARGEST_NUMBER) -> int:
        """A count that the row cannot do without."""
        value = _as_number(self.text(column))
        if not (0 <= value <= most and value.is_integer()):
            raise self.fault(column, f"a whole number from 0 to {most:g}")
        return int(value)

    def choice(self, column: str, meanings: Mapping[str, T]) -> T:
        if (text := self.text(column).lower()) not in meanings:
            raise self.fault(column, f"one of {', '.join(meanings)}")
        return meanings[text]

    def flag(self, column: str) -> bool:
        return bool(self.text(column)) and self.choice(column, FLAGS)

    def fault(self, column: str, expected: str) -> FormatError:
        found = self.text(column)[:LONGEST_QUOTE]
        return FormatError(f"has {found!r} under {column} on line {self.line}, not {expected}")

    def note(self, column: str, expected: str) -> None:
        self.faults.append(str(self.fault(column, expected)))


class SourceFile:
    """A downloaded file, and what is wrong in the parts of it that are set aside."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.faults: list[str] = []

    def text(self) -> str:
        return _decoded(self.stream.read())

    def csv(self, required: Collection[str]) -> list[CsvLine]:
        return self.parse_csv(self.text(), required)

    def parse_csv(self, text: str, required: Collection[str]) -> list[CsvLine]:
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
            CsvLine(columns, cells + [""] * (len(header) - len(cells)), line, self.faults)
            for line, cells in lines[1:]
        ]

    def each(self, items: Iterable[Item], convert: Callable[[Item], T]) -> list[T]:
        """Converts those that it can. If none will do, the file's layout has changed."""
        converted, errors = [], []
        for item in items:
            try:
                converted.append(convert(item))
            except FormatError as error:
                errors.append(error)
        if errors and not converted:
            raise errors[0]
        self.faults += map(str, errors)
        return converted

    def note_lacking(self, columns: Sequence[str]) -> None:
        """For columns that the rows can do without."""
        if columns:
            self.faults.append(f"{_no_column(columns)}, so only its other columns were read")


def _as_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _decoded(content: bytes) -> str:
    """A few of football-data's files have a stray byte, in a column that we do not read."""
    return content.decode("utf-8-sig", errors="replace")


def _no_column(names: Sequence[str]) -> str:
    return f"has no column named {', '.join(names[:3])}"


def lacking(lines: Sequence[CsvLine], columns: Iterable[str]) -> list[str]:
    """Those of the columns that the lines' file does not have."""
    return [name for name in columns if lines and name not in lines[0].columns]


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
