"""Results as tables to read, and a backtest's forecasts as a file to check."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

import pandas as pd
from rich.box import MARKDOWN
from rich.table import Column, Table
from rich.text import Text

from inference.bundles.bundle import BacktestRecord, BaselineComparison
from inference.football.seasons import season_name
from training.evaluation.walk import Trial

COLUMNS = "date home away p_home p_draw p_away home_possession home_formation away_formation"
NAME_WIDTH, FIGURE_WIDTH = 26, 8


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


def backtest_tables(backtest: BacktestRecord) -> list[Text | Table]:
    """With three seasons, no line is wider than 80 columns."""
    errors = (
        [each.head, *(f"{e:.3f}" for e in (each.error, each.by_chance, *each.by_season.values()))]
        for each in backtest.calibrations
    )
    headings = "Head", "Error", "By chance", *map(season_name, backtest.seasons)
    return [
        _comparisons(f"{backtest.matches:,} matches", backtest.comparisons.values(), backtest),
        _comparisons("With less data", backtest.degraded.values(), backtest),
        text_table("Calibration: top-label error", headings, errors),
    ]


def _comparisons(title: str, rows: Iterable[BaselineComparison], backtest: BacktestRecord) -> Text:
    """Each measure has a heading, a line of ours, and a line for each baseline."""
    text = Text(no_wrap=True, overflow="ignore")
    headings = ["All", *map(season_name, backtest.seasons)]
    text.append(_line(title, headings, "Difference, 95%"), "bold")
    for measure, group in groupby(rows, lambda row: row.measure):
        comparisons = list(group)
        text.append(f"{measure}\n", "bold")
        text.append(_line("  ours", _figures(comparisons[0], 0, backtest.seasons)))
        for row in comparisons:
            interval = " to ".join(row.show(end, "+") for end in row.interval)
            text.append(
                _line(f"  {row.baseline_name}", _figures(row, 1, backtest.seasons), interval)
            )
    return text


def _figures(row: BaselineComparison, whose: int, seasons: Sequence[int]) -> list[str]:
    """`whose` is 0 for ours and 1 for the baseline's."""
    yearly = (
        row.show(row.by_season[each][whose]) if each in row.by_season else "" for each in seasons
    )
    return [row.show((row.ours, row.baseline)[whose]), *yearly]


def _line(name: str, figures: Sequence[str], interval: str = "") -> str:
    cells = "".join(figure.rjust(FIGURE_WIDTH) for figure in figures)
    return f"{name:{NAME_WIDTH}}{cells}  {interval}".rstrip() + "\n"


def write_predictions(path: Path, trials: Sequence[Trial]) -> None:
    rows = [
        (
            trial.match.kickoff.date(),
            trial.forecast.club.club,
            trial.forecast.opponent.club,
            *trial.forecast.outcome,
            trial.forecast.club.possession if trial.forecast.club.has_squad else None,
            *(side.lineup.formation if side.has_squad else None for side in trial.forecast.sides),
        )
        for trial in trials
    ]
    pd.DataFrame(rows, columns=COLUMNS.split()).to_csv(path, index=False, float_format="%.6f")
