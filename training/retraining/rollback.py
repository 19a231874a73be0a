"""Goes back to the model before the serving one. Results are not rewound."""

from datetime import datetime
from pathlib import Path

from inference.bundle import STARTER
from inference.errors import TouchlineError
from inference.library import Library
from training.publishing import refresh, writer_lock
from training.rebuilding import fault_of


class NothingEarlierError(TouchlineError):
    def __init__(self) -> None:
        super().__init__("The starter model is serving, and there is none before it.")


def roll_back(home: Path, now: datetime) -> None:
    with writer_lock(home):
        refresh(home, now)
        library = Library(home)
        serving = library.current()
        sound = (bundle for bundle in library.fallbacks(serving.name) if not fault_of(bundle))
        earlier = next(sound, None)
        if earlier is None or serving.folder == STARTER:
            raise NothingEarlierError
        library.withdraw(serving)  # First, so that a kill cannot leave the weekly run unpaused.
        refresh(home, now, earlier)
