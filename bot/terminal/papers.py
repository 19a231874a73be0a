"""Runs the parts of `touchline paper`, printing their tables and saving their pictures."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from bot.messages.reply import Reply
from bot.pictures.elbows import draw_elbows
from bot.pictures.euro import draw_euro
from bot.pictures.learning import draw_learning
from bot.pictures.picture import Picture
from bot.settings import Settings
from bot.terminal.display import Display
from inference.errors import TouchlineError
from inference.records import History
from inference.roles.segmenter import PositionSegmenter
from training.commentary import report as commentary
from training.commentary.findings import measure
from training.fetch import Fetcher
from training.nations import report as nations
from training.paper import report as tactics
from training.paper.tables import segmenter_tables
from training.receipt import stored_history
from training.roles import fit_segmenter
from training.roles.report import report as roles_report
from training.simulator import report as simulator
from training.train import with_lineups

UNWRAPPED = 400  # Columns.


@dataclass
class Reproduction:
    settings: Settings
    epochs: int
    seed: int
    folder: Path

    def roles(self) -> None:
        self._print(segmenter_tables(self._segmenter))
        self._print(roles_report(self._history, self._segmenter, self.seed))
        self._save(draw_elbows(self._segmenter))

    def tactics(self) -> None:
        history, segmenter = self._history, self._segmenter
        with Progress(console=Console(stderr=True), transient=True) as progress:
            tables = tactics.report(history, segmenter, self.epochs, self.seed, progress)
        self._print(tables)

    def commentary(self) -> None:
        with self._fetcher() as fetcher:
            findings = measure(fetcher)
        self._print(commentary.report(findings))
        self._save(draw_learning(findings.curve))
        self._save(draw_euro(findings.euro))

    def match(self) -> None:
        with self._fetcher() as fetcher:
            self._print(simulator.report(fetcher))

    def nations(self) -> None:
        with self._fetcher() as fetcher:
            self._print(nations.report(fetcher))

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
