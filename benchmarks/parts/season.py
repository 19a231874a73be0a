"""A whole season of the prediction league, whose tables must match an independent count."""

import os

from benchmarks.stage import SEED, Stage
from benchmarks.tables import LIMIT_COLUMNS, Table, met, noted
from tests.support.picks import Replay

MEMBERS = 200


def measure(stage: Stage) -> list[Table]:
    del os.environ["TOUCHLINE_NOW"]  # The season keeps its own time.
    replay = Replay(clubs=6 if stage.is_quick else 20, members=MEMBERS, seed=SEED)
    replay.play()
    agreed = [given == counted for given, counted in replay.tables()]
    events = ", ".join(f"{number:,} {name}" for name, number in replay.events.items())
    rows = [
        noted(f"A season of {len(replay.record)} matches and {MEMBERS} members", events),
        (
            "Its tables that match an independent count",
            f"{sum(agreed)} of {len(agreed)}",
            "all",
            met(all(agreed)),
        ),
    ]
    return [Table("A season of picks", LIMIT_COLUMNS, rows)]
