"""`touchline evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from inference.errors import TouchlineError


def evaluate(
    seasons: Annotated[
        list[int] | None,
        typer.Option("--season", metavar="YEAR", help="By its first year. Default: 2023 to 2025."),
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write each forecast, as CSV.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw the calibration, as PNG.")
    ] = None,
) -> None:
    """Backtest the forecasts, walking forward through past seasons beside their baselines."""
    from rich.console import Console

    from bot.pictures.calibration import draw_calibration
    from bot.settings import load_settings
    from training.evaluation import tables
    from training.evaluation.backtest import REPORTED_SEASONS, Scorecard, has_peer, run_trials
    from training.history import load_history
    from training.receipt import WAREHOUSE

    for path in filter(None, (predictions, plot)):
        if path.is_dir() or not path.parent.is_dir():
            raise TouchlineError(f"Cannot write {path}: name a file in a folder that exists.")
    history = load_history(load_settings().home / WAREHOUSE)
    chosen = sorted(set(seasons or REPORTED_SEASONS))
    trials = run_trials(history, chosen, lambda step: typer.echo(step, err=True))
    backtest = Scorecard(history, trials).backtest()
    Console().print(*tables.tables(backtest))
    if not has_peer():
        typer.echo("Dixon-Coles was left out: `pip install penaltyblog` adds it.", err=True)
    if predictions:
        tables.write_predictions(predictions, trials.blind)
    if plot:
        plot.write_bytes(draw_calibration(backtest).data)
