"""Compares many simulated matches with real ones, and with the forecasts that they start from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from inference.scores import ScoreGrid, outcomes_of, poisson_grids, scaled_grids
from inference.simulator.engine import Engine, Summary
from inference.simulator.parameters import Parameters
from inference.simulator.statistics import Statistics
from training.simulator.wyscout import SHOT_KINDS, Code, Event, Recording

RUNS = 20_000
EVEN_POSSESSION = 50.0
DRAW_BOOST = 1.2  # Forecasts are not pure Poisson, so neither are the test fixtures.


@dataclass(frozen=True, slots=True)
class Measure:
    """One statistic, counted in Wyscout's raw events and in the simulator's output."""

    name: str
    real: Callable[[Event], bool]
    simulated: Callable[[Statistics], float]


def _is_goal(event: Event) -> bool:
    return event.has(Code.OWN_GOAL) or (event.has(Code.GOAL) and event.name != "Save attempt")


def _is_card(event: Event) -> bool:
    return event.has(Code.YELLOW_CARD, Code.SECOND_YELLOW, Code.RED_CARD)


MEASURES = (
    Measure("Goals", _is_goal, lambda side: side.goals),
    Measure("Shots", lambda event: event.kind in SHOT_KINDS, lambda side: side.shots),
    Measure("Corners", lambda event: event.kind == "Corner", lambda side: side.corners),
    Measure("Fouls", lambda event: event.name == "Foul", lambda side: side.fouls),
    Measure("Cards", _is_card, lambda side: side.yellow_cards + side.red_cards),
    Measure("Offsides", lambda event: event.name == "Offside", lambda side: side.offsides),
)


@dataclass(frozen=True, slots=True)
class Comparison:
    """One statistic per match, for both sides together."""

    name: str
    simulated: float
    real: float
    standard_error: float  # Of `real`.

    @property
    def error(self) -> float:
        return self.simulated / self.real - 1


@dataclass(frozen=True, slots=True)
class Trial:
    name: str
    goals: tuple[float, float]
    possession: float

    @property
    def grid(self) -> ScoreGrid:
        rates = np.array(self.goals)
        outcome = outcomes_of(poisson_grids(rates)) * [1, DRAW_BOOST, 1]
        return ScoreGrid(scaled_grids(rates, outcome / outcome.sum()))


TRIALS = (
    Trial("Even", (1.5, 1.3), 52),
    Trial("Tight", (0.8, 0.7), 45),
    Trial("Home favourite", (2.9, 0.6), 74),
    Trial("Away favourite", (0.6, 2.6), 27),
    Trial("Counter-attack", (2.0, 0.9), 35),
    Trial("Mismatch", (6.0, 0.15), 85),
)


@dataclass(frozen=True, slots=True)
class Agreement:
    """The largest gaps between a forecast and its runs, in percentage points."""

    outcome: float
    score: float
    possession: float


def compare_with_real(
    parameters: Parameters, held_out: Sequence[Recording], rng: np.random.Generator
) -> list[Comparison]:
    """An average fixture: level sides, each with the league's usual goal rate."""
    goals = parameters.play.usual_goals
    grid = ScoreGrid(poisson_grids(np.array([goals, goals])))
    summary = Engine(parameters, grid, EVEN_POSSESSION).run_many(RUNS, rng)
    return [_compare(measure, summary, held_out) for measure in MEASURES]


def _compare(measure: Measure, summary: Summary, held_out: Sequence[Recording]) -> Comparison:
    real = np.array([sum(map(measure.real, recording.events)) for recording in held_out])
    simulated = sum(map(measure.simulated, summary.statistics))
    return Comparison(measure.name, simulated, real.mean(), real.std(ddof=1) / len(real) ** 0.5)


def compare_with_forecast(
    parameters: Parameters, trial: Trial, rng: np.random.Generator
) -> Agreement:
    summary = Engine(parameters, trial.grid, trial.possession).run_many(RUNS, rng)
    gaps = summary.grid.chances - trial.grid.chances
    return Agreement(
        outcome=100 * np.abs(outcomes_of(gaps)).max(),
        score=100 * np.abs(gaps).max(),
        possession=abs(summary.possession - trial.possession),
    )
