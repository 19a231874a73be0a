import gzip

import numpy as np
import pytest

from inference import Predictor
from inference.errors import BundleError
from inference.football.scores import ScoreGrid, scaled_grids
from inference.nations.ratings import Nations
from inference.simulator.contest import club_contest, international
from inference.simulator.engine import Engine
from inference.simulator.in_play import STANDINGS_SHAPE
from inference.simulator.parameters import SHIPPED, MatchParameters, load_parameters
from tests.support.contests import simulator


def assert_runs_follow(grid, possession):
    summary = Engine(load_parameters(), grid, possession).run_many(20_000, np.random.default_rng(1))
    assert summary.grid.outcome == pytest.approx(grid.outcome, abs=0.02)
    assert summary.grid.chances == pytest.approx(grid.chances, abs=0.015)
    assert summary.possession == pytest.approx(possession, abs=2)


@pytest.mark.parametrize("seed", range(5))
def test_one_run_is_played_by_the_same_rules_as_many(seed):
    grid = ScoreGrid(scaled_grids(np.array([2.2, 1.6]), np.array([0.5, 0.2, 0.3])))
    engine = Engine(load_parameters(), grid, 55)
    run = engine.run_once(np.random.default_rng(seed))
    summary = engine.run_many(1, np.random.default_rng(seed))
    uses = np.bincount(run.edges, minlength=len(engine.chain.edges))
    assert engine.chain.statistics(uses) == summary.statistics
    assert run.outcomes[-1] == pytest.approx(summary.grid.outcome)


@pytest.mark.parametrize(
    ("goals", "outcome", "possession"),
    [
        ((1.4, 1.4), (0.3, 0.45, 0.25), 50),  # Far more draws than these goal rates would give.
        ((3.2, 0.5), (0.88, 0.09, 0.03), 78),
        ((0.5, 2.8), (0.08, 0.12, 0.8), 65),  # The weaker side has the ball.
    ],
)
def test_many_runs_agree_with_the_forecast(goals, outcome, possession):
    assert_runs_follow(ScoreGrid(scaled_grids(np.array(goals), np.array(outcome))), possession)


def test_so_do_those_of_the_best_nation_against_the_worst():
    nations = Nations.load()
    best, *_, worst = nations.ratings
    contest = international(worst, best, nations.grid(worst, best), load_parameters())
    assert_runs_follow(contest.grid, contest.possession)


def test_so_do_those_of_a_real_forecast():
    predictor = Predictor.load()
    contest = club_contest(predictor.predict(*predictor.clubs[:2]))
    assert_runs_follow(contest.grid, contest.possession)


def test_the_chance_of_winning_halfway_is_fair():
    engine, rng = simulator().engine, np.random.default_rng(0)
    tracks = np.array([engine.run_once(rng).outcomes for _ in range(200)])
    halfway, won = tracks[:, engine.half_time, 0], tracks[:, -1, 0]
    for group in (halfway > 0.6, halfway < 0.4):
        assert won[group].mean() == pytest.approx(halfway[group].mean(), abs=0.12)


def test_a_red_card_and_a_goal_move_the_chance_of_winning():
    wins = simulator().engine.outlook.outcomes[30, :, 0].reshape(STANDINGS_SHAPE)
    assert wins[0, 0, 0] < wins[1, 0, 0] < wins[2, 0, 0]
    assert wins[1, 0, 1] < wins[1, 0, 0] < wins[1, 1, 0]


def test_damaged_or_newer_parameters_are_refused(tmp_path):
    stored = gzip.decompress(SHIPPED.read_bytes())
    newer, damaged = tmp_path / "newer.json", tmp_path / "damaged.json"
    newer.write_bytes(stored.replace(b'"format_version":1', b'"format_version":2'))
    damaged.write_bytes(stored[:500])
    with pytest.raises(BundleError, match="format 2"):
        MatchParameters.read(newer)
    with pytest.raises(BundleError, match="damaged"):
        MatchParameters.read(damaged)
