"""The traps in FPL-Core's files, each laid in an invented season."""

from datetime import UTC, datetime, timedelta

import pytest

from inference.football.competitions import PREMIER_LEAGUE
from inference.football.records import Line, PlayerStatus
from tests.support.layouts import edit_csv, fantasy_id, match_id, path_of
from tests.support.league import CLUBS, League
from tests.support.server import MirrorServer
from tests.support.world import HOUR, World, fixture_for, match_for, xi_of
from training.fetch import Fetcher
from training.history import load_history
from training.sources import football_data, fpl_core, fpl_files
from training.sources.reading import SourceFile
from training.warehouse.sync import sync

LEAGUE = League(seasons=[2026], size=4)
GAMES = LEAGUE.top_flight(2026)
FIRST, IN_PLAY, NEXT = GAMES[0], GAMES[1], GAMES[2]


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path, LEAGUE, IN_PLAY.kickoff + HOUR)
    path_of(world.mirror, football_data.address(2026)).unlink()
    return world


def set_all(**cells):
    return lambda rows: [row.update(cells) for row in rows]


def set_row(index, **cells):
    return lambda rows: rows[index].update(cells)


def test_a_match_in_play_has_no_result(world):
    history = world.history()
    assert fixture_for(history, IN_PLAY).score is None
    assert match_for(history, IN_PLAY) is None


def test_kickoffs_without_an_offset_are_utc(world):
    assert match_for(world.history(), FIRST).kickoff == FIRST.kickoff


def test_without_the_feed_there_are_starters_but_no_formation_or_slots(world):
    side = match_for(world.history(), FIRST).home
    assert set(side.starters) == set(xi_of(FIRST.home))
    assert side.formation is None
    assert {entry.slot for entry in side.appearances} == {None}


@pytest.mark.parametrize(("feed", "starters"), [(False, 10), (True, 11)])
def test_a_starters_missing_row_promotes_no_substitute(tmp_path, feed, starters):
    world = World(tmp_path, LEAGUE, IN_PLAY.kickoff, feed)
    world.edit(1, "playermatchstats", lambda rows: rows.pop(3))
    found = match_for(world.history(), FIRST).home.starters
    assert len(found) == starters
    assert set(found) <= set(xi_of(FIRST.home))


def test_an_unused_substitute_is_no_starter(world):
    world.edit(1, "playermatchstats", set_row(11, minutes_played="0.0", start_min=0))
    assert len(match_for(world.history(), FIRST).home.appearances) == 12


def test_a_blank_count_is_zero_but_a_blank_column_is_missing(world):
    world.edit(1, "playermatchstats", set_row(0, touches=""))
    appearances = match_for(world.history(), FIRST).home.appearances
    keeper = next(entry for entry in appearances if entry.player == xi_of(FIRST.home)[0])
    assert keeper.statistics["touches"] == 0
    assert not any("dribbles" in entry.statistics for entry in appearances)


def test_a_column_of_false_zeros_is_missing(world):
    world.edit(1, "playermatchstats", set_all(dispossessed=0, high_claim=0))
    kept = {
        name
        for each in match_for(world.history(), FIRST).home.appearances
        for name in each.statistics
    }
    assert "dispossessed" not in kept
    assert "high_claims" in kept


def test_statistics_that_come_late_are_filled_in(world):
    world.edit(1, "matches", set_all(home_possession="", away_possession="", stats_processed=True))
    world.edit(1, "playermatchstats", list.clear)
    side = match_for(world.history(), FIRST).home
    assert (side.goals, side.possession, side.xg) == (FIRST.home.goals, None, None)
    world.move_to(world.now + timedelta(minutes=1))
    assert match_for(world.history(), FIRST).home.possession == FIRST.home.possession


def test_figures_left_at_half_time_give_way(tmp_path):
    world = World(tmp_path, LEAGUE, IN_PLAY.kickoff)
    early = {"home_total_shots": 1, "away_total_shots": 1, "home_expected_goals_xg": 0.01}
    world.edit(1, "matches", set_row(0, home_score=FIRST.home.goals + 1, **early))
    side = match_for(world.history(), FIRST).home
    assert (side.goals, side.possession) == (FIRST.home.goals, None)
    assert side.xg == pytest.approx(FIRST.home.total("xg"))


def test_a_correction_is_taken(world):
    world.history()
    world.edit(1, "matches", set_row(0, home_score=9))
    assert match_for(world.history(), FIRST).home.goals == 9


def test_a_shared_time_is_a_placeholder_except_on_the_last_day(world):
    for gameweek in (5, 6):
        world.edit(gameweek, "matches", set_all(kickoff_time=f"2027-05-0{gameweek}T14:00:00"))
    assert {each.gameweek for each in world.history().fixtures if not each.time_is_set} == {5}


def test_a_postponed_match_has_no_date_until_it_is_given_one(world):
    world.history()
    world.edit(2, "matches", set_row(0, kickoff_time=""))
    assert fixture_for(world.history(), NEXT).status == "postponed"
    new = {"match_id": match_id(NEXT), "kickoff_time": "2027-03-03T19:30:00"}
    new |= {"home_team": NEXT.home.club.code, "away_team": NEXT.away.club.code}
    world.edit(5, "matches", lambda rows: rows.append(rows[0] | new))
    fixture = fixture_for(world.history(), NEXT)
    assert (fixture.kickoff, fixture.gameweek) == (datetime(2027, 3, 3, 19, 30, tzinfo=UTC), 5)


def test_the_squad_list_follows_departures_transfers_and_doubts(world):
    gone, moved, doubtful, fit = (player.code for player in LEAGUE.clubs[0].squad[:4])
    world.edit(1, "playerstats", set_row(0, status="u"))
    world.edit(1, "playerstats", set_row(2, status="d", chance_of_playing_next_round=75))
    world.edit(1, "playerstats", set_row(3, status="a", chance_of_playing_next_round=0))
    latest = path_of(world.mirror, fpl_core.address(2026, "players"))
    latest.write_text(latest.read_text("utf-8").replace(",1,Goalkeeper", ",2,Goalkeeper"), "utf-8")
    listed = {entry.player.code: entry for entry in world.history().squad_lists[-1].listings}
    assert gone not in listed
    assert listed[moved].club == "Everton"
    assert (listed[doubtful].status, listed[doubtful].chance) == (PlayerStatus.DOUBTFUL, 0.75)
    assert (listed[fit].status, listed[fit].chance) == (PlayerStatus.AVAILABLE, None)


def test_a_cup_tie_gives_each_club_its_own_players_minutes(world):
    world.add_cup_tie(1, FIRST, FIRST.kickoff - timedelta(days=3))
    ties = {tie.club: tie.minutes for tie in world.history().cup_ties}
    assert ties == {
        side.club.name: {outing.player.code: outing.minutes for outing in side.outings}
        for side in FIRST.sides
    }


def test_a_named_starter_who_never_played_gives_way(tmp_path):
    league = League(seasons=[2025], size=4)
    game = league.top_flight(2025)[0]
    world = World(tmp_path, league, game.kickoff + 3 * HOUR)
    unused = next(p for p in game.home.club.squad if p not in [o.player for o in game.home.outings])
    world.edit(1, "lineups", set_row(4, player_id=fantasy_id(unused, 2025)))
    assert set(match_for(world.history(), game).home.starters) == set(xi_of(game.home))


def test_line_ups_out_of_order_place_nobody(tmp_path):
    league = League(seasons=[2025], size=4)
    game = league.top_flight(2025)[0]
    world = World(tmp_path, league, game.kickoff + 3 * HOUR)
    world.edit(1, "lineups", set_all(position="M"))
    side = match_for(world.history(), game).home
    assert set(side.starters) == set(xi_of(game.home))
    assert {entry.slot for entry in side.appearances} == {None}


def test_a_later_seasons_line_stays_out_of_the_past(tmp_path):
    world = World(tmp_path, League(seasons=[2025, 2026], size=4), IN_PLAY.kickoff + HOUR)
    latest = path_of(world.mirror, fpl_core.address(2026, "players"))
    latest.write_text(latest.read_text("utf-8").replace("Defender", "Forward"), "utf-8")
    history = world.history()
    first, last = (
        {entry.player.code: entry.player.line for entry in history.squad_lists[at].listings}
        for at in (0, -1)
    )
    code = next(code for code in last if first.get(code) is Line.DEFENCE)
    assert (history.players[code].line, last[code]) == (Line.DEFENCE, Line.ATTACK)


def test_the_summers_list_stands_until_a_gameweek_has_one(tmp_path):
    world = World(tmp_path, LEAGUE, datetime(2026, 8, 1, 9, tzinfo=UTC))
    (summer,) = world.history().squad_lists
    assert summer.confirmed_at == datetime(2026, 8, 1, tzinfo=UTC)
    world.move_to(IN_PLAY.kickoff + HOUR)
    world.gameweek_file(1, "playerstats").unlink()
    assert [squads.listings for squads in world.history().squad_lists] == [summer.listings]


def test_news_late_in_a_long_break_is_fetched_and_dated_that_day(world):
    def sync_at(now):
        with MirrorServer(world.mirror) as server, Fetcher(server.url, False) as fetcher:
            sync(world.warehouse, fetcher, now, live_since=2026, feed=False)
        return load_history(world.warehouse).squad_lists[-1]

    world.move_to(IN_PLAY.kickoff + timedelta(days=15))
    sync_at(world.now)
    world.edit(1, "playerstats", set_row(0, status="i", news="Ankle injury"))
    squads = sync_at(world.now + timedelta(days=1))
    assert squads.listings[0].status is PlayerStatus.INJURED
    assert squads.confirmed_at == datetime(2026, 9, 8, tzinfo=UTC)


def test_a_list_is_not_confirmed_beyond_the_next_deadline(world):
    world.move_to(NEXT.kickoff + timedelta(days=9))
    first, second = world.history().squad_lists
    assert first.confirmed_at.date() == NEXT.kickoff.date()
    assert second.confirmed_at.date() == world.now.date()


@pytest.mark.parametrize(
    ("news", "day"),
    [
        ("Suspended until 17 Sep", datetime(2026, 9, 17, tzinfo=UTC)),
        ("Knee injury - Expected back 03 Jan", datetime(2027, 1, 3, tzinfo=UTC)),
        ("Knock - Expected back 15 Aug", datetime(2026, 8, 15, tzinfo=UTC)),
        ("Knock - Expected back 31 Sep", None),
        ("has joined Melchester on loan until January.", None),
    ],
)
def test_a_return_date_is_read_from_the_news(world, news, day):
    world.edit(1, "playerstats", set_row(0, status="i", news=news))
    assert world.history().squad_lists[-1].listings[0].back_on == day


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("playerstats", set_row(0, status="?")),
        ("playerstats", lambda rows: rows.pop(0)),
        ("playerstats", lambda rows: [rows.pop() for _ in rows[5:]]),
        ("players", list.clear),
    ],
)
def test_bad_or_lost_rows_take_nobody_out_of_a_squad(world, name, spoil):
    def squads():
        return {(each.player, each.club) for each in world.history().squad_lists[-1].listings}

    world.move_to(NEXT.kickoff + HOUR)
    right = squads()
    world.edit(2, name, spoil)
    edit_csv(path_of(world.mirror, fpl_core.address(2026, "players")), list.clear)
    assert squads() == right


def test_a_midweek_tie_is_known_before_its_gameweek_begins(world):
    wednesday = NEXT.kickoff - timedelta(days=3)
    world.move_to(NEXT.kickoff - timedelta(days=1))
    world.add_cup_tie(2, FIRST, wednesday)
    assert [tie.kickoff for tie in world.history().cup_ties] == [wednesday, wednesday]


def test_a_new_folder_without_fixtures_gives_no_squads(tmp_path):
    world = World(tmp_path, LEAGUE, datetime(2026, 8, 1, tzinfo=UTC))
    for path in list(world.mirror.rglob("matches.csv")):
        path.unlink()
    assert world.history().squad_lists == ()


def test_next_august_brings_a_club_never_seen(tmp_path):
    league = League(seasons=[2026, 2027], size=4, names=[*CLUBS[:4], "Melchester", *CLUBS[4:]])
    world = World(tmp_path, league, datetime(2027, 7, 5, tzinfo=UTC), feed=True)
    assert {fixture.season for fixture in world.history().fixtures} == {2026}
    world.move_to(datetime(2027, 8, 1, tzinfo=UTC))
    squads = world.history().squad_lists[-1]
    assert (squads.season, squads.known_at < world.now) == (2027, True)
    world.move_to(datetime(2027, 9, 1, tzinfo=UTC))
    teams = path_of(world.mirror, fpl_core.address(2027, "teams"))
    teams.write_text(teams.read_text().replace("Melchester", "Melchester Rovers"))
    matches = [m for m in world.history().matches if (m.season, m.division) == (2027, 1)]
    assert len(matches) == 2
    assert "Melchester" in {side.club for match in matches for side in (match.home, match.away)}
    assert all(
        match.closing and match.away.possession and match.away.formation for match in matches
    )


def test_recorded_rows_of_this_season_are_read(samples):
    folder = samples / "fpl-core-2026-27"
    with (folder / "fixtures.csv").open("rb") as file:
        blank, to_come, in_play = fpl_files.read_matches(SourceFile(file), 2026)
    assert (blank.figures[0].possession, to_come.figures, in_play.figures) == (None, None, None)
    with (folder / "playermatchstats.csv").open("rb") as file:
        rows = list(fpl_files.read_performances(SourceFile(file), 2026, league=True))
    assert rows[1].statistics["shots"] == 0 and "dribbles" not in rows[1].statistics
    assert (rows[-1].minutes, rows[-1].statistics) == (0, None)
    with (samples / "football-data-2026-27" / "E0.csv").open("rb") as file:
        assert all(
            row.closing
            for row in football_data.read_results(SourceFile(file), 2026, PREMIER_LEAGUE)
        )
