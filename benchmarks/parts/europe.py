"""Six leagues' ratings after a round, beside penaltyblog refitting Dixon-Coles on each.

The round is a season's last, which is our worst: every sync replays the whole season.
"""

import gc
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
from penaltyblog.models import DixonColesGoalModel

from benchmarks.measuring import side_by_side
from benchmarks.stage import NOW, Stage
from benchmarks.tables import RATIO_COLUMNS, Table, faster
from inference.bundles.europe import PackagedEurope
from inference.football.competitions import TABLE_LEAGUES
from inference.football.records import Match
from training.europe import advance, fit_europe, stored_seasons
from training.evaluation.marks import DIXON_COLES_DECAY, DIXON_COLES_WINDOW
from training.fetch import Fetcher
from training.warehouse.joining.europe import european_seasons
from training.warehouse.store import WAREHOUSE, open_warehouse
from training.warehouse.sync import sync_european_history

SEASON = 2025
REPEATS = 5


def measure(stage: Stage) -> list[Table]:
    stage.sync()
    path = stage.home / WAREHOUSE
    with Fetcher(str(stage.mirror), offline=True) as fetcher:
        sync_european_history(path, fetcher, datetime.fromisoformat(NOW))
    fit_europe(path, SEASON).write(stage.home)
    tables = _peer_tables(path)
    gc.freeze()  # Neither is charged for sweeping the libraries that only the other loads.

    def replay(_: int) -> None:
        ratings = PackagedEurope.read(stage.home).checkpoint
        with open_warehouse(path) as warehouse:
            advance(ratings, next(european_seasons(warehouse, SEASON, [])))

    def refit(_: int) -> None:
        for columns in tables:
            DixonColesGoalModel(*columns).fit()

    ours, theirs = side_by_side(range(1 + stage.repeats(REPEATS)), replay, refit)
    work = "All 18 divisions and Europe, from the warehouse"
    row = faster(work, ours, "Dixon-Coles on six leagues, from memory", theirs, 2)
    return [Table("Ratings after a round", RATIO_COLUMNS, [row])]


def _peer_tables(path: Path) -> list[list[np.ndarray]]:
    matches = [
        result
        for season in stored_seasons(path)
        for result in season.results
        if isinstance(result, Match) and season.season <= SEASON
    ]
    return [_columns([each for each in matches if each.league is one]) for one in TABLE_LEAGUES]


def _columns(matches: Sequence[Match]) -> list[np.ndarray]:
    """With the window and the decay of the backtest's peer."""
    now = matches[-1].kickoff
    rows = [
        (
            each.home.goals,
            each.away.goals,
            each.home.club,
            each.away.club,
            np.exp(-DIXON_COLES_DECAY * (now - each.kickoff).days),
        )
        for each in matches
        if now - each.kickoff < DIXON_COLES_WINDOW
    ]
    return [np.array(column) for column in zip(*rows, strict=True)]
