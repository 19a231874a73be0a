"""The whole reproduction, from a history to its tables, for `touchline paper`."""

from collections.abc import Sequence

from rich.progress import Progress
from rich.table import Table

from inference.records import History
from inference.roles.segmenter import PositionSegmenter
from training.paper import published, trainer
from training.paper.experiment import Results, run_experiment
from training.paper.games import Game, collect_games
from training.paper.tables import experiment_tables


def report(
    history: History,
    segmenter: PositionSegmenter,
    epochs: int,
    seed: int,
    progress: Progress,
) -> list[Table]:
    """Run the experiment for the paper's club, and then for all clubs together."""
    club = published.CLUB
    games = collect_games(history, segmenter)
    sets = {club: [game for game in games if game.club == club], "All clubs": games}
    studies = {
        f"{name} ({len(chosen):,})": _study(name, chosen, epochs, seed, progress)
        for name, chosen in sets.items()
    }
    return list(experiment_tables(studies))


def _study(name: str, games: Sequence[Game], epochs: int, seed: int, progress: Progress) -> Results:
    def watch(architecture: str) -> trainer.Progress:
        task = progress.add_task(f"{name}: {architecture}", total=1)
        return lambda share: progress.update(task, completed=share)

    return run_experiment(games, epochs, seed, watch)
