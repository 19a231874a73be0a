"""The starter's state, read once for all the tests of the bot.

Reading or writing it takes longer than most of them do. It is stored and read back for real in
tests/inference, in tests/training and in every child process; so is any other state, everywhere.
"""

from dataclasses import replace
from functools import cache
from operator import methodcaller
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pytest

from inference.bundles.bundle import SNAPSHOT, STARTER, Snapshot
from inference.predictor import Predictor
from inference.state.league import LeagueState

PLACEHOLDER = LeagueState(season=-1)  # Stored in its place.


@cache
def starter():
    with TemporaryDirectory() as empty:
        return Predictor.load(Path(empty))


@pytest.fixture(scope="session")
def starter_snapshot():
    return replace(Snapshot.read(STARTER / SNAPSHOT), state=starter().state)


@pytest.fixture(scope="module")
def shared_state(starter_snapshot):
    """The bot's threads share a state too, so it is a failure if anything changes it."""
    state, read, write = starter_snapshot.state, Snapshot.read, Snapshot.write

    def read_shared(path):
        if path == STARTER / SNAPSHOT:
            return starter_snapshot
        snapshot = read(path)
        is_shared = snapshot.state.season == PLACEHOLDER.season
        return replace(snapshot, state=state) if is_shared else snapshot

    def write_shared(snapshot, path):
        write(replace(snapshot, state=PLACEHOLDER) if snapshot.state is state else snapshot, path)

    before = encoded(state)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Snapshot, "read", read_shared)
        patch.setattr(Snapshot, "write", write_shared)
        yield
    is_unchanged = encoded(state) == before  # Far too long for pytest to explain.
    assert is_unchanged, "Something in this file changed the starter's state."


def encoded(stored):
    return msgspec.json.encode(stored, enc_hook=methodcaller("tolist"))
