"""Checks the chances of goals and of scorers, beside what a fan or the market would have said."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from inference.football.records import History, Match
from inference.football.scores import MATCH_MINUTES, Floats
from inference.forecast.scorers import scorer_chances
from training.evaluation import measures
from training.evaluation.walk import Trial

GOALS_LINE = 2.5
SURE = 1e-4  # No chance is scored as nearer than this to certainty.
USUAL_RATE, RATE_PRIOR = 0.12, 5.0  # Goals per 90, and the matches of it added to a player's own.


@dataclass(frozen=True, slots=True)
class GoalCheck:
    question: str
    count: int
    said: float  # The mean chance.
    happened: float
    calibration: float  # The error, and
    by_chance: float  # what luck alone allows.
    log_loss: float
    baseline: str
    baseline_log_loss: float


def check_goals(history: History, trials: Sequence[Trial]) -> list[GoalCheck]:
    marks = pd.DataFrame(
        [*_match_marks(trials), *_scorer_marks(history, trials)],
        columns=["question", "baseline", "ours", "theirs", "happened"],
    )
    rng, checks = np.random.default_rng(0), []
    for (question, baseline), rows in marks.groupby(["question", "baseline"], sort=False):
        ours, theirs, happened = rows[["ours", "theirs", "happened"]].to_numpy(float).T
        theirs = np.where(np.isnan(theirs), happened.mean(), theirs)
        checks.append(
            GoalCheck(
                str(question),
                len(rows),
                float(ours.mean()),
                float(happened.mean()),
                measures.calibration_error(ours, happened),
                measures.error_by_chance(ours, rng),
                _log_loss(ours, happened),
                str(baseline),
                _log_loss(theirs, happened),
            )
        )
    return checks


Mark = tuple[str, str, float, float | None, bool]
AVERAGE = "their average"


def _match_marks(trials: Sequence[Trial]) -> Iterator[Mark]:
    for trial in trials:
        match, grid = trial.match, trial.forecast.grid
        home, away = match.home.goals, match.away.goals
        yield "Both to score", AVERAGE, grid.both_score, None, bool(home and away)
        yield "Clean sheet", AVERAGE, grid.clean_sheet, None, not away
        yield "Clean sheet", AVERAGE, grid.mirrored().clean_sheet, None, not home
        if match.pre_match and (market := match.pre_match.over_two_goals) is not None:
            is_over = home + away > GOALS_LINE
            yield "Over 2.5", "pre-match odds", grid.over(GOALS_LINE), market, is_over


def _scorer_marks(history: History, trials: Sequence[Trial]) -> Iterator[Mark]:
    """The baseline is told each player's chance of starting, and who was out, as we have them."""
    by_match = {trial.match.id: trial.forecast for trial in trials}
    nineties: dict[int, float] = defaultdict(float)
    goals: dict[int, float] = defaultdict(float)
    for match in history.matches:
        scored = _goals_by_player(match)
        if (forecast := by_match.get(match.id)) and scored:
            time = {each.player: each.time for side in forecast.sides for each in side.squad}
            for player, _, anytime, _ in scorer_chances(forecast):
                code = player.code
                rate = (goals[code] + RATE_PRIOR * USUAL_RATE) / (nineties[code] + RATE_PRIOR)
                own = float(1 - np.exp(-rate * time[player]))
                yield "Anytime scorer", "own goals per 90", anytime, own, scored.get(code, 0) > 0
        for appearance in (*match.home.appearances, *match.away.appearances):
            nineties[appearance.player] += appearance.minutes / MATCH_MINUTES
            goals[appearance.player] += scored.get(appearance.player, 0)


def _goals_by_player(match: Match) -> dict[int, float]:
    appearances = (*match.home.appearances, *match.away.appearances)
    return {each.player: each.statistics.get("goals", 0) for each in appearances}


def _log_loss(chances: Floats, happened: Floats) -> float:
    return float(-np.log(np.clip(np.where(happened, chances, 1 - chances), SURE, 1)).mean())
