"""The chance of going through, against ties that are played out goal by goal."""

from datetime import UTC, datetime

import numpy as np
import pytest

from inference.football.knockout import through_from, through_over_two_legs
from inference.football.scores import ScoreGrid, poisson_grids
from inference.football.ties import Decider, stage_of

RUNS = 400_000
AT_HOME, AWAY = np.array([2.1, 0.8]), np.array([1.2, 1.5])


def grid(rates):
    return ScoreGrid(poisson_grids(rates))


def played_out(lead, legs, decider):
    random = np.random.default_rng(0)

    def margin(rates):
        return random.poisson(rates[0], RUNS) - random.poisson(rates[1], RUNS)

    ahead = lead + sum(map(margin, legs))
    if decider is Decider.EXTRA_TIME:
        ahead = np.where(ahead, ahead, margin(legs[-1] / 3))
    return pytest.approx(np.where(ahead, ahead > 0, random.random(RUNS) < 0.5).mean(), abs=0.003)


@pytest.mark.parametrize("decider", [Decider.PENALTIES, Decider.EXTRA_TIME])
@pytest.mark.parametrize("lead", [0, -2, 1])
def test_a_deciding_match(lead, decider):
    ours = through_from(grid(AT_HOME), lead, decider)
    assert ours == played_out(lead, [AT_HOME], decider)
    assert ours + through_from(grid(AT_HOME).mirrored(), -lead, decider) == pytest.approx(1)


def test_extra_time_is_played_at_the_second_legs_ground():
    for legs in ([AT_HOME, AWAY], [AWAY, AT_HOME]):
        ours = through_over_two_legs(*map(grid, legs), Decider.EXTRA_TIME)
        assert ours == played_out(0, legs, Decider.EXTRA_TIME)


@pytest.mark.parametrize(
    ("competition", "day", "label", "stage"),
    [
        ("fa-cup", (1, 9), "", "third round"),
        ("fa-cup", (1, 27), "3rd Round", "third round"),  # Put off by frost.
        ("fa-cup", (4, 25), "5", "semi-final"),
        ("fa-cup", (5, 9), "Semi-finals", "semi-final"),
        ("league-cup", (12, 23), "Final", "quarter-final"),
        ("conference-league", (8, 20), "Play-offs", "qualifying round"),
        ("europa-league", (1, 28), "", "league phase"),
        ("champions-league", (3, 10), "8th Finals", "round of 16"),
    ],
)
def test_a_stage_is_the_calendars_unless_a_source_names_its_neighbour(
    competition, day, label, stage
):
    assert stage_of(competition, datetime(2027, *day, tzinfo=UTC), label).name == stage
