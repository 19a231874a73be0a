"""Each position's two roles: their names, the statistics that earn them, and what fans say."""

from dataclasses import dataclass

from inference.football.formations import Position
from inference.football.names import NameIndex

OFFENSIVE, DEFENSIVE = ROLE_LABELS = (0, 1)


@dataclass(frozen=True, slots=True)
class Role:
    position: Position
    label: int  # The paper's 0 (offensive) or 1 (defensive).
    is_his_own: bool = True  # False where he seldom plays, or if we have hardly seen him.

    @property
    def name(self) -> str:
        """A player has one role; anywhere else he is only called by the position."""
        return archetype_of(self).name if self.is_his_own else POSITION_NOUNS[self.position]


@dataclass(frozen=True, slots=True)
class Archetype:
    name: str
    habit: str  # Follows "he".
    marks: tuple[str, ...]  # He does more of these than the position's other archetype.


# The offensive one (the paper's 0) comes first. Each is named for what most divides the clusters.
ARCHETYPES: dict[Position, tuple[Archetype, Archetype]] = {
    Position.GK: (
        Archetype("short-passing keeper", "seldom kicks long", ("passes", "sweeper_actions")),
        Archetype(
            "long-kicking keeper", "goes long, and is kept busier", ("saves", "keeper_long_balls")
        ),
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
            "supporting full-back", "stays wide or deep and seldom shoots", ("clearances", "blocks")
        ),
    ),
    Position.DMF: (
        Archetype("deep-lying playmaker", "runs the game from deep", ("passes", "chances_created")),
        Archetype("holding midfielder", "screens the defence", ("clearances", "blocks")),
    ),
    Position.CMF: (
        Archetype(
            "attacking eight",
            "pushes on towards the box",
            ("chances_created", "shots", "box_touches"),
        ),
        Archetype("deep-lying eight", "stays behind the ball", ("clearances", "interceptions")),
    ),
    Position.AMF: (
        Archetype(
            "advanced ten",
            "looks for goal himself",
            ("shots", "shots_on_target", "xg", "box_touches"),
        ),
        Archetype("midfield ten", "plays further from goal", ("clearances", "interceptions")),
    ),
    Position.WING: (
        Archetype("wide forward", "lives in and around the box", ("shots", "xg", "box_touches")),
        Archetype("two-way winger", "covers the whole flank", ("clearances", "interceptions")),
    ),
    Position.FW: (
        Archetype(
            "out-and-out striker",
            "leads the line, and leaves the build-up to others",
            ("aerials_won", "clearances"),
        ),
        Archetype(
            "link-up forward",
            "comes to the ball and brings others in",
            ("passes", "touches", "chances_created", "xa", "dribbles"),
        ),
    ),
}

POSITION_NOUNS = {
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
    Position.DMF: "anchor man, defensive midfield, DM, CDM, six, 6, midfielder, midfield",
    Position.CMF: "centre midfielder, central midfield, CM, eight, 8, midfielder, midfield",
    Position.AMF: "attacking midfield, AM, CAM, number 10, ten, 10, midfielder, midfield",
    Position.WING: "right winger, left winger, right wing, left wing, RW, LW, RM, LM",
    Position.FW: "forward, centre-forward, center-forward, attacker, ST, CF, number 9, nine, 9, "
    "target man",
}


def archetype_of(role: Role) -> Archetype:
    return ARCHETYPES[role.position][role.label]


def _spellings(position: Position) -> list[str]:
    names = [POSITION_NOUNS[position], position.value, *OTHER_NAMES[position].split(", ")]
    names += [archetype.name for archetype in ARCHETYPES[position]]
    return [*names, *(f"{name}s" for name in names)]


POSITION_INDEX = NameIndex({position: _spellings(position) for position in Position}, "position")
