"""Chevtsov's 23 actions, and the five groups that he proposed for them."""

from enum import StrEnum


class Group(StrEnum):
    """The top level of the hierarchy."""

    FOUL = "foul"
    SHOT = "shot"
    PASS = "pass"
    SUBSTITUTE = "substitute"
    OTHER = "other"


class Action(StrEnum):
    """What a line of commentary describes, in the paper's order."""

    INJURY = "injury"
    YELLOW_CARD = "yellow card"
    ADDED_TIME = "added time"
    GOAL = "goal"
    GOAL_KICK = "goal kick"
    FREE_KICK = "free kick"
    OFFSIDE = "offside"
    RED_CARD = "red card"
    PASS = "pass"
    KICK_OFF = "kick off"
    SUBSTITUTE = "substitute"
    GAME_BREAK = "game break"
    SHOT = "shot"
    CLEARANCE = "clearance"
    CORNER_KICK = "corner kick"
    DISALLOWED_GOAL = "disallowed goal"
    OWN_GOAL = "own goal"
    FOUL = "foul"
    PENALTY_GOAL = "penalty goal"
    PENALTY_MISS = "penalty miss"
    THROW_IN = "throw in"
    PENALTY_AWARDED = "penalty awarded"
    OTHER = "other"

    @property
    def group(self) -> Group:
        return next(group for group, actions in GROUPS.items() if self in actions)


# The paper names the groups but not their members.
GROUPS: dict[Group, tuple[Action, ...]] = {
    Group.FOUL: (
        Action.FOUL,
        Action.YELLOW_CARD,
        Action.RED_CARD,
        Action.PENALTY_AWARDED,
        Action.OFFSIDE,
    ),
    Group.SHOT: (
        Action.SHOT,
        Action.GOAL,
        Action.OWN_GOAL,
        Action.PENALTY_GOAL,
        Action.PENALTY_MISS,
        Action.DISALLOWED_GOAL,
    ),
    Group.PASS: (
        Action.PASS,
        Action.CLEARANCE,
        Action.CORNER_KICK,
        Action.FREE_KICK,
        Action.GOAL_KICK,
        Action.THROW_IN,
    ),
    Group.SUBSTITUTE: (Action.SUBSTITUTE,),
    Group.OTHER: (
        Action.INJURY,
        Action.ADDED_TIME,
        Action.KICK_OFF,
        Action.GAME_BREAK,
        Action.OTHER,
    ),
}

GOALS = frozenset({Action.GOAL, Action.OWN_GOAL, Action.PENALTY_GOAL})
OFFENCES = frozenset({Action.FOUL, Action.YELLOW_CARD, Action.RED_CARD, Action.PENALTY_AWARDED})
SCORING_SHOTS = frozenset({Action.GOAL, Action.PENALTY_GOAL})
SHOTS = SCORING_SHOTS | {Action.SHOT, Action.PENALTY_MISS}
