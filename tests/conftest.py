"""Offers the shared fixtures, and keeps every test off the network and out of real data."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [
    f"tests.support.{name}"
    for name in ("drills", "feed", "folder", "guild", "matchday", "picks", "talk", "warehouse")
]

os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def pytest_collection_finish():
    gc.freeze()  # As the bot does once it has started, or each full collection walks all of torch.


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith("TOUCHLINE_") or name == "DISCORD_TOKEN":
            monkeypatch.delenv(name)
    monkeypatch.setenv("TOUCHLINE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TOUCHLINE_OFFLINE", "1")
    monkeypatch.chdir(tmp_path)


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
