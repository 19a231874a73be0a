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
        Archetype("build-up keeper", ("passes", "sweeper_actions")),
        Archetype("shot-stopper", ("saves", "keeper_long_balls")),
    ),
    Position.CB: (
        Archetype("ball-playing defender", ("passes", "touches")),
        Archetype("stopper", ("clearances", "blocks")),
    ),
    Position.WB: (
        Archetype("attacking full-back", ("chances_created", "box_touches")),
        Archetype("orthodox full-back", ("clearances", "blocks")),
    ),
    Position.DMF: (
        Archetype("deep-lying playmaker", ("passes", "chances_created")),
        Archetype("anchor man", ("clearances", "blocks")),
    ),
    Position.CMF: (
        Archetype("attacking eight", ("chances_created", "shots", "box_touches")),
        Archetype("holding eight", ("clearances", "interceptions")),
    ),
    Position.AMF: (
        Archetype("goalscoring ten", ("shots", "shots_on_target", "xg", "box_touches")),
        Archetype("midfield ten", ("clearances", "interceptions")),
    ),
    Position.WING: (
        Archetype("wide forward", ("shots", "xg", "box_touches")),
        Archetype("hard-working winger", ("clearances", "interceptions")),
    ),
    Position.FW: (
        Archetype("target man", ("aerials_won", "clearances")),
        Archetype("link-up forward", ("passes", "touches", "chances_created", "xa", "dribbles")),
    ),
}
