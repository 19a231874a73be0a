"""One name for each club, however a source spells it; `clubs.txt` lists those we know."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from anyascii import anyascii

INITIALS = {"fc", "afc"}
SYNONYMS = {"utd": "united", "&": "and"}
# What football-data.co.uk drops from a name, and the other sources may keep.
SUFFIXES = {"albion", "athletic", "city", "county", "rovers", "town", "united", "wanderers"}


@dataclass(frozen=True, slots=True)
class Club:
    name: str  # Canonical: "Manchester City".
    code: str  # "MCI".
    label: str  # At most 12 letters for a club we know: "Man City".
    country: str = "England"  # Of the league in which it plays.
    spellings: tuple[str, ...] = ()  # Each means this club and no other.
    nicknames: tuple[str, ...] = ()  # Clubs may share one.


def _read_clubs() -> Iterator[Club]:
    country = ""
    for line in files(__package__).joinpath("clubs.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            country = line.strip("[]")
        elif not line.startswith("#"):
            name, code, label, spellings, nicknames = (cell.strip() for cell in line.split("|"))
            yield Club(name, code, label or name, country, _listed(spellings), _listed(nicknames))


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(cell.split(", ")) if cell else ()


def _key(name: str) -> str:
    plain = re.sub(r"['`.]", "", anyascii(name).lower())
    words = re.findall(r"[a-z0-9]+|&", plain)
    return " ".join(SYNONYMS.get(word, word) for word in words if word not in INITIALS)


CLUBS = {club.name: club for club in _read_clubs()}
_BY_KEY = {
    _key(text): club.name for club in CLUBS.values() for text in (club.name, *club.spellings)
}


@lru_cache(maxsize=1024)
def canonical(name: str) -> str:
    """Our name for the club that a source calls `name`, without guessing at misspellings.

    A club we have never seen loses "FC" and a suffix such as "Town", so that its long and short
    names meet, unless that would turn it into another club, as it would Oxford City.
    """
    if known := _BY_KEY.get(_key(name)):
        return known
    words = [word for word in name.split() if _key(word)]
    stem = " ".join(words[:-1])
    if stem and _key(words[-1]) in SUFFIXES and _key(stem) not in _BY_KEY:
        return stem
    return " ".join(words)


def club_named(name: str) -> Club:
    """The club with this canonical name; one we have never seen gets a code made from it."""
    return CLUBS.get(name) or Club(name, _key(name).replace(" ", "")[:3].upper(), name)
