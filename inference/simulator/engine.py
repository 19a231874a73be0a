"""Plays one fixture any number of times at once, an action at a step."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from inference.football.scores import Floats, ScoreGrid
from inference.simulator.chain import BINS, Chain, Indices, MatchStatistics, possession_of
from inference.simulator.in_play import PERIODS, STANDINGS_SHAPE, START, SUCCESSORS, look_ahead
from inference.simulator.parameters import MatchParameters

chain_of = cache(Chain)


@dataclass(frozen=True, slots=True)
class RunSummary:
    """The average of many runs, from the home side."""

    grid: ScoreGrid
    statistics: tuple[MatchStatistics, MatchStatistics]

    @property
    def possession(self) -> float:
        return possession_of(self.statistics)


@dataclass(frozen=True, eq=False)
class Run:
    """One run, step by step."""

    edges: Indices
    outcomes: Floats  # Home win, draw and loss: before the first step, then after each.


class Engine:
    """The chain and the outlook of one fixture, given from the home side."""

    def __init__(self, parameters: MatchParameters, grid: ScoreGrid, possession: float) -> None:
        self.chain = chain_of(parameters.play)
        self.tilted = self.chain.tilt(np.array(grid.expected_goals), possession)
        self.outlook = look_ahead(grid, self.tilted.red_cards, parameters.stoppages)
        self.half_time = self.chain.steps // 2
        wanted = self.outlook.scoring - self.tilted.gifted_goals[:, None]
        self._finishing = wanted / self.tilted.shot_goals[:, None]

    def run_once(self, rng: np.random.Generator) -> Run:
        steps = [(edges[0], standings[0]) for edges, standings in self._steps(1, rng)]
        edges, standings = np.transpose(steps)
        periods = np.arange(self.chain.steps + 1) * PERIODS // self.chain.steps
        return Run(edges, self.outlook.outcomes[periods, [START, *standings]])

    def run_many(self, runs: int, rng: np.random.Generator) -> RunSummary:
        uses = np.zeros(len(self.chain.edges))
        for edges, standings in self._steps(runs, rng):  # noqa: B007 - the last are the results.
            uses += np.bincount(edges, minlength=len(uses))
        results = np.bincount(standings, minlength=SUCCESSORS.shape[1]).reshape(STANDINGS_SHAPE)
        return RunSummary(ScoreGrid(results.sum(axis=0) / runs), self.chain.statistics(uses / runs))

    def _steps(self, runs: int, rng: np.random.Generator) -> Iterator[tuple[Indices, Indices]]:
        """Yields the edge that each run takes, and its standing afterwards."""
        chain = self.chain
        rows_after = chain.target * BINS
        standings = np.full(runs, START)
        toss = rng.integers(2, size=runs)
        halves = (toss, range(self.half_time)), (1 - toss, range(self.half_time, chain.steps))
        for kicking_off, steps in halves:
            rows = chain.kick_offs[kicking_off] * BINS
            for step in steps:
                rows += (rng.random(runs) * BINS).astype(np.intp)
                edges = self.tilted.lookup.take(rows).astype(np.intp)
                (eventful,) = (edges < chain.eventful).nonzero()
                if len(eventful):
                    before = standings[eventful]
                    settled = self._convert(edges[eventful], before, step, rng)
                    edges[eventful] = settled
                    standings[eventful] = SUCCESSORS[chain.effect[settled], before]
                rows = rows_after.take(edges)
                yield edges, standings

    def _convert(
        self, edges: Indices, standings: Indices, step: int, rng: np.random.Generator
    ) -> Indices:
        """Turns some shots into goals, at the rate that the score and the clock call for."""
        chain = self.chain
        finishing = self._finishing[step * PERIODS // chain.steps][chain.side[edges], standings]
        scored = rng.random(len(edges)) < chain.conversion[edges] * finishing
        return np.where(scored, chain.goal_edge[edges], edges)
