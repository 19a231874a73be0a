"""An upgrade loses nothing that users stored, even if it is killed."""

import json
import shutil
from contextlib import closing
from functools import partial

from sqlite_utils import Database

from bot.features.matchday.ledger import Claim, Ledger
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
        with closing(Store(tmp_path / "old")) as store, store.writing() as db:
            db.execute("insert into servers (id, prefix) values (7, '?')")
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
    """But for a match's new id, and what a stored fixture has gained with it."""
    for name, rows in before.items():
        for old, new in zip(rows, after[name], strict=True):
            if "match" in old:
                old = old | {"match": f"premier-league {old['match']}"}
            if "fixture" in old:
                gained = {"competition": "premier-league", "meeting": 1}
                assert json.loads(new["fixture"]) == json.loads(old["fixture"]) | gained
                old = old | {"fixture": new["fixture"]}
            assert old.items() <= new.items()


def test_a_released_delivery_gains_what_it_claimed(tmp_path):
    with closing(Store(unpack("data-folder", tmp_path))) as store:
        channels = Ledger(store).of_match("premier-league 2026 Manchester City v Tottenham")
    preview, news, result = (each.claim for each in max(channels.values(), key=len))
    assert preview == Claim("Manchester City", "Tottenham")
    assert (len(news.starters), news.score) == (22, None)
    assert result == Claim("Manchester City", "Tottenham", score=(2, 0))
