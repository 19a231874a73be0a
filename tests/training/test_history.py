import subprocess
import sys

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
        assert match.closing.outcome == pytest.approx(game.chances()[:3], abs=0.01)
        assert match.pre_match.over_two_goals == pytest.approx(game.chances()[3], abs=0.01)
        for side, showing in zip((match.home, match.away), game.sides, strict=True):
            assert side.goals == showing.goals
            if game.division == 1:
                assert (side.formation, side.possession) == (showing.formation, showing.possession)
                assert side.xg == pytest.approx(showing.total("xg"))
                assert set(side.starters) == set(xi_of(showing))
                assert [entry.slot for entry in side.appearances] == [*range(11), None, None]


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
        assert all(game.kickoff < squads.known_at for game in games if game.gameweek == gameweek)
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
