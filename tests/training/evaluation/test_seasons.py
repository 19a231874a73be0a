from dataclasses import replace

import pytest

from inference.analysis.season import RatingUncertainty
from inference.football.records import History, Match, Side
from tests.support.seasons import invented_season
from training.evaluation.seasons import mark, moments

CLUBS = [f"Club {letter}" for letter in "ABCDEFGH"]


def history_of(*seasons):
    matches = (
        Match(
            each.season,
            "premier-league",
            each.kickoff,
            *map(Side, (each.home, each.away), each.score),
        )
        for fixtures in seasons
        for each in fixtures
        if each.score
    )
    return History(tuple(matches))


def test_each_stage_knows_only_its_past_and_unfinished_seasons_are_left_out():
    season = invented_season(CLUBS, 56, 2020)
    seen = list(moments(history_of(season, invented_season(CLUBS, 30, 2021))))
    assert [(each.season, len(each.known)) for each in seen] == [
        (2020, played) for played in (0, 14, 28, 42)
    ]
    rewritten = season[:28] + tuple(replace(each, score=(0, 9)) for each in season[28:])
    again = list(moments(history_of(rewritten)))
    assert again[2].strength.filter.mean == pytest.approx(seen[2].strength.filter.mean)
    assert again[3].strength.filter.mean != pytest.approx(seen[3].strength.filter.mean)


def test_a_season_two_matches_old_is_not_taken_for_a_finished_league_of_two():
    assert not list(moments(history_of(invented_season(CLUBS, 2, 2020))))


def test_forecasts_score_better_as_the_season_goes_on():
    seen = list(moments(history_of(invented_season(CLUBS, 56, 2020))))
    over = replace(seen[-1], known=seen[-1].results)
    marks = mark([seen[0], seen[-1], over], RatingUncertainty())
    opening, late, final = marks.points.mean(axis=1)
    assert opening > late > final == 0
    assert marks.races[-1].sum() == 0
