"""Checks the chances of goals and of scorers, beside what a fan or the market would have said."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from rich.table import Table

from inference.football.events import EventKind, MatchEvent, goals_in
from inference.football.records import History, Match
from inference.football.scores import MATCH_MINUTES, Floats
from inference.forecast import Forecast
from inference.forecast.scorers import scorer_chances
from training.evaluation import measures
from training.evaluation.tables import text_table
from training.evaluation.walk import Trial

GOALS_LINE = 2.5
FIRST_TIMED_SEASON = 2025
SURE = 1e-4  # No chance is scored as nearer than this to certainty.
USUAL_RATE, RATE_PRIOR = 0.12, 5.0  # Goals per 90, and the matches of it added to a player's own.


@dataclass(frozen=True, slots=True)
class GoalCheck:
    question: str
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
    events = {fixture.id: fixture.events for fixture in history.fixtures}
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
            yield from _first_scorer_marks(forecast, events.get(match.id, ()), match)
        for appearance in (*match.home.appearances, *match.away.appearances):
            nineties[appearance.player] += appearance.minutes / MATCH_MINUTES
            goals[appearance.player] += scored.get(appearance.player, 0)


def _first_scorer_marks(
    forecast: Forecast, events: Sequence[MatchEvent], match: Match
) -> Iterator[Mark]:
    """Only for a season whose goals are timed."""
    timed = [goal for goal in goals_in(events) if goal.minute]
    if match.season >= FIRST_TIMED_SEASON and len(timed) == match.home.goals + match.away.goals:
        first = timed[0].player if timed and timed[0].kind is not EventKind.OWN_GOAL else None
        for each in scorer_chances(forecast):
            yield "First scorer", AVERAGE, each.first, None, each.player.code == first


def goals_table(checks: Sequence[GoalCheck]) -> Table:
    headings = "Question", "Said", "Happened", "Error", "By chance", "Log loss", "Baseline"
    rows = (
        [
            each.question,
            *(f"{share:.1%}" for share in (each.said, each.happened)),
            *(f"{error:.3f}" for error in (each.calibration, each.by_chance)),
            f"{each.log_loss:.4f}",
            f"{each.baseline_log_loss:.4f}, {each.baseline}",
        ]
        for each in checks
    )
    return text_table("Goals and scorers", headings, rows)


def _goals_by_player(match: Match) -> dict[int, float]:
    appearances = (*match.home.appearances, *match.away.appearances)
    return {each.player: each.statistics.get("goals", 0) for each in appearances}


def _log_loss(chances: Floats, happened: Floats) -> float:
    return float(-np.log(np.clip(np.where(happened, chances, 1 - chances), SURE, 1)).mean())
