"""Tells a league's clubs from the slips in its files, when all we have is its matches."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache
from statistics import median

from rapidfuzz import process
from rapidfuzz.distance import OSA

from inference.football.clubs import CLUBS, SUFFIXES
from inference.football.competitions import COMPETITIONS, Competition
from inference.football.names import LONG_NAME, fold

ESTABLISHED = 5  # Matches, which make a club a member whatever its name, even of a full league.
PADDING = re.compile(rf"^a?fc | (a?fc|utd|{'|'.join(SUFFIXES)})$")


def members_of(league: Competition, named: Iterable[str], taken: Collection[str]) -> set[str]:
    """The clubs that its matches name most. A league's size changes now and then.

    `named` has a club once for each of its matches, and `taken` has those of higher leagues.
    """
    counts = {club: count for club, count in Counter(named).items() if club not in taken}
    least = median(counts.values() or [0]) / 2
    established = {club for club, count in counts.items() if count >= max(least, ESTABLISHED)}
    likely = [
        club
        for club, count in counts.items()
        if club in CLUBS
        or club in established
        or (count >= least and not _is_misspelt(club, league, taken))
    ]
    likely.sort(key=lambda club: (counts[club] < least, club not in CLUBS, -counts[club], club))
    return {*likely[: league.size], *established}


def _is_misspelt(name: str, league: Competition, taken: Collection[str]) -> bool:
    """Whether a name that we have never seen is a slip or two from a club that we know.

    New clubs come up into the lowest league that we follow. There Ceuta is no slip for Celta,
    so long as Celta are playing in a higher one.
    """
    typed, spellings = fold(name), _spellings(league.country)
    slips = 2 if len(typed) >= LONG_NAME else 1
    near = process.extract(typed, spellings, scorer=OSA.distance, score_cutoff=slips, limit=None)
    is_lowest = not any(
        other.country == league.country and other.tier > league.tier
        for other in COMPETITIONS.values()
    )
    return any(not (is_lowest and club in taken) for _, _, (club, _) in near)


@cache
def _spellings(country: str) -> dict[tuple[str, str], str]:
    """By club and name. Each is also without its “FC” or “City”, as a misspelt name is stored."""
    return {
        (club.name, spelling): spelling
        for club in CLUBS.values()
        if club.country == country
        for name in map(fold, (club.name, club.label, *club.spellings, *club.nicknames))
        for spelling in (name, PADDING.sub("", name))
    }
