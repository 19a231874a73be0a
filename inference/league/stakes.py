"""How much a club still has to play for, which the odds heed late in a season."""

import math
from collections.abc import Sequence

CLUBS = 20
ROUNDS = 38
BORDERS = (1, 4, 7, 17)  # The last place that wins the title, each European berth, and safety.
POINTS_SPREAD = 1.3  # Of one match's points.
URGENCY = 4.0  # Rounds from the end over which it fades by a factor of e.


def stakes(points: int, played: int, table: Sequence[int]) -> float:
    """Near 1 for a club on a border on the last day; near 0 in mid-table, or in mid-season."""
    left = ROUNDS - played
    if len(table) != CLUBS or left <= 0:
        return 0.0
    ranked = sorted(table, reverse=True)
    reach = POINTS_SPREAD * math.sqrt(left) + 0.5
    gaps = (points - (ranked[place - 1] + ranked[place]) / 2 for place in BORDERS)
    return sum(math.exp(-((gap / reach) ** 2) / 2) for gap in gaps) * math.exp(-left / URGENCY)
