"""Knows the headlines that live blogs put above a story: "GOAL! Home 1-0 Away (Scorer 17)"."""

import re

from inference.commentary.minutes import LAST_MINUTE
from inference.football.events import Minute

_GOAL = r"g+o+a+l+"
_SHOUT = (
    rf"(?:(?:own |what a )?{_GOAL}|penalty(?: missed| saved)?|missed penalty|(?:yellow|red) card"
    r"|booking|substitution|(?:half|full).?time)"
)
_SIDES = r"[^!?(\[,]{1,40}?,? \d{1,2}(?: ?[-–:] ?|,? [^!?(\[\d]{1,40} )\d{1,2}\b[^!?(\[,]{0,40}"
_BRACKET = r"[(\[](?P<bracket>[^()\[\]]{1,60})[)\]]"
LONGEST_HEADLINE = 160  # Characters.
GOAL_SHOUT = re.compile(rf"\W*(?:own |what a )?{_GOAL}\b(?![ -]kick)", re.IGNORECASE)
HEADLINE = re.compile(
    rf"\W*{_SHOUT}\b[^\w(\[]*(?P<sides>{_SIDES})?(?:{_BRACKET})?\W*", re.IGNORECASE
)
BRACKETED_MINUTE = re.compile(
    r"(?<![\d+:–-])\b(?P<minute>[1-9]\d{0,2})['’]?(?: ?\+ ?(?P<added>\d{1,2}))?(?! ?[-–:] ?\d|\d)"
)
# What shows that the words around a score are more than two clubs' names.
PROSE = re.compile(
    r"(?:\w{3}|\d)\. (?!FC)\w|\b(?:at|for|in|is|it|leads?|makes?|scores?|to|with)\b", re.IGNORECASE
)


def is_headline(text: str) -> bool:
    """Whether a line only announces an event, and leaves the telling to another."""
    return _headline(text) is not None


def headline_minute(text: str) -> Minute | None:
    """The minute in a headline's brackets: "(Okoro 17)", "(Okoro, 45+2 pen)" or "[17']"."""
    headline = _headline(text)
    found = headline and BRACKETED_MINUTE.search(headline["bracket"] or "")
    if not found or int(found["minute"]) > LAST_MINUTE:
        return None
    return Minute(int(found["minute"]), int(found["added"] or 0))


def _headline(text: str) -> re.Match[str] | None:
    found = HEADLINE.fullmatch(text) if len(text) <= LONGEST_HEADLINE else None
    return None if found and PROSE.search(found["sides"] or "") else found
