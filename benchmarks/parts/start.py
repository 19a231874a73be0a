"""A new `touchline` process, beside one that only imports torch."""

import sys

from benchmarks.measuring import side_by_side
from benchmarks.stage import TOUCHLINE, Stage, run
from benchmarks.tables import RATIO_COLUMNS, Table, as_long

REPEATS = 5
PEER = '`python -c "import torch"`'


def measure(stage: Stage) -> list[Table]:
    stage.sync()
    answer, help_text, torch = side_by_side(
        range(1 + stage.repeats(REPEATS)),
        lambda _: run(TOUCHLINE, "ask", "!predict vs Everton"),
        lambda _: run(TOUCHLINE, "--help"),
        lambda _: run(sys.executable, "-c", "import torch"),
    )
    rows = [
        as_long("`touchline ask`, cold", answer, PEER, torch, 1.3),
        as_long("`touchline --help`", help_text, PEER, torch),
    ]
    return [Table("Starting", RATIO_COLUMNS, rows)]
