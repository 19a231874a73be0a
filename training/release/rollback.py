"""Goes back to the model before the serving one. Results are not rewound."""

from pathlib import Path

from inference.bundles.bundle import Bundle
from inference.bundles.registry import ModelRegistry
from inference.errors import TouchlineError
from training.release.publishing import fault_of, refresh, writer_lock


class NothingEarlierError(TouchlineError):
    """A rollback from the starter."""


def earlier_models(registry: ModelRegistry) -> list[Bundle]:
    if earlier := registry.fallbacks(registry.pointer().bundle):
        return earlier
    raise NothingEarlierError("The starter model is serving, and there is none before it.")


def roll_back(home: Path) -> None:
    with writer_lock(home):
        refresh(home)
        registry = ModelRegistry(home)
        *trained, starter = earlier_models(registry)
        earlier = next((bundle for bundle in trained if not fault_of(bundle)), starter)
        # First, so that a kill cannot leave the weekly run unpaused.
        registry.withdraw(registry.current())
        refresh(home, earlier)
