import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from filelock import FileLock

from inference.football.competitions import CHAMPIONSHIP
from tests.support import server as faults
from tests.support.layouts import path_of
from tests.support.league import League
from tests.support.server import MirrorServer
from tests.support.warehouse import sync_folder
from tests.support.world import HOUR, World
from training.fetch import Fetcher, RetryPolicy
from training.history import join_stored, load_history
from training.sources import football_data
from training.warehouse.store import WarehouseError
from training.warehouse.sync import source_statuses, sync

LEAGUE = League(seasons=[2026], size=4)
NOW = datetime(2026, 10, 10, tzinfo=UTC)
LATER = datetime(2026, 12, 1, tzinfo=UTC)
KILLED_SYNC = """
import os, sqlite3, sys
from datetime import datetime
from pathlib import Path
from training.fetch import Fetcher
from training.warehouse.sync import sync

connect, rows = sqlite3.connect, iter(range(int(sys.argv[4])))
def doomed(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.execute("PRAGMA cache_size = 1")  # So that half a transaction reaches the disk.
    def count(statement):
        if statement.startswith("INSERT") and next(rows, None) is None:
            os._exit(9)
    connection.set_trace_callback(count)
    return connection
sqlite3.connect = doomed
now = datetime.fromisoformat(sys.argv[3])
sync(Path(sys.argv[1]), Fetcher(sys.argv[2], True), now, live_since=2026)
"""


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, LEAGUE, NOW, feed=True)


def sync_over_http(path, server, now, silence=20, **options):
    patience = RetryPolicy(silence=silence, attempts=1)
    with Fetcher(server.url, False, patience=patience, sleep=lambda seconds: None) as fetcher:
        return sync(path, fetcher, now, **options)


def fresh_history(world):
    path = world.warehouse.with_name("fresh.db")
    sync_folder(path, world.mirror, world.now, live_since=2026)
    return load_history(path)


def renamed_column(handler, content):
    handler.answer(200, content.replace(b"FTHG", b"HomeGoals"))


def test_a_sync_with_nothing_new_asks_little_and_downloads_less(tmp_path):
    world = World(tmp_path, League(seasons=range(2022, 2027), size=4), NOW, feed=True)
    with MirrorServer(world.mirror) as server:
        first = sync_over_http(world.warehouse, server, NOW)
        server.requests.clear()
        server.bodies_sent = 0
        second = sync_over_http(world.warehouse, server, NOW + HOUR)
    assert (first.changed, second.changed, second.failures) == (True, False, ())
    assert server.bodies_sent == 7  # The feed's lists of matches: the league's and six cups'.
    this_season = ("/2026-2027/", "/2627/", "/v2/matches", "/2026/standings")
    assert all(any(part in each.path for part in this_season) for each in server.requests)
    assert len(server.requests) < 60


def test_syncing_step_by_step_equals_syncing_once(world):
    with MirrorServer(world.mirror) as server:
        for days in range(0, 120, 17):
            world.move_to(NOW + timedelta(days=days))
            assert not sync_over_http(world.warehouse, server, world.now, live_since=2026).failures
    assert load_history(world.warehouse) == fresh_history(world)


def test_live_only_keeps_to_the_live_sources_and_their_seasons(tmp_path, invented_mirror):
    report = sync_folder(tmp_path / "live.db", invented_mirror, NOW, live_since=2026)
    assert len(report.sources) == 5
    assert {match.season for match in load_history(tmp_path / "live.db").matches} == {2026}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (faults.hang, "timed out"),
        (faults.cut_short, "cut short"),
        (faults.web_page, "web page"),
        (faults.flood, "over its limit"),
        (faults.status(500), "answered 500"),
        (renamed_column, "no column named FTHG"),
    ],
)
def test_a_source_fails_alone_by_name_and_costs_nothing(world, fault, cause):
    before = world.history()
    world.move_to(LATER)
    with MirrorServer(world.mirror) as server:
        server.fail("E0.csv", fault)
        silence = 1.5 if fault is faults.hang else 20
        report = sync_over_http(world.warehouse, server, LATER, silence, live_since=2026)
    (failure,) = report.failures
    assert failure.name == football_data.NAME
    assert cause in failure.error and "2627/E0.csv" in failure.error
    after = load_history(world.warehouse)
    assert after.matches[: len(before.matches)] == before.matches
    assert len(after.matches) == sum(game.is_over(LATER) for game in LEAGUE.games)


def test_a_host_that_is_down_is_soon_left_alone(world):
    with MirrorServer(world.mirror) as server:
        server.fail("football-data", faults.status(503))
        report = sync_over_http(world.warehouse, server, NOW, live_since=2010)
    assert [source.requests for source in report.failures] == [2, 2]  # Its two sources.


def test_an_empty_mirror_fails_but_an_unpublished_season_does_not(tmp_path):
    assert len(sync_folder(tmp_path / "all.db", tmp_path, NOW).failures) == 6
    report = sync_folder(tmp_path / "new.db", tmp_path, NOW, live_since=2026)
    assert not report.failures and not any(source.published for source in report.sources)


def test_a_file_that_is_gone_takes_its_rows_and_is_named(world):
    world.history()
    path_of(world.mirror, football_data.address(2026)).unlink()
    (failure,) = world.sync().failures
    assert "2627/E0.csv was not found" in failure.error
    assert world.history() == fresh_history(world)


def test_a_source_that_shows_nothing_keeps_its_rows(world):
    before = world.history()
    shutil.rmtree(world.mirror)
    world.mirror.mkdir()
    for _ in range(2):
        assert len(world.sync().failures) == 3
        assert load_history(world.warehouse) == before


def test_renamed_columns_are_named_at_every_sync_and_cost_only_themselves(world):
    path = path_of(world.mirror, football_data.address(2026, CHAMPIONSHIP))
    path.write_bytes(path.read_bytes().replace(b"AvgC", b"MeanC"))
    path = world.gameweek_file(1, "playermatchstats")
    path.write_bytes(path.read_bytes().replace(b",touches,", b",all_touches,"))
    for _ in range(2):
        history = world.history()
        touches, odds = join_stored(world.warehouse.parent).set_aside
        assert "GW1/playermatchstats.csv has no column named touches" in touches
        assert "E1.csv has no column named AvgCH, AvgCD, AvgCA" in odds
    assert all(match.pre_match for match in history.matches)
    assert {match.division for match in history.matches if match.closing} == {1}
    first = next(match for match in history.matches if match.home.appearances)
    assert first.home.appearances[0].statistics.keys() & {"passes", "touches"} == {"passes"}


def test_a_column_renamed_in_every_gameweek_holds_back_no_other_file(tmp_path):
    league = League(seasons=[2025], size=8)
    world = World(tmp_path, league, datetime(2026, 6, 1, tzinfo=UTC))
    for path in world.mirror.rglob("lineups.csv"):
        path.write_bytes(path.read_bytes().replace(b"team_side", b"side"))
    (failure,) = world.sync().failures
    assert "no column named team_side" in failure.error
    matches = [match for match in load_history(world.warehouse).matches if match.division == 1]
    assert len(matches) == 56 and all(match.home.possession for match in matches)


def test_the_status_tells_each_sources_story(world):
    assert source_statuses(world.warehouse) == []
    world.sync()
    path = path_of(world.mirror, football_data.address(2026))
    sound = path.read_bytes()

    def status_after(content):
        path.write_bytes(content)
        world.now += HOUR
        world.sync()
        return next(s for s in source_statuses(world.warehouse) if s.name == football_data.NAME)

    status_after(b"<html>")
    failing = status_after(b"<html>")
    assert (failing.failures, failing.last_success) == (2, NOW)
    mended = status_after(sound)
    assert (mended.failures, mended.last_success, mended.changed) == (0, world.now, False)
    assert mended.last_change == NOW


@pytest.mark.parametrize("rows_before_the_kill", [0, 5])
def test_a_kill_leaves_the_warehouse_whole(world, rows_before_the_kill):
    before = world.history()
    world.move_to(LATER)
    arguments = [world.warehouse, world.mirror, LATER.isoformat(), str(rows_before_the_kill)]
    assert subprocess.run([sys.executable, "-c", KILLED_SYNC, *arguments]).returncode == 9
    assert load_history(world.warehouse).matches[: len(before.matches)] == before.matches
    assert not world.sync().rebuilt
    assert load_history(world.warehouse) == fresh_history(world)


def test_a_full_disk_leaves_the_warehouse_whole(world, monkeypatch):
    before, connect = world.history(), sqlite3.connect

    def with_no_room(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    world.move_to(LATER)
    with monkeypatch.context() as patch, pytest.raises(WarehouseError, match="disk is full"):
        patch.setattr(sqlite3, "connect", with_no_room)
        world.sync()
    assert load_history(world.warehouse).matches[: len(before.matches)] == before.matches
    assert world.history() == fresh_history(world)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"not a database" * 99,
        lambda content: content[: len(content) // 2],
        lambda content: content[:8192] + bytes(len(content) - 8192),
        lambda content: content.replace(b'"tackles_won":', b'"tackles_won";'),
        lambda content: b"",
    ],
)
def test_a_damaged_warehouse_is_named_and_then_rebuilt(world, damage):
    before = world.history()
    world.warehouse.write_bytes(damage(world.warehouse.read_bytes()))
    with pytest.raises(WarehouseError, match="touchline sync"):
        load_history(world.warehouse)
    assert world.sync().rebuilt
    assert load_history(world.warehouse) == before


def test_a_newer_warehouse_is_refused_and_left_alone(world):
    world.sync()
    with closing(sqlite3.connect(world.warehouse)) as connection:
        connection.execute("PRAGMA user_version = 99")
    content = world.warehouse.read_bytes()
    with pytest.raises(WarehouseError, match="newer Touchline"):
        world.sync()
    assert world.warehouse.read_bytes() == content


def test_two_syncs_do_not_share_a_warehouse(world):
    with FileLock(f"{world.warehouse}.lock"), pytest.raises(WarehouseError, match="Another sync"):
        world.sync()
