"""Warehouses that are synced once for a whole test run. Copy one before writing to it.

Each is a fixture, for any module that sets `pytest_plugins = ["tests.support.warehouse"]`.
"""

import os
from datetime import UTC, datetime

import pytest
from filelock import FileLock

from tests.support.league import League
from training.fetch import Fetcher
from training.history import load_history
from training.warehouse.sync import sync

MIRROR_ENDS = datetime(2026, 8, 22, 18, tzinfo=UTC)
LEAGUE_NOW = datetime(2027, 1, 2, 9, tzinfo=UTC)


def sync_folder(path, folder, now, **options):
    with Fetcher(str(folder), offline=True) as fetcher:
        return sync(path, fetcher, now, **options)


def _synced_once(factory, name, folder, now):
    """Parallel workers share one copy, in the folder above their own."""
    base = factory.getbasetemp()
    path = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / f"{name}.db"
    with FileLock(path.with_suffix(".building")):
        if not path.exists():
            assert not sync_folder(path, folder, now).failures
    return path


@pytest.fixture(scope="session")
def real_warehouse(mirror, tmp_path_factory):
    return _synced_once(tmp_path_factory, "real", mirror, MIRROR_ENDS)


@pytest.fixture(scope="session")
def real_history(real_warehouse):
    return load_history(real_warehouse)


@pytest.fixture(scope="session")
def invented_league():
    return League()


@pytest.fixture(scope="session")
def invented_mirror(invented_league, tmp_path_factory):
    return invented_league.write(tmp_path_factory.mktemp("invented"), until=LEAGUE_NOW)


@pytest.fixture(scope="session")
def invented_warehouse(invented_mirror, tmp_path_factory):
    return _synced_once(tmp_path_factory, "invented", invented_mirror, LEAGUE_NOW)


@pytest.fixture(scope="session")
def invented_history(invented_warehouse):
    return load_history(invented_warehouse)
