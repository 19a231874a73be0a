"""Scorers on finished fixtures."""

from collections import Counter
from datetime import UTC, datetime

import pytest

from inference.football.events import AWAY, HOME, count_by_side, goals_in
from tests.support.layouts import as_csv, fantasy_id, match_id
from tests.support.league import League
from tests.support.world import World, fixture_for


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, League(seasons=[2026], size=4), datetime(2027, 1, 2, tzinfo=UTC))


def scorers_of(showing):
    counts = {each.player.code: int(each.statistics["goals"]) for each in showing.outings}
    return +Counter(counts)


def named(fixture, side):
    return Counter(goal.player for goal in goals_in(fixture.events) if goal.side == side)


def test_statistics_name_the_scorers_and_incidents_time_them(world):
    played = [game for game in world.league.top_flight(2026) if game.is_over(world.now)]
    game = next(each for each in played if each.home.goals >= 2)
    scorer = next(each.player for each in game.home.outings if each.statistics["goals"])
    goal = {"match_id": match_id(game), "incident_type": "goal", "minute": 45, "added_time": 2}
    goal |= {"team_side": "home", "player_id": fantasy_id(scorer, 2026), "card_type": ""}
    too_many = (game.away.goals + 1) * [goal | {"team_side": "away"}]
    world.gameweek_file(game.gameweek, "incidents").write_bytes(as_csv([goal, *too_many]))

    history = world.history()
    for each in played:
        fixture = fixture_for(history, each)
        assert [named(fixture, HOME), named(fixture, AWAY)] == list(map(scorers_of, each.sides))
        assert fixture.figures.possession == each.home.possession
    timed = [each for each in fixture_for(history, game).events if each.minute]
    assert [(each.name, str(each.minute)) for each in timed] == [(scorer.surname, "45+2'")]


def test_every_real_goal_of_a_season_has_its_scorer(real_history):
    season = {
        (each.home, each.away): each
        for each in real_history.fixtures
        if (each.season, each.competition) == (2025, "premier-league")
    }
    lacking = [
        key for key, each in season.items() if count_by_side(goals_in(each.events)) != each.score
    ]
    assert len(season) == 380 and len(lacking) <= 2  # The file stops short in two matches.
    goals = goals_in(season["Liverpool", "Manchester United"].events)
    assert [(each.name, each.minute.regular) for each in goals] == [
        ("Mbeumo", 2),
        ("Gakpo", 78),
        ("Maguire", 84),
    ]
