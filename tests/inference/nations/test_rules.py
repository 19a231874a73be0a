from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.football.scores import GOAL_COUNTS
from inference.nations.rules import (
    BEST_THIRD,
    FORMATS,
    GROUP_LETTERS,
    GROUP_MATCHES,
    THIRDS_OPPONENTS,
    seed_bracket,
    thirds_table,
)

# The groups whose third each winner could meet, from the published match schedule.
POOLS = {
    "1A": "CEFHI",
    "1B": "EFGIJ",
    "1D": "BEFIJ",
    "1E": "ABCDF",
    "1G": "AEHIJ",
    "1I": "CDFGH",
    "1K": "DEIJL",
    "1L": "EHIJK",
}


def seeded(year, scores, lots):
    """The bracket of one tournament; `scores[group][match]`, `lots[team]`."""
    cells = (np.array(scores) @ [len(GOAL_COUNTS), 1]).T.astype(np.uint8)
    by_member = np.array(lots, dtype=np.int32).reshape(-1, 4).T
    return seed_bracket(FORMATS[year], cells[..., None], by_member[..., None])[:, 0].tolist()


def record(team, among, scores):
    points = difference = goals = 0
    for pair, score in zip(GROUP_MATCHES, scores, strict=True):
        if team in pair and set(pair) <= set(among):
            scored, conceded = score if team == pair[0] else score[::-1]
            points += 3 * (scored > conceded) + (scored == conceded)
            difference += scored - conceded
            goals += scored
    return points, difference, goals


def table_by_hand(year, scores, lots):
    overall = {team: record(team, range(4), scores) for team in range(4)}
    keys = {team: overall[team][: 1 if year == 2026 else 3] for team in range(4)}
    for _ in range(2 if year == 2026 else 1):
        level = {team: [other for other in keys if keys[other] == keys[team]] for team in keys}
        keys = {team: keys[team] + record(team, level[team], scores) for team in keys}
    return sorted(keys, key=lambda team: (keys[team], overall[team], lots[team]), reverse=True)


@pytest.mark.parametrize(("year", "groups"), [(2022, 8), (2026, 12)])
@given(seed=st.integers(0, 10**6), most=st.sampled_from([1, 2, 3, 12]))
def test_brackets_agree_with_tables_worked_out_one_by_one(year, groups, seed, most):
    rng = np.random.default_rng(seed)
    scores = rng.integers(most + 1, size=(groups, 6, 2)).tolist()
    lots = rng.permutation(4 * groups).tolist()
    tables = [table_by_hand(year, scores[g], lots[4 * g : 4 * g + 4]) for g in range(groups)]
    thirds = sorted(
        (record(table[2], range(4), scores[g]), lots[4 * g + table[2]], 4 * g + table[2])
        for g, table in enumerate(tables)
    )
    bracket = seeded(year, scores, lots)
    assert len(set(bracket)) == len(bracket)
    for place, team in zip(FORMATS[year].bracket, bracket, strict=True):
        if place == BEST_THIRD:
            assert team in [third for *_, third in thirds[-8:]]
        else:
            group = GROUP_LETTERS.index(place[1])
            assert team == 4 * group + tables[group][int(place[0]) - 1]


@pytest.mark.parametrize(("year", "groups", "winner"), [(2022, 8, 1), (2026, 12, 0)])
def test_head_to_head_comes_before_goal_difference_only_in_2026(year, groups, winner):
    # Team 0 beats team 1, and both have six points; team 1 has the better goal difference.
    group = [(1, 0), (0, 1), (1, 0), (5, 0), (5, 0), (0, 0)]
    bracket = seeded(year, [group] * groups, range(4 * groups))
    assert bracket[FORMATS[year].bracket.index("1A")] == winner


def test_every_set_of_best_thirds_is_placed_within_the_schedule():
    for through in combinations(range(12), 8):
        placing = thirds_table()[sum(2**group for group in through)]
        assert sorted(placing) == list(through)
        for winner, group in zip(THIRDS_OPPONENTS, placing, strict=True):
            assert GROUP_LETTERS[group] in POOLS[winner]
