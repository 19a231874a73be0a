"""An XI as the paper's binary role slots (Table 3), widened until every formation fits."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from inference.formations import Formation, Position
from inference.roles.role import LABELS, Role

SUFFIXES = ("", "B", "C", "D")  # The paper's letters for a second and third player in one role.


def most_fielded(position: Position) -> int:
    """The most players that any formation puts in this position."""
    return max(
        sum(slot.spot.position is position for slot in formation.slots) for formation in Formation
    )


_PLACES = [
    (position, label, rank)
    for position in Position
    for label in LABELS
    for rank in range(most_fielded(position))
]
_COLUMNS = {place: column for column, place in enumerate(_PLACES)}

ROLE_SLOTS: tuple[str, ...] = tuple(
    f"{position}{label}{SUFFIXES[rank]}" for position, label, rank in _PLACES
)


def role_slots(roles: Iterable[Role]) -> NDArray[np.float32]:
    """One for each of `ROLE_SLOTS` that these roles fill, in whatever order they come."""
    filled = np.zeros(len(ROLE_SLOTS), dtype=np.float32)
    for (position, label), count in Counter((role.position, role.label) for role in roles).items():
        for rank in range(count):
            filled[_COLUMNS[position, label, rank]] = 1
    return filled
