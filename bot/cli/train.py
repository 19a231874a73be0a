"""`touchline train`."""

from typing import Annotated

import typer


def train(
    seed: Annotated[int, typer.Option(help="The same data and seed give the same model.")] = 0,
    backtest: Annotated[
        bool, typer.Option("--backtest", help="Also run the backtest, and keep it in the bundle.")
    ] = False,
    starter: Annotated[
        bool, typer.Option("--starter", help="Replace the bundle that ships in the package.")
    ] = False,
) -> None:
    """Fit a model on everything in the warehouse, and start serving it."""
    from bot.settings import load_settings
    from inference.bundle import STARTER, Bundle
    from inference.library import Library
    from inference.seasons import season_name
    from training.evaluation.backtest import run_backtest
    from training.history import load_history
    from training.publishing import refresh, writer_lock
    from training.receipt import WAREHOUSE
    from training.train import fit, write_bundle, write_starter

    settings = load_settings()
    with writer_lock(settings.home):
        history = load_history(settings.home / WAREHOUSE)
        fitted = fit(history, seed, typer.echo)
        # A backtest measures the method, not one set of weights, so the starter's holds.
        record = (
            run_backtest(history, typer.echo) if backtest else Bundle(STARTER).provenance.backtest
        )
        if starter:
            bundle = write_starter(fitted, history, record)
        else:
            bundle = write_bundle(Library(settings.home).next_folder(), fitted, history, record)
        refresh(settings.home, bundle)
    first, *_, last = map(season_name, 2 * bundle.provenance.seasons)
    typer.echo(
        f"Serving {bundle.folder}, fitted on {len(fitted.matches):,} matches, {first} to {last}."
    )
