"""Who should start, judged from fantasy prices and ownership alone.

This is all that there is for a new signing or a promoted club. Squad lists start in 2025, too
late to fit on, so the rule is set by hand.
"""

import math
from collections import defaultdict
from collections.abc import Iterable

from inference.records import Line, Listing

PLACES = {Line.KEEPER: 1.0, Line.DEFENCE: 4.2, Line.MIDFIELD: 4.6, Line.ATTACK: 1.2}
PRICE_WEIGHT = 9.0  # Per unit of log price, against one unit of log ownership.
OWNERSHIP_WEIGHT = 0.5
LEAST_OWNERSHIP = 0.1  # Per cent.


def billings(listings: Iterable[Listing]) -> dict[int, float]:
    """Each priced player's chance of starting, from his rank in his club's line."""
    lines: dict[tuple[str, Line], dict[int, float]] = defaultdict(dict)
    for listing in listings:
        if listing.price and listing.player.line:
            ownership = math.log((listing.ownership or 0) + LEAST_OWNERSHIP)
            hype = PRICE_WEIGHT * math.log(listing.price) + OWNERSHIP_WEIGHT * ownership
            lines[listing.club, listing.player.line][listing.player.code] = hype
    return {
        player: _billing(hype, rivals.values(), PLACES[line])
        for (_, line), rivals in lines.items()
        for player, hype in rivals.items()
    }


def _billing(hype: float, line: Iterable[float], places: float) -> float:
    ahead = sum(1 / (1 + math.exp(3 * (hype - rival))) for rival in line) - 0.5  # Less himself.
    return 1 / (1 + math.exp((ahead + 0.5 - places) * 2 / math.sqrt(places) + 0.3))
