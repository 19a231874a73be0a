import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.layouts import lineups_address, path_of
from tests.support.league import League
from tests.support.server import MirrorServer
from tests.support.world import HOUR, World, fixture_for, match_for, xi_of
from training.fetch import Fetcher
from training.history import load_history
from training.sources import premier_league
from training.sources.reading import SourceFile
from training.sources.tables import MatchRow
from training.warehouse.store import open_warehouse
from training.warehouse.sync import poll_feed, sync

LEAGUE = League(seasons=[2026], size=4)
FIRST, NEXT = LEAGUE.top_flight(2026)[0], LEAGUE.top_flight(2026)[2]
MINUTE = timedelta(minutes=1)


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, LEAGUE, NEXT.kickoff - 70 * MINUTE, feed=True)


def test_earlier_matches_get_their_formations_and_slots(world):
    assert match_for(world.history(feed=False), FIRST).away.formation is None
    side = match_for(world.history(), FIRST).away
    assert (side.formation, side.starters) == (FIRST.away.formation, xi_of(FIRST.away))


def test_an_unstarted_match_has_no_score_and_an_unannounced_one_no_xi(world):
    fixture = fixture_for(world.history(), NEXT)
    assert (fixture.score, fixture.home_sheet, fixture.kickoff) == (None, None, NEXT.kickoff)


def test_a_poll_asks_once_for_each_fixture(world):
    fixture = fixture_for(world.history(), NEXT)
    world.move_to(NEXT.kickoff - 50 * MINUTE)
    with MirrorServer(world.mirror) as server, Fetcher(server.url, False) as fetcher:
        report = poll_feed(world.warehouse, fetcher, world.now, [fixture])
    sheet = fixture_for(load_history(world.warehouse), NEXT).home_sheet
    assert (sheet.starters, sheet.formation) == (xi_of(NEXT.home), NEXT.home.formation)
    assert (report.changed, len(server.requests)) == (True, 1)


@pytest.mark.parametrize(
    "change",
    [
        {"period": "Postponed"},
        {"period": "FullTime", "resultType": "AbandonedResult"},
        {"period": "Suspended"},
        {"kickoff": "2027-02-02 20:00:00"},
    ],
)
def test_a_match_put_off_loses_its_time_and_its_xis(world, change):
    world.move_to(NEXT.kickoff - 50 * MINUTE)
    assert fixture_for(world.history(), NEXT).home_sheet
    world.edit_feed(NEXT, **change)
    fixture = fixture_for(world.history(), NEXT)
    new_time = datetime(2027, 2, 2, 20, tzinfo=UTC) if "kickoff" in change else None
    assert (fixture.kickoff, fixture.home_sheet) == (new_time, None)


def test_a_list_that_has_lost_many_matches_postpones_none(world):
    before = world.history()
    for game in LEAGUE.top_flight(2026)[-4:]:
        world.edit_feed(game, season="2000")
    assert world.history() == before


def test_a_player_with_one_name_does_not_cost_the_xi(world):
    path = path_of(world.mirror, lineups_address(FIRST))
    sheets = json.loads(path.read_bytes())
    sheets["home_team"]["players"][0]["firstName"] = None
    path.write_text(json.dumps(sheets))
    assert match_for(world.history(), FIRST).home.formation == FIRST.home.formation


def test_a_feed_that_has_fallen_behind_no_longer_sets_the_time(world):
    world.history()
    world.now += 13 * HOUR
    world.edit(2, "matches", lambda rows: rows[0].update(kickoff_time="2026-12-01T20:00:00"))
    shutil.rmtree(path_of(world.mirror, premier_league.BASE))
    assert world.sync().failures
    assert fixture_for(load_history(world.warehouse), NEXT).kickoff.month == 12


def test_switched_off_it_leaves_nothing_behind(world):
    without = world.history(feed=False)
    world.edit_feed(NEXT, period="Postponed")
    assert world.history() != without
    assert world.history(feed=False) == without


def test_pages_are_followed(world):
    def paged(handler, content):
        start = int(handler.server.requests[-1].query.partition("_next=")[2] or 0)
        matches = json.loads(content)["data"]
        cursor = str(start + 5) if start + 5 < len(matches) else None
        page = {"pagination": {"_next": cursor}, "data": matches[start : start + 5]}
        handler.answer(200, json.dumps(page).encode())

    last = LEAGUE.top_flight(2026)[-1]
    world.edit_feed(last, period="Postponed")
    with MirrorServer(world.mirror) as server:
        server.fail("/v2/matches", paged)
        with Fetcher(server.url, False, sleep=lambda seconds: None) as fetcher:
            sync(world.warehouse, fetcher, world.now, live_since=2026)
    assert fixture_for(load_history(world.warehouse), last).kickoff is None


def test_switched_off_it_is_never_asked(world):
    with MirrorServer(world.mirror) as server, Fetcher(server.url, False) as fetcher:
        sync(world.warehouse, fetcher, world.now, live_since=2026, feed=False)
    assert not [request for request in server.requests if "pulselive" in request.path]


def test_recorded_answers_are_read(samples, world):
    folder = samples / "premier-league-api"

    def listed(name, season):
        path_of(world.mirror, premier_league.list_address(season)).write_bytes(
            (folder / name).read_bytes()
        )
        world.now = datetime(season, 12, 1, tzinfo=UTC)
        world.sync(live_since=season)
        with open_warehouse(world.warehouse) as warehouse:
            found = warehouse.rows_with_visits(MatchRow, season)
            return [row for visit, row in found if visit.source == premier_league.NAME]

    def read(name, reader, **options):
        with (folder / name).open("rb") as file:
            return list(reader(SourceFile(file), season=2025, **options))

    match = listed("matches.finished.json", 2025)[0]
    assert match.kickoff == datetime(2025, 8, 15, 19, tzinfo=UTC)
    assert (match.home, match.figures[0].goals) == ("Liverpool", 4)
    assert {match.figures for match in listed("matches-period.json", 2026)} == {None}
    home, away = read("lineups.2561895.json", premier_league.read_sheets, match_id="1")
    assert (home.formation, away.formation) == ("4-2-3-1", "4-1-4-1")
    assert [home.starters[slot].name for slot in (1, 4)] == ["Frimpong", "Kerkez"]
    assert read("lineups.pre.json", premier_league.read_sheets, match_id="1") == []
    standings = read("transcribed/standings.TRIMMED.json", premier_league.read_deductions)
    assert [(row.club, row.points) for row in standings] == [("Manchester City", 0), ("Arsenal", 0)]
