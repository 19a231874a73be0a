"""`touchline sync`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn

if TYPE_CHECKING:
    from training.sync import SourceReport

FAILURE = 1


def sync(
    live: Annotated[
        bool, typer.Option("--live", help="Fetch only what forecasts need, not what training does.")
    ] = False,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Also ask about old files that should not change.")
    ] = False,
) -> None:
    """Fetch the latest football data. Exits with 1 if any source failed."""
    from bot.settings import load_settings
    from training.fetch import Fetcher
    from training.live import update

    settings = load_settings()
    with Fetcher(settings.mirror, settings.offline) as fetcher, _Bars() as bars:
        done = update(
            settings.home,
            fetcher,
            settings.clock()(),
            feed=settings.premier_league_feed,
            with_history=not live,
            thorough=thorough,
            on_progress=bars.show,
        )
    mended = (f"Mended: {damage}" for damage in done.receipt.repairs)
    for line in (*mended, *_outcomes(done.sources)):
        typer.echo(line)
    for problem in done.problems:
        typer.echo(problem, err=True)
    if any(source.error for source in done.sources):
        raise typer.Exit(FAILURE)


class _Bars(Progress):
    """One bar for each source, on a terminal only."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()
        super().__init__(*columns, console=console, transient=True, disable=not console.is_terminal)
        self.by_source: dict[str, TaskID] = {}

    def show(self, source: str, share: float) -> None:
        if source not in self.by_source:
            self.by_source[source] = self.add_task(source, total=1)
        self.update(self.by_source[source], completed=share)


def _outcomes(sources: Sequence["SourceReport"]) -> list[str]:
    width = max(len(source.name) for source in sources)
    return [f"{source.name:{width}}  {_outcome(source)}" for source in sources]


def _outcome(source: "SourceReport") -> str:
    if source.error:
        return "partly updated" if source.changed else "failed"
    if not source.published:
        return "nothing published"
    return "updated" if source.changed else "nothing new"
