"""Who should start, judged from fantasy prices and ownership alone.

This is all that there is for a new signing or a promoted club. Squad lists start in 2025, too
late to fit on, so the rule is set by hand.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from inference.league.career import Career
from inference.league.placement import SPOTS
from inference.records import Listing
from inference.scores import Floats

PLACES = {  # The starters that a typical side has in each department.
    "GK": 1.0,
    "CB": 2.3,
    "RB RWB": 1.0,
    "LB LWB": 1.0,
    "DM CM": 2.2,
    "AM RM LM RW LW": 2.4,
    "ST": 1.1,
}
DEPARTMENTS = np.array([[spot in names.split() for spot in SPOTS] for names in PLACES])
PRICE_WEIGHT = 7.0  # Per unit of log price.
OWNERSHIP_WEIGHT = 0.3  # Per unit of log ownership.
LEAST_OWNERSHIP = 0.1  # Per cent.
COVER = 0.12  # How much of a rival a player from another department of the same line is.
LOWEST, HIGHEST = 0.03, 0.92


def billings(listings: Iterable[Listing], careers: Mapping[int, Career]) -> dict[int, float]:
    """Each priced player's chance of starting if fit, from his rank among his fit rivals."""
    clubs: dict[str, list[Listing]] = defaultdict(list)
    for listing in listings:
        if listing.price:
            clubs[listing.club].append(listing)
    found: dict[int, float] = {}
    for squad in clubs.values():
        codes = [listing.player.code for listing in squad]
        chances = _squad_billings(squad, [careers[code] for code in codes])
        found.update(zip(codes, chances.tolist(), strict=True))
    return found


def _squad_billings(squad: list[Listing], careers: list[Career]) -> Floats:
    prices = np.log([listing.price or 1 for listing in squad])
    ownerships = np.log([(listing.ownership or 0) + LEAST_OWNERSHIP for listing in squad])
    hype = PRICE_WEIGHT * prices + OWNERSHIP_WEIGHT * ownerships
    departments = (np.array([career.spot_starts for career in careers]) @ DEPARTMENTS.T).argmax(1)
    lines = np.array([str(listing.player.line) for listing in squad])
    fit = np.array([career.fitness.chance for career in careers])
    outranked = fit / (1 + np.exp(2 * (hype[:, None] - hype))) * ~np.eye(len(squad), dtype=bool)
    rivalry = np.where(departments[:, None] == departments, 1, COVER * (lines[:, None] == lines))
    places = np.array(list(PLACES.values()))[departments]
    surplus = ((outranked * rivalry).sum(axis=1) + 0.5 - places) * 4 / np.sqrt(places)
    chances: Floats = LOWEST + (HIGHEST - LOWEST) / (1 + np.exp(surplus))
    return chances
