"""Takes wall time and resident memory."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from statistics import median
from typing import Any, Self, TypeVar

import psutil

Result = TypeVar("Result")

SAMPLE_SECONDS = 0.05


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def side_by_side(inputs: Iterable[Any], *works: Callable[[Any], object]) -> list[float]:
    """Each work's median. They take turns, so that a busy moment slows them all alike.

    The first input only warms them up.
    """
    times = [[timed(work, each) for work in works] for each in inputs]
    return [median(column) for column in zip(*times[1:], strict=True)]


def in_new_process(work: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def resident() -> int:
    """Bytes in this process and its children; pages that they share count once."""
    this = psutil.Process()
    total = this.memory_info().rss
    for child in this.children():
        with suppress(psutil.NoSuchProcess):
            if child.cmdline() != this.cmdline():  # Until it starts, a child mirrors its parent.
                total += child.memory_full_info().uss
    return total


class PeakMemory(threading.Thread):
    """The most that was resident during a `with` block."""

    def __enter__(self) -> Self:
        self.before = self.peak = resident()
        self._is_over = threading.Event()
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        self.join()
        self.peak = max(self.peak, resident())

    def run(self) -> None:
        while not self._is_over.wait(SAMPLE_SECONDS):
            self.peak = max(self.peak, resident())
