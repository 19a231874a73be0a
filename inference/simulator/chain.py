"""The Markov chain of the ball, its match statistics, and its tilt to one fixture.

A state is a side and a `Ball`; an edge is a side and a `Transition`. Side 0 is at home.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference.commentary.actions import GOALS, OFFENCES, SCORING_SHOTS, SHOTS, Action
from inference.football.events import SIDES
from inference.football.scores import Floats
from inference.simulator.parameters import KICK_OFF, Miss, PlayParameters, Transition

Indices = NDArray[np.intp]

BINS = 2**15  # Each state's chances are rounded to this many parts, so that a step is a look-up.
EVENTFUL = GOALS | {Action.SHOT, Action.RED_CARD}
NEWTON_ROUNDS = 20
NEWTON_TOLERANCE = 1e-3
NEWTON_NUDGE = 1e-4
LONGEST_STRIDE = 0.5


@dataclass(frozen=True, eq=False)
class Tilted:
    """The chain for one fixture. Totals are by side, for a whole match."""

    lookup: NDArray[np.int16]  # The edge taken, at state * BINS + a random bin.
    uses: Floats  # How often each edge is expected to be taken.
    shot_goals: Floats  # From shots, at the league's usual finishing.
    gifted_goals: Floats  # From penalties and own goals.
    red_cards: Floats


class MatchStatistics(NamedTuple):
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


def counts_of(transition: Transition) -> tuple[MatchStatistics, MatchStatistics]:
    """What one transition adds for the side with the ball, and for the other."""
    action = transition.action
    nothing = MatchStatistics._make([0] * len(MatchStatistics._fields))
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


def possession_of(statistics: tuple[MatchStatistics, MatchStatistics]) -> float:
    """The home side's share of the passes, in per cent, which is how possession is reported."""
    home, away = statistics
    return 100 * home.passes / (home.passes + away.passes)


class Effect(IntEnum):
    """What an edge does to the score, or to the numbers on the pitch."""

    HOME_GOAL = 0
    AWAY_GOAL = 1
    HOME_RED = 2
    AWAY_RED = 3
    NOTHING = 4


class Chain:
    """The league's transitions as arrays, with the eventful edges first."""

    def __init__(self, play: PlayParameters) -> None:
        ordered = sorted(play.transitions, key=lambda seen: seen.transition.action not in EVENTFUL)
        self.edges = [(side, seen.transition) for seen in ordered for side in SIDES]
        self.eventful = sum(transition.action in EVENTFUL for _, transition in self.edges)
        self.steps = round(sum(seen.times for seen in ordered) / play.matches)
        self.seconds = np.repeat([seen.seconds for seen in ordered], len(SIDES))
        self.side = np.array([side for side, _ in self.edges])
        self.effect = np.array([_effect(*edge) for edge in self.edges])
        self.counts = np.array([_counts(*edge) for edge in self.edges], dtype=float)
        self._play = play
        self._number_states()
        times = np.repeat([float(seen.times) for seen in ordered], len(SIDES))
        self._fold_goals_into_shots(times)
        self._leanings = np.array([_leanings(*edge) for edge in self.edges], dtype=float)
        self.average = self.statistics(times / len(SIDES) / play.matches)[0]

    def _number_states(self) -> None:
        balls = dict.fromkeys(transition.origin for _, transition in self.edges)
        states = [(side, ball) for ball in balls for side in SIDES]
        number = {state: index for index, state in enumerate(states)}
        self.states = len(states)
        self.kick_offs = np.array([number[side, KICK_OFF] for side in SIDES])
        self.origin = np.array([number[side, each.origin] for side, each in self.edges])
        self.target = np.array(
            [
                number[side if each.keeps_ball else 1 - side, each.target]
                for side, each in self.edges
            ]
        )

    def _fold_goals_into_shots(self, times: Floats) -> None:
        """A goal is drawn as a shot that is then converted, so that the score can sway it."""
        is_goal, is_shot = self.doing([Action.GOAL]), self.doing([Action.SHOT])
        goals, misses = self._by_state(times * is_goal), self._by_state(times * is_shot)
        self.conversion = is_shot * goals / np.maximum(goals + misses, 1)
        self._weights = ~is_goal * times / (1 - self.conversion)
        goal_of_state = np.zeros(self.states, dtype=np.intp)
        goal_of_state[self.origin[is_goal]] = np.flatnonzero(is_goal)
        self.goal_edge = goal_of_state[self.origin]

    def doing(self, actions: Iterable[Action]) -> NDArray[np.bool_]:
        wanted = set(actions)
        return np.array([transition.action in wanted for _, transition in self.edges])

    def statistics(self, uses: Floats) -> tuple[MatchStatistics, MatchStatistics]:
        """Each side's statistics, given how often each edge was taken."""
        home, away = np.einsum("e,esk->sk", uses, self.counts).tolist()
        return MatchStatistics(*home), MatchStatistics(*away)

    def shots_for(self, goals: Floats) -> Floats:
        """The shots that go with these expected goals."""
        volume: Floats = (goals / self._play.usual_goals) ** self._play.shot_elasticity
        return self.average.shots * volume

    def tilt(self, goals: Floats, possession: float) -> Tilted:
        """Leans the chain until it has this possession, and the shots that go with these goals."""
        shots = self.shots_for(goals)
        volume = shots / self.average.shots
        finishing = (goals / self.average.goals / volume)[self.side]
        conversion = np.minimum(self.conversion * finishing, 1)
        lean = self._solve(_aims(possession, shots), conversion)
        bins = self._round_to_bins(self._chances(lean))
        drawn = self._drawn(bins / BINS, conversion)
        by_state = np.argsort(self.origin, kind="stable")
        effects = _sums(self.effect, drawn, len(Effect))
        return Tilted(
            lookup=np.repeat(by_state.astype(np.int16), bins[by_state]),
            uses=self._converted(drawn, conversion),
            shot_goals=_sums(self.side, drawn * self.conversion, len(SIDES)),
            gifted_goals=effects[[Effect.HOME_GOAL, Effect.AWAY_GOAL]],
            red_cards=effects[[Effect.HOME_RED, Effect.AWAY_RED]],
        )

    def _solve(self, aims: Floats, conversion: Floats) -> Floats:
        """Newton's method, in short strides, on the three leanings."""

        def error(lean: Floats) -> Floats:
            home, away = self.statistics(self._drawn(self._chances(lean), conversion))
            return _aims(possession_of((home, away)), np.array([home.shots, away.shots])) - aims

        lean = np.zeros(len(aims))
        for _ in range(NEWTON_ROUNDS):
            missed = error(lean)
            if np.abs(missed).max() < NEWTON_TOLERANCE:
                break
            slopes = [error(lean + nudge) - missed for nudge in NEWTON_NUDGE * np.eye(len(aims))]
            stride = np.linalg.solve(np.transpose(slopes) / NEWTON_NUDGE, missed)
            lean -= stride * min(1, LONGEST_STRIDE / np.abs(stride).max())
        return lean

    def _chances(self, lean: Floats) -> Floats:
        weights = self._weights * np.exp(self._leanings @ lean)
        chances: Floats = weights / self._by_state(weights)
        return chances

    def _drawn(self, chances: Floats, conversion: Floats) -> Floats:
        """How often each edge is drawn in a match, taking each half to end at a random step."""
        cells = self.target * self.states + self.origin
        flow = _sums(cells, self._converted(chances, conversion), self.states**2)
        going_on = 1 - len(self.kick_offs) / self.steps
        starts = np.bincount(self.kick_offs, minlength=self.states)
        staying = np.eye(self.states) - going_on * flow.reshape(self.states, self.states)
        drawn: Floats = np.linalg.solve(staying, starts)[self.origin] * chances
        return drawn

    def _converted(self, drawn: Floats, conversion: Floats) -> Floats:
        scored = drawn * conversion
        converted: Floats = drawn - scored + _sums(self.goal_edge, scored, len(drawn))
        return converted

    def _by_state(self, values: Floats) -> Floats:
        """For each edge, the sum of the values of all the edges that leave its state."""
        return _sums(self.origin, values, self.states).take(self.origin)

    def _round_to_bins(self, chances: Floats) -> Indices:
        """Rounding the running total keeps each state's sum exact."""
        by_state = np.argsort(self.origin, kind="stable")
        ends = np.rint(np.cumsum(chances[by_state]) * BINS).astype(np.intp)
        bins = np.empty_like(ends)
        bins[by_state] = np.diff(ends, prepend=0)
        return bins


def _sums(groups: Indices, values: Floats, size: int) -> Floats:
    return np.asarray(np.bincount(groups, values, size), dtype=float)


def _aims(possession: float, shots: Floats) -> Floats:
    return np.log([possession / (100 - possession), *shots])


def _effect(side: int, transition: Transition) -> Effect:
    if transition.action in GOALS:
        return (Effect.HOME_GOAL, Effect.AWAY_GOAL)[side]
    if transition.action is Action.RED_CARD:
        return (Effect.AWAY_RED, Effect.HOME_RED)[side]
    return Effect.NOTHING


def _counts(side: int, transition: Transition) -> tuple[MatchStatistics, MatchStatistics]:
    holder, other = counts_of(transition)
    return (other, holder) if side else (holder, other)


def _leanings(side: int, transition: Transition) -> tuple[int, int, int]:
    """How far an edge serves home possession, the home attack and the away attack."""
    is_pass = transition.action is Action.PASS
    retains = is_pass and transition.keeps_ball
    advances = retains and transition.target.zone > transition.origin.zone
    attacks = int(advances or transition.action is Action.SHOT)
    return (-retains, 0, attacks) if side else (retains, attacks, 0)
