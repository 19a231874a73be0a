"""Turns a saved commentary (plain text, a table, JSON or a web page) into rows of plain text."""

import csv
import html
import io
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from statistics import mode

import msgspec

from inference.commentary.minutes import Style, find_stamp
from inference.errors import TouchlineError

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


def plain_rows(text: str) -> list[str]:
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
    stamp = find_stamp(cell)
    return stamp is not None and not stamp.rest


def _row(minute: str, text: str) -> str:
    stamp = find_stamp(minute)
    text = " ".join(text.split())
    if not text or stamp is None:
        return text
    return f"{minute if stamp.style is Style.CLOCK else stamp.minute} {text}"
