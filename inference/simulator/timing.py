"""Puts a run on the match clock, and draws what interrupts it: injuries and substitutions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from inference.commentary.actions import Action
from inference.simulator.engine import Engine, Run
from inference.simulator.incidents import Clock
from inference.simulator.parameters import HALF_MINUTES, OVERRUN, StoppageParameters, Transition
from inference.simulator.squad import MOST_WINDOWS

WINDOW_GAP = 4  # Changes planned closer than this many minutes are made together.


class TimedStep(NamedTuple):
    clock: Clock
    side: int  # With the ball.
    transition: Transition


class Interruption(NamedTuple):
    """An injury, or some substitutions, at the first dead ball from `clock` on."""

    clock: Clock
    side: int
    action: Action
    players: int = 1


@dataclass(frozen=True, slots=True)
class Half:
    steps: Sequence[TimedStep]
    added: int  # Minutes, as announced.
    end: Clock


def halves_of(run: Run, engine: Engine, stoppages: StoppageParameters, rng: Random) -> list[Half]:
    """Each action takes its usual time, stretched a little so that the half ends when it should."""
    halves = []
    for half, edges in enumerate(np.split(run.edges, [engine.half_time])):
        added = _draw(stoppages.added_minutes[half], rng)
        length = HALF_MINUTES + added + OVERRUN
        seconds = engine.chain.seconds[edges]
        starts = (seconds.cumsum() - seconds) / seconds.sum() * length
        steps = [
            TimedStep(Clock(half, start), *engine.chain.edges[edge])
            for start, edge in zip(starts.tolist(), edges.tolist(), strict=True)
        ]
        halves.append(Half(steps, added, Clock(half, length)))
    return halves


def plan_interruptions(stoppages: StoppageParameters, rng: Random) -> list[Interruption]:
    minutes = [*range(2, HALF_MINUTES), *range(HALF_MINUTES + 2, 2 * HALF_MINUTES)]
    pauses = [
        Interruption(_clock(minute), rng.randrange(2), Action.INJURY)
        for minute in minutes
        if rng.random() < stoppages.injuries / len(minutes)
    ]
    for side in (0, 1):
        windows = _windows(stoppages, rng).items()
        pauses += [
            Interruption(_clock(minute), side, Action.SUBSTITUTE, size) for minute, size in windows
        ]
    return sorted(pauses)


def _windows(stoppages: StoppageParameters, rng: Random) -> Counter[int]:
    """How many players a side means to change at each of its stoppages."""
    used = _draw(stoppages.substitutes_used, rng)
    minutes = sorted(
        _draw(stoppages.substitution_minutes, rng) for _ in range(min(used, MOST_WINDOWS))
    )
    for index in range(1, len(minutes)):
        if minutes[index] - minutes[index - 1] < WINDOW_GAP:
            minutes[index] = minutes[index - 1]
    return Counter(minutes + rng.sample(minutes, used - len(minutes)))


def _clock(minute: int) -> Clock:
    return Clock(*divmod(minute - 1, HALF_MINUTES))


def _draw(histogram: Sequence[int], rng: Random) -> int:
    return rng.choices(range(len(histogram)), histogram)[0]
