"""Where players can play, and the best way to fill a formation with them."""

import lap
import numpy as np

from inference.formations import Formation, Spot
from inference.scores import Floats

SPOTS = tuple(Spot)
SHAPES = tuple(Formation)
KEEPER = SPOTS.index(Spot.GK)
SLOT_SPOTS = np.array([[SPOTS.index(slot.spot) for slot in shape.slots] for shape in SHAPES])
SLOT_SIDES = np.array([[slot.across - 0.5 for slot in shape.slots] for shape in SHAPES])
SPOT_COUNTS = np.array([np.bincount(spots, minlength=len(SPOTS)) for spots in SLOT_SPOTS])

# How much a start in one spot says that a player could fill another.
NEIGHBOURS = {
    0.7: "RB-RWB LB-LWB RM-RW LM-LW DM-CM",
    0.25: "AM-RW AM-LW RW-LW RM-LM",
    0.15: "AM-CM AM-RM AM-LM RW-LM LW-RM",
    0.08: "ST-AM RWB-RM LWB-LM",
    0.04: "CB-RB CB-LB RB-LB RWB-LWB AM-DM CM-RM CM-LM RWB-RW LWB-LW ST-RW ST-LW",
    0.02: "CB-DM RB-LWB LB-RWB RB-RM LB-LM ST-RM ST-LM",
}
STRANGE = 1e-3  # Any outfield player could, at a pinch, play anywhere else outfield.
IMPOSSIBLE = 1e-30
AT_HOME = 0.12  # Below this affinity a player is out of position.
FIT_WEIGHT = 0.03  # Starting chance that one unit of log affinity is worth.
MISFIT_WEIGHT = 0.4  # The same, once he is out of position.
SIDE_WEIGHT = 0.05  # Settles which of two like slots is his.


def _likeness() -> Floats:
    likeness = np.eye(len(SPOTS))
    for weight, pairs in NEIGHBOURS.items():
        for pair in pairs.split():
            first, second = (SPOTS.index(Spot[name]) for name in pair.split("-"))
            likeness[first, second] = likeness[second, first] = weight
    return likeness


LIKENESS = _likeness()


def affinities(starts: Floats, keepers: np.ndarray) -> Floats:
    """From players' starts by spot, how well each spot suits them: 1 for their best."""
    spread = starts @ LIKENESS
    spread = np.maximum(spread / spread.max(axis=1, keepdims=True), STRANGE)
    spread[keepers] = IMPOSSIBLE
    spread[:, KEEPER] = np.where(keepers, 1, IMPOSSIBLE)
    return np.asarray(spread)


def fits(affinity: Floats) -> Floats:
    """For each formation, the log affinity of the best arrangement of these eleven players."""
    costs = -np.log(affinity)
    return -np.array([lap.lapjv(costs[:, spots])[0] for spots in SLOT_SPOTS])


def slot_scores(formation: Formation, affinity: Floats, sides: Floats) -> Floats:
    """What it costs to put each player in each slot, on the scale of a starting chance."""
    shape = SHAPES.index(formation)
    fit = np.log(affinity[:, SLOT_SPOTS[shape]])
    misfit = np.minimum(fit - np.log(AT_HOME), 0)
    same_side = sides[:, None] * SLOT_SIDES[shape]
    scores: Floats = FIT_WEIGHT * fit + MISFIT_WEIGHT * misfit + SIDE_WEIGHT * same_side
    return scores


def fill(formation: Formation, affinity: Floats, sides: Floats, merit: Floats) -> np.ndarray:
    """The row of the player for each slot, weighing his merit against his fit."""
    scores = slot_scores(formation, affinity, sides) + merit[:, None]
    _, _, rows = lap.lapjv(scores.max() - scores, extend_cost=True)
    return np.asarray(rows)
