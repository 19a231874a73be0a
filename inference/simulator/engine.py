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
        """In plain numbers, which are five times quicker than arrays of one."""
        chain, edges, standings = self.chain, [], [START]
        for kick_off, steps in self._halves(1, rng):
            state = kick_off.item()
            for step in steps:
                edge = self.tilted.lookup.item(state * BINS + int(rng.random() * BINS))
                standing = standings[-1]
                if edge < chain.eventful:
                    settled = self._settle(np.array([edge]), np.array([standing]), step, rng)
                    edge, standing = (each.item() for each in settled)
                edges.append(edge)
                standings.append(standing)
                state = chain.target.item(edge)
        periods = np.arange(chain.steps + 1) * PERIODS // chain.steps
        return Run(np.array(edges), self.outlook.outcomes[periods, standings])

    def run_many(self, runs: int, rng: np.random.Generator) -> RunSummary:
        chain, standings = self.chain, np.full(runs, START)
        uses, rows_after = np.zeros(len(chain.edges)), chain.target * BINS
        for kick_offs, steps in self._halves(runs, rng):
            rows = kick_offs * BINS
            for step in steps:
                rows += (rng.random(runs) * BINS).astype(np.intp)
                edges = self.tilted.lookup.take(rows).astype(np.intp)
                (eventful,) = (edges < chain.eventful).nonzero()
                settled = self._settle(edges[eventful], standings[eventful], step, rng)
                edges[eventful], standings[eventful] = settled
                uses += np.bincount(edges, minlength=len(uses))
                rows = rows_after.take(edges)
        results = np.bincount(standings, minlength=SUCCESSORS.shape[1]).reshape(STANDINGS_SHAPE)
        return RunSummary(ScoreGrid(results.sum(axis=0) / runs), chain.statistics(uses / runs))

    def _halves(self, runs: int, rng: np.random.Generator) -> Iterator[tuple[Indices, range]]:
        """The state in which each run kicks off, and the half's steps."""
        toss = rng.integers(2, size=runs)
        yield self.chain.kick_offs[toss], range(self.half_time)
        yield self.chain.kick_offs[1 - toss], range(self.half_time, self.chain.steps)

    def _settle(
        self, edges: Indices, standings: Indices, step: int, rng: np.random.Generator
    ) -> tuple[Indices, Indices]:
        """Turns some shots into goals, at the rate that the score and the clock call for.

        Gives the edges as they turned out, and the standings after them.
        """
        chain = self.chain
        finishing = self._finishing[step * PERIODS // chain.steps][chain.side[edges], standings]
        scored = rng.random(len(edges)) < chain.conversion[edges] * finishing
        settled = np.where(scored, chain.goal_edge[edges], edges)
        return settled, SUCCESSORS[chain.effect[settled], standings]
