"""Offers the shared fixtures, and keeps every test off the network and out of real data."""

import gc
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

TESTS = Path(__file__).resolve().parent
SHARED = TESTS.parents[1] / "shared"
IN_MEMORY, ROOM_NEEDED = Path("/dev/shm"), 2**30  # Bytes.
SLOW_FIXTURES = ("fitted", "real_warehouse")  # Each takes seconds, so only one worker builds it.

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [
    f"tests.support.{name}"
    for name in (
        *("drills", "feed", "folder", "guild", "matchday"),
        *("picks", "starter", "talk", "warehouse"),
    )
]

os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


# A sync commits every file, and waiting for a disk each time proves nothing.
if os.access(IN_MEMORY, os.W_OK) and shutil.disk_usage(IN_MEMORY).free > ROOM_NEEDED:
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(IN_MEMORY))


@pytest.hookimpl(tryfirst=True)  # Before xdist reads the marks.
def pytest_collection_modifyitems(items):
    """A worker takes a file at a time, or all the files that need one slow fixture.

    Those go first and the quickest go last, so that neither worker is left to finish alone.
    """
    groups = {
        item.path: name for item in items for name in SLOW_FIXTURES if name in item.fixturenames
    }
    for item in items:
        item.add_marker(pytest.mark.xdist_group(groups.get(item.path, item.location[0])))
    items.sort(key=lambda item: (item.path not in groups, TESTS / "inference" in item.path.parents))


def pytest_collection_finish():
    gc.freeze()  # As the bot does once it has started, or each full collection walks all of torch.


@pytest.fixture(scope="module", autouse=True)
def quick_to_serve(request):
    if {TESTS / "bot", TESTS / "released"} & set(request.path.parents):
        request.getfixturevalue("shared_state")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith("TOUCHLINE_") or name == "DISCORD_TOKEN":
            monkeypatch.delenv(name)
    monkeypatch.setenv("TOUCHLINE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TOUCHLINE_OFFLINE", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def quick_fits(monkeypatch):
    """For tests to which the model's quality does not matter."""
    monkeypatch.setattr("training.fit.model.LEAST_MATCHES", 100)
    monkeypatch.setattr("training.fit.model.MOS_STEPS", 10)
    monkeypatch.setattr("training.fit.model.SELECTOR_STEPS", 10)


@pytest.fixture
def unpaced(monkeypatch):
    """Neither this process nor its workers pause between requests to a stand-in for the feed."""
    code = (
        "import runpy, training.fetch; training.fetch.LEAST_GAP_SECONDS.clear(); "
        "runpy.run_module('bot.jobs.worker_process', run_name='__main__')"
    )
    monkeypatch.setattr("bot.jobs.worker.WORKER_COMMAND", (sys.executable, "-P", "-c", code))
    monkeypatch.setattr("training.fetch.LEAST_GAP_SECONDS", {})


def shared_folder(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"needs real data in ../shared/{name}")
    return SHARED / name


@pytest.fixture(scope="session")
def mirror():
    return shared_folder("mirror")


@pytest.fixture(scope="session")
def samples():
    return shared_folder("samples")
