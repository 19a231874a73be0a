import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from inference.nations.ratings import Nations
from inference.nations.rules import FORMATS, Stage
from inference.nations.worldcup import (
    RUNS,
    TICKETS,
    Tournament,
    prepare_tournament,
    simulate_world_cup,
)

NATIONS = Nations.load()


@pytest.mark.parametrize("year", FORMATS)
def test_each_stage_holds_the_right_number_of_teams(year):
    cup = simulate_world_cup(NATIONS, year, runs=2_500)
    for stage in cup.stages:
        places = 2 ** (Stage.CHAMPION - stage)
        assert sum(each.chances[stage] for each in cup.prospects) == pytest.approx(places)
        assert sum(each.reached >= stage for each in cup.prospects) == places
    assert simulate_world_cup(NATIONS, year, runs=2_500) is cup


def equals(year, goals=NATIONS.goals):
    ratings = {entrant.team: 1500.0 for entrant in NATIONS.world_cups[year]}
    return list(ratings), Tournament.prepare(FORMATS[year], ratings, goals)


def test_equal_teams_have_equal_chances():
    _, tournament = equals(2026, replace(NATIONS.goals, home_advantage=0))
    chances = tournament.chances(40_000, np.random.default_rng(1))
    assert chances[:, Stage.LAST_32] == pytest.approx(32 / 48, abs=0.01)
    assert chances[:, Stage.CHAMPION] == pytest.approx(1 / 48, abs=0.003)


def test_a_host_has_its_advantage_only_in_its_own_country():
    names, tournament = equals(2026)
    mexico, spain = names.index("Mexico"), names.index("Spain")
    for venue, chance in zip(
        FORMATS[2026].venues, tournament.going_through[:, mexico, spain], strict=True
    ):
        assert chance > 0.6 if venue == "Mexico" else chance == pytest.approx(0.5)
    through = tournament.chances(2_000, np.random.default_rng(1))[:, Stage.LAST_32]
    assert {names[team] for team in np.argsort(through)[-3:]} == set(FORMATS[2026].hosts)


def test_group_scores_are_drawn_from_the_score_grid():
    first, second = NATIONS.world_cups[2022][4:6]
    grid = NATIONS.goals.grids(np.array(first.rating - second.rating))
    tickets = prepare_tournament(NATIONS, 2022).tickets[0, 1]
    shares = np.bincount(tickets, minlength=grid.size) / TICKETS
    assert shares == pytest.approx(grid.ravel(), abs=1 / TICKETS)


def test_a_bracket_is_worked_out_as_playing_it_would_end():
    tournament, rng, runs = prepare_tournament(NATIONS, 2026), np.random.default_rng(1), 40_000
    bracket = rng.permutation(48)[:32]
    left, ties = np.tile(bracket[:, None], runs), iter(tournament.going_through)
    for alive in list(tournament.knockouts(bracket[:, None]))[1:]:
        left = np.array(
            [
                np.where(rng.random(runs) < next(ties)[first, second], first, second)
                for first, second in zip(left[::2], left[1::2], strict=True)
            ]
        )
        shares = np.bincount(left.ravel(), minlength=48)[bracket] / runs
        assert alive[:, 0] == pytest.approx(shares, abs=0.01)


def test_ties_follow_the_goal_model_from_either_side():
    ratings = np.array([entrant.rating for entrant in NATIONS.world_cups[2022][4:]])  # No hosts.
    expected = NATIONS.goals.going_through(ratings[:, None] - ratings)
    assert prepare_tournament(NATIONS, 2022).going_through[0, 4:, 4:] == pytest.approx(expected)


@pytest.mark.parametrize("year", [2022, 2026])
def test_every_stage_is_as_accurate_as_100_000_plain_tournaments(year):
    tournament = prepare_tournament(NATIONS, year)
    tries = np.array([tournament.chances(RUNS, np.random.default_rng(seed)) for seed in range(12)])
    chances = tries.mean(axis=0)
    binomial = (chances * (1 - chances) / 100_000).sum(axis=0)
    assert (tries.var(axis=0, ddof=1).sum(axis=0) <= binomial).all()


def test_memory_does_not_grow_with_the_runs():
    tournament = prepare_tournament(NATIONS, 2026)
    tracemalloc.start()
    tournament.chances(100_000, np.random.default_rng(1))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6
