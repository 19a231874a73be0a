"""Runs work in a real process that meets a fault at a chosen step of its writing."""

import errno
import itertools
import multiprocessing
import os
import signal
import sqlite3
import sys
from functools import partial
from pathlib import Path

import pytest

from inference.errors import TouchlineError

FINISHED, EXPLAINED, KILLED = 0, 7, -9
CHANGES = {"os.rename", "os.remove", "os.rmdir", "os.mkdir"}
STATEMENTS = ("COMMIT", "RELEASE", "CREATE")

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")


def kill(_):
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk(event):
    if event in ("open", "os.mkdir"):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def in_process(work):
    """The exit code of a process that does the work."""

    def run():
        try:
            work()
        except TouchlineError:
            os._exit(EXPLAINED)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    process.join()
    return process.exitcode


def at_step(step, fault, folder, work):
    """Meets the fault just before that many changes to files or databases in the folder."""
    steps = itertools.count()
    return in_process(
        partial(_watched, lambda event: next(steps) == step and fault(event), str(folder), work)
    )


def count_steps(folder, work):
    steps = multiprocessing.get_context("fork").Value("i")

    def take_step(_):
        steps.value += 1

    assert in_process(partial(_watched, take_step, str(folder), work)) == FINISHED
    return steps.value


def _watched(take_step, folder, work):
    connect = sqlite3.connect

    def on_event(event, arguments):
        is_change = event in CHANGES or (event == "open" and "w" in (arguments[1] or ""))
        if is_change and str(arguments[0]).startswith(folder):
            exists = Path(arguments[0]).exists()
            if event == "open" or exists != (event == "os.mkdir"):  # Else it changes nothing.
                take_step(event)

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(
            lambda sql: sql.lstrip().upper().startswith(STATEMENTS) and take_step("sql")
        )
        return connection

    sqlite3.connect = traced
    sys.addaudithook(on_event)
    work()
