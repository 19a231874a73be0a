"""Gives each player one position, and so one role, wherever a forecast puts him."""

from dataclasses import replace

import numpy as np

from inference.football.formations import Position
from inference.roles.archetypes import Role
from inference.roles.profiles import PRIOR_MINUTES, Profile
from inference.state.career import Career
from inference.state.placement import SPOTS

FEWEST_STARTS = 1.5  # Recent ones; with fewer, his position rests on the squad list.
POSITIONS = tuple(Position)
_IN_POSITION = np.array([[spot.position is each for each in POSITIONS] for spot in SPOTS], float)


def own_position(career: Career) -> Position:
    return POSITIONS[int((career.spot_starts @ _IN_POSITION).argmax())]


def is_placed(career: Career) -> bool:
    """Whether we have seen where he starts, so that his position is no guess."""
    return bool(career.spots.sum() >= FEWEST_STARTS)


def is_well_known(profile: Profile) -> bool:
    """Whether his own play counts for more than his position's prior."""
    return profile.detailed_minutes >= PRIOR_MINUTES


def as_told(role: Role, career: Career, profile: Profile) -> Role:
    """MOS needs a role for him in any position, but only that of his own is named."""
    is_his_own = role.position is own_position(career) and is_placed(career)
    return role if is_his_own and is_well_known(profile) else replace(role, is_his_own=False)
