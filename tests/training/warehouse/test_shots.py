"""From `shots.csv` to the kinds of chance that a match had."""

from datetime import UTC, datetime

import pytest

from tests.support.layouts import as_csv, fantasy_id, match_id
from tests.support.league import League
from tests.support.world import World, match_for

ORDINARY = {"is_home": "True", "player_id": "", "outcome": "miss", "situation": "assisted"}
ORDINARY |= {"body_part": "right-foot", "start_x": 12, "start_y": 50}


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, League(seasons=[2026], size=4), datetime(2026, 10, 2, tzinfo=UTC))


def write_shots(world, shots, padding):
    game = world.league.top_flight(2026)[0]
    rows = [ORDINARY | {"match_id": match_id(game)} | shot for shot in [*shots, *padding * [{}]]]
    world.gameweek_file(game.gameweek, "shots").write_bytes(as_csv(rows))
    return game


def test_each_shot_gets_its_kinds_and_a_bad_row_costs_only_itself(world):
    taker = world.league.top_flight(2026)[0].home.outings[5].player
    header = {"situation": "corner", "body_part": "head", "start_x": 5, "outcome": "goal"}
    shots = [
        header | {"player_id": f"{fantasy_id(taker, 2026)}.0"},
        {"situation": "fast-break", "start_y": 30, "is_home": "False"},
        {"situation": "penalty"},
        {"outcome": "ownGoal"},
        {"start_x": ""},
        {"situation": "free-kick", "start_x": 17.5, "start_y": 70},
        {"start_x": 16.5, "start_y": 70},
    ]
    game = write_shots(world, shots, padding=60)
    read = match_for(world.history(), game).shots
    assert len(read) == 64
    assert [set(shot.kinds) - {"any"} for shot in read[:5]] == [
        {"corner", "header", "close"},
        {"counter", "left"},
        {"free kick", "distance"},
        {"right"},
        set(),
    ]
    assert [(shot.is_home, shot.player, shot.is_goal) for shot in read[:2]] == [
        (True, taker.code, True),
        (False, None, False),
    ]


def test_a_list_saved_during_the_match_is_left_out(world):
    game = write_shots(world, [], padding=3)
    assert match_for(world.history(), game).shots == ()


def test_real_shots_agree_with_the_sources_other_counts(real_history):
    season = [match for match in real_history.matches if match.season == 2025 and match.shots]
    assert len(season) == 380
    shots = [shot for match in season for shot in match.shots]
    flanks = {
        name: [shot.across for shot in shots if real_history.players[shot.player].name == name]
        for name in ("Saka", "Doku")
    }
    assert sum(flanks["Saka"]) > 0 > sum(flanks["Doku"])
    assert 0.3 < sum("distance" in shot.kinds for shot in shots) / len(shots) < 0.35
