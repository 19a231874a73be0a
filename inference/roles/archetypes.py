"""The names that a position's two clusters take, and the statistics that earn each name."""

from dataclasses import dataclass

from inference.formations import Position
from inference.roles.role import Role


@dataclass(frozen=True, slots=True)
class Archetype:
    name: str
    habit: str  # Follows "he".
    marks: tuple[str, ...]  # He does more of these than the position's other archetype.


# The offensive one (the paper's 0) comes first.
ARCHETYPES: dict[Position, tuple[Archetype, Archetype]] = {
    Position.GK: (
        Archetype("build-up keeper", "keeps it short and joins in", ("passes", "sweeper_actions")),
        Archetype("shot-stopper", "is kept busy, or kicks long", ("saves", "keeper_long_balls")),
    ),
    Position.CB: (
        Archetype("ball-playing defender", "starts the attacks", ("passes", "touches")),
        Archetype("stopper", "defends his box first", ("clearances", "blocks")),
    ),
    Position.WB: (
        Archetype(
            "attacking full-back",
            "gets forward to shoot or set up a shot",
            ("chances_created", "box_touches"),
        ),
        Archetype(
            "orthodox full-back", "stays wide or deep and seldom shoots", ("clearances", "blocks")
        ),
    ),
    Position.DMF: (
        Archetype("deep-lying playmaker", "runs the game from deep", ("passes", "chances_created")),
        Archetype("anchor man", "screens the defence", ("clearances", "blocks")),
    ),
    Position.CMF: (
        Archetype(
            "attacking eight",
            "pushes on towards the box",
            ("chances_created", "shots", "box_touches"),
        ),
        Archetype("holding eight", "stays behind the ball", ("clearances", "interceptions")),
    ),
    Position.AMF: (
        Archetype(
            "goalscoring ten",
            "looks for goal himself",
            ("shots", "shots_on_target", "xg", "box_touches"),
        ),
        Archetype("midfield ten", "plays further from goal", ("clearances", "interceptions")),
    ),
    Position.WING: (
        Archetype("wide forward", "lives in and around the box", ("shots", "xg", "box_touches")),
        Archetype("hard-working winger", "covers the whole flank", ("clearances", "interceptions")),
    ),
    Position.FW: (
        Archetype("target man", "leads the line on few touches", ("aerials_won", "clearances")),
        Archetype(
            "link-up forward",
            "comes to the ball and brings others in",
            ("passes", "touches", "chances_created", "xa", "dribbles"),
        ),
    ),
}


def archetype_of(role: Role) -> Archetype:
    return ARCHETYPES[role.position][role.label]
