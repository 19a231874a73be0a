"""`touchline train`, `evaluate`, `learn` and `paper`.

Each imports what it needs when it runs, so that `--help` and the other commands start at once.
"""

from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inference.errors import TouchlineError

if TYPE_CHECKING:
    from bot.settings import Settings

SOURCE_ROOT = Path(__file__).parents[2]


class SmallModel(StrEnum):
    CLASSIFIER = "classifier"
    NATIONS = "nations"
    MATCH = "match"
    INTENTS = "intents"


class PaperPart(StrEnum):
    ROLES = "roles"
    TACTICS = "tactics"
    COMMENTARY = "commentary"
    MATCH = "match"
    NATIONS = "nations"


def train(
    seed: Annotated[int, typer.Option(help="The same data and seed give the same model.")] = 0,
    backtest: Annotated[
        bool, typer.Option("--backtest", help="Also run the backtest, and keep it in the bundle.")
    ] = False,
    starter: Annotated[
        bool, typer.Option("--starter", help="In a source checkout: replace the packaged bundle.")
    ] = False,
) -> None:
    """Fit a model on everything in the warehouse, and start serving it."""
    from bot.settings import load_settings
    from inference.bundles.bundle import STARTER, Bundle
    from inference.bundles.registry import ModelRegistry
    from inference.football.seasons import season_name
    from training.europe import fit_europe
    from training.evaluation.backtest import run_backtest
    from training.fit.model import fit_model
    from training.history import load_history
    from training.meetings import sum_rivalries
    from training.release.publishing import refresh, writer_lock
    from training.release.retraining import write_bundle, write_starter
    from training.warehouse.store import WAREHOUSE

    if starter:
        _require_checkout("--starter")
    settings = load_settings()
    with writer_lock(settings.home):
        if starter:
            _fetch_european_history(settings)
        history = load_history(settings.home / WAREHOUSE)
        fitted = fit_model(history, seed, typer.echo)
        # A backtest measures the method, not one set of weights, so the starter's holds.
        record = (
            run_backtest(history, typer.echo) if backtest else Bundle(STARTER).provenance.backtest
        )
        if starter:
            bundle = write_starter(fitted, history, record)
            season = bundle.provenance.checkpoint_season
            fit_europe(settings.home / WAREHOUSE, season).write(bundle.folder)
            sum_rivalries(settings.home / WAREHOUSE, season).write(bundle.folder)
        else:
            folder = ModelRegistry(settings.home).next_folder()
            bundle = write_bundle(folder, fitted, record)
        refresh(settings.home, bundle)
    first, *_, last = map(season_name, 2 * bundle.provenance.seasons)
    typer.echo(
        f"Serving {bundle.folder}, fitted on {len(fitted.matches):,} matches, {first} to {last}."
    )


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

    from bot.features.forecast.accuracy import draw_calibration
    from bot.settings import load_settings
    from training.europe import NoEuropeanHistoryError, stored_seasons
    from training.evaluation.backtest import REPORTED_SEASONS, Scorecard, has_peer, run_trials
    from training.evaluation.europe import europe_tables, walk_europe
    from training.evaluation.goals import check_goals, goals_table
    from training.evaluation.in_play import in_play_table, score_in_play
    from training.evaluation.rotation import rotation_table
    from training.evaluation.tables import backtest_tables, write_predictions
    from training.evaluation.traits import check_traits, traits_table
    from training.history import load_history
    from training.warehouse.store import WAREHOUSE

    for path in filter(None, (predictions, plot)):
        if path.is_dir() or not path.parent.is_dir():
            raise TouchlineError(f"Cannot write {path}: name a file in a folder that exists.")
    settings = load_settings()
    _fetch_european_history(settings)
    history = load_history(settings.home / WAREHOUSE)
    chosen = sorted(set(seasons or REPORTED_SEASONS))
    trials = run_trials(history, chosen, lambda step: typer.echo(step, err=True))
    backtest = Scorecard(history, trials).backtest()
    Console().print(*backtest_tables(backtest), goals_table(check_goals(history, trials.blind)))
    if in_play := score_in_play(history, trials.in_play):
        Console().print(in_play_table(in_play))
    if traits := check_traits(history):
        Console().print(traits_table(traits))
    if trials.cup_sides:
        Console().print(rotation_table(trials.cup_sides))
    try:
        stored = stored_seasons(settings.home / WAREHOUSE)
        Console().print(*europe_tables(list(walk_europe(stored, history, trials.models, chosen))))
    except NoEuropeanHistoryError as error:
        typer.echo(f"{error} They and the cups were left out.", err=True)
    if not has_peer():
        typer.echo("Dixon-Coles was left out: `pip install penaltyblog` adds it.", err=True)
    if predictions:
        write_predictions(predictions, trials.blind)
    if plot:
        plot.write_bytes(draw_calibration(backtest).data)


def learn(
    parts: Annotated[
        list[SmallModel] | None, typer.Argument(help="What to refit; by default, all four.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the files here, not in the data folder."),
    ] = None,
    packaged: Annotated[
        bool, typer.Option("--packaged", help="In a source checkout: replace the packaged files.")
    ] = False,
) -> None:
    """Refit the commentary classifier, nations' Elo, Markov match and reader of messages."""
    from bot.settings import load_settings
    from inference.commentary import classifier
    from inference.data_folder import models_folder
    from inference.intents import model as intents
    from inference.nations import ratings
    from inference.simulator import parameters
    from training.fetch import Fetcher
    from training.fit.classifier import refit_classifier
    from training.fit.intents import refit_intents
    from training.fit.simulator import refit_simulator
    from training.nations.fit import refit_nations

    if packaged and out:
        raise TouchlineError("Choose either --out or --packaged.")
    if packaged:
        _require_checkout("--packaged")
    refits = {
        SmallModel.CLASSIFIER: (classifier.SHIPPED, refit_classifier),
        SmallModel.NATIONS: (ratings.SHIPPED, refit_nations),
        SmallModel.MATCH: (parameters.SHIPPED, refit_simulator),
        SmallModel.INTENTS: (intents.SHIPPED, refit_intents),
    }
    settings = load_settings()
    with Fetcher(settings.mirror, settings.offline) as fetcher:
        for part in parts or SmallModel:
            shipped, refit = refits[part]
            path = shipped if packaged else (out or models_folder(settings.home)) / shipped.name
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                refit(fetcher, path)
            except OSError as error:
                raise TouchlineError(f"Could not write {path}: {error.strerror}.") from error
            typer.echo(f"Refitted {part}: {path}")


def paper(
    parts: Annotated[
        list[PaperPart] | None,
        typer.Argument(
            help="Lee & Jung's roles and tactics; the simulator paper's commentary, match and "
            "nations. By default, all five.",
            case_sensitive=False,
            show_default=False,
        ),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="For tactics; the paper has 100.")] = 100,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For roles and tactics.")] = 0,
    out: Annotated[Path, typer.Option(file_okay=False, help="Where to save pictures.")] = Path(),
) -> None:
    """Reproduce the two papers, and print our figures beside theirs."""
    from bot.core.reply import Reply
    from bot.papers.reproduction import Reproduction
    from bot.settings import load_settings
    from bot.terminal.display import Display

    settings = load_settings()
    display = Display(settings.clock(), out, as_json=False, takes_choices=False)
    reproduction = Reproduction(
        settings, epochs, seed, lambda plot: display.show(Reply(picture=plot))
    )
    runs = {
        PaperPart.ROLES: reproduction.roles,
        PaperPart.TACTICS: reproduction.tactics,
        PaperPart.COMMENTARY: reproduction.commentary,
        PaperPart.MATCH: reproduction.match,
        PaperPart.NATIONS: reproduction.nations,
    }
    for part in dict.fromkeys(parts or PaperPart):
        runs[part]()


def _fetch_european_history(settings: "Settings") -> None:
    """No other command needs it, so no sync has brought it. Offline, what is stored must do.

    It dates some of the Premier League clubs' ties too, so fetch it before loading their history.
    """
    from training.fetch import Fetcher
    from training.warehouse.store import WAREHOUSE
    from training.warehouse.sync import sync_european_history

    if not (settings.home / WAREHOUSE).is_file():
        return  # Nothing can be done without a sync, which loading the history will say.
    typer.echo("Fetching the other leagues’ history", err=True)
    with Fetcher(settings.mirror, settings.offline) as fetcher, suppress(TouchlineError):
        report = sync_european_history(settings.home / WAREHOUSE, fetcher, settings.clock()())
        for source in report.failures:
            typer.echo(f"{source.name}: {source.error}", err=True)


def _require_checkout(option: str) -> None:
    """An installed package's files belong to its installer, and the next upgrade replaces them."""
    if SOURCE_ROOT.name.endswith("-packages") or not (SOURCE_ROOT / "pyproject.toml").is_file():
        raise TouchlineError(
            f"{option} rewrites Touchline’s own files, so it works only in a source checkout. "
            "Leave it out to write to the data folder."
        )
