"""An XI as the paper's binary role slots (Table 3), widened until every formation fits."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from inference.formations import Formation, Position
from inference.roles.role import LABELS, Role

SUFFIXES = ("", "B", "C", "D", "E")  # The paper's letters for further players in one role.


class RoleSlots:
    """Enough slots for each of these layouts, even if all in a position have the same role."""

    def __init__(self, layouts: Sequence[Sequence[Position]]) -> None:
        places = [
            (position, label, rank)
            for position in Position
            for label in LABELS
            for rank in range(max(layout.count(position) for layout in layouts))
        ]
        self.names = tuple(f"{position}{label}{SUFFIXES[rank]}" for position, label, rank in places)
        self._columns = {place: column for column, place in enumerate(places)}

    def fill(self, roles: Iterable[Role]) -> NDArray[np.float32]:
        """One for each slot that these roles take, in whatever order they come."""
        filled = np.zeros(len(self.names), dtype=np.float32)
        counts = Counter((role.position, role.label) for role in roles)
        for (position, label), count in counts.items():
            for rank in range(count):
                filled[self._columns[position, label, rank]] = 1
        return filled


_SLOTS = RoleSlots([[slot.spot.position for slot in formation.slots] for formation in Formation])
ROLE_SLOTS = _SLOTS.names
role_slots = _SLOTS.fill
