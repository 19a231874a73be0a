"""Results as tables to read, and a backtest's forecasts as a file to check."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd
from rich.box import MARKDOWN
from rich.table import Column, Table

from inference.bundles.bundle import BacktestRecord, BaselineComparison
from inference.football.seasons import season_name
from training.evaluation.walk import Trial

COLUMNS = "date home away p_home p_draw p_away home_possession home_formation away_formation"


def text_table(
    title: str,
    headings: Sequence[str | Column],
    rows: Iterable[Sequence[str]],
    caption: str | None = None,
) -> Table:
    table = Table(*headings, title=title, caption=caption, box=MARKDOWN)
    for row in rows:
        table.add_row(*row)
    return table


def backtest_tables(backtest: BacktestRecord) -> list[Table]:
    seasons = [season_name(season) for season in backtest.seasons]
    headings = "Measure", "Ours", "Baseline", "Theirs", "Difference, 95%", *seasons
    errors = (
        [each.head, *(f"{e:.3f}" for e in (each.error, each.by_chance, *each.by_season.values()))]
        for each in backtest.calibrations
    )
    return [
        text_table(
            f"{backtest.matches:,} matches", headings, map(_cells, backtest.comparisons.values())
        ),
        text_table("With less data", headings, map(_cells, backtest.degraded.values())),
        text_table(
            "Calibration: top-label error", ("Head", "Error", "By chance", *seasons), errors
        ),
    ]


def _cells(row: BaselineComparison) -> list[str]:
    return [
        row.measure,
        row.show(row.ours),
        row.baseline_name,
        row.show(row.baseline),
        " to ".join(row.show(end, "+") for end in row.interval),
        *(" / ".join(map(row.show, pair)) for pair in row.by_season.values()),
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
