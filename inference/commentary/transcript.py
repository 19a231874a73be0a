"""Splits a pasted or saved commentary into its lines, each with its minute.

It may be plain text, a table, JSON or a web page, and its minutes may be written in many ways.
"""

import csv
import html
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise, zip_longest
from statistics import mode

import msgspec

from inference.errors import TouchlineError

LAST_MINUTE = 130
_TICK = r"(?:\s?['’′`´]|(?:st|nd|rd|th)?\s?min(?:ute)?s?\b\.?)"
_MINUTE = rf"(?P<minute>\d{{1,3}})(?:{_TICK}?\s?\+\s?(?P<added>\d{{1,2}}))?"
_GAP = r"[\])*]*(?:\s*[-–—:|.,;]\s*|\s+|$)"
_OPEN = r"^[\[(*]*"


class StampStyle(Enum):
    TICKED = auto()  # 23' and "23 min:" can only be minutes.
    CLOCK = auto()  # 23:15 may be the time of day.
    BARE = auto()  # 23 may number a list, or begin a sentence.


_PATTERNS = (
    (
        StampStyle.TICKED,
        rf"{_OPEN}(?P<minute>\d{{1,3}})['’]\s?\+\s?(?P<added>\d{{1,2}})['’]?{_GAP}",
    ),
    (StampStyle.TICKED, rf"{_OPEN}(?:posted at )?{_MINUTE}\s?['’′`´][\])*]*[\s\-–—:|.,;]*"),
    (StampStyle.TICKED, rf"{_OPEN}{_MINUTE}{_TICK}[\])*]*(?:\s*[-–—:|]\s*|$|\s+(?=(?-i:[A-Z])))"),
    (StampStyle.TICKED, rf"{_OPEN}min(?:ute)?\.?\s?{_MINUTE}{_GAP}"),
    (
        StampStyle.CLOCK,
        rf"{_OPEN}(?P<minute>\d{{1,3}}):\d\d(?::\d\d)?(?:\s?[ap]m|\s(?:GMT|BST))?{_GAP}",
    ),
    (StampStyle.BARE, rf"{_OPEN}{_MINUTE}(?:\.0)?(?!\s?[-–:.,]\d){_GAP}"),
    (StampStyle.TICKED, rf"(?:\s(?:at\s)?|\s?[\[(]){_MINUTE}['’′][\])]?\.?$"),
)
_DIGIT = re.compile(r"\d")
_STAMPS = [(style, re.compile(pattern, re.IGNORECASE)) for style, pattern in _PATTERNS]

DECORATION = re.compile(r"^\s*(?:[-*•>#]+\s+)+|\*\*")
RUN_ON = re.compile(r"(?<![+\s])\s+(?=\d{1,3}(?:['’]?\+\d{1,2})?['’]\s)")
WRAP_WIDTHS = range(40, 133)
MATCH_HOURS = 4  # Times of day in one match's coverage span no more than this.
LAST_HOUR = 23

SAMPLE_ROWS = 200
MINUTE_HEADING = re.compile(r"min|clock|^(match.?)?time$|elapsed", re.IGNORECASE)
TEXT_HEADING = re.compile(r"(text|comment(s|ary)?|description|line|event|message)$", re.IGNORECASE)
HEADING_CELL = re.compile(r"[\w#()/.:-]*(?: [\w#()/.-]+){0,2}")
TITLE_ROWS = 10  # How far down a heading may be.
WEB_PAGE = re.compile(r"<(!doctype html|html|body|div|p|li|tr|br)\b[^<>]*>", re.IGNORECASE)
UNSEEN_ELEMENT = re.compile(r"<(script|style|title)\b.*?(</\1>|$)", re.IGNORECASE)
INLINE_TAG = re.compile(r"</?(a|b|em|i|span|strong|u)\b[^<>]*>", re.IGNORECASE)
TAG = re.compile(r"<[^<>]*>")
# Code fences, comment lines, terminal colours and invisible marks.
WRAPPING = re.compile(r"`{3}(?:\w+$)?|^//.*|\x1b\[[\d;]*m|[\u200b\ufeff]", re.MULTILINE)
SUBTITLE_CUE = re.compile(r"^WEBVTT.*|^(\d+\n)?[\d:,.]+ --> .*", re.MULTILINE)


class CommentaryError(TouchlineError):
    """Text that cannot be read as commentary."""


@dataclass(frozen=True, order=True)
class Minute:
    regular: int
    added: int = 0

    def __str__(self) -> str:
        return f"{self.regular}+{self.added}'" if self.added else f"{self.regular}'"


@dataclass(frozen=True)
class Stamp:
    minute: Minute
    style: StampStyle
    rest: str  # The line without it.


@dataclass(frozen=True)
class CommentaryLine:
    text: str
    minute: Minute | None = None


def read_transcript(text: str) -> list[CommentaryLine]:
    """The lines of a commentary, put oldest first if their minutes show the order."""
    rows = [DECORATION.sub("", row).rstrip() for row in _plain_rows(text)]
    written = [row for row in rows if row]
    if len(written) == 1 and re.match(r"\s*\d", written[0]):
        rows = RUN_ON.split(written[0])  # A slash command's text loses its line breaks.
    rows = [" ".join(row.split()) for row in _unwrapped(rows) if row]
    lines = [line for line in _timed(rows) if any(map(_says_something, line.text))]
    minutes = [line.minute for line in lines if line.minute]
    steps = sum((later > earlier) - (later < earlier) for earlier, later in pairwise(minutes))
    return lines[::-1] if steps < 0 else lines


def _find_stamp(text: str) -> Stamp | None:
    if not _DIGIT.search(text):
        return None
    for style, pattern in _STAMPS:
        found = pattern.search(text)
        if found and int(found["minute"]) <= LAST_MINUTE:
            minute = Minute(int(found["minute"]), int(found.groupdict().get("added") or 0))
            return Stamp(minute, style, text[: found.start()] + text[found.end() :])
    return None


def _says_something(character: str) -> bool:
    return character.isalpha() or not character.isascii()


def _unwrapped(rows: Sequence[str]) -> Sequence[str]:
    """Rejoins the lines of a text that an editor or e-mail has broken at a fixed width."""
    width = max(map(len, rows), default=0)
    if width not in WRAP_WIDTHS:
        return rows
    breaks = [_is_broken(row, following, width) for row, following in pairwise(rows)]
    is_wrapped = any(
        is_broken and not row.islower() and row[-1].isalpha() and following.lstrip()[0].islower()
        for is_broken, (row, following) in zip(breaks, pairwise(rows), strict=True)
    )
    if not is_wrapped:
        return rows
    joined = [rows[0]]
    for is_broken, row in zip(breaks, rows[1:], strict=True):
        joined.append(f"{joined.pop()} {row}" if is_broken else row)
    return joined


def _is_broken(row: str, following: str, width: int) -> bool:
    if not row or not following or len(row) + 1 + len(following.split()[0]) <= width:
        return False
    stamp = _find_stamp(following)
    return stamp is None or (stamp.style is StampStyle.BARE and stamp.rest[:1].islower())


def _timed(rows: Sequence[str]) -> Iterator[CommentaryLine]:
    """A minute on a row of its own belongs to the rows beneath it."""
    above = None
    for row, stamp in zip(rows, _stamps(rows), strict=True):
        if stamp is None:
            yield CommentaryLine(row, above)
        elif stamp.text:
            yield stamp
        else:
            above = stamp.minute


def _stamps(rows: Sequence[str]) -> list[CommentaryLine | None]:
    """Each row's minute and remaining text, judged by how the rest of the rows are written."""
    found = [_find_stamp(row) for row in rows]
    bare = [stamp for stamp in found if stamp and stamp.style is StampStyle.BARE and stamp.rest]
    clocks = [stamp.minute.regular for stamp in found if stamp and stamp.style is StampStyle.CLOCK]
    is_habit = len(bare) > 1 and 2 * len(bare) >= len(rows)
    numbers = [stamp.minute.regular for stamp in bare]
    is_list = is_habit and all(later == earlier + 1 for earlier, later in pairwise(numbers))
    is_time_of_day = bool(clocks) and max(clocks) <= min(LAST_HOUR, min(clocks) + MATCH_HOURS)

    def read(stamp: Stamp | None) -> CommentaryLine | None:
        if stamp is None:
            return None
        line = CommentaryLine(stamp.rest, stamp.minute)
        if stamp.style is StampStyle.BARE and stamp.rest and not stamp.minute.added:
            return (replace(line, minute=None) if is_list else line) if is_habit else None
        return (
            replace(line, minute=None)
            if stamp.style is StampStyle.CLOCK and is_time_of_day
            else line
        )

    return [read(stamp) for stamp in found]


def _plain_rows(text: str) -> list[str]:
    """One row for each line of `text`. A table's or record's minute leads its row."""
    text = WRAPPING.sub("", "\n".join(text.splitlines()))
    if text.startswith("{\\rtf"):
        raise CommentaryError("That is rich text (RTF). Save it as plain text and send it again.")
    if WEB_PAGE.search(text):
        return _page_rows(text)
    return _json_rows(text) or _table_rows(text) or SUBTITLE_CUE.sub("", text).split("\n")


def _page_rows(page: str) -> list[str]:
    """By pattern, because html.parser takes quadratic time over tags that never close."""
    seen = UNSEEN_ELEMENT.sub("", " ".join(page.split()))
    return html.unescape(TAG.sub("\n", INLINE_TAG.sub(" ", seen))).split("\n")


def _json_rows(text: str) -> list[str]:
    if not re.match(r'\s*(\{\s*"|\[\s*["{\[])', text):
        return []
    try:
        return list(_records(msgspec.json.Decoder().decode_lines(text)))
    except (msgspec.DecodeError, RecursionError) as error:
        raise CommentaryError(f"That looks like JSON, but is damaged: {error}") from error


def _records(value: object) -> Iterator[str]:
    match value:
        case str():
            yield value
        case [minute, str(text)] if not minute or _is_minute(str(minute)):
            yield _row(str(minute or ""), text)
        case list():
            for item in value:
                yield from _records(item)
        case dict():
            texts = [cell for key, cell in value.items() if TEXT_HEADING.search(key)]
            if words := [cell for cell in texts if isinstance(cell, str)]:
                minutes = (str(cell) for key, cell in value.items() if MINUTE_HEADING.search(key))
                yield _row(next(filter(_is_minute, minutes), ""), max(words, key=len))
            else:
                nested = [cell for cell in value.values() if isinstance(cell, list | dict)]
                for cell in texts or nested:
                    yield from _records(cell)


def _table_rows(text: str) -> list[str]:
    """Commas are common in prose, so a table needs a heading or a column of minutes."""
    for delimiter in "\t;|,":
        try:
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            table = [[cell.strip() for cell in row] for row in reader if "".join(row).strip(" -:")]
        except csv.Error:
            continue
        for place, row in enumerate(table[:TITLE_ROWS]):
            body = table[place + 1 :]
            # A table of one column differs from plain text only in its quotes.
            if _is_heading(row, body) and (len(row) > 1 or '"\n' in text):
                return _read_table(row, body, delimiter)
        width = mode([len(row) for row in table] or [0])
        if width > 1 and _minute_columns(table[:SAMPLE_ROWS]):
            return _read_table([], table, delimiter)
    return []


def _is_heading(row: Sequence[str], body: Sequence[list[str]]) -> bool:
    if not all(map(HEADING_CELL.fullmatch, row)) or not any(map(TEXT_HEADING.search, row)):
        return False
    return any(map(MINUTE_HEADING.search, row)) or all(len(each) == len(row) for each in body)


def _read_table(heading: Sequence[str], table: Sequence[list[str]], delimiter: str) -> list[str]:
    if not table:
        return [""]
    sample = table[:SAMPLE_ROWS]
    spaces = ["".join(column).count(" ") for column in zip_longest(*sample, fillvalue="")]
    words = spaces.index(max(spaces))
    timed = _minute_columns(sample)
    if heading:
        timed = [at for at in timed if at < len(heading) and MINUTE_HEADING.search(heading[at])]
        words = min(words, len(heading) - 1)
    # In the last column, a delimiter that nobody quoted is part of the sentence.
    width = len(heading) or min(len(row) for row in sample if len(row) > 1)
    start, end = (width - 1, None) if words >= width - 1 else (words, words + 1)
    minute = slice(timed[0], timed[0] + 1) if timed else slice(0)
    return [
        _row("".join(row[minute]), f"{delimiter} ".join(filter(None, row[start:end])))
        for row in table
        if row != heading
    ]


def _minute_columns(sample: Sequence[list[str]]) -> list[int]:
    """The columns that mostly hold minutes, the likeliest first: row numbers come last."""
    columns = list(zip_longest(*sample, fillvalue=""))
    timed = [at for at, cells in enumerate(columns) if 2 * sum(map(_is_minute, cells)) > len(cells)]
    return sorted(timed, key=lambda at: columns[at][:3] in (("0", "1", "2"), ("1", "2", "3")))


def _is_minute(cell: str) -> bool:
    stamp = _find_stamp(cell)
    return stamp is not None and not stamp.rest


def _row(minute: str, text: str) -> str:
    stamp = _find_stamp(minute)
    text = " ".join(text.split())
    if not text or stamp is None:
        return text
    return f"{minute if stamp.style is StampStyle.CLOCK else stamp.minute} {text}"
