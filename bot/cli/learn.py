"""`touchline learn`: refit the small models that ship in the package."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from inference.errors import TouchlineError


class Part(StrEnum):
    CLASSIFIER = "classifier"
    NATIONS = "nations"
    MATCH = "match"


def learn(
    parts: Annotated[
        list[Part] | None, typer.Argument(help="What to refit; by default, all three.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the files here, and leave the package's alone."),
    ] = None,
) -> None:
    """Refit the packaged commentary classifier, nations' Elo and Markov match."""
    from bot.settings import load_settings
    from inference.commentary import classifier
    from inference.nations import ratings
    from inference.simulator import parameters
    from training.commentary.refit import refit as refit_classifier
    from training.fetch import Fetcher
    from training.nations.fit import refit as refit_nations
    from training.simulator.fit import refit_simulator

    settings = load_settings()
    with Fetcher(settings.mirror, settings.offline) as fetcher:
        refits: dict[Part, tuple[Path, Callable[[Path], object]]] = {
            Part.CLASSIFIER: (classifier.SHIPPED, lambda path: refit_classifier(fetcher, path)),
            Part.NATIONS: (ratings.SHIPPED, lambda path: refit_nations(fetcher).save(path)),
            Part.MATCH: (parameters.SHIPPED, lambda path: refit_simulator(fetcher, path)),
        }
        for part in parts or Part:
            shipped, refit = refits[part]
            path = out / shipped.name if out else shipped
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                refit(path)
            except OSError as error:
                raise TouchlineError(f"Could not write {path}: {error.strerror}.") from error
            typer.echo(f"Refitted {part}: {path}")
