"""Keeps up with the data folder's pointer file, so that a new model serves without a restart."""

import logging
import threading
from pathlib import Path

from inference.errors import BundleError
from inference.library import Library
from inference.predictor import Predictor

log = logging.getLogger(__name__)


class Serving:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._library = Library(home)
        self._pointer = self._library.pointer()
        self._predictor = Predictor.load(home)
        self._fault = ""
        self._loading = threading.Lock()

    def predictor(self) -> Predictor:
        """The old one goes on answering while a new one loads, and if the new one is damaged."""
        if self._loading.acquire(blocking=False):
            try:
                self._refresh()
            except BundleError as error:
                if str(error) != self._fault:
                    log.error("Keeping the model that is loaded: %s", error)
                self._fault = str(error)
            finally:
                self._loading.release()
        return self._predictor

    def _refresh(self) -> None:
        pointer = self._library.pointer()
        if pointer != self._pointer:
            self._pointer = pointer
            self._predictor = Predictor.load(self._home)
