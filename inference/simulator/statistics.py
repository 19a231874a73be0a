"""A side's match statistics, and which actions count towards each."""

from typing import NamedTuple

from inference.commentary.actions import GOALS, Action
from inference.simulator.parameters import Miss, Transition

OFFENCES = frozenset({Action.FOUL, Action.YELLOW_CARD, Action.RED_CARD, Action.PENALTY_AWARDED})
SCORING_SHOTS = frozenset({Action.GOAL, Action.PENALTY_GOAL})
SHOTS = SCORING_SHOTS | {Action.SHOT, Action.PENALTY_MISS}


class Statistics(NamedTuple):
    """Counts for one match, or averages for many."""

    goals: float
    shots: float
    on_target: float
    passes: float
    corners: float
    offsides: float
    fouls: float
    yellow_cards: float
    red_cards: float


def counts_of(transition: Transition) -> tuple[Statistics, Statistics]:
    """What one transition adds for the side with the ball, and for the other."""
    action = transition.action
    nothing = Statistics._make([0] * len(Statistics._fields))
    holder = nothing._replace(
        goals=action in GOALS,
        shots=action in SHOTS,
        on_target=action in SCORING_SHOTS or transition.miss is Miss.SAVED,
        passes=action is Action.PASS,
        corners=transition.origin.restart is Action.CORNER_KICK,
        offsides=action is Action.OFFSIDE,
    )
    other = nothing._replace(
        fouls=action in OFFENCES,
        yellow_cards=action is Action.YELLOW_CARD,
        red_cards=action is Action.RED_CARD,
    )
    return holder, other


def possession_of(statistics: tuple[Statistics, Statistics]) -> float:
    """The home side's share of the passes, in per cent, which is how possession is reported."""
    home, away = statistics
    return 100 * home.passes / (home.passes + away.passes)
