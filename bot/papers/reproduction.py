"""Runs the parts of `touchline paper`, printing their tables and saving their pictures."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from bot.core.reply import Picture, Reply
from bot.papers.plots import draw_elbows, draw_euro, draw_learning
from bot.settings import Settings
from bot.terminal.display import Display
from inference.errors import TouchlineError
from inference.football.records import History
from inference.roles.segmenter import PositionSegmenter
from training.fetch import Fetcher
from training.fit.model import with_lineups
from training.history import stored_history
from training.papers import nations, simulator
from training.papers.commentary import findings as commentary
from training.papers.commentary.findings import measure
from training.papers.roles import stability_tables
from training.papers.tactics import tables as tactics
from training.papers.tactics.tables import segmenter_tables
from training.roles import fit_segmenter

UNWRAPPED = 400  # Columns.


@dataclass
class Reproduction:
    settings: Settings
    epochs: int
    seed: int
    folder: Path

    def roles(self) -> None:
        self._print(segmenter_tables(self._segmenter))
        self._print(stability_tables(self._history, self._segmenter, self.seed))
        self._save(draw_elbows(self._segmenter))

    def tactics(self) -> None:
        history, segmenter = self._history, self._segmenter
        with Progress(console=Console(stderr=True), transient=True) as progress:
            tables = tactics.tactics_tables(history, segmenter, self.epochs, self.seed, progress)
        self._print(tables)

    def commentary(self) -> None:
        with self._fetcher() as fetcher:
            findings = measure(fetcher)
        self._print(commentary.commentary_tables(findings))
        self._save(draw_learning(findings.curve))
        self._save(draw_euro(findings.euro))

    def match(self) -> None:
        with self._fetcher() as fetcher:
            self._print(simulator.simulator_tables(fetcher))

    def nations(self) -> None:
        with self._fetcher() as fetcher:
            self._print(nations.nations_tables(fetcher))

    @cached_property
    def _history(self) -> History:
        history = stored_history(self.settings.home)
        if not with_lineups(history):
            raise TouchlineError("The warehouse has no line-ups. Run `touchline sync` first.")
        return history

    @cached_property
    def _segmenter(self) -> PositionSegmenter:
        return fit_segmenter(self._history, self.seed)

    def _fetcher(self) -> Fetcher:
        return Fetcher(self.settings.mirror, self.settings.offline)

    def _print(self, tables: Iterable[Table]) -> None:
        """A file or pipe gets whole lines of Markdown, however wide."""
        console = Console(markup=False)
        if not console.is_terminal:
            console.width = UNWRAPPED
        for table in tables:
            console.print(table.title, style="bold")
            table.title, table.box = None, box.MARKDOWN
            console.print(table)

    def _save(self, picture: Picture) -> None:
        display = Display(self.settings.clock(), self.folder, as_json=False, takes_choices=False)
        display.show(Reply(picture=picture))
