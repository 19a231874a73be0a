"""One name for each club, however a source spells it; `clubs.txt` lists those we know."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from anyascii import anyascii

INITIALS = {"fc", "afc"}
SYNONYMS = {"utd": "united", "&": "and"}
# What football-data.co.uk drops from a name, and the other sources may keep.
SUFFIXES = {"albion", "athletic", "city", "county", "rovers", "town", "united", "wanderers"}
ORNAMENT = re.compile(r"[\d.]+|[A-ZŠ]{2,4}")  # A year, or initials such as "SSC".


@dataclass(frozen=True, slots=True)
class Club:
    name: str  # Canonical: "Manchester City".
    code: str  # "MCI".
    label: str  # At most 12 letters for a club we know: "Man City".
    country: str = "England"  # Of the league in which it plays.
    spellings: tuple[str, ...] = ()  # Each means this club and no other.
    nicknames: tuple[str, ...] = ()  # Clubs may share one.
    grounds: tuple[str, ...] = ()  # Names for its ground, the usual one first.
    rank: int = 0  # From 0, for a club that any fan knows, to 2.


def _read_table() -> tuple[dict[str, Club], dict[str, str]]:
    """The clubs by name, and the countries by their three-letter codes."""
    clubs, country = {}, ""
    countries: dict[str, str] = {}
    for line in files(__package__).joinpath("clubs.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            country, _, codes = line[1:].partition("]")
            countries |= dict.fromkeys(codes.split(), country)
        elif not line.startswith("#"):
            name, code, label, rank, *lists = (cell.strip() for cell in line.split("|"))
            spellings, nicknames, grounds = map(_listed, lists)
            clubs[name] = Club(
                name, code, label or name, country, spellings, nicknames, grounds, int(rank)
            )
    return clubs, countries


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(cell.split(", ")) if cell else ()


def _key(name: str) -> str:
    plain = re.sub(r"['`.]", "", anyascii(name).lower())
    words = re.findall(r"[a-z0-9]+|&", plain)
    return " ".join(SYNONYMS.get(word, word) for word in words if word not in INITIALS)


CLUBS, COUNTRIES = _read_table()


@cache
def _by_key() -> dict[str, str]:
    return {
        _key(text): club.name for club in CLUBS.values() for text in (club.name, *club.spellings)
    }


@lru_cache(maxsize=2048)
def canonical(name: str) -> str:
    """Our name for the club that a source calls `name`, without guessing at misspellings.

    A club we have never seen loses "FC" and a suffix such as "Town", so that its long and short
    names meet, unless that would turn it into another club, as it would Oxford City.
    """
    if known := _by_key().get(_key(name)):
        return known
    words = [word for word in name.split() if _key(word)]
    stem = " ".join(words[:-1])
    if stem and _key(words[-1]) in SUFFIXES and _key(stem) not in _by_key():
        return stem
    return " ".join(words)


@lru_cache(maxsize=2048)
def canonical_in(country: str, name: str) -> str:
    """The same, for a source that says in which country the club plays.

    That makes it safe to pass over years and initials, and keeps Andorra's Rànger's from Glasgow's.
    """
    plain = " ".join(word for word in name.split() if not ORNAMENT.fullmatch(word))
    for club in (canonical(name), canonical(plain)):
        if club in CLUBS and CLUBS[club].country == country:
            return club
    club = canonical(name)
    return f"{name} ({country.removeprefix('the ')})" if club in CLUBS else club


def club_named(name: str) -> Club:
    """The club with this canonical name; one we have never seen gets a code made from it."""
    return CLUBS.get(name) or Club(name, _key(name).replace(" ", "")[:3].upper(), name)
