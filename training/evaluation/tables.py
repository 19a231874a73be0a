"""A backtest as tables to read, and its forecasts as a file to check."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd
from rich.box import MARKDOWN
from rich.table import Table

from inference.backtest import Backtest, Comparison
from inference.seasons import season_name
from training.evaluation.walk import Trial

COLUMNS = "date home away p_home p_draw p_away home_possession home_formation away_formation"


def tables(backtest: Backtest) -> list[Table]:
    seasons = [season_name(season) for season in backtest.seasons]
    calibration = _table("Calibration: top-label error", "Head", "Error", "By chance", *seasons)
    for head in backtest.calibrations:
        errors = head.error, head.by_chance, *head.by_season.values()
        calibration.add_row(head.head, *(f"{error:.3f}" for error in errors))
    return [
        _comparisons(f"{backtest.matches:,} matches", backtest.comparisons.values(), seasons),
        _comparisons("With less data", backtest.degraded.values(), seasons),
        calibration,
    ]


def write_predictions(path: Path, trials: Sequence[Trial]) -> None:
    rows = [
        (
            trial.match.kickoff.date(),
            trial.forecast.club.club,
            trial.forecast.opponent.club,
            *trial.forecast.outcome,
            trial.forecast.club.possession,
            trial.forecast.club.lineup.formation,
            trial.forecast.opponent.lineup.formation,
        )
        for trial in trials
    ]
    pd.DataFrame(rows, columns=COLUMNS.split()).to_csv(path, index=False, float_format="%.6f")


def _comparisons(title: str, rows: Iterable[Comparison], seasons: list[str]) -> Table:
    table = _table(title, "Measure", "Ours", "Baseline", "Theirs", "Difference, 95%", *seasons)
    for row in rows:
        table.add_row(
            row.measure,
            row.show(row.ours),
            row.baseline_name,
            row.show(row.baseline),
            " to ".join(row.show(end, "+") for end in row.interval),
            *(" / ".join(map(row.show, pair)) for pair in row.by_season.values()),
        )
    return table


def _table(title: str, *columns: str) -> Table:
    return Table(*columns, title=title, box=MARKDOWN)
