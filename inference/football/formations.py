"""The paper's eight positions, the spots on a pitch, and the closed set of formations."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

PLAYERS = 11  # In a side.
OUTFIELD_PLAYERS = PLAYERS - 1


class Position(StrEnum):
    """Lee & Jung's Table 1."""

    GK = "GK"
    CB = "CB"
    WB = "WB"
    DMF = "DMF"
    CMF = "CMF"
    AMF = "AMF"
    WING = "Wing"
    FW = "FW"


class Spot(StrEnum):
    """Where a player stands, as a fan would say it."""

    position: Position

    def __new__(cls, name: str, position: Position) -> Self:
        spot = str.__new__(cls, name)
        spot._value_ = name
        spot.position = position
        return spot

    GK = "GK", Position.GK
    RB = "RB", Position.WB
    CB = "CB", Position.CB
    LB = "LB", Position.WB
    RWB = "RWB", Position.WB
    LWB = "LWB", Position.WB
    DM = "DM", Position.DMF
    CM = "CM", Position.CMF
    RM = "RM", Position.WING
    LM = "LM", Position.WING
    AM = "AM", Position.AMF
    RW = "RW", Position.WING
    LW = "LW", Position.WING
    ST = "ST", Position.FW


@dataclass(frozen=True, slots=True)
class Slot:
    """One of a formation's eleven places."""

    spot: Spot
    row: int  # 0 is the keeper's.
    across: float  # Evenly spaced within the row, from 0 (the team's right) to 1 (its left).


class Formation(StrEnum):
    """A formation by its usual name; `slots` run keeper first, then each row right to left."""

    slots: tuple[Slot, ...]

    def __new__(cls, name: str, layout: str) -> Self:
        formation = str.__new__(cls, name)
        formation._value_ = name
        rows = [row.split() for row in f"GK | {layout}".split("|")]
        formation.slots = tuple(
            Slot(Spot[spot], number, (place + 0.5) / len(row))
            for number, row in enumerate(rows)
            for place, spot in enumerate(row)
        )
        return formation

    F4231 = "4-2-3-1", "RB CB CB LB | DM DM | RW AM LW | ST"
    F433 = "4-3-3", "RB CB CB LB | CM DM CM | RW ST LW"
    F442 = "4-4-2", "RB CB CB LB | RM CM CM LM | ST ST"
    F4411 = "4-4-1-1", "RB CB CB LB | RM CM CM LM | AM | ST"
    F4141 = "4-1-4-1", "RB CB CB LB | DM | RM CM CM LM | ST"
    F451 = "4-5-1", "RB CB CB LB | RM CM DM CM LM | ST"
    F4222 = "4-2-2-2", "RB CB CB LB | DM DM | RW LW | ST ST"
    F4312 = "4-3-1-2", "RB CB CB LB | CM DM CM | AM | ST ST"
    F41212 = "4-1-2-1-2", "RB CB CB LB | DM | CM CM | AM | ST ST"
    F4321 = "4-3-2-1", "RB CB CB LB | CM DM CM | AM AM | ST"
    F4132 = "4-1-3-2", "RB CB CB LB | DM | RM CM LM | ST ST"
    F3421 = "3-4-2-1", "CB CB CB | RWB CM CM LWB | AM AM | ST"
    F343 = "3-4-3", "CB CB CB | RWB CM CM LWB | RW ST LW"
    F3412 = "3-4-1-2", "CB CB CB | RWB CM CM LWB | AM | ST ST"
    F352 = "3-5-2", "CB CB CB | RWB CM DM CM LWB | ST ST"
    F3511 = "3-5-1-1", "CB CB CB | RWB CM DM CM LWB | AM | ST"
    F3142 = "3-1-4-2", "CB CB CB | DM | RWB CM CM LWB | ST ST"
    F3241 = "3-2-4-1", "CB CB CB | DM DM | RW AM AM LW | ST"
    F3331 = "3-3-3-1", "CB CB CB | CM DM CM | RW AM LW | ST"
    F532 = "5-3-2", "RWB CB CB CB LWB | CM DM CM | ST ST"
    F541 = "5-4-1", "RWB CB CB CB LWB | RM CM CM LM | ST"


FORMATIONS = {formation.value: formation for formation in Formation}
