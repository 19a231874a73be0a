"""The model that is being served, which follows the data folder's pointer, and how old it is."""

import logging
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.core.markup import duration
from inference.bundles.registry import ModelRegistry, Pointer
from inference.data_folder import models_folder
from inference.errors import BundleError
from inference.football.seasons import season_of
from inference.predictor import Predictor

log = logging.getLogger(__name__)

TOLERANCE = timedelta(days=7)
MAY = 5
OPENING_DAY = (8, 22)  # Month and day by which a season has usually begun.


class ServingModel:
    def __init__(self, home: Path) -> None:
        self._home = home
        self.folder = models_folder(home)  # Of those that `touchline learn` has refitted.
        self.has_failed_to_load = False  # What the pointer names, so that an older one answers.
        self._registry = ModelRegistry(home)
        self._pointer: Pointer | None = None
        self._stamp: tuple[int, ...] | None = None
        self._predictor: Predictor | None = None
        self._fault = ""
        self._loading = threading.Lock()

    def predictor(self) -> Predictor:
        """It may read files, so call it in a thread.

        The old one goes on answering while a new one loads, and if the new one is damaged.
        """
        if self._loading.acquire(blocking=self._predictor is None):
            try:
                self._refresh()
            except BundleError as error:
                if self._predictor is None:
                    raise
                if str(error) != self._fault:
                    log.error("Keeping the model that is loaded: %s", error)
                self._fault = str(error)
            finally:
                self._loading.release()
        assert self._predictor
        return self._predictor

    def _refresh(self) -> None:
        stamp = self._registry.pointer_stamp()
        if stamp == self._stamp and self._predictor:
            return
        pointer = self._registry.pointer()
        self._stamp = stamp
        if pointer != self._pointer or self._predictor is None:
            self._pointer = pointer
            try:
                self._predictor = Predictor.load(self._home)
            except BundleError:
                self.has_failed_to_load = True
                raise
            self.has_failed_to_load = False


def staleness_warning(predictor: Predictor, now: datetime) -> str:
    """A sentence to put first, if we have been missing results for over a week; else nothing."""
    if now - predictor.as_of <= TOLERANCE or now - _first_missed(predictor) <= TOLERANCE:
        return ""
    return (
        f"⚠️ **My latest result is {duration(now - predictor.as_of)} old**, "
        "so I may have missed form, injuries and transfers."
    )


def _first_missed(predictor: Predictor) -> datetime:
    """When the match after our last was due: a break in the calendar leaves nothing missing."""
    as_of = predictor.as_of
    kickoffs = (each.kickoff for each in predictor.fixtures if each.is_league and not each.score)
    if later := [kickoff for kickoff in kickoffs if kickoff and kickoff > as_of]:
        return min(later)
    if as_of.month == MAY:
        return datetime(season_of(as_of) + 1, *OPENING_DAY, tzinfo=UTC)
    return as_of
