"""News reaches what is served, and nothing that is known is ever lost."""

import itertools
import json
import math
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from inference.bundles.bundle import CHECKPOINT, MANIFEST, WEIGHTS, Snapshot
from inference.bundles.registry import NewerRegistryError
from inference.errors import BundleError
from inference.state.league import LeagueState
from tests.support import faults
from tests.support.folder import FEED, FOOTBALL_DATA, FPL_CORE, PROMOTED, TODAY
from tests.support.layouts import edit_csv, fantasy_id, path_of
from training.fetch import Fetcher, SourceError
from training.release import updates
from training.release.publishing import refresh, writer_lock
from training.release.rollback import NothingEarlierError, roll_back
from training.sources import football_data, fpl_core, premier_league
from training.warehouse.store import WAREHOUSE

AUGUST = datetime(2027, 8, 10, tzinfo=UTC)
LATER = TODAY + timedelta(weeks=6)


def last_kickoff(folder):
    return max(game.kickoff for game in folder.league.top_flight(2026) if game.is_over(folder.now))


def chances(folder):
    return folder.predictor().predict("Tottenham", "Everton", "home", now=TODAY).outcome


def test_the_starter_catches_up_from_the_live_sources_alone(folder):
    update = folder.move_to(TODAY).update()
    predictor = folder.predictor()
    assert not update.problems
    assert len(update.sources) == 5
    assert (predictor.bundle.name, predictor.as_of) == ("starter", last_kickoff(folder))
    assert len(predictor.fixtures) == 12
    assert update.record.fixtures_confirmed_at == TODAY


def test_next_august_needs_no_new_release(folder):
    assert not folder.move_to(AUGUST).update().problems
    predictor = folder.predictor()
    forecast = predictor.predict("thistlewick", "Tottenham", now=AUGUST)
    assert (predictor.season, forecast.fixture.season) == (2027, 2027)
    assert "Manchester City" not in predictor.clubs
    assert (forecast.club.club, len(forecast.club.lineup.picks)) == (PROMOTED, 11)
    assert forecast.club.is_little_known
    assert min(forecast.outcome) > 0.02


def test_a_season_that_starts_without_squads_is_a_problem_but_is_served(folder):
    folder.leave_the_starter().move_to(AUGUST + timedelta(weeks=3))
    shutil.rmtree(path_of(folder.mirror, fpl_core.address(2027, "teams")).parent)
    (problem,) = folder.update().problems
    assert problem.startswith("2027-28 has begun, but no source has its clubs and squads yet.")
    predictor = folder.predictor()
    assert predictor.season == 2027 and len(predictor.clubs) == 4
    assert len(predictor.squad("Tottenham")) >= 11
    forecast = predictor.predict(PROMOTED, "Tottenham", now=folder.now)
    assert forecast.fixture.season == 2027 and min(forecast.outcome) > 0.02


def test_nothing_new_confirms_the_fixtures_and_a_correction_is_folded_in(synced):
    version, before = synced.predictor().version, chances(synced)
    synced.now += timedelta(hours=2)
    assert synced.update().record.fixtures_confirmed_at == synced.now
    assert synced.predictor().version == version

    def lengthen_home_odds(rows):
        for row, column in itertools.product(rows, ["Avg", "AvgC"]):
            row |= {f"{column}H": 9, f"{column}D": 5, f"{column}A": 1.35}

    edit_csv(path_of(synced.mirror, football_data.address(2026)), lengthen_home_odds)
    synced.update()
    assert chances(synced) != before


def test_a_poll_reports_a_failing_match_list_and_still_reads_the_xis(folder):
    kickoff = min(game.kickoff for game in folder.league.top_flight(2026) if game.kickoff > TODAY)
    folder.leave_the_starter().move_to(kickoff - timedelta(hours=3)).update()
    fixture = folder.predictor().upcoming(folder.now)[0]
    folder.move_to(kickoff - timedelta(minutes=20))
    path_of(folder.mirror, premier_league.list_address(2026)).write_text("[]")
    with Fetcher(str(folder.mirror), offline=True) as fetcher:
        (problem,) = updates.poll(folder.home, fetcher, folder.now, [fixture]).problems
    assert "v2/matches is not as expected" in problem
    assert folder.predictor().upcoming(folder.now)[0].home_sheet


def test_blank_kickoffs_leave_the_served_dates_as_they_were(folder):
    folder.leave_the_starter().move_to(TODAY).update(feed=False)
    before = folder.predictor().fixtures
    for gameweek in (5, 6):
        path = path_of(folder.mirror, fpl_core.league_address(2026, gameweek, "matches"))
        edit_csv(path, lambda rows: [row.update(kickoff_time="") for row in rows])
    (problem,) = folder.update(feed=False).problems
    assert "gives no kick-off for 4 matches" in problem
    assert folder.predictor().fixtures == before


def test_a_source_that_has_stopped_is_a_warning_and_no_failure(synced):
    synced.now += timedelta(weeks=9)
    update = synced.update()
    assert not update.failures
    assert update.record.stalled.keys() == {fpl_core.NAME, football_data.NAME, premier_league.NAME}
    assert "FPL-Core-Insights answers, but seems to have stopped" in " ".join(update.problems)


def test_a_poll_rebuilds_a_warehouse_that_is_out_of_date(synced):
    before = synced.predictor().fixtures
    with closing(sqlite3.connect(synced.home / WAREHOUSE)) as connection:
        connection.execute("PRAGMA user_version = 1")
    assert refresh(synced.home).shortfall and synced.predictor().fixtures == before
    with Fetcher(str(synced.mirror), offline=True) as fetcher:
        assert not updates.poll(synced.home, fetcher, TODAY, before[-1:]).problems
    assert synced.predictor().fixtures == before


def test_fixtures_are_not_confirmed_by_sources_that_have_gone(synced):
    update = synced.move_to(LATER, without=[FPL_CORE, FEED]).update()
    assert update.problems
    assert update.record.fixtures_confirmed_at == TODAY
    assert synced.predictor().as_of == last_kickoff(synced)


def test_without_squads_the_starters_state_stays_but_the_fixtures_come(folder):
    starter = folder.predictor()
    update = folder.move_to(TODAY, without=[FPL_CORE]).update()
    predictor = folder.predictor()
    assert "squads" in update.problems[-1]
    assert (predictor.clubs, predictor.as_of) == (starter.clubs, starter.as_of)
    assert predictor.squad("Everton") == starter.squad("Everton")
    assert len(predictor.fixtures) == 12
    assert not folder.move_to(TODAY).update().problems
    assert folder.predictor().as_of == last_kickoff(folder)


@pytest.mark.parametrize("gone", [[FPL_CORE], [FOOTBALL_DATA], [FPL_CORE, FOOTBALL_DATA, FEED]])
def test_a_damaged_warehouse_that_is_only_partly_refilled_costs_nothing(synced, gone):
    before = chances(synced)
    (synced.home / WAREHOUSE).write_bytes(b"rubbish" * 999)
    assert synced.move_to(TODAY, without=gone).update().record.shortfall
    assert (chances(synced), len(synced.predictor().fixtures)) == (before, 12)
    assert not synced.move_to(TODAY).update().problems


@pytest.mark.parametrize(
    ("pattern", "survivor"),
    [
        ("current.json", "0002"),
        ("presents/*", "0002"),
        (f"bundles/0002/{WEIGHTS}", "0001"),
        (f"bundles/0002/{MANIFEST}", "0001"),
        (f"bundles/*/{CHECKPOINT}", "starter"),
    ],
)
def test_damage_is_mended_by_the_next_sync(synced, pattern, survivor):
    refresh(synced.home, synced.add_bundle())
    for path in synced.home.glob(pattern):
        path.write_bytes(path.read_bytes()[:20])
    assert "damaged" in synced.update().record.repairs[0]
    predictor = synced.predictor()
    assert (predictor.bundle.name, predictor.as_of) == (survivor, last_kickoff(synced))
    assert not synced.update().record.repairs


def test_damage_is_mended_even_offline(synced):
    (synced.home / "current.json").write_text("")
    with pytest.raises(SourceError, match="offline"), Fetcher(None, offline=True) as fetcher:
        updates.update(synced.home, fetcher, TODAY)
    assert synced.predictor().as_of == last_kickoff(synced)


def test_a_state_that_could_not_be_read_back_is_not_published(folder):
    pointer = folder.leave_the_starter().registry.pointer()
    with pytest.raises(BundleError):
        folder.registry.publish(folder.registry.current(), Snapshot(LeagueState(season=math.nan)))
    assert folder.registry.pointer() == pointer


def test_a_newer_folder_is_refused_and_left_alone(folder):
    newer = '{"format_version": 99, "content": {}}'
    folder.home.mkdir()
    (folder.home / "current.json").write_text(newer)
    with pytest.raises(NewerRegistryError, match="Upgrade"):
        folder.move_to(TODAY).update()
    assert (folder.home / "current.json").read_text() == newer


def test_three_bundles_are_kept_and_a_withdrawn_one_never_returns(synced):
    def promote():
        refresh(synced.home, synced.add_bundle())
        assert not synced.registry.is_rolled_back

    def go_back():
        roll_back(synced.home)
        assert synced.registry.is_rolled_back
        assert synced.predictor().as_of == last_kickoff(synced)
        return synced.registry.current().name

    for _ in range(3):
        promote()
    assert sorted(path.name for path in synced.home.glob("bundles/*")) == ["0002", "0003", "0004"]
    assert go_back() == "0003"
    promote()
    assert [go_back(), go_back(), go_back()] == ["0003", "0002", "starter"]
    with pytest.raises(NothingEarlierError):
        go_back()


@faults.needs_fork
@pytest.mark.parametrize(
    ("errand", "fault"),
    [
        *itertools.product(["sync", "promotion", "rollback"], [faults.kill]),
        ("promotion", faults.fill_disk),
    ],
)
def test_a_fault_at_any_step_leaves_the_old_or_the_new_serving(synced, tmp_path, errand, fault):
    def serving(twin):
        pointer = twin.registry.pointer()
        assert twin.registry.bundle(pointer.bundle).model
        return pointer.bundle, twin.registry.snapshot(pointer).state.as_of

    def work(twin):
        if errand == "sync":
            twin.update()
        elif errand == "promotion":
            with writer_lock(twin.home):
                refresh(twin.home, twin.add_bundle())
        else:
            roll_back(twin.home)

    for _ in range(2):
        refresh(synced.home, synced.add_bundle())
    old = serving(synced)
    if errand == "sync":
        synced.move_to(LATER)
    whole = synced.copy(tmp_path / "whole")
    steps = faults.count_steps(whole.home, lambda: work(whole))
    new = serving(whole)
    assert new != old
    seen = set()
    for step in range(steps):
        twin = synced.copy(tmp_path / str(step))
        ending = faults.at_step(step, fault, twin.home, lambda twin=twin: work(twin))
        assert ending in (faults.KILLED, faults.EXPLAINED, faults.FINISHED)
        seen.add(serving(twin))
        if errand == "sync":
            twin.update()
            assert serving(twin) == new
        shutil.rmtree(twin.home)
    assert seen == {old, new}


def test_a_late_ban_keeps_a_player_out_under_todays_date(synced):
    fixture = synced.predictor().upcoming(TODAY)[0]

    def forecast():
        side = synced.predictor().predict(fixture.home, fixture.away, now=TODAY).club
        return [pick.player for pick in side.lineup.picks]

    star = forecast()[-1]
    news = {"status": "s", "news": f"Suspended until {fixture.kickoff + timedelta(7):%d %b}"}

    def ban(rows):
        next(row for row in rows if row["id"] == str(fantasy_id(star, 2026))).update(news)

    edit_csv(path_of(synced.mirror, fpl_core.league_address(2026, 4, "playerstats")), ban)
    synced.update()
    assert fixture.kickoff - TODAY > timedelta(days=30) and star not in forecast()
    assert synced.predictor().state.squads.listed_at.date() == TODAY.date()


def test_a_deduction_reaches_what_is_served(synced):
    entry = {"team": {"name": "Everton"}, "overall": {"won": 1, "drawn": 0, "points": -5}}
    path = path_of(synced.mirror, premier_league.standings_address(2026))
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({"tables": [{"entries": [entry]}]}))
    synced.update()
    assert synced.predictor().deductions == {"Everton": 8}
