"""Plays one match from kick-off to the final whistle."""

from collections import deque
from dataclasses import dataclass
from random import Random

import numpy as np

from inference.commentary.actions import GOALS, SCORING_SHOTS, Action
from inference.football.scores import Floats
from inference.simulator.chain import MatchStatistics, possession_of
from inference.simulator.contest import Contest
from inference.simulator.engine import Engine
from inference.simulator.incidents import Clock, Fact, Incident, holding, lead_of, meaning_of_result
from inference.simulator.match_log import DELIVERIES, Attribution, MatchLog, opening_of
from inference.simulator.parameters import HALF_MINUTES, Ball, MatchParameters, PitchZone
from inference.simulator.squad import Opening, Squad
from inference.simulator.timing import Half, Interruption, TimedStep, halves_of, plan_interruptions

UPSET_CHANCE = 0.22  # A winner given less than this beforehand has caused an upset.
OUTSHOT_BY = 8  # Shots.
LULLS = frozenset({Action.KICK_OFF, Action.GOAL_KICK, Action.THROW_IN})
IN_THE_BOX = Ball(PitchZone.BOX)


@dataclass(frozen=True, eq=False)
class SimulatedMatch:
    contest: Contest
    incidents: tuple[Incident, ...]
    statistics: tuple[MatchStatistics, MatchStatistics]
    lengths: tuple[float, ...]  # Of the halves, in minutes.
    times: Floats  # Minutes played: nought, then at each step.
    outcomes: Floats  # Home win, draw and loss, as they stood at each of those times.

    @property
    def score(self) -> tuple[int, int]:
        return self.incidents[-1].score

    @property
    def goals(self) -> list[Incident]:
        return [incident for incident in self.incidents if incident.action in GOALS]

    @property
    def possession(self) -> float:
        return possession_of(self.statistics)

    def time_of(self, clock: Clock) -> float:
        return clock.elapsed + clock.half * self.lengths[0]

    def outcome_at(self, clock: Clock) -> Floats:
        step = np.searchsorted(self.times, self.time_of(clock), side="right") - 1
        outcome: Floats = self.outcomes[step]
        return outcome


class Simulator:
    """One contest, ready to be played as often as is wanted."""

    def __init__(self, contest: Contest, parameters: MatchParameters) -> None:
        self.contest = contest
        self.engine = Engine(parameters, contest.grid, contest.possession)
        self._stoppages = parameters.stoppages
        self._goal_mixes = [_goal_mix(self.engine, side) for side in (0, 1)]

    def play(self, seed: int) -> SimulatedMatch:
        engine, rng = self.engine, Random(seed)
        run = engine.run_once(np.random.default_rng(seed))
        halves = halves_of(run, engine, self._stoppages, rng)
        teams = zip(self.contest.teams, self._goal_mixes, strict=True)
        log = MatchLog([Squad(*team, rng) for team in teams], self.contest.is_neutral)
        pauses = deque(plan_interruptions(self._stoppages, rng))
        statistics = engine.chain.statistics(
            np.bincount(run.edges, minlength=len(engine.chain.edges)).astype(float)
        )
        for half in halves:
            self._play_half(half, pauses, log, rng)
            self._blow_whistle(half, log, statistics)
        lengths = tuple(half.end.elapsed for half in halves)
        clocks = [step.clock for half in halves for step in half.steps]
        times = np.array([0, *(elapsed + half * lengths[0] for half, elapsed in clocks)])
        return SimulatedMatch(
            self.contest, tuple(log.incidents), statistics, lengths, times, run.outcomes
        )

    def _play_half(
        self, half: Half, pauses: deque[Interruption], log: MatchLog, rng: Random
    ) -> None:
        stoppages = self._stoppages
        offsides = 2 * self.engine.chain.average.offsides
        attribution = Attribution(log, stoppages, stoppages.disallowed_goals / offsides, rng)
        log.clock = half.steps[0].clock
        log.note(Action.KICK_OFF, half.steps[0].side)
        spell: list[TimedStep] = []
        is_too_late = half.steps[-1].transition.action is Action.PENALTY_AWARDED  # To be taken.
        for step in half.steps[:-1] if is_too_late else half.steps:
            if log.clock.elapsed < HALF_MINUTES <= step.clock.elapsed:
                log.clock = Clock(step.clock.half, HALF_MINUTES)
                log.note(Action.ADDED_TIME, _leader(log), number=half.added)
            log.clock = step.clock
            transition = step.transition
            if transition.action in LULLS:
                for pause in _take_due(pauses, step.clock):
                    log.interrupt(pause, stoppages.forced_off, rng)
            attribution.attribute(step, spell)
            spell = [*spell, step] if transition.keeps_ball else []
        while pauses and pauses[0].clock < half.end:
            pauses.popleft()

    def _blow_whistle(
        self, half: Half, log: MatchLog, statistics: tuple[MatchStatistics, MatchStatistics]
    ) -> None:
        log.clock = half.end
        side = _leader(log)
        facts = meaning_of_result(side, log.goals)
        if half.end.half and lead_of(side, log.score):
            forecast = self.contest.grid.outcome
            ours, theirs = statistics[side], statistics[1 - side]
            facts |= holding(
                {
                    Fact.UPSET: (forecast.win, forecast.loss)[side] < UPSET_CHANCE,
                    Fact.OUTSHOT: theirs.shots >= ours.shots + OUTSHOT_BY,
                }
            )
        log.note(Action.GAME_BREAK, side, facts)


def _take_due(pauses: deque[Interruption], clock: Clock) -> list[Interruption]:
    """Side by side, so that the changes which one makes at a stoppage are made together."""
    due = []
    while pauses and pauses[0].clock <= clock:
        due.append(pauses.popleft())
    return sorted(due, key=lambda pause: (pause.side, pause.action is Action.SUBSTITUTE))


def _leader(log: MatchLog) -> int:
    """The side ahead, or else the one that scored last."""
    if lead := lead_of(0, log.score):
        return int(lead < 0)
    return log.goals[-1].side if log.goals else 0


def _goal_mix(engine: Engine, side: int) -> dict[Opening, float]:
    """The goals that a side can expect from each kind of shot."""
    mix = dict.fromkeys(Opening, 0.0)
    arrivals = deliveries = 0.0
    edges = zip(engine.chain.edges, engine.tilted.uses.tolist(), strict=True)
    for (holder, transition), uses in edges:
        if holder == side and transition.action in SCORING_SHOTS:
            mix[opening_of(transition.origin, None)] += uses
        if transition.target == IN_THE_BOX and (holder == side) == transition.keeps_ball:
            arrivals += uses
            deliveries += uses * (holder == side and transition.action in DELIVERIES)
    mix[Opening.SET_PIECE] = mix[Opening.CLOSE] * deliveries / arrivals
    mix[Opening.CLOSE] -= mix[Opening.SET_PIECE]
    return mix
