"""Europe's ratings as the starter ships them. Every bundle shares them, so no retrain fits them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from inference.bundles.bundle import STARTER
from inference.state.europe import EuropeanRatings
from inference.storage import read_json, write_json

FILE_NAME = "europe.json.gz"
VERSION = 1


@dataclass(frozen=True)
class PackagedEurope:
    season: int
    checkpoint: EuropeanRatings  # Before that season; a sync replays all later results into it.
    latest: EuropeanRatings  # Served until the first sync.

    @classmethod
    def read(cls, folder: Path = STARTER) -> Self:
        """A fresh copy."""
        return read_json(folder / FILE_NAME, cls, VERSION)

    def write(self, folder: Path) -> None:
        write_json(folder / FILE_NAME, self, VERSION)


@cache
def first_replayed_season() -> int:
    return PackagedEurope.read().season
