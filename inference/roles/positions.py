"""The eight positions as fans say them."""

from inference.formations import Position
from inference.names import NameIndex
from inference.roles.archetypes import ARCHETYPES

NOUNS = {
    Position.GK: "goalkeeper",
    Position.CB: "centre-back",
    Position.WB: "full-back",
    Position.DMF: "defensive midfielder",
    Position.CMF: "central midfielder",
    Position.AMF: "attacking midfielder",
    Position.WING: "winger",
    Position.FW: "striker",
}
OTHER_NAMES = {
    Position.GK: "keeper, goalie, goal",
    Position.CB: "center-back, centre-half, central defender, central defence, defender, defence",
    Position.WB: "wing-back, right-back, left-back, FB, RB, LB, RWB, LWB, defender, defence",
    Position.DMF: "holding midfielder, defensive midfield, DM, CDM, six, 6, midfielder, midfield",
    Position.CMF: "centre midfielder, central midfield, CM, eight, 8, midfielder, midfield",
    Position.AMF: "attacking midfield, AM, CAM, number 10, ten, 10, midfielder, midfield",
    Position.WING: "right winger, left winger, right wing, left wing, RW, LW, RM, LM",
    Position.FW: "forward, centre-forward, center-forward, attacker, ST, CF, number 9, nine, 9",
}


def _spellings(position: Position) -> list[str]:
    names = [NOUNS[position], position.value, *OTHER_NAMES[position].split(", ")]
    names += [archetype.name for archetype in ARCHETYPES[position]]
    return [*names, *(f"{name}s" for name in names)]


POSITION_INDEX = NameIndex({position: _spellings(position) for position in Position}, "position")
