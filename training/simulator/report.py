"""The tables that measure the match simulator, for `touchline paper`."""

import numpy as np
from rich.table import Table

from inference.simulator.parameters import Parameters, load_parameters
from training.fetch import Fetcher
from training.simulator.checks import RUNS, TRIALS, compare_with_forecast, compare_with_real
from training.simulator.fit import split
from training.simulator.wyscout import read_recordings

SEED = 0


def report(fetcher: Fetcher) -> list[Table]:
    parameters, rng = load_parameters(), np.random.default_rng(SEED)
    return [_against_real(parameters, fetcher, rng), _against_forecasts(parameters, rng)]


def _against_real(parameters: Parameters, fetcher: Fetcher, rng: np.random.Generator) -> Table:
    _, held_out = split(read_recordings(fetcher))
    title = f"An average fixture, against {len(held_out)} held-out Wyscout matches"
    table = Table("Per match", "Simulated", "Real", "Standard error", "Difference", title=title)
    for row in compare_with_real(parameters, held_out, rng):
        figures = (f"{figure:.2f}" for figure in (row.simulated, row.real, row.standard_error))
        table.add_row(row.name, *figures, f"{row.error:+.1%}")
    return table


def _against_forecasts(parameters: Parameters, rng: np.random.Generator) -> Table:
    title = f"Largest gap between a forecast and {RUNS:,} runs, in points"
    columns = ("Fixture", "Goals", "Ball", "Win, draw, loss", "Any score", "Possession")
    table = Table(*columns, title=title)
    for trial in TRIALS:
        gaps = compare_with_forecast(parameters, trial, rng)
        figures = (f"{gap:.2f}" for gap in (gaps.outcome, gaps.score, gaps.possession))
        table.add_row(trial.name, "{} v {}".format(*trial.goals), f"{trial.possession}%", *figures)
    return table
