"""Who will score: each player's share of his side's goals, and what the grid makes of it."""

from typing import NamedTuple

import numpy as np

from inference.football.records import Player
from inference.football.scores import GOAL_COUNTS, Floats
from inference.forecast import Absentee, Forecast, Plan, SquadChance
from inference.forecast.selection import CandidatePool
from inference.state.career import IN_SQUAD, OUTPUT_PRIOR, PLAYED, SLOW, STARTED, Career

STARTERS_TIME = 0.87  # Of a match's goals, the share that come while an outfield starter is on.
SUBSTITUTES_TIME = 0.36  # Late minutes hold more goals, and he is fresh.
USUAL_CAMEO, CAMEO_PRIOR = 0.25, 0.1  # How often a reserve comes on, and the weight of that.
FIT = 0.8  # With less chance than this of being available, his news is worth telling.
OWN_GOALS = 0.033  # Of all goals.
PENALTIES = 0.075
TAKERS_XG = 0.09  # What penalties add to the usual taker's expected goals per 90,
MOST_FROM_PENALTIES = 0.4  # up to this share of them.


class ScorerChance(NamedTuple):
    player: Player
    club: str
    anytime: float
    first: float  # Of scoring the match's first goal.


def squad_chances(pool: CandidatePool, starting: Floats, plan: Plan) -> tuple[SquadChance, ...]:
    """Every candidate's chance of starting, and of scoring any one of his side's goals."""
    careers = pool.careers
    started, listed, played = np.array([career.traces[:, SLOW] for career in careers]).T[
        [STARTED, IN_SQUAD, PLAYED]
    ]
    cameos = (played - started + CAMEO_PRIOR * USUAL_CAMEO) / (listed - started + CAMEO_PRIOR)
    reserve = np.maximum(pool.available - starting, 0) * ~pool.mask(plan.absent)
    time = STARTERS_TIME * starting + SUBSTITUTES_TIME * reserve * cameos
    rates = np.array([career.output[0] for career in careers])
    takers = sorted(
        (career.penalty_order, row) for row, career in enumerate(careers) if career.penalty_order
    )
    penalties, untaken = np.zeros(len(careers)), PENALTIES
    for _, row in takers:  # Each takes those for which nobody before him is on the pitch.
        penalties[row] = untaken * time[row]
        seen = careers[row].nineties / (careers[row].nineties + OUTPUT_PRIOR)
        counted = TAKERS_XG * seen * untaken / PENALTIES
        rates[row] -= min(counted, MOST_FROM_PENALTIES * rates[row])
        untaken -= penalties[row]
    threat = time * rates
    shares = penalties + (1 - OWN_GOALS - penalties.sum()) * threat / threat.sum()
    players, orders = zip(*((each.player, each.penalty_order) for each in careers), strict=True)
    absences = map(_absence, careers, pool.available.tolist())
    figures = starting.tolist(), time.tolist(), shares.tolist()
    return tuple(map(SquadChance._make, zip(players, *figures, orders, absences, strict=True)))


def _absence(career: Career, available: float) -> Absentee | None:
    fitness = career.fitness
    return Absentee(career.player, fitness.status, fitness.news) if available < FIT else None


def scorer_chances(forecast: Forecast) -> list[ScorerChance]:
    """Both squads, the likeliest first. The chances allow for not playing."""
    found = []
    for side, grid in (
        (forecast.club, forecast.grid),
        (forecast.opponent, forecast.grid.mirrored()),
    ):
        shares = np.array([each.goal_share for each in side.squad])
        anytime = (1 - (1 - shares[:, None]) ** GOAL_COUNTS) @ grid.chances.sum(axis=1)
        opens = grid.scores_first
        found += [
            ScorerChance(each.player, side.club, chance, opens * each.goal_share)
            for each, chance in zip(side.squad, anytime.tolist(), strict=True)
        ]
    return sorted(found, key=lambda each: -each.anytime)
