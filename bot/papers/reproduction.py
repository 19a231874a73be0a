"""Runs the parts of `touchline paper`, printing their tables and saving their pictures."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from bot.core.reply import Picture
from bot.papers.plots import draw_elbows, draw_euro, draw_learning
from bot.settings import Settings
from inference.commentary.classifier import Classifier
from inference.data_folder import models_folder
from inference.errors import TouchlineError
from inference.football.records import History
from inference.nations.ratings import Nations
from inference.roles.segmenter import PositionSegmenter
from inference.simulator.parameters import load_parameters
from training.fetch import Fetcher
from training.fit.model import with_lineups
from training.history import stored_history
from training.papers.commentary.findings import commentary_tables, measure_classifiers
from training.papers.nations import nations_tables
from training.papers.roles import segmenter_tables, stability_tables
from training.papers.simulator import simulator_tables
from training.papers.tactics.tables import tactics_tables
from training.roles import fit_segmenter

UNWRAPPED = 400  # Columns.


@dataclass
class Reproduction:
    settings: Settings
    epochs: int
    seed: int
    save: Callable[[Picture], None]

    def roles(self) -> None:
        self._print(segmenter_tables(self._segmenter))
        self._print(stability_tables(self._history, self._segmenter, self.seed))
        self.save(draw_elbows(self._segmenter))

    def tactics(self) -> None:
        history, segmenter = self._history, self._segmenter
        with Progress(console=Console(stderr=True), transient=True) as progress:
            tables = tactics_tables(history, segmenter, self.epochs, self.seed, progress)
        self._print(tables)

    def commentary(self) -> None:
        with self._fetcher() as fetcher:
            findings = measure_classifiers(fetcher, Classifier.load(self._models))
        self._print(commentary_tables(findings))
        self.save(draw_learning(findings.curve))
        self.save(draw_euro(findings.euro))

    def match(self) -> None:
        with self._fetcher() as fetcher:
            self._print(simulator_tables(fetcher, load_parameters(self._models)))

    def nations(self) -> None:
        with self._fetcher() as fetcher:
            self._print(nations_tables(fetcher, Nations.load(self._models)))

    @cached_property
    def _history(self) -> History:
        history = stored_history(self.settings.home)
        if not with_lineups(history):
            raise TouchlineError("The warehouse has no line-ups. Run `touchline sync` first.")
        return history

    @cached_property
    def _segmenter(self) -> PositionSegmenter:
        return fit_segmenter(self._history, self.seed)

    @property
    def _models(self) -> Path:
        return models_folder(self.settings.home)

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
