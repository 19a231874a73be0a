"""`touchline sync` with nothing new, beside the first."""

from statistics import median

from benchmarks.measuring import timed
from benchmarks.stage import TOUCHLINE, Stage, run
from benchmarks.tables import RATIO_COLUMNS, Table, faster

REPEATS = 3


def measure(stage: Stage) -> list[Table]:
    stage.sync()
    again = median(timed(run, TOUCHLINE, "sync") for _ in range(stage.repeats(REPEATS)))
    row = faster("A sync with nothing new", again, "the first sync", stage.first_sync, 10)
    return [Table("Syncing", RATIO_COLUMNS, [row])]
