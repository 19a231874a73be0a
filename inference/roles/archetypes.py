"""The names that a position's two clusters take, and the statistics that earn each name."""

from dataclasses import dataclass

from inference.formations import Position


@dataclass(frozen=True, slots=True)
class Archetype:
    name: str
    marks: tuple[str, ...]  # He does more of these than the position's other archetype.


# The offensive one (the paper's 0) comes first.
ARCHETYPES: dict[Position, tuple[Archetype, Archetype]] = {
    Position.GK: (
        Archetype("sweeper-keeper", ("passes", "sweeper_actions")),
        Archetype("shot-stopper", ("saves", "keeper_long_balls")),
    ),
    Position.CB: (
        Archetype("ball-playing defender", ("passes", "touches")),
        Archetype("stopper", ("clearances", "blocks")),
    ),
    Position.WB: (
        Archetype("attacking full-back", ("chances_created", "xa", "touches")),
        Archetype("defensive full-back", ("clearances", "blocks")),
    ),
    Position.DMF: (
        Archetype("deep-lying playmaker", ("passes", "touches")),
        Archetype("ball-winner", ("clearances", "interceptions")),
    ),
    Position.CMF: (
        Archetype("playmaker", ("chances_created", "xa", "passes")),
        Archetype("box-to-box midfielder", ("clearances", "interceptions")),
    ),
    Position.AMF: (
        Archetype("advanced playmaker", ("chances_created", "xa", "passes")),
        Archetype("hard-working ten", ("clearances", "aerials_won")),
    ),
    Position.WING: (
        Archetype("inside forward", ("shots", "xg", "box_touches")),
        Archetype("wide midfielder", ("clearances", "interceptions")),
    ),
    Position.FW: (
        Archetype("complete forward", ("xa", "passes", "box_touches")),
        Archetype("target man", ("aerials_won",)),
    ),
}
