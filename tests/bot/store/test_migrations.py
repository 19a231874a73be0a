"""An upgrade loses nothing that users stored, even if it is killed."""

import shutil
from contextlib import closing
from functools import partial

from sqlite_utils import Database

from bot.store.database import Store
from bot.store.migrations import MIGRATIONS
from bot.store.preferences import Preferences
from tests.released.recordings import unpack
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


def rows_of(db):
    return {table.name: list(table.rows) for table in db.tables if table.name[0] != "_"}


def test_every_value_that_was_released_survives_each_migration(tmp_path, monkeypatch):
    home = unpack("data-folder", tmp_path)
    with closing(Database(home / "users.db")) as db:
        released = rows_of(db)
    with closing(Store(home)) as store, store.reading() as db:
        assert all(released.values()) and not MIGRATIONS.pending(db)
        assert_kept(released, rows_of(db))

    with monkeypatch.context() as older:
        older.setattr(MIGRATIONS, "apply", partial(MIGRATIONS.apply, stop_before="m004_departures"))
        with closing(Store(tmp_path / "old")) as store, store.reading() as db:
            db.execute("pragma foreign_keys = off")
            for name, rows in released.items():
                known = db[name].columns_dict
                db[name].insert_all({key: row[key] for key in known} for row in rows)
            early = rows_of(db)
    with closing(Store(tmp_path / "old")) as store, store.reading() as db:
        assert_kept(early, rows_of(db))


def assert_kept(before, after):
    for name, rows in before.items():
        assert [{key: row[key] for key in rows[0]} for row in after[name]] == rows
