"""Takes the rows of commentary out of plain text, a table, JSON, subtitles or a web page."""

import csv
import html
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from statistics import mode

import msgspec

from inference.commentary.limits import (
    MOST_COLUMNS,
    MOST_LEVELS,
    MOST_LINES,
    MOST_RECORDS,
    MOST_ROWS,
    CommentaryError,
    check_limit,
)
from inference.commentary.minutes import Stamp, StampStyle, find_stamp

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
# As a spreadsheet may write a whole number: 23.00, 23,0 or 2.3E+01.
DECIMAL = re.compile(r"\d{1,3}(?:[.,]\d+)?(?:e[+-]?\d{1,3})?", re.IGNORECASE)
LONGEST_MINUTE = 40  # Characters in a cell.
NO_CHARACTER = re.compile(r"&#\d{8,};?")  # Too large a number for html.unescape.


def plain_rows(text: str) -> list[str]:
    """One row for each line of `text`. A table's or record's minute leads its row."""
    rows = text.splitlines()
    check_limit(len(rows), MOST_ROWS, "rows in a file")
    text = WRAPPING.sub("", "\n".join(rows))
    if text.startswith("{\\rtf"):
        raise CommentaryError("That is rich text (RTF). Save it as plain text and send it again.")
    if WEB_PAGE.search(text):
        return _page_rows(text)
    return _json_rows(text) or _table_rows(text) or SUBTITLE_CUE.sub("", text).split("\n")


def _page_rows(page: str) -> list[str]:
    """By pattern, because html.parser takes quadratic time over tags that never close."""
    seen = UNSEEN_ELEMENT.sub("", " ".join(page.split()))
    words = TAG.sub("\n", INLINE_TAG.sub(" ", NO_CHARACTER.sub("", seen)))
    return html.unescape(words).split("\n")


def _json_rows(text: str) -> list[str]:
    if not re.match(r'\s*(\{\s*"|\[\s*["{\[])', text):
        return []
    check_limit(text.count("[") + text.count("{"), MOST_RECORDS, "lists and records of JSON")
    try:
        records = _records(msgspec.json.Decoder().decode_lines(text))
        return list(islice(filter(str.strip, records), MOST_LINES + 1)) or [""]
    except (msgspec.DecodeError, RecursionError) as error:
        raise CommentaryError(f"That looks like JSON, but is damaged: {error}") from error


def _records(value: object, level: int = 0) -> Iterator[str]:
    check_limit(level, MOST_LEVELS, "levels of JSON")
    match value:
        case str():
            yield value
        case [minute, str(text)] if not minute or _is_minute(minute):
            yield _row(str(minute or ""), text)
        case list():
            for item in filter(None, value):
                yield from _records(item, level + 1)
        case dict():
            texts = [cell for key, cell in value.items() if TEXT_HEADING.search(key)]
            if words := [cell for cell in texts if isinstance(cell, str)]:
                minutes = (cell for key, cell in value.items() if MINUTE_HEADING.search(key))
                yield _row(str(next(filter(_is_minute, minutes), "")), max(words, key=len))
            else:
                nested = [cell for cell in value.values() if isinstance(cell, list | dict)]
                for cell in texts or nested:
                    yield from _records(cell, level + 1)


def _table_rows(text: str) -> list[str]:
    """Commas are common in prose, so a table needs a heading or a column of minutes."""
    for delimiter in "\t;|,":
        try:
            table = _cells(text, delimiter)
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
        if table[1:] and MINUTE_HEADING.match(table[0][0]) and _holds_only_minutes(table[1:]):
            return [""]
    return []


def _cells(text: str, delimiter: str) -> list[list[str]]:
    """The rows that hold something, cut just past the limits, so that an excess still shows."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    filled = (row for row in reader if "".join(row).strip(" -:"))
    return [
        [cell.strip() for cell in row[:MOST_COLUMNS]]
        + [*islice(filter(None, row[MOST_COLUMNS:]), 1)]
        for row in islice(filled, TITLE_ROWS + MOST_LINES + 1)
    ]


def _holds_only_minutes(body: Sequence[list[str]]) -> bool:
    return all(_is_minute(" ".join(row)) for row in body)


def _is_heading(row: Sequence[str], body: Sequence[list[str]]) -> bool:
    if not all(map(HEADING_CELL.fullmatch, row)) or not any(map(TEXT_HEADING.search, row)):
        return False
    return any(map(MINUTE_HEADING.search, row)) or all(len(each) == len(row) for each in body)


def _read_table(heading: Sequence[str], table: Sequence[list[str]], delimiter: str) -> list[str]:
    if not table:
        return [""]
    check_limit(len(table), MOST_LINES, "lines")
    check_limit(max(map(len, [heading, *table])), MOST_COLUMNS, "columns")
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


def _is_minute(cell: object) -> bool:
    stamp = _stamp(str(cell)) if isinstance(cell, str | int | float) else None
    return stamp is not None and not stamp.rest


def _stamp(cell: str) -> Stamp | None:
    if len(cell) > LONGEST_MINUTE:
        return None
    if DECIMAL.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
        cell = f"{number:.0f}"
    return find_stamp(cell)


def _row(minute: str, text: str) -> str:
    stamp = _stamp(minute)
    text = " ".join(text.split())
    if not text or stamp is None:
        return text
    return f"{minute if stamp.style is StampStyle.CLOCK else stamp.minute} {text}"
