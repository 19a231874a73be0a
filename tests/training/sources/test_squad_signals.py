"""What hints at a coming XI: fantasy transfers, friendlies, feet and managers."""

import io
import json
from datetime import UTC, datetime, timedelta

import pytest

from inference.football.records import Foot
from tests.support.layouts import as_csv, fantasy_id, lineups_address, path_of
from tests.support.league import League
from tests.support.world import HOUR, World, match_for, xi_of
from training.sources import fpl_core, premier_league
from training.sources.fantasy_rounds import FantasySeason
from training.sources.reading import SourceFile
from training.sources.tables import ClubRow
from training.warehouse.store import open_warehouse

LEAGUE = League(seasons=[2026], size=4)
FIRST, SECOND, THIRD, FOURTH, *_ = LEAGUE.top_flight(2026)


def past_round(day, *players):
    """Each player is his id, club, side, owners and sales."""
    rows = [
        {
            "element": player,
            "team": club,
            "fixture": day,
            "was_home": is_home,
            "kickoff_time": f"2022-08-{day:02d}T14:00:00Z",
            "value": 55,
            "selected": owners,
            "transfers_in": 100_000,
            "transfers_out": sales,
        }
        for player, club, is_home, owners, sales in players
    ]
    return as_csv(rows).decode()


def test_a_past_round_is_listed_as_it_stood_at_its_deadline():
    file, season = SourceFile(io.BytesIO()), FantasySeason(2022)
    spurs = [(1, "Spurs", True, 30, 150_000), (2, "Spurs", True, 20, 50_000)]
    season.add_round(file, 2, past_round(13, *spurs))
    sold_later, leeds = (3, "Fulham", True, 0, 0), (4, "Leeds", False, 1450, 0)
    season.add_round(file, 1, past_round(6, *spurs, sold_later, leeds))
    leaver = {"id": 2, "status": "u", "news_added": "2022-08-10T09:00:00Z"}
    season.add_players(file.parse_csv(as_csv([leaver]).decode(), ()))
    first, second = season.rows()
    assert first.deadline == datetime(2022, 8, 6, 12, 30, tzinfo=UTC)
    assert [entry.fantasy_id for entry in first.squads["Tottenham"]] == [1, 2, 3]
    assert [entry.fantasy_id for entry in second.squads["Tottenham"]] == [1, 3]
    star, idle = second.squads["Tottenham"][0], second.squads["Leeds"][0]
    assert (star.price, star.ownership, star.bought, star.sold) == (5.5, 30, 50, 75)
    assert (idle.ownership, idle.sold) == (1450, None)


def sell(world, gameweek, code, others):
    """He has as many sales as all the others together."""
    player = next(each for club in LEAGUE.clubs for each in club.squad if each.code == code)

    def change(rows):
        for row in rows:
            is_he = row["id"] == str(fantasy_id(player, 2026))
            row["transfers_in_event"] = others
            row["transfers_out_event"] = others * (len(rows) - 1) if is_he else others
            row["penalties_order"] = "1.0" if is_he else ""

    world.edit(gameweek, "playerstats", change)


def listed(world):
    return {entry.player.code: entry for entry in world.history().squad_lists[-1].listings}


@pytest.mark.parametrize(("others", "share"), [(5000, 50), (500_000, 50), (3, None), (0, None)])
def test_transfers_count_as_shares_of_the_round_unless_they_are_few(tmp_path, others, share):
    world, code = World(tmp_path, LEAGUE, THIRD.kickoff - timedelta(days=1)), xi_of(THIRD.home)[5]
    sell(world, 1, code, others)
    assert (listed(world)[code].sold, listed(world)[code].penalty_order) == (share, 1)


def test_a_club_that_has_yet_to_play_in_a_round_keeps_that_rounds_transfers(tmp_path):
    world = World(tmp_path, LEAGUE, FOURTH.kickoff - HOUR / 2)
    waiting, done = xi_of(FOURTH.home)[5], xi_of(THIRD.home)[5]
    sell(world, 1, waiting, 5000)
    sell(world, 2, done, 5000)
    assert listed(world)[waiting].sold == listed(world)[done].sold == 50


def test_friendlies_keep_their_order_and_fragments_are_left_out(tmp_path):
    world = World(tmp_path, LEAGUE, FIRST.kickoff - HOUR)
    sides = {"2026-08-09": FIRST.home.outings[:11], "2026-08-02": FIRST.home.outings[:2]}
    rows = [
        {
            "player_id": fantasy_id(outing.player, 2026),
            "match_id": f"26-27-friendly-a-vs-b-{day}",
            "minutes_played": "90.0",
        }
        for day, outings in sides.items()
        for outing in outings
    ]
    address = fpl_core.address(2026, "By Tournament/Friendlies/GW0/playermatchstats")
    path_of(world.mirror, address).parent.mkdir(parents=True)
    path_of(world.mirror, address).write_bytes(as_csv(rows))
    (friendly,) = world.history().squad_lists[-1].friendlies
    assert (friendly.club, tuple(friendly.minutes)) == (FIRST.home.club.name, xi_of(FIRST.home))


def test_the_feed_gives_feet_and_managers(tmp_path):
    world, code = World(tmp_path, LEAGUE, THIRD.kickoff, feed=True), xi_of(FIRST.home)[4]
    world.sync()
    with open_warehouse(world.warehouse) as warehouse:
        club = warehouse.rows(ClubRow)[0].code
    address = f"{premier_league.BASE}/v2/competitions/8/seasons/2026/teams/{club}/squad"
    squad = {"players": [{"id": str(code), "preferredFoot": "Left"}, {"id": "1"}]}
    path_of(world.mirror, address).parent.mkdir(parents=True)
    path_of(world.mirror, address).write_text(json.dumps(squad))
    path = path_of(world.mirror, lineups_address(FIRST))
    sheets = json.loads(path.read_bytes())
    sheets["home_team"]["managers"] = [{"id": "7", "type": "Coach"}, {"id": "9", "type": "Manager"}]
    path.write_text(json.dumps(sheets))
    assert {key: entry.foot for key, entry in listed(world).items() if entry.foot} == {
        code: Foot.LEFT
    }
    match = match_for(world.history(), FIRST)
    assert (match.home.manager, match.away.manager) == (9, None)
