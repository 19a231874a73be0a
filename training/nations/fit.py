"""Tunes the ratings and the goal model on matches before the 2010 World Cup, and rates teams."""

from collections.abc import Sequence
from dataclasses import astuple
from datetime import date
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from inference.football.scores import GOAL_COUNTS, Floats
from inference.nations.ratings import GoalModel, Nations, WorldCupTeam
from training.fetch import Fetcher
from training.nations.elo import POINTS_PER_GOAL, Elo, Tuning
from training.sources.internationals import (
    FRIENDLY,
    WORLD_CUP,
    International,
    WorldCupEdition,
    before,
    read_editions,
    read_results,
)

SCALE = 400  # A lead of this many points is odds of ten to one.

TUNING_START = date(1994, 1, 1)  # Earlier matches only warm the ratings up.
TUNING_END = date(2010, 6, 11)  # The opening day of the first World Cup that we are measured on.
SEARCH = {"maxiter": 12, "eps": 1e-3}
GOAL_MODEL_GUESS = (1.2, 500, 1.0, 1.1)
LINK_GUESS, LINK_BOUNDS = (2, 0.5), ((0, 5), (0.01, 2))  # The slope, and the width of a draw.

# What `tune` finds. It takes about a minute, and its matches are long past.
TUNED = Tuning(
    drift=0.183,
    first_doubt=1.494,
    newcomer_gap=0.745,
    home_advantage=0.673,
    noise=1.846,
    surprise_cap=2.505,
)


def refit(fetcher: Fetcher, *, retune: bool = False) -> Nations:
    """Today's ratings, and those before each World Cup."""
    results = read_results(fetcher)
    return fit_nations(results, read_editions(fetcher), tune(results) if retune else TUNED)


def refit_nations(fetcher: Fetcher, path: Path) -> None:
    refit(fetcher).save(path)


def fit_nations(
    results: Sequence[International], editions: dict[int, WorldCupEdition], tuning: Tuning
) -> Nations:
    elo = Elo(results, tuning)
    teams = _world_cup_contenders(results)
    world_cups = {}
    gaps: list[float] = []
    for year, edition in editions.items():
        gaps.extend(elo.replay(before(results, edition.opening_day)[len(gaps) :]))
        ratings = elo.ratings(teams)
        world_cups[year] = tuple(
            WorldCupTeam(team, round(ratings[team], 1), stage)
            for team, stage in edition.reached.items()
        )
    gaps.extend(elo.replay(results[len(gaps) :]))
    best_first = sorted(elo.ratings(teams).items(), key=lambda entry: -entry[1])
    today = {team: round(rating, 1) for team, rating in best_first}
    goals = fit_goal_model(results, np.array(gaps), tuning)
    return Nations(results[-1].day, goals, today, world_cups)


def tuning_rows(results: Sequence[International]) -> list[int]:
    return [row for row, match in enumerate(results) if TUNING_START <= match.day < TUNING_END]


def tune(results: Sequence[International]) -> Tuning:
    """The settings under which the ratings best foretold wins, draws and losses."""
    known = before(results, TUNING_END)
    rows = tuning_rows(known)
    outcomes = [known[row].outcome for row in rows]

    def surprise(logs: Floats) -> float:
        gaps = Elo(known, Tuning(*np.exp(logs).tolist())).replay(known)[rows]
        chances = logistic_chances(fit_logistic(gaps, outcomes), gaps)
        return float(-np.log(chances[np.arange(len(rows)), outcomes]).sum())

    best = minimize(surprise, np.log(astuple(Tuning())), method="L-BFGS-B", options=SEARCH)
    return Tuning(*np.exp(best.x).round(3).tolist())


def fit_goal_model(results: Sequence[International], gaps: Floats, tuning: Tuning) -> GoalModel:
    """The likeliest model, given the scores of competitive matches."""
    rows = [row for row in tuning_rows(results) if results[row].tournament != FRIENDLY]
    scores = np.array([(results[row].home_score, results[row].away_score) for row in rows])
    scored, conceded = np.minimum(scores, GOAL_COUNTS[-1]).T
    home_advantage = round(POINTS_PER_GOAL * tuning.home_advantage, 1)

    def surprise(logs: Floats) -> float:
        grids = GoalModel(home_advantage, *np.exp(logs)).grids(gaps[rows])
        return float(-np.log(grids[np.arange(len(rows)), scored, conceded]).mean())

    best = minimize(surprise, np.log(GOAL_MODEL_GUESS))
    return GoalModel(home_advantage, *np.exp(best.x).round(3).tolist())


def _world_cup_contenders(results: Sequence[International]) -> list[str]:
    """Those who have entered since 2010, which leaves out regions, islands and former states."""
    recent = (match for match in results if match.day >= TUNING_END)
    entered = (match for match in recent if match.tournament.startswith(WORLD_CUP))
    return sorted({team for match in entered for team in (match.home_team, match.away_team)})


def logistic_chances(link: Floats, gaps: Floats) -> Floats:
    """Win, draw and loss, by an ordered logistic link from the gap in ratings."""
    slope, draw_width = link
    win = expit(slope * gaps / SCALE - draw_width)
    loss = expit(-slope * gaps / SCALE - draw_width)
    return np.stack([win, 1 - win - loss, loss], axis=-1)


def fit_logistic(gaps: Floats, outcomes: Sequence[int]) -> Floats:
    def surprise(link: Floats) -> float:
        return float(-np.log(logistic_chances(link, gaps)[np.arange(len(gaps)), outcomes]).mean())

    return np.array(minimize(surprise, LINK_GUESS, bounds=LINK_BOUNDS).x)
