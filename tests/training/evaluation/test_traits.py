"""The check that traits last."""

from inference.football.records import History
from tests.support.scouting import SHOTS, season_of_shots
from training.evaluation.traits import check_traits


def test_every_trait_that_is_claimed_lasts_in_real_football(real_history):
    checks = {each.name: each for each in check_traits(real_history)}
    assert len(checks) == 24
    assert [name for name, each in checks.items() if each.is_claimed and not each.lasts] == []
    assert not checks["Shots allowed: counter"].lasts


def test_a_trait_that_moves_to_another_club_fails():
    clubs, corner, left, counter = "ABCDEF", SHOTS["corner"], SHOTS["left"], SHOTS["counter"]
    first = season_of_shots(clubs, 2025, 10, takes={"A": [corner, left], "C": [counter]})
    second = season_of_shots(clubs, 2025, 10, takes={"A": [corner], "B": [left], "C": [counter]})
    checks = {each.name: each.lasts for each in check_traits(History(matches=(*first, *second)))}
    assert (checks["Shots taken: corner"], checks["Shots taken: left"]) == (True, False)


def test_with_no_shots_there_is_nothing_to_check():
    assert check_traits(History()) == []
