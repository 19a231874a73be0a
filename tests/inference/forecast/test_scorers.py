"""Scorers' chances, and who takes the penalties."""

from dataclasses import replace

import numpy as np
import pytest

from inference.commentary.actions import Action
from inference.football.scores import ScoreGrid
from inference.forecast import Plan
from inference.forecast.scorers import scorer_chances
from inference.predictor import Predictor
from inference.simulator.contest import club_contest
from inference.simulator.match import Simulator
from inference.simulator.parameters import load_parameters


@pytest.fixture
def starter(tmp_path):
    predictor = Predictor.load(tmp_path)
    for career in predictor.state.squads.of("Arsenal"):
        career.penalty_order = None
    return predictor


def chances(predictor, **asked):
    forecast = predictor.predict("Arsenal", "Leeds", **asked)
    return {each.player.code: each for each in scorer_chances(forecast)}


def test_a_certain_score_gives_the_chances_that_counting_does(starter):
    certain = np.zeros((13, 13))
    certain[2, 1] = 1
    forecast = replace(starter.predict("Arsenal", "Leeds"), grid=ScoreGrid(certain))
    found = {each.player: each for each in scorer_chances(forecast)}
    for each in forecast.club.squad:
        assert found[each.player].anytime == pytest.approx(1 - (1 - each.goal_share) ** 2)
        assert found[each.player].first == pytest.approx(2 / 3 * each.goal_share)
    for each in forecast.opponent.squad:
        assert found[each.player].anytime == pytest.approx(each.goal_share)
    assert 0.95 < sum(each.first for each in found.values()) < 0.98  # The rest are own goals.


def test_only_those_who_may_play_can_score(starter):
    picks = starter.predict("Arsenal", "Leeds").club.lineup.picks
    keeper, striker = picks[0].player.code, picks[-1].player.code
    plain = chances(starter)
    assert plain[keeper].anytime < 0.005
    assert chances(starter, plan=Plan(absent=frozenset([striker])))[striker].anytime == 0
    named = chances(starter, plan=Plan(starters=frozenset([striker])))
    assert named[striker].anytime > plain[striker].anytime > 0.05


def test_the_listed_taker_takes_the_penalties(starter):
    defender = starter.predict("Arsenal", "Leeds").club.lineup.picks[2].player
    plan = Plan(starters=frozenset([defender.code]))
    before = chances(starter, plan=plan)[defender.code].anytime
    starter.state.squads.career(defender.code).penalty_order = 1
    assert chances(starter, plan=plan)[defender.code].anytime > before + 0.05
    contest = club_contest(starter.predict("Arsenal", "Leeds", plan=plan))
    simulator = Simulator(contest, load_parameters())
    takers = [
        goal.player.name
        for seed in range(60)
        for goal in simulator.play(seed).goals
        if goal.action is Action.PENALTY_GOAL and goal.side == 0 and goal.clock.half == 0
    ]
    assert set(takers) == {defender.name}
