"""What friendlies say of who will start, and where.

They are on record from 2026 only, so these rules were set beforehand and not fitted.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from inference.football.formations import PLAYERS, Formation
from inference.football.records import Friendly
from inference.football.scores import MATCH_MINUTES, Floats
from inference.state.career import Career, spot_starts, versatility
from inference.state.placement import (
    ALL_FORMATIONS,
    AT_HOME,
    SLOT_KINDS,
    kind_affinities,
    spots_filled,
)

MEMORY = 0.6  # What a friendly's weight keeps with each later one.
WARM_UP_ODDS = 3.0  # Log odds of starting, between playing every minute and playing none.
ORDINARY_SHARE = 0.35  # Of the minutes.
FRIENDLY_WEIGHT = 2.0  # A place in a friendly counts for this many starts.
LEAST_START = 45  # Minutes.
# The formations that a list of eleven is read as, likeliest first.
SHAPES = [Formation.F4231, Formation.F433, Formation.F3421, Formation.F442, Formation.F352]
SHAPE_ROWS = [ALL_FORMATIONS.index(shape) for shape in SHAPES]


def warm_ups(friendlies: Sequence[Friendly]) -> dict[int, float]:
    """Log odds for those who played. One who did not may have been on leave, or not yet signed."""
    shares: dict[str, dict[int, float]] = defaultdict(dict)
    weights: dict[str, float] = defaultdict(float)
    for club, minutes in ((each.club, each.minutes) for each in friendlies):
        weights[club] = MEMORY * weights[club] + 1
        shares[club] = {
            player: MEMORY * shares[club].get(player, 0) + minutes.get(player, 0) / MATCH_MINUTES
            for player in {*shares[club], *minutes}
        }
    return {
        player: WARM_UP_ODDS * (share - ORDINARY_SHARE * weights[club]) / (weights[club] + 1)
        for club, players in shares.items()
        for player, share in players.items()
    }


def friendly_starts(
    friendly: Friendly, careers: Mapping[int, Career]
) -> list[tuple[Career, Floats]]:
    """Each starter's start by spot, if the first eleven rows can be a team sheet in its order."""
    first = list(friendly.minutes.items())[:PLAYERS]
    eleven = [
        careers[code] for code, minutes in first if code in careers and minutes >= LEAST_START
    ]
    if len(eleven) < PLAYERS or not all(career.hint for career in eleven):
        return []
    slots = list(range(PLAYERS))
    suited = kind_affinities(versatility(eleven)[0])[slots, SLOT_KINDS[SHAPE_ROWS]].T
    best = np.log(suited).sum(axis=0).argmax()
    if suited[:, best].min() < AT_HOME:
        return []
    starts = spots_filled(SHAPE_ROWS[best], slots, spot_starts(eleven))
    return list(zip(eleven, FRIENDLY_WEIGHT * starts, strict=True))
