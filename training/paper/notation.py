"""The paper's view of a formation: five lines, each made of its own positions (Tables 13, 14)."""

from collections import Counter

from inference.formations import Formation, Position, Slot, Spot
from inference.roles.slots import RoleSlots

FIVE_LINES = (
    (Position.CB, Position.WB),
    (Position.DMF,),
    (Position.CMF,),
    (Position.AMF,),
    (Position.WING, Position.FW),
)
DEFENCE_ROW = 1


def paper_position(slot: Slot) -> Position:
    """Wing-backs ahead of a back three count as DMF, and wide midfielders as CMF."""
    if slot.spot in (Spot.RWB, Spot.LWB) and slot.row != DEFENCE_ROW:
        return Position.DMF
    return Position.CMF if slot.spot in (Spot.RM, Spot.LM) else slot.spot.position


def five_lines(formation: Formation) -> str:
    """Wingers are forwards here, so 4-2-3-1 is 4-2-0-1-3."""
    counts = Counter(map(paper_position, formation.slots))
    return "-".join(str(sum(counts[position] for position in line)) for line in FIVE_LINES)


SLOTS = RoleSlots([list(map(paper_position, formation.slots)) for formation in Formation])
