"""FPL-ID-Map: the Opta code behind each Understat and FBref id."""

import re
from collections.abc import Iterator

from training.sources.collector import Collector
from training.sources.reading import SourceFile
from training.sources.tables import NO_SEASON, PlayerIdRow

NAME = "FPL-ID-Map"
ADDRESS = (
    "https://raw.githubusercontent.com/ChrisMusson/FPL-ID-Map/"
    "8d8e81ce5a62776ab87ce7a4b380bb9094d39bdd/Master.csv"
)
SEASON_COLUMN = re.compile(r"\d\d-\d\d")


def collect(collector: Collector) -> None:
    collector.pull_pinned(ADDRESS, read_player_ids)


def read_player_ids(file: SourceFile) -> Iterator[PlayerIdRow]:
    for record in file.csv(("code", "understat", "fbref")):
        columns = filter(SEASON_COLUMN.fullmatch, record.columns)
        seasons = [2000 + int(column[:2]) for column in columns if record.text(column)]
        fbref = record.text("fbref") or None
        yield PlayerIdRow(
            NO_SEASON, record.whole("code"), record.count("understat"), fbref, seasons
        )
