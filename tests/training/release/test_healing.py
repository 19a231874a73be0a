"""After any wrong sync and then a right one, all is as if the wrong one had never happened."""

import json
import random
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from tests.support.folder import TODAY
from tests.support.layouts import edit_csv, lineups_address, path_of, write_cup_tie
from tests.support.server import MirrorServer
from tests.support.starter import encoded
from training.fetch import Fetcher
from training.history import stored_history
from training.release import updates
from training.sources import fpl_core, premier_league

HOUR = timedelta(hours=1)
ROUNDS = 2  # Wrong syncs for each source and kind of fault, each followed by a right one.
SIDES = [("HomeTeam", "AwayTeam"), ("home_team", "away_team"), ("homeTeam", "awayTeam")]
NAMES = ["Man Untied", "Notts Forest", "Everton", "Liverpool"]
ABSURD = ["", "-1", "29", "1000", "1.0", "lots"]


def reversed_(rows, row, rng):
    for home, away in SIDES:
        if home in row:
            row[home], row[away] = row[away], row[home]
    if "team_side" in row:
        row["team_side"] = {"home": "away", "away": "home"}[row["team_side"]]


def renamed(rows, row, rng):
    name = rng.choice(NAMES)
    for column in row.keys() & {"HomeTeam", "name", "web_name"}:
        row[column] = name
    for column in row.keys() & {"home_team", "team_code", "player_id", "id"}:
        row[column] = rng.choice([2, 999])
    if "homeTeam" in row:
        row["homeTeam"]["name"] = name


def moved(rows, row, rng):
    moment = datetime(2026, 8, 1, 15) + timedelta(days=rng.randrange(400))  # noqa: DTZ001
    times = {
        "Date": f"{moment:%d/%m/%Y}",
        "kickoff_time": moment.isoformat(),
        "kickoff": str(moment),
    }
    row |= {column: times[column] for column in times.keys() & row.keys()}


def dropped(rows, row, rng):
    start = rows.index(row)
    del rows[start : start + rng.choice([1, len(rows)])]


def doubled(rows, row, rng):
    rows.append(json.loads(json.dumps(row)))
    rng.choice([reversed_, moved, lambda *_: None])(rows, rows[-1], rng)


def absurd(rows, row, rng):
    cells = row.get("awayTeam", row)
    for column in rng.sample(sorted(cells), min(len(cells), 3)):
        cells[column] = rng.choice(ABSURD)
    if "period" in row:
        row["period"] = rng.choice(["FullTime", "Postponed", "Abandoned", "FirstHalf"])


def spoil(path, fault, rng):
    def change(rows):
        if rows:
            fault(rows, rng.choice(rows), rng)

    if path.suffix == ".csv":
        edit_csv(path, change)
    else:
        page = json.loads(path.read_bytes())
        change(page["data"])
        path.write_text(json.dumps(page))


def files_of(source, mirror, rng):
    """Its main list, and for FPL-Core one of each of its other kinds of file."""
    if source == "feed":
        return [path_of(mirror, premier_league.list_address(2026))]
    if source == "football-data":
        return sorted(mirror.rglob("E?.csv"))
    root = path_of(mirror, fpl_core.address(2026, "teams")).parent
    kinds = ("matches", "teams", "players", "playerstats", "playermatchstats")
    return [rng.choice(sorted(root.rglob(f"{kind}.csv"))) for kind in kinds]


@pytest.fixture
def update(synced):
    """Over HTTP, so that files settle and are asked for by their tags."""
    with (
        MirrorServer(synced.mirror) as server,
        Fetcher(server.url, False, sleep=lambda seconds: None) as fetcher,
    ):
        yield lambda now, **options: updates.update(synced.home, fetcher, now, **options)


def everything(folder, report):
    snapshot = folder.registry.snapshot(folder.registry.pointer())
    record = replace(report.record, files_digest="", fixtures_confirmed_at=None)
    return report.problems, record, stored_history(folder.home), encoded(snapshot)


@pytest.mark.parametrize("fault", [reversed_, renamed, moved, dropped, doubled, absurd])
@pytest.mark.parametrize("source", ["football-data", "FPL-Core", "feed"])
def test_a_wrong_sync_leaves_no_trace(synced, update, source, fault):
    rng = random.Random(f"{source} {fault.__name__}")
    right = everything(synced, update(TODAY))
    clubs, noticed = {fixture.home for fixture in right[2].fixtures}, False
    for _ in range(ROUNDS):
        sound = {path: path.read_bytes() for path in files_of(source, synced.mirror, rng)}
        for path in sound:
            spoil(path, fault, rng)
        report = update(TODAY + HOUR, thorough=True)
        noticed |= any(each.changed for each in report.sources) or bool(report.problems)
        history = stored_history(synced.home)
        assert {club for each in history.fixtures for club in (each.home, each.away)} == clubs
        assert len({each.id for each in history.fixtures}) == len(history.fixtures)
        assert all(match.kickoff < TODAY for match in history.matches)
        for path, content in sound.items():
            path.write_bytes(content)
        assert everything(synced, update(TODAY + 2 * HOUR)) == right
    assert noticed


def test_files_that_come_and_go_leave_no_trace(synced, update):
    right = everything(synced, update(TODAY))
    game = synced.league.top_flight(2026)[0]
    write_cup_tie(synced.mirror, 4, replace(game, kickoff=TODAY - timedelta(days=2)))
    assert update(TODAY + HOUR, thorough=True) and stored_history(synced.home).cup_ties
    for path in list(synced.mirror.rglob("By Gameweek/*/*.csv")):
        path.unlink()
    assert "was not found" in update(TODAY + HOUR).failures[0]
    assert everything(synced, update(TODAY + 2 * HOUR)) == right


@pytest.mark.parametrize("days", [365, 60, -60, -365])
def test_a_wrong_clock_leaves_no_trace(synced, update, days):
    early = path_of(synced.mirror, fpl_core.league_address(2026, 6, "playerstats"))
    early.write_bytes(path_of(synced.mirror, fpl_core.address(2026, "playerstats")).read_bytes())
    right = everything(synced, update(TODAY))
    update(TODAY + timedelta(days=days))
    report = update(TODAY + HOUR)
    assert everything(synced, report) == right
    assert report.record.fixtures_confirmed_at == TODAY + HOUR


def test_the_feed_is_read_again_after_a_clock_a_year_ahead(synced, update):
    update(TODAY + timedelta(days=365))
    game = next(game for game in synced.league.top_flight(2026) if game.kickoff > TODAY)
    synced.move_to(game.kickoff - HOUR / 2)
    assert path_of(synced.mirror, lineups_address(game)).exists()
    assert not update(synced.now).problems
    assert synced.predictor().upcoming(synced.now)[0].status == "announced"
