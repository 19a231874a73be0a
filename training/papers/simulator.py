"""Compares many simulated matches with real ones, and with the forecasts that they start from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from rich.table import Table

from inference.football.scores import (
    EVEN_POSSESSION,
    ScoreGrid,
    outcomes_of,
    poisson_grids,
    scaled_grids,
)
from inference.simulator.chain import MatchStatistics
from inference.simulator.engine import Engine, RunSummary
from inference.simulator.parameters import MatchParameters
from training.fetch import Fetcher
from training.fit.simulator import split_recordings
from training.sources.wyscout import SHOT_KINDS, Code, Recording, WyscoutEvent, read_recordings

RUNS = 20_000
DRAW_BOOST = 1.2  # Forecasts are not pure Poisson, so neither are the test fixtures.


@dataclass(frozen=True, slots=True)
class SampleFixture:
    name: str
    goals: tuple[float, float]
    possession: float

    @property
    def grid(self) -> ScoreGrid:
        rates = np.array(self.goals)
        outcome = outcomes_of(poisson_grids(rates)) * [1, DRAW_BOOST, 1]
        return ScoreGrid(scaled_grids(rates, outcome / outcome.sum()))


SAMPLE_FIXTURES = (
    SampleFixture("Even", (1.5, 1.3), 52),
    SampleFixture("Tight", (0.8, 0.7), 45),
    SampleFixture("Home favourite", (2.9, 0.6), 74),
    SampleFixture("Away favourite", (0.6, 2.6), 27),
    SampleFixture("Counter-attack", (2.0, 0.9), 35),
    SampleFixture("Mismatch", (6.0, 0.15), 85),
)

SEED = 0


@dataclass(frozen=True, slots=True)
class CountedStatistic:
    """One statistic, counted in Wyscout's raw events and in the simulator's output."""

    name: str
    real: Callable[[WyscoutEvent], bool]
    simulated: Callable[[MatchStatistics], float]


@dataclass(frozen=True, slots=True)
class StatisticCheck:
    """One statistic per match, for both sides together."""

    name: str
    simulated: float
    real: float
    standard_error: float  # Of `real`.

    @property
    def error(self) -> float:
        return self.simulated / self.real - 1


@dataclass(frozen=True, slots=True)
class Agreement:
    """The largest gaps between a forecast and its runs, in percentage points."""

    outcome: float
    score: float
    possession: float


def _is_goal(event: WyscoutEvent) -> bool:
    return event.has(Code.OWN_GOAL) or (event.has(Code.GOAL) and event.name != "Save attempt")


def _is_card(event: WyscoutEvent) -> bool:
    return event.has(Code.YELLOW_CARD, Code.SECOND_YELLOW, Code.RED_CARD)


def compare_with_real(
    parameters: MatchParameters, held_out: Sequence[Recording], rng: np.random.Generator
) -> list[StatisticCheck]:
    """An average fixture: level sides, each with the league's usual goal rate."""
    goals = parameters.play.usual_goals
    grid = ScoreGrid(poisson_grids(np.array([goals, goals])))
    summary = Engine(parameters, grid, EVEN_POSSESSION).run_many(RUNS, rng)
    return [_compare(measure, summary, held_out) for measure in MEASURES]


def _compare(
    measure: CountedStatistic, summary: RunSummary, held_out: Sequence[Recording]
) -> StatisticCheck:
    real = np.array([sum(map(measure.real, recording.events)) for recording in held_out])
    simulated = sum(map(measure.simulated, summary.statistics))
    return StatisticCheck(measure.name, simulated, real.mean(), real.std(ddof=1) / len(real) ** 0.5)


def compare_with_forecast(
    parameters: MatchParameters, trial: SampleFixture, rng: np.random.Generator
) -> Agreement:
    summary = Engine(parameters, trial.grid, trial.possession).run_many(RUNS, rng)
    gaps = summary.grid.chances - trial.grid.chances
    return Agreement(
        outcome=100 * np.abs(outcomes_of(gaps)).max(),
        score=100 * np.abs(gaps).max(),
        possession=abs(summary.possession - trial.possession),
    )


def simulator_tables(fetcher: Fetcher, parameters: MatchParameters) -> list[Table]:
    rng = np.random.default_rng(SEED)
    return [_against_real(parameters, fetcher, rng), _against_forecasts(parameters, rng)]


def _against_real(parameters: MatchParameters, fetcher: Fetcher, rng: np.random.Generator) -> Table:
    _, held_out = split_recordings(read_recordings(fetcher))
    title = f"An average fixture, against {len(held_out)} held-out Wyscout matches"
    table = Table("Per match", "Simulated", "Real", "Standard error", "Difference", title=title)
    for row in compare_with_real(parameters, held_out, rng):
        figures = (f"{figure:.2f}" for figure in (row.simulated, row.real, row.standard_error))
        table.add_row(row.name, *figures, f"{row.error:+.1%}")
    return table


def _against_forecasts(parameters: MatchParameters, rng: np.random.Generator) -> Table:
    title = f"Largest gap between a forecast and {RUNS:,} runs, in points"
    columns = ("Fixture", "Goals", "Ball", "Win, draw, loss", "Any score", "Possession")
    table = Table(*columns, title=title)
    for trial in SAMPLE_FIXTURES:
        gaps = compare_with_forecast(parameters, trial, rng)
        figures = (f"{gap:.2f}" for gap in (gaps.outcome, gaps.score, gaps.possession))
        table.add_row(trial.name, "{} v {}".format(*trial.goals), f"{trial.possession}%", *figures)
    return table


MEASURES = (
    CountedStatistic("Goals", _is_goal, lambda side: side.goals),
    CountedStatistic("Shots", lambda event: event.kind in SHOT_KINDS, lambda side: side.shots),
    CountedStatistic("Corners", lambda event: event.kind == "Corner", lambda side: side.corners),
    CountedStatistic("Fouls", lambda event: event.name == "Foul", lambda side: side.fouls),
    CountedStatistic("Cards", _is_card, lambda side: side.yellow_cards + side.red_cards),
    CountedStatistic("Offsides", lambda event: event.name == "Offside", lambda side: side.offsides),
)
