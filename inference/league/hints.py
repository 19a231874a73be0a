"""Where a player probably plays, before any team sheet has placed him."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from inference.formations import Spot
from inference.league.placement import SPOTS
from inference.records import Line, Listing
from inference.roles.profiles import Profile
from inference.scores import Floats
from inference.statistics import COMMON

WEIGHT = 0.15  # A hint counts for this many starts.
CENTRAL_PRICE = 5.2  # Midfielders dearer than this, in millions, are mostly attackers.
FULL_BACK_LEAN = -0.9  # The log ratio of attacking to defending above which he plays wide.
STEEPNESS = 3.0


def _columns(*names: str) -> list[int]:
    return [COMMON.index(name) for name in names]


def _spread(shares: Mapping[Spot, float]) -> Floats:
    return np.array([WEIGHT * shares.get(spot, 0.0) for spot in SPOTS])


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


def hint(listing: Listing, season: int, profile: Profile) -> Floats:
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
        return _blend(CENTRAL, ADVANCED, (listing.price - CENTRAL_PRICE) / 2)
    return BY_LINE[line]


def _lean(profile: Profile, towards: Sequence[int], against: Sequence[int]) -> float:
    first, second = (sum(profile.indices[list(side)]) / len(side) for side in (towards, against))
    return math.log((first + 0.1) / (second + 0.1))


def _blend(first: Floats, second: Floats, lean: float) -> Floats:
    return first + (second - first) / (1 + math.exp(-STEEPNESS * lean))


@cache
def _labels() -> tuple[int, dict[int, Spot]]:
    table = tomllib.loads(files(__package__).joinpath("newcomers.toml").read_text("utf-8"))
    spots = {code: Spot[name] for name, codes in table["spots"].items() for code in codes}
    return table["from_season"], spots
