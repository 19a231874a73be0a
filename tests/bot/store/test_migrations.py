"""A kill in the middle of an upgrade loses nothing that users stored."""

import shutil
from contextlib import closing
from functools import partial

from bot.store.database import Store
from bot.store.migrations import MIGRATIONS
from bot.store.preferences import Preferences
from tests.support.faults import KILLED, at_step, count_steps, kill, needs_fork


def schema(store):
    with store.reading() as db:
        return sorted(db.execute("select name, sql from sqlite_master where sql is not null"))


@needs_fork
def test_a_kill_at_any_step_of_migration(tmp_path, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(MIGRATIONS, "apply", partial(MIGRATIONS.apply, stop_before="m002_matchday"))
        with closing(Store(tmp_path / "old")) as store:
            Preferences(store).set_prefix(7, "?")
    with closing(Store(tmp_path / "new")) as store:
        whole = schema(store)
    trial = shutil.copytree(tmp_path / "old", tmp_path / "trial")
    steps = count_steps(trial, partial(Store, trial))
    assert steps > 5
    for step in range(steps):
        home = shutil.copytree(tmp_path / "old", tmp_path / str(step))
        assert at_step(step, kill, home, partial(Store, home)) == KILLED
        with closing(Store(home)) as store:
            assert Preferences(store).of_server(7).prefix == "?"
            assert schema(store) == whole
