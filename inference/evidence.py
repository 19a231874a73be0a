"""The case for each formation: the club's habits, and how well the likely XI would fill it."""

import numpy as np

from inference.league.career import SHAPE_MEMORY
from inference.league.habits import BACK_THREES, USUAL
from inference.league.placement import SHAPES, SPOT_COUNTS, fits
from inference.league.state import LeagueState
from inference.scores import Floats
from inference.selection import Pool

WIDTH = 25
WORST_FIT = -12.0
BACK_FIVES = np.array([shape.startswith("5") for shape in SHAPES], dtype=float)
SAME_DEFENCE = (BACK_THREES[:, None] == BACK_THREES).astype(float)
DISTANCES = np.abs(SPOT_COUNTS[:, None] - SPOT_COUNTS).sum(axis=2) / 10


def likeliest_fits(pool: Pool, chances: Floats) -> Floats:
    """How well the likeliest keeper and ten outfield players fill each formation; 0 is best."""
    keepers = pool.keepers
    outfield = np.argsort(np.where(keepers, 1, -chances), kind="stable")[:10]
    fit = fits(pool.affinity[[np.argmax(chances * keepers), *outfield]])
    relative: Floats = np.maximum(fit - fit.max(), WORST_FIT)
    return relative


def formation_evidence(
    state: LeagueState, pool: Pool, opponent: str, chances: Floats, fit: Floats
) -> Floats:
    """One row for each formation."""
    habits, habit = state.habits, state.habits[pool.club]
    shares = habits.shares(habit.traces)
    back_three = habits.plays_back_three(opponent)
    contexts = np.array(
        [habit.by_level[state.ratings.level(opponent)], habit.by_defence[round(back_three)]]
    )
    in_context = contexts + 0.3 * shares[USUAL]
    spots = chances @ (pool.affinity / pool.affinity.sum(axis=1, keepdims=True))
    columns = [
        *np.log(shares) / 4,
        *habit.traces[:2],
        np.log(habits.league) / 4,
        *np.log(in_context / in_context.sum(axis=1, keepdims=True) / shares[USUAL]),
        fit / 4,
        np.abs(SPOT_COUNTS - spots).sum(axis=1) / 5 - 1,
        *_company(pool, chances),
        SAME_DEFENCE @ shares[1],
        DISTANCES @ shares[1],
        BACK_THREES,
        BACK_FIVES,
    ]
    strength = state.ratings.strength
    setting = [
        float((chances == 1).sum() / 11),
        habit.changes,
        np.sign(habit.last_margin),
        pool.is_opener,
        strength[pool.club] - strength[opponent],
        back_three,
        1 - chances @ pool.started_last / 11,  # The share of the last XI that is left out.
    ]
    return np.hstack([np.array(columns).T, np.tile(np.array(setting), (len(SHAPES), 1))])


def _company(pool: Pool, chances: Floats) -> Floats:
    """Naive Bayes: how much likelier these starters are under each formation, at two memories."""
    starts = np.array([career.shapes for career in pool.careers])  # Player, memory, formation.
    matches = starts.sum(axis=0) / 11
    overall = (starts.sum(axis=2, keepdims=True) + 0.05) / (matches.sum(axis=1)[:, None] + 0.2)
    overall = np.clip(overall, 0.01, 0.97)
    caution = 0.2 / (1 - SHAPE_MEMORY)
    given = np.clip((starts + caution * overall) / (matches + caution), 0.001, 0.99)
    picked = chances[:, None, None]
    ratios = picked * np.log(given / overall) + (1 - picked) * np.log((1 - given) / (1 - overall))
    evidence: Floats = ratios.sum(axis=0) / 3
    return evidence
