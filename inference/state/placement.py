"""Where players can play, seen or guessed, and the best way to fill a formation with them."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import lap
import numpy as np

from inference.football.formations import Formation, Spot
from inference.football.records import STATISTICS, Line, Listing
from inference.football.scores import Floats
from inference.roles.profiles import Profile

SPOTS = tuple(Spot)
ALL_FORMATIONS = tuple(Formation)
KEEPER = SPOTS.index(Spot.GK)
SLOT_SPOTS = np.array(
    [[SPOTS.index(slot.spot) for slot in shape.slots] for shape in ALL_FORMATIONS]
)
SLOT_SIDES = np.array([[slot.across - 0.5 for slot in shape.slots] for shape in ALL_FORMATIONS])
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

# Where a player probably plays, before any team sheet has placed him.
HINT_WEIGHT = 0.15  # A hint counts for this many starts.
CENTRAL_PRICE = 5.2  # Midfielders dearer than this, in millions, are mostly attackers.
FULL_BACK_LEAN = -0.9  # The log ratio of attacking to defending above which he plays wide.
PRICE_PER_LEAN = 2.0  # Millions.
LEAST_INDEX = 0.1  # Added to both sides of a ratio of statistics, so that neither is nil.
STEEPNESS = 3.0  # Log odds for each unit of lean.


def _likeness() -> Floats:
    likeness = np.eye(len(SPOTS))
    for weight, pairs in NEIGHBOURS.items():
        for pair in pairs.split():
            first, second = (SPOTS.index(Spot[name]) for name in pair.split("-"))
            likeness[first, second] = likeness[second, first] = weight
    return likeness


SPOT_LIKENESS = _likeness()
SAME_JOB = max(NEIGHBOURS) <= SPOT_LIKENESS


def affinities(starts: Floats, keepers: np.ndarray) -> Floats:
    """From players' starts by spot, how well each spot suits them: 1 for their best."""
    spread = starts @ SPOT_LIKENESS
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
    shape = ALL_FORMATIONS.index(formation)
    fit = np.log(affinity[:, SLOT_SPOTS[shape]])
    misfit = np.minimum(fit - np.log(AT_HOME), 0)
    same_side = sides[:, None] * SLOT_SIDES[shape]
    scores: Floats = FIT_WEIGHT * fit + MISFIT_WEIGHT * misfit + SIDE_WEIGHT * same_side
    return scores


def fill(formation: Formation, affinity: Floats, sides: Floats, merit: Floats) -> np.ndarray:
    """The row of the player for each slot, weighing his merit (in all, or in each) against fit."""
    scores = slot_scores(formation, affinity, sides) + merit.reshape(len(merit), -1)
    _, _, rows = lap.lapjv(scores.max() - scores, extend_cost=True)
    return np.asarray(rows)


def _columns(*names: str) -> list[int]:
    return [STATISTICS.index(name) for name in names]


def _spread(shares: Mapping[Spot, float]) -> Floats:
    return np.array([HINT_WEIGHT * shares.get(spot, 0.0) for spot in SPOTS])


CENTRE_BACK, FULL_BACK = _spread({Spot.CB: 1}), _spread({Spot.RB: 0.5, Spot.LB: 0.5})
CENTRAL = _spread({Spot.DM: 0.5, Spot.CM: 0.5})
ADVANCED = _spread({Spot.AM: 0.33, Spot.RW: 0.33, Spot.LW: 0.33})
BY_LINE = {
    Line.KEEPER: _spread({Spot.GK: 1}),
    Line.DEFENCE: 0.6 * CENTRE_BACK + 0.4 * FULL_BACK,
    Line.MIDFIELD: 0.4 * CENTRAL + 0.6 * ADVANCED,
    Line.ATTACK: _spread({Spot.ST: 1}),
    None: _spread({spot: 0.03 for spot in SPOTS if spot is not Spot.GK}),
}
WIDE_PLAY = _columns("crosses", "chances_created", "dribbles")
BOX_DEFENDING = _columns("clearances", "aerials_won")
ATTACKING = _columns("shots", "box_touches", "dribbles")
BALL_WINNING = _columns("tackles_won", "interceptions", "passes")


def spot_hint(listing: Listing, season: int, profile: Profile) -> Floats:
    """From a label if he has one; else from his line, his statistics and his price."""
    first_season, labels = _labels()
    line = listing.player.line
    if season >= first_season and (spot := labels.get(listing.player.code)):
        return _spread({spot: 1})
    if line is Line.DEFENCE and profile.detailed_minutes:
        lean = _lean(profile, WIDE_PLAY, BOX_DEFENDING) - FULL_BACK_LEAN
        return _blend(CENTRE_BACK, FULL_BACK, lean)
    if line is Line.MIDFIELD and profile.detailed_minutes:
        return _blend(CENTRAL, ADVANCED, _lean(profile, ATTACKING, BALL_WINNING))
    if line is Line.MIDFIELD and listing.price:
        return _blend(CENTRAL, ADVANCED, (listing.price - CENTRAL_PRICE) / PRICE_PER_LEAN)
    return BY_LINE[line]


def _lean(profile: Profile, towards: Sequence[int], against: Sequence[int]) -> float:
    first, second = (sum(profile.indices[list(side)]) / len(side) for side in (towards, against))
    return math.log((first + LEAST_INDEX) / (second + LEAST_INDEX))


def _blend(first: Floats, second: Floats, lean: float) -> Floats:
    return first + (second - first) / (1 + math.exp(-STEEPNESS * lean))


@cache
def _labels() -> tuple[int, dict[int, Spot]]:
    table = tomllib.loads(files(__package__).joinpath("newcomers.toml").read_text("utf-8"))
    spots = {code: Spot[name] for name, codes in table["spots"].items() for code in codes}
    return table["from_season"], spots
