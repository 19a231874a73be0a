"""The three simulators, beside NumPy drawing their random numbers and doing nothing else."""

import numpy as np

from benchmarks.measuring import side_by_side
from benchmarks.questions import Fan
from benchmarks.stage import SEED, Stage
from benchmarks.tables import RATIO_COLUMNS, Row, Table, as_long
from inference.analysis.season import SEASONS, simulate_seasons
from inference.nations.ratings import Nations
from inference.nations.rules import GROUP_MATCHES, GROUP_SIZE
from inference.nations.worldcup import RUNS, simulate_world_cup
from inference.predictor import Predictor
from inference.simulator.contest import club_contest
from inference.simulator.match import Simulator
from inference.simulator.parameters import load_parameters

REPEATS = 7
BATCH = 1000  # NumPy is quickest when its arrays stay in the processor's cache.
MATCHES = 20_000
YEAR = 2026  # The largest World Cup.
PEER = "NumPy’s draws"
TARGET = 10


def measure(stage: Stage) -> list[Table]:
    predictor, rng = Predictor.load(), np.random.default_rng(SEED)
    turns = range(1 + stage.repeats(REPEATS))
    rows = [
        _seasons(predictor, rng, turns),
        _world_cups(rng, turns),
        _matches(predictor, rng, turns),
    ]
    return [Table("Simulations", RATIO_COLUMNS, rows)]


def _seasons(predictor: Predictor, rng: np.random.Generator, turns: range) -> Row:
    clubs, strength = predictor.clubs, predictor.state.ratings.strength

    def draw(_):
        for _ in range(SEASONS // BATCH):  # One for each match, and one for each club.
            rng.standard_normal((BATCH, len(clubs) ** 2), np.float32)

    ours, theirs = side_by_side(turns, lambda _: simulate_seasons(strength, clubs, (), rng), draw)
    return as_long(f"{SEASONS:,} whole seasons", ours, PEER, theirs, TARGET)


def _world_cups(rng: np.random.Generator, turns: range) -> Row:
    nations = Nations.load()
    teams = len(nations.world_cups[YEAR])
    draws = teams // GROUP_SIZE * len(GROUP_MATCHES) + teams  # Each group match, and each lot.

    def draw(_):
        for _ in range(RUNS // BATCH):
            rng.random((draws, BATCH))

    uncached = simulate_world_cup.__wrapped__
    ours, theirs = side_by_side(turns, lambda _: uncached(nations, YEAR), draw)
    return as_long(f"A World Cup, from {RUNS:,} group stages", ours, PEER, theirs, TARGET)


def _matches(predictor: Predictor, rng: np.random.Generator, turns: range) -> Row:
    fan = Fan(predictor, SEED)
    forecasts = (fan.match().forecast(predictor, predictor.as_of) for _ in turns)
    engines = [Simulator(club_contest(each), load_parameters()).engine for each in forecasts]

    def draw(engine):
        for _ in range(engine.chain.steps):
            rng.random(MATCHES)

    ours, theirs = side_by_side(engines, lambda engine: engine.run_many(MATCHES, rng), draw)
    return as_long(f"{MATCHES:,} Markov matches", ours, PEER, theirs, TARGET)
