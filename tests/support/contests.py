"""Invented fixtures for the match simulator."""

from functools import cache

import numpy as np

from inference.football.formations import Formation, Spot
from inference.football.scores import ScoreGrid, poisson_grids
from inference.simulator.contest import Contest, Footballer, SimulatedTeam
from inference.simulator.match import Simulator
from inference.simulator.parameters import load_parameters

GOAL_SHARES = (0, 0.02, 0.05, 0.03, 0.02, 0.04, 0.06, 0.2, 0.13, 0.1, 0.35)
BENCH = (Spot.ST, Spot.RW, Spot.CM, Spot.LB, Spot.CB, Spot.AM, Spot.GK)


def team(name, bench=BENCH):
    spots = [slot.spot for slot in Formation.F4231.slots]
    starters = [
        Footballer(f"{name[0]}q{letter}x", spot, share, 0 if spot is Spot.GK else 0.1)
        for letter, spot, share in zip("abcdefghijk", spots, GOAL_SHARES, strict=True)
    ]
    reserves = [
        Footballer(f"{name[0]}z{letter}x", spot, 0 if spot is Spot.GK else 0.1, 0.1)
        for letter, spot in zip("abcdefg", bench, strict=False)
    ]
    return SimulatedTeam(name, tuple(starters), tuple(reserves))


def contest(goals=(1.6, 1.2), possession=54, bench=BENCH):
    grid = ScoreGrid(poisson_grids(np.array(goals, dtype=float)))
    return Contest((team("Harbour", bench), team("Moorside", bench)), grid, possession)


@cache
def simulator(goals=(1.6, 1.2), possession=54, bench=BENCH):
    return Simulator(contest(goals, possession, bench), load_parameters())
