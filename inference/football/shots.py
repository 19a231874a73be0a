"""A shot, and the kinds of chance that it can be an example of."""

from enum import StrEnum
from math import hypot
from typing import NamedTuple

# Metres. Widths are from the middle of the goal.
BOX_DEPTH, BOX_WIDTH = 16.5, 20.16
GOAL_AREA_WIDTH = 9.16
CLOSE_RANGE = 9.15  # Ten yards.


class Situation(StrEnum):
    OPEN_PLAY = "open play"
    COUNTER = "counter"
    CORNER = "corner"
    THROW = "throw"
    FREE_KICK = "free kick"  # Direct or not.


class ShotKind(StrEnum):
    """They overlap: a header from a corner is both."""

    ANY = "any"
    CORNER = "corner"
    THROW = "throw"
    FREE_KICK = "free kick"
    COUNTER = "counter"
    HEADER = "header"
    CLOSE = "close"
    DISTANCE = "distance"
    LEFT = "left"  # The attackers', in open play.
    RIGHT = "right"


SET_PIECES = {
    Situation.CORNER: ShotKind.CORNER,
    Situation.THROW: ShotKind.THROW,
    Situation.FREE_KICK: ShotKind.FREE_KICK,
}


class Shot(NamedTuple):
    """Never a penalty or an own goal."""

    is_home: bool
    player: int | None
    situation: Situation
    is_header: bool
    depth: float  # Metres from the goal line,
    across: float  # and to the attackers' right of the goal's middle.
    is_goal: bool

    @property
    def kinds(self) -> list[ShotKind]:
        kinds = [ShotKind.ANY]
        if set_piece := SET_PIECES.get(self.situation):
            kinds.append(set_piece)
        elif abs(self.across) > GOAL_AREA_WIDTH:
            kinds.append(ShotKind.RIGHT if self.across > 0 else ShotKind.LEFT)
        if self.situation is Situation.COUNTER:
            kinds.append(ShotKind.COUNTER)
        if self.is_header:
            kinds.append(ShotKind.HEADER)
        if self.depth > BOX_DEPTH or abs(self.across) > BOX_WIDTH:
            kinds.append(ShotKind.DISTANCE)
        elif hypot(self.depth, self.across) < CLOSE_RANGE:
            kinds.append(ShotKind.CLOSE)
        return kinds
