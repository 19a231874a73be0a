"""What users stored is never lost, and a database that cannot be trusted is refused."""

import copy
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.store import database, long_messages
from bot.store.database import Store, StoreError
from bot.store.preferences import Preferences, ServerPreferences


@pytest.fixture
def store(tmp_path):
    opened = Store(tmp_path)
    Preferences(opened).set_member_club(7, "Fulham")
    yield opened
    opened.close()


def add_migration(monkeypatch, migrate):
    later = copy.deepcopy(database.MIGRATIONS)
    later(name="m999_future")(migrate)
    monkeypatch.setattr(database, "MIGRATIONS", later)


def test_preferences_persist_and_a_server_takes_its_rows_with_it(store, tmp_path):
    preferences = Preferences(store)
    preferences.set_prefix(3, "?")
    preferences.set_channels(3, frozenset({4, 5}))
    preferences.set_server_club(3, "Leeds")
    assert Preferences(Store(tmp_path)).of_server(3) == ServerPreferences("Leeds", "?", {4, 5})
    preferences.forget_server(3)
    with store.reading() as db:
        assert db.table("allowed_channels").count == 0
        assert db.journal_mode == "wal"


def test_threads_and_a_second_connection_can_all_write(store, tmp_path):
    both = [Preferences(store), Preferences(Store(tmp_path))]
    with ThreadPoolExecutor(4) as threads:
        list(
            threads.map(lambda member: both[member % 2].set_member_club(member, "Hull"), range(40))
        )
    assert {both[0].member_club(member) for member in range(40)} == {"Hull"}


def test_a_failed_transaction_stores_nothing(store):
    with pytest.raises(KeyError), store.writing():
        Preferences(store).set_member_club(7, "Hull")
        raise KeyError
    assert Preferences(store).member_club(7) == "Fulham"


def test_a_migration_that_is_cut_short_changes_nothing(store, tmp_path, monkeypatch):
    def migrate(db):
        db.execute("drop table members")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        add_migration(patch, migrate)
        Store(tmp_path)
    assert Preferences(Store(tmp_path)).member_club(7) == "Fulham"


def test_a_newer_database_is_refused(store, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        add_migration(patch, lambda db: None)
        Store(tmp_path).close()
    with pytest.raises(StoreError, match="newer Touchline"):
        Store(tmp_path)


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_database_is_refused_and_left_alone(store, tmp_path, start):
    store.close()
    whole = store.path.read_bytes()
    damaged = whole[:start] + b"\xaa" * 8192 + whole[start + 8192 :]
    store.path.write_bytes(damaged)
    with pytest.raises(StoreError, match="damaged"):
        Store(tmp_path)
    assert store.path.read_bytes() == damaged


def test_a_full_disk_is_named_and_loses_nothing(store):
    with store.reading() as db:
        db.execute("pragma max_page_count = 1")
    with pytest.raises(StoreError, match="full"):
        long_messages.remember(store, ["x" * 100_000])
    assert Preferences(store).member_club(7) == "Fulham"


def test_a_mistake_in_our_sql_is_not_passed_off_as_the_hosts(store):
    with pytest.raises(sqlite3.OperationalError), store.reading() as db:
        db.execute("select * from nowhere")


def test_only_the_latest_long_messages_are_kept(store, monkeypatch):
    monkeypatch.setattr(long_messages, "KEPT", 2)
    keys = long_messages.remember(store, "abc")
    assert [long_messages.recall(store, keys[each]) for each in "abc"] == [None, "b", "c"]


def test_what_is_forgotten_is_in_no_file(store, tmp_path):
    def files_with(words):
        files = tmp_path.glob("users.db*")
        return [path for path in files if words.encode() in path.read_bytes()]

    preferences = Preferences(store)
    for choose, forget in (
        (preferences.set_member_club, preferences.forget_member),
        (preferences.set_server_club, preferences.forget_server),
    ):
        choose(7, "Atlantis")
        assert files_with("Atlantis")
        forget(7)
        assert not files_with("Atlantis")
