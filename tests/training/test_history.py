import subprocess
import sys
from collections import Counter, defaultdict

import pytest

from inference.football.records import (
    BASIC_STATISTICS,
    KEEPING_LABELS,
    OUTFIELD_LABELS,
    Line,
    PlayerStatus,
)
from tests.support.warehouse import LEAGUE_NOW
from tests.support.world import fixture_for, match_for, xi_of
from training.history import load_history
from training.sources.tables import PlayerRow
from training.warehouse.joining.squads import player_of

pytest_plugins = ["tests.support.warehouse"]


def test_every_layout_gives_back_the_league(invented_league, invented_history):
    played = [game for game in invented_league.games if game.is_over(LEAGUE_NOW)]
    assert len(invented_history.matches) == len(played)
    for game in played:
        match = match_for(invented_history, game)
        assert (match.kickoff, match.division) == (game.kickoff, game.division)
        markets = {match.closing: game.chances(), match.pre_match: game.early_chances()}
        assert len(markets) == 2
        for market, chances in markets.items():
            assert (*market.outcome, market.over_two_goals) == pytest.approx(chances, abs=0.005)
        for side, showing in zip((match.home, match.away), game.sides, strict=True):
            assert (side.goals, side.red_cards) == (showing.goals, showing.red_cards)
            assert side.shots == showing.total("shots")
            assert side.shots_on_target == showing.total("shots_on_target")
            if game.division == 1:
                assert (side.formation, side.possession) == (showing.formation, showing.possession)
                assert side.xg == pytest.approx(showing.total("xg"))
                assert set(side.starters) == set(xi_of(showing))
                assert [entry.slot for entry in side.appearances] == [*range(11), None, None]


@pytest.mark.parametrize("season", [2023, 2024, 2025, 2026])
def test_each_statistic_is_read_from_its_own_column(invented_league, invented_history, season):
    game = invented_league.top_flight(season)[0]
    outings = {outing.player.code: outing for outing in game.home.outings}
    for entry in match_for(invented_history, game).home.appearances:
        assert entry.minutes == outings[entry.player].minutes
        assert entry.statistics
        assert entry.statistics.items() <= outings[entry.player].statistics.items()


def test_season_totals_add_up_each_players_matches(invented_league, invented_history):
    totals = defaultdict(Counter)
    for game in invented_league.top_flight(2022):
        for outing in game.home.outings + game.away.outings:
            totals[outing.player.code].update(outing.statistics)
    assert len(invented_history.player_seasons) == len(totals)
    for row in invented_history.player_seasons:
        assert row.statistics == pytest.approx(dict(totals[row.player]), abs=0.06)


def test_understats_wide_players_keep_their_sides(invented_league, invented_history):
    for game in invented_league.top_flight(2023):
        found = match_for(invented_history, game).home.starters
        for slot, placed, real in zip(
            game.home.formation.slots, found, xi_of(game.home), strict=True
        ):
            assert placed == real or slot.spot.name[0] not in "RL"


def test_a_listing_has_its_own_price_and_ownership(invented_league, invented_history):
    player = invented_league.clubs[0].squad[0]
    listings = invented_history.squad_lists[-1].listings
    listing = next(each for each in listings if each.player.code == player.code)
    assert listing.price == round(5.5 + 0.5 * player.quality, 1)
    assert listing.ownership == round(2**player.quality, 1)


def test_statistics_are_those_that_the_provider_kept(invented_league, invented_history):
    def kept(season, slot):
        match = match_for(invented_history, invented_league.top_flight(season)[0])
        return set(match.home.appearances[slot].statistics)

    assert kept(2023, 5) == set(BASIC_STATISTICS)
    assert kept(2025, 5) == set(OUTFIELD_LABELS)
    assert kept(2025, 0) == {*OUTFIELD_LABELS, *KEEPING_LABELS}


def test_a_squad_list_is_dated_after_its_gameweek(invented_league, invented_history):
    games = invented_league.top_flight(2026)
    lists = [squads for squads in invented_history.squad_lists if squads.season == 2026]
    for gameweek, squads in enumerate(lists, 1):
        following = [game for game in games if game.gameweek == gameweek + 1]
        assert all(game.is_over(squads.known_at) for game in games if game.gameweek == gameweek)
        assert all(squads.known_at < game.kickoff for game in following)
        injured = {
            entry.player.code for entry in squads.listings if entry.status is PlayerStatus.INJURED
        }
        assert injured == {code for game in following for code in game.injured}
    assert {squads.season for squads in invented_history.squad_lists} == {2025, 2026}


def test_season_totals_are_known_only_afterwards(invented_league, invented_history):
    last_match = max(game.kickoff for game in invented_league.top_flight(2022))
    totals = invented_history.player_seasons
    assert all(total.known_at > last_match for total in totals)
    assert sum(total.minutes for total in totals) == 2 * 990 * len(invented_league.top_flight(2022))


def test_since_leaves_out_only_earlier_seasons(invented_warehouse, invented_history):
    recent = load_history(invented_warehouse, since=2026)
    assert recent.matches == tuple(m for m in invented_history.matches if m.season == 2026)


def test_fixtures_to_come_have_no_score(invented_league, invented_history):
    game = invented_league.top_flight(2026)[-1]
    fixture = fixture_for(invented_history, game)
    assert (fixture.kickoff, fixture.score, fixture.home_sheet) == (game.kickoff, None, None)


def test_a_result_has_its_fixtures_identity(invented_history):
    played = {match.id for match in invented_history.matches if match.league.has_squads}
    finished = {each.id for each in invented_history.fixtures if each.status == "finished"}
    assert finished == {each for each in played if int(each.split()[1]) >= 2024}


def test_reading_does_without_pandas(invented_warehouse):
    code = "import sys; from training.history import load_history; load_history(sys.argv[1]);"
    code += "sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, invented_warehouse]).returncode == 0


@pytest.mark.parametrize(
    ("first", "second", "listed", "name", "full_name"),
    [
        ("Rui", "Lopes Barreto", "R.Barreto", "Barreto", "Rui Barreto"),
        ("Rui", "Gaivão Lopes Barreto", "Rui G.", "Gaivão", "Rui Gaivão"),
        ("Ali Omar", "Sow", "A.O.Sow", "Sow", "Ali Omar Sow"),
        ("Imre", "Pásztor", "Pasztor.I", "Pásztor", "Imre Pásztor"),
        ("Teun", "van der Aa", "Van der Aa", "Van der Aa", "Teun van der Aa"),
        ("Caio", "dos Reis", "Caíto", "Caíto", "Caio dos Reis"),
    ],
)
def test_names_are_as_fans_know_them(first, second, listed, name, full_name):
    player = player_of(PlayerRow(2026, 1, 1, first, second, listed, Line.ATTACK))
    assert (player.name, player.full_name) == (name, full_name)
