"""Goes back to the model before the serving one. Results are not rewound."""

from pathlib import Path

from inference.bundle import Bundle
from inference.errors import TouchlineError
from inference.library import Library
from training.publishing import refresh, writer_lock
from training.rebuilding import fault_of


class NothingEarlierError(TouchlineError):
    """A rollback from the starter."""


def earlier_models(library: Library) -> list[Bundle]:
    if earlier := library.fallbacks(library.pointer().bundle):
        return earlier
    raise NothingEarlierError("The starter model is serving, and there is none before it.")


def roll_back(home: Path) -> None:
    with writer_lock(home):
        refresh(home)
        library = Library(home)
        *trained, starter = earlier_models(library)
        earlier = next((bundle for bundle in trained if not fault_of(bundle)), starter)
        # First, so that a kill cannot leave the weekly run unpaused.
        library.withdraw(library.current())
        refresh(home, earlier)
