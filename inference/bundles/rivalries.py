"""The sum of each pair of clubs' past meetings, as the starter ships it."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import msgspec

from inference.bundles.bundle import STARTER
from inference.football.meetings import Rivalry
from inference.storage import read_json, write_json

FILE_NAME = "rivalries.json.gz"
VERSION = 1


@dataclass(frozen=True)
class PackagedRivalries:
    season: int  # It counts the meetings before this season.
    # By the club that is first in the alphabet. Each is left as JSON until it is asked for.
    by_club: dict[str, msgspec.Raw] = field(default_factory=dict)

    def between(self, club: str, opponent: str) -> Rivalry:
        first, second = sorted((club, opponent))
        own = msgspec.json.decode(self.by_club.get(first, b"{}"), type=dict[str, Rivalry])
        rivalry = own.get(second, Rivalry())
        return rivalry if first == club else rivalry.mirrored()

    def write(self, folder: Path) -> None:
        write_json(folder / FILE_NAME, self, VERSION)


@cache
def packaged_rivalries() -> PackagedRivalries:
    return read_json(STARTER / FILE_NAME, PackagedRivalries, VERSION)
