"""Splits a pasted or saved commentary into its lines, each with its minute."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from inference.commentary.features import tokens
from inference.commentary.headlines import headline_minute, is_headline
from inference.commentary.layouts import plain_rows
from inference.commentary.limits import LONGEST_LINE, MOST_LINES, MOST_WORDS, check_limit
from inference.commentary.minutes import Stamp, StampStyle, find_stamp
from inference.football.events import Minute

DECORATION = re.compile(r"^\s*(?:[-*•>#]+\s+){1,9}|\*\*")
RUN_ON = re.compile(r"(?<![+\s])\s+(?=\d{1,3}(?:['’]?\+\d{1,2})?['’]\s)")
WRAP_WIDTHS = range(40, 133)
MATCH_HOURS = 4  # Times of day in one match's coverage span no more than this.
LAST_HOUR = 23


@dataclass(frozen=True)
class CommentaryLine:
    text: str
    minute: Minute | None = None


def read_transcript(text: str) -> list[CommentaryLine]:
    """The lines of a commentary, put oldest first if their minutes show the order."""
    rows = [row and DECORATION.sub("", row).rstrip() for row in plain_rows(text)]
    written = [row for row in rows if row]
    if len(written) == 1 and re.match(r"\s*\d", written[0]):
        rows = RUN_ON.split(written[0])  # A slash command's text loses its line breaks.
    check_limit(sum(map(bool, rows)), MOST_LINES, "lines")
    rows = [" ".join(row.split()) for row in _unwrapped(rows) if row]
    _check_length(rows)
    lines = [line for line in _timed(rows) if any(map(_says_something, line.text))]
    minutes = [line.minute for line in lines if line.minute]
    steps = sum((later > earlier) - (later < earlier) for earlier, later in pairwise(minutes))
    return _reversed(lines) if steps < 0 else lines


def _reversed(lines: Sequence[CommentaryLine]) -> list[CommentaryLine]:
    """A headline stays above its story."""
    posts = [[lines[0]]]
    for earlier, line in pairwise(lines):
        if line.minute and line.minute == headline_minute(earlier.text):
            posts[-1].append(line)
        else:
            posts.append([line])
    return [line for post in reversed(posts) for line in post]


def _check_length(rows: Sequence[str]) -> None:
    check_limit(max(map(len, rows), default=0), LONGEST_LINE, "characters in a line")
    for words in accumulate(len(tokens(row)) for row in rows):
        check_limit(words, MOST_WORDS, "words")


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
    gaps = ["", *(" " if is_broken else "\n" for is_broken in breaks)]
    return "".join(gap + row for gap, row in zip(gaps, rows, strict=True)).split("\n")


def _is_broken(row: str, following: str, width: int) -> bool:
    if not row or not following or len(row) + 1 + len(following.split()[0]) <= width:
        return False
    stamp = find_stamp(following)
    return stamp is None or (stamp.style is StampStyle.BARE and stamp.rest[:1].islower())


def _timed(rows: Sequence[str]) -> Iterator[CommentaryLine]:
    """A minute on a row of its own belongs to the rows beneath it, and a headline's to the next."""
    above = announced = None
    for row, stamp in zip(rows, _stamps(rows), strict=True):
        if stamp and not stamp.text:
            above = stamp.minute
            continue
        line = CommentaryLine(row, announced or above)
        if stamp and (is_headline(stamp.text) or not headline_minute(row)):
            line = stamp
        announced = headline_minute(line.text)
        yield CommentaryLine(line.text, announced or line.minute)


def _stamps(rows: Sequence[str]) -> list[CommentaryLine | None]:
    """Each row's minute and remaining text, judged by how the rest of the rows are written."""
    found = [find_stamp(row) for row in rows]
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
