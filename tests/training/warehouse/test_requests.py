"""How often the sources are asked, and what still arrives promptly."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.layouts import edit_csv, path_of, write_cup_tie
from tests.support.league import League
from tests.support.quiet_day import (
    DAY,
    LATE_TUESDAY,
    SEASON,
    Syncing,
    changing_team_news,
    write_full_season,
)
from tests.support.server import MirrorServer, status
from training.history import join_stored
from training.sources import fpl_core
from training.warehouse.store import WAREHOUSE

TWO_HOURS = timedelta(hours=2)
AUTUMN = datetime(2026, 10, 6, tzinfo=UTC)  # The small league has played 2 of its 6 gameweeks.


def test_a_quiet_day_a_week_after_the_first_sync_asks_github_under_200_times(tmp_path):
    write_full_season(tmp_path, LATE_TUESDAY, feed=False)
    with MirrorServer(tmp_path) as server:
        bot = Syncing(tmp_path / WAREHOUSE, server, LATE_TUESDAY - 7 * DAY)
        bot.sync()
        bot.now = LATE_TUESDAY - DAY
        bot.sync()
        bot.now = LATE_TUESDAY
        assert bot.run_for(DAY, changing_team_news(tmp_path, 36))["GitHub"] < 200
        news = [each for each in server.requests if each.path.endswith("GW36/playerstats.csv")]
        assert len(news) == 12


@pytest.fixture
def small():
    return League(seasons=[SEASON], size=4)


@pytest.fixture
def bot(small, tmp_path):
    with MirrorServer(small.write(tmp_path, AUTUMN, feed=False)) as server:
        syncing = Syncing(tmp_path / WAREHOUSE, server, AUTUMN)
        syncing.run_for(2 * TWO_HOURS)
        yield syncing


def edit(bot, gameweek, **cells):
    path = path_of(bot.server.folder, fpl_core.league_address(SEASON, gameweek, "matches"))
    edit_csv(path, lambda rows: rows[0].update(cells))


def joined(bot):
    return join_stored(bot.warehouse.parent)


def kickoffs(bot):
    return {f"{each.kickoff:%FT%T}" for each in joined(bot).history.fixtures}


def test_a_change_to_the_next_gameweek_arrives_at_once_with_those_to_later_ones(bot):
    edit(bot, 3, kickoff_time="2026-11-15T11:11:00")
    edit(bot, 6, kickoff_time="2027-03-21T11:11:00")
    bot.run_for(TWO_HOURS)
    assert kickoffs(bot) >= {"2026-11-15T11:11:00", "2027-03-21T11:11:00"}


def test_a_far_off_change_arrives_within_a_day_and_an_old_correction_within_a_week(bot):
    edit(bot, 6, kickoff_time="2027-03-21T11:11:00")
    bot.run_for(DAY)
    assert "2027-03-21T11:11:00" in kickoffs(bot)
    edit(bot, 1, home_possession=11, away_possession=89)
    bot.now += 7 * DAY
    bot.sync()
    assert 11 in [match.home.possession for match in joined(bot).history.matches]


def test_a_tie_filed_under_the_next_gameweek_arrives_at_once(bot, small):
    write_cup_tie(bot.server.folder, 3, small.top_flight(SEASON)[4], AUTUMN)
    bot.run_for(TWO_HOURS)
    assert len(joined(bot).history.cup_fixtures) == 1


def test_a_resting_list_counts_as_confirmed_until_it_fails_to_answer(bot):
    assert joined(bot).fixtures_confirmed_at[SEASON] == AUTUMN + TWO_HOURS
    bot.server.fail("League/GW6/matches", status(403))
    bot.now += 3 * DAY
    bot.sync()
    assert joined(bot).fixtures_confirmed_at[SEASON] == AUTUMN + DAY
