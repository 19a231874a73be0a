"""Checks the data folder and what is in it."""

import shutil
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile

from bot.doctor.finding import Finding, Mark
from bot.forecasts.freshness import staleness_warning
from bot.settings import Settings
from bot.store.database import FILENAME, Store, StoreError
from bot.upkeep.status import model_name
from inference.errors import BundleError, TouchlineError
from inference.library import Library
from inference.names import OutsideLeagueError, find_club
from inference.predictor import Predictor
from training.fetch import MEGABYTE
from training.rebuilding import salvage
from training.receipt import WAREHOUSE
from training.warehouse.store import UnusableWarehouseError, WarehouseError, open_warehouse

ROOM_MB = 200  # For the warehouse and its journal, three bundles and the largest download.


def check_folder(home: Path) -> Finding:
    try:
        home.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=home).close()
    except OSError as error:
        fix = "Set TOUCHLINE_HOME to a folder that this user can write to."
        return Finding("Data folder", Mark.FAILED, f"{home}: {error.strerror}.", fix)
    free = shutil.disk_usage(home).free // MEGABYTE
    text = f"{home}, with {free:,} MB free."
    if free < ROOM_MB:
        return Finding("Data folder", Mark.FAILED, text, f"Make at least {ROOM_MB} MB free.")
    return Finding("Data folder", Mark.OK, text)


def check_store(home: Path) -> Finding:
    try:
        with closing(Store(home)):
            return Finding("Users’ data", Mark.OK, f"{FILENAME} is sound.")
    except StoreError as error:
        return Finding("Users’ data", Mark.FAILED, str(error))


def check_warehouse(home: Path) -> Finding:
    if not (home / WAREHOUSE).exists():
        fix = "`touchline run` syncs when it starts; `touchline sync` does it now."
        return Finding("Warehouse", Mark.WARNING, "Nothing has been synced yet.", fix)
    try:
        with open_warehouse(home / WAREHOUSE) as warehouse:
            warehouse.check()
    except WarehouseError as error:
        mends_itself = isinstance(error, UnusableWarehouseError)
        return Finding("Warehouse", Mark.WARNING if mends_itself else Mark.FAILED, str(error))
    return Finding("Warehouse", Mark.OK, f"{WAREHOUSE} is sound.")


def check_model(settings: Settings, now: datetime) -> Iterator[Finding]:
    try:
        _, _, damage = salvage(Library(settings.home))
    except BundleError as error:
        yield Finding("Model", Mark.FAILED, str(error))
        return
    if damage:
        fix = "Run `touchline sync`, which rebuilds it or goes back to the last sound model."
        yield Finding("Model", Mark.FAILED, " ".join(damage), fix)
        return
    predictor = Predictor.load(settings.home)
    text = f"{model_name(predictor.bundle)}, with results up to {predictor.as_of:%Y-%m-%d}."
    if staleness_warning(predictor, now):
        yield Finding(
            "Model", Mark.WARNING, text, "A sync with the live sources brings it up to date."
        )
    else:
        yield Finding("Model", Mark.OK, text)
    yield _check_club(settings.club, predictor)


def _check_club(club: str, predictor: Predictor) -> Finding:
    try:
        return Finding("Default club", Mark.OK, f"{find_club(club, predictor.clubs)}.")
    except TouchlineError as error:
        mark = Mark.WARNING if isinstance(error, OutsideLeagueError) else Mark.FAILED
        return Finding("Default club", mark, str(error), "Change TOUCHLINE_CLUB.")
