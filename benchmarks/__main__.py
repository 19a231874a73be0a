"""Runs each part in a process of its own, and prints its tables as Markdown."""

import os
import platform
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import psutil
import typer

from benchmarks.measuring import in_new_process
from benchmarks.stage import NO_MIRROR, Stage
from bot.settings import load_settings

PARTS = (
    *("forecasts", "start", "europe", "fitting", "memory", "sync"),
    *("commands", "calls", "simulations", "attachments", "history"),
    *("load", "subscriptions", "live", "picks", "season", "soak"),
)
NEED_REAL_DATA = {"sync", "fitting", "europe", "load"}
GIGABYTE = 2**30

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(PARTS)}.")] = None,
    quick: Annotated[bool, typer.Option(help="A tenth of the repeats, for rough figures.")] = False,
) -> None:
    """Time Touchline beside its peers. TOUCHLINE_MIRROR names a folder of real data."""
    if unknown := set(parts or ()) - set(PARTS):
        raise typer.BadParameter(f"There is no {min(unknown)}. Choose from {', '.join(PARTS)}.")
    mirror = load_settings().mirror
    if mirror and not Path(mirror).is_dir():
        raise typer.BadParameter("TOUCHLINE_MIRROR must be a folder: benchmarks stay offline.")
    os.environ["OMP_NUM_THREADS"] = "1"  # For us and for every peer.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    print(_machine(), flush=True)
    with TemporaryDirectory() as folder:
        stage = Stage(Path(folder), Path(mirror).resolve() if mirror else None, quick)
        for part in parts or PARTS:
            if part in NEED_REAL_DATA and not mirror:
                print(f"\nSkipped {part}: {NO_MIRROR}.", flush=True)
                continue
            started = time.perf_counter()
            for table in in_new_process(stage.measure, part):
                print(f"\n{table.markdown()}", flush=True)
            print(f"({part} took {time.perf_counter() - started:.0f} s)", file=sys.stderr)


def _machine() -> str:
    memory = psutil.virtual_memory().total / GIGABYTE
    return (
        f"{platform.system()} on {platform.machine()}, {psutil.cpu_count()} cores, "
        f"{memory:.0f} GB, Python {platform.python_version()}; "
        f"load average {psutil.getloadavg()[0]:.1f} at the start."
    )


if __name__ == "__main__":
    app()
