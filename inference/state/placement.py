"""How well players suit each spot, and the best way to fill a formation with them."""

import lap
import numpy as np

from inference.football.formations import Formation, Spot
from inference.football.scores import Floats

SPOTS = tuple(Spot)
ALL_FORMATIONS = tuple(Formation)
KEEPER = SPOTS.index(Spot.GK)
SLOT_SPOTS = np.array(
    [[SPOTS.index(slot.spot) for slot in shape.slots] for shape in ALL_FORMATIONS]
)
SLOT_SIDES = np.array([[slot.across - 0.5 for slot in shape.slots] for shape in ALL_FORMATIONS])
SPOT_COUNTS = np.array([np.bincount(spots, minlength=len(SPOTS)) for spots in SLOT_SPOTS])

# How much a start in one spot says that a player could fill another. These, and the constants
# below, were fitted on the seasons up to 2022-23.
NEIGHBOURS = {
    0.9: "RM-RW LM-LW",
    0.5: "RB-RWB LB-LWB",
    0.3: "DM-CM",
    0.14: "RM-AM LM-AM RM-LM RM-LW LM-RW RW-LW RWB-RM LWB-LM",
    0.08: "CM-AM AM-RW AM-LW AM-ST RW-ST LW-ST",
    0.045: "RWB-RW LWB-LW CM-RM CM-LM RM-ST LM-ST RWB-LM LWB-RM",
    0.028: "RB-CB LB-CB RWB-LWB",
    0.014: "RB-RM LB-LM RWB-CM LWB-CM CM-RW CM-LW DM-AM CB-RWB CB-LWB CB-DM",
    0.007: "RB-LB RB-LWB LB-RWB",  # Below the fit: a wrong flank is the error that fans mind.
}
SAME_JOB_LIKENESS = 0.3
SHARPNESS = 1.3  # The power to which a spot's share of his best is raised.
STRANGE = 1e-3  # Any outfield player could, at a pinch, play anywhere else outfield.
IMPOSSIBLE = 1e-30
AT_HOME = 0.03  # Below this affinity a player is out of position.
FIT_WEIGHT = 0.08  # Starting chance that one unit of log affinity is worth.
MISFIT_WEIGHT = 0.15  # More of the same, once he is out of position.
SIDE_WEIGHT = 0.1  # Settles which of two like slots is his.

# Two slots suit more than the spot that they are named for. A winger who plays as one of two behind
# the striker is still no number ten, and a ten who plays ahead of a holder still cannot hold.
INSIDE_FORWARD = {Spot.AM: 1, Spot.RW: 0.6, Spot.LW: 0.6}
NUMBER_EIGHT = {Spot.CM: 1, Spot.AM: 0.4}
OWN_SPOT_SHARE = 0.1  # Added to the named spot's, when such a start is shared out by his record.


def _slot_suits(formation: Formation) -> list[list[float]]:
    spots = [slot.spot for slot in formation.slots]
    shared = {}
    if spots.count(Spot.AM) > 1 and Spot.RW not in spots:
        shared[Spot.AM] = INSIDE_FORWARD
    if spots.count(Spot.DM) == 1:
        shared[Spot.CM] = NUMBER_EIGHT
    return [[shared.get(own, {own: 1}).get(spot, 0.0) for spot in SPOTS] for own in spots]


# Each kind of slot has a row of weights by spot; each formation, the kind of each of its slots.
_SUITS = np.array([_slot_suits(formation) for formation in ALL_FORMATIONS])
KIND_SUITS, _KINDS = np.unique(_SUITS.reshape(-1, len(SPOTS)), axis=0, return_inverse=True)
SLOT_KINDS = _KINDS.reshape(SLOT_SPOTS.shape)
# The few spots that can matter to each kind, and their weights, with a column for each kind.
_KIND_SPOTS = np.argsort(-KIND_SUITS)[:, : len(INSIDE_FORWARD)].T
_KIND_WEIGHTS = np.take_along_axis(KIND_SUITS.T, _KIND_SPOTS, axis=0)


def _likeness() -> Floats:
    likeness = np.eye(len(SPOTS))
    for weight, pairs in NEIGHBOURS.items():
        for pair in pairs.split():
            first, second = (SPOTS.index(Spot[name]) for name in pair.split("-"))
            likeness[first, second] = likeness[second, first] = weight
    return likeness


SPOT_LIKENESS = _likeness()
SAME_JOB = SPOT_LIKENESS >= SAME_JOB_LIKENESS  # Such as right-back and right wing-back.


def affinities(starts: Floats, keepers: np.ndarray, bounds: Floats | float = 1) -> Floats:
    """From players' starts by spot, how well each spot suits them: 1 for their best.

    `bounds` scales down the spots that something else speaks against.
    """
    spread = starts @ SPOT_LIKENESS * bounds
    spread = np.maximum((spread / spread.max(axis=1, keepdims=True)) ** SHARPNESS, STRANGE)
    spread[keepers] = IMPOSSIBLE
    spread[:, KEEPER] = np.where(keepers, 1, IMPOSSIBLE)
    return np.asarray(spread)


def kind_affinities(affinity: Floats) -> Floats:
    """By player and kind of slot; `SLOT_KINDS` picks out a formation's."""
    by_kind: Floats = (affinity[:, _KIND_SPOTS] * _KIND_WEIGHTS).max(axis=1)
    return by_kind


def spots_filled(formation: int, slots: list[int], starts: Floats) -> Floats:
    """The start by spot that each of these slots adds to its player's record of `starts`."""
    suited = KIND_SUITS[SLOT_KINDS[formation, slots]] > 0
    shares = suited * starts / starts.sum(axis=1, keepdims=True)
    shares[np.arange(len(slots)), SLOT_SPOTS[formation, slots]] += OWN_SPOT_SHARE
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def fits(affinity: Floats) -> Floats:
    """For each formation, the log affinity of the best arrangement of these eleven players."""
    costs = -np.log(kind_affinities(affinity)).T
    players = np.array([lap.lapjv(each, return_cost=False)[0] for each in costs[SLOT_KINDS]])
    return np.asarray(-costs[SLOT_KINDS, players].sum(axis=1))


def slot_scores(formation: Formation, affinity: Floats, sides: Floats) -> Floats:
    """What it costs to put each player in each slot, on the scale of a starting chance."""
    shape = ALL_FORMATIONS.index(formation)
    fit = np.log(kind_affinities(affinity)[:, SLOT_KINDS[shape]])
    misfit = np.minimum(fit - np.log(AT_HOME), 0)
    same_side = sides[:, None] * SLOT_SIDES[shape]
    scores: Floats = FIT_WEIGHT * fit + MISFIT_WEIGHT * misfit + SIDE_WEIGHT * same_side
    return scores


def fill(formation: Formation, affinity: Floats, sides: Floats, merit: Floats) -> np.ndarray:
    """The row of the player for each slot, weighing his merit (in all, or in each) against fit."""
    scores = slot_scores(formation, affinity, sides) + merit.reshape(len(merit), -1)
    _, _, rows = lap.lapjv(scores.max() - scores, extend_cost=True)
    return np.asarray(rows)
