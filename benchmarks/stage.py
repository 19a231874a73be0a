"""Where a run takes place: scratch data folders, a fixed clock and no network."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from benchmarks.measuring import timed
from benchmarks.tables import Table

NOW = "2026-08-22T18:00Z"  # The day on which the starter was built.
SEED = 7
QUICKER = 10
NO_MIRROR = "it needs real data, so set TOUCHLINE_MIRROR to a folder of the sources"
FIRST_SYNC = "first-sync.txt"
TOUCHLINE = Path(sys.executable).with_name("touchline")


@dataclass(frozen=True, slots=True)
class Stage:
    folder: Path
    mirror: Path | None
    is_quick: bool

    def measure(self, part: str) -> list[Table]:
        """Takes over this process's settings, and starts the part with an empty data folder."""
        os.chdir(self.folder)  # Away from any .env.
        for name in [name for name in os.environ if name.startswith("TOUCHLINE_")]:
            del os.environ[name]
        os.environ["TOUCHLINE_HOME"] = str(self.folder / part)
        os.environ["TOUCHLINE_MIRROR"] = str(self.mirror or "")
        os.environ |= {"TOUCHLINE_OFFLINE": "1", "TOUCHLINE_NOW": NOW}
        return import_module(f"benchmarks.parts.{part}").measure(self)

    @property
    def home(self) -> Path:
        return Path(os.environ["TOUCHLINE_HOME"])

    def repeats(self, usual: int) -> int:
        return max(1, usual // QUICKER) if self.is_quick else usual

    def sync(self) -> None:
        """Fills the data folder from the mirror, if there is one; else the starter will serve."""
        synced = self.folder / "synced"
        if synced.exists():
            shutil.copytree(synced, self.home)
        elif self.mirror:
            (self.folder / FIRST_SYNC).write_text(str(timed(run, TOUCHLINE, "sync")))
            shutil.copytree(self.home, synced)

    @property
    def first_sync(self) -> float:
        """Its seconds. One sync serves every part."""
        return float((self.folder / FIRST_SYNC).read_text())


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
