"""Finds the minute in a row of commentary, however it is written."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from inference.football.events import Minute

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


@dataclass(frozen=True)
class Stamp:
    minute: Minute
    style: StampStyle
    rest: str  # The line without it.


def find_stamp(text: str) -> Stamp | None:
    if not _DIGIT.search(text):
        return None
    for style, pattern in _STAMPS:
        found = pattern.search(text)
        if found and int(found["minute"]) <= LAST_MINUTE:
            minute = Minute(int(found["minute"]), int(found.groupdict().get("added") or 0))
            return Stamp(minute, style, text[: found.start()] + text[found.end() :])
    return None
