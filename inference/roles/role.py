"""A segmented position."""

from dataclasses import dataclass

from inference.formations import Position

OFFENSIVE, DEFENSIVE = LABELS = (0, 1)


@dataclass(frozen=True, slots=True)
class Role:
    position: Position
    label: int  # The paper's 0 (offensive) or 1 (defensive).
    name: str  # Such as "target man".
