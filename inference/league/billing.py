"""Who should start, judged from fantasy prices and ownership alone.

This is all that there is for a new signing or a promoted club. Squad lists start in 2025, too
late to fit on, so the rule is set by hand.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from inference.league.career import Career
from inference.league.placement import SPOTS
from inference.records import Listing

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
PRICE_WEIGHT = 9.0  # Per unit of log price.
OWNERSHIP_WEIGHT = 0.3  # Per unit of log ownership.
LEAST_OWNERSHIP = 0.1  # Per cent.
LOWEST, HIGHEST = 0.03, 0.92


def billings(listings: Iterable[Listing], careers: Mapping[int, Career]) -> dict[int, float]:
    """Each priced player's chance of starting if fit, from his rank among his fit rivals."""
    departments: dict[tuple[str, int], dict[int, float]] = defaultdict(dict)
    for listing in listings:
        if listing.price:
            player = listing.player.code
            ownership = math.log((listing.ownership or 0) + LEAST_OWNERSHIP)
            hype = PRICE_WEIGHT * math.log(listing.price) + OWNERSHIP_WEIGHT * ownership
            department = int(np.argmax(DEPARTMENTS @ careers[player].spot_starts))
            departments[listing.club, department][player] = hype
    places = list(PLACES.values())
    return {
        player: _billing(_ahead(player, rivals, careers), places[department])
        for (_, department), rivals in departments.items()
        for player in rivals
    }


def _ahead(player: int, hypes: Mapping[int, float], careers: Mapping[int, Career]) -> float:
    """How many rivals would be picked before him."""
    return sum(
        careers[rival].fitness.chance / (1 + math.exp(2 * (hypes[player] - hype)))
        for rival, hype in hypes.items()
        if rival != player
    )


def _billing(ahead: float, places: float) -> float:
    surplus = (ahead + 0.5 - places) * 4 / math.sqrt(places)
    return LOWEST + (HIGHEST - LOWEST) * (1 - math.tanh(surplus / 2)) / 2
