"""Reads one side of a cup tie, which a source may list before it knows who that will be."""

import re

from inference.football.clubs import CLUBS, canonical
from training.sources.reading import LONGEST_QUOTE, FormatError

NAME = re.compile(r"[^\W_][\w .,'’&/()-]{0,79}")
PLACEHOLDER = re.compile(r"\b(tb[acd]|to be|winners?|losers?|runners?.up|unknown)\b", re.IGNORECASE)
EITHER = re.compile(r"/| or ", re.IGNORECASE)


def clubs_named(name: str) -> tuple[str, ...]:
    """The one club; or else those that it may yet be, if it says."""
    if (club := canonical(name)) in CLUBS:  # Bodø/Glimt is one club.
        return (club,)
    if not name.strip() or PLACEHOLDER.search(name):
        return ()
    if not NAME.fullmatch(name.strip()):
        raise FormatError(f"has {name[:LONGEST_QUOTE]!r} for a club’s name")
    parts, clubs = [part.strip() for part in EITHER.split(name)], []
    while parts:
        taken = 2 if canonical("/".join(parts[:2])) in CLUBS else 1
        clubs.append(canonical("/".join(parts[:taken])))
        del parts[:taken]
    return tuple(filter(None, clubs))
