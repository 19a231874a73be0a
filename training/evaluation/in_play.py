"""Checks the chances in play every five minutes, through each match whose goals are timed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.table import Table

from inference.football.events import MatchEvent, Minute, count_by_side, goals_in
from inference.football.records import History
from inference.football.scores import (
    MARGINS,
    MATCH_MINUTES,
    Floats,
    ScoreGrid,
    poisson_grids,
    result_of,
)
from inference.simulator.in_play import ChancesInPlay
from inference.simulator.parameters import load_parameters
from training.evaluation import measures
from training.evaluation.tables import text_table
from training.evaluation.walk import Trial

MARKS = np.arange(5, MATCH_MINUTES + 1, 5)
LAST_QUARTER = 75
SPANS = {"Whole match": MARKS > 0, "Last 15 minutes": MARKS >= LAST_QUARTER}
# The baselines scale the forecast's goal rates by the time left in a match of this many minutes.
BASELINE_LENGTHS = (MATCH_MINUTES, MATCH_MINUTES + 5)
NEARLY_ALL = 0.98
SEED = 0


@dataclass(frozen=True, slots=True)
class InPlayScore:
    span: str
    matches: int
    calibration_error: float  # Of the likeliest outcome.
    pooled_calibration_error: float  # Of all three.
    rps: float
    baseline_rps: tuple[float, ...]  # By BASELINE_LENGTHS.
    interval: tuple[float, float]  # 95%, of our RPS less the best baseline's.


def timed_seasons(history: History) -> set[int]:
    """Those in which nearly every match that had a goal has its minute."""
    timed = defaultdict(list)
    for each in history.fixtures:
        if each.score and any(each.score):
            timed[each.season].append(any(event.minute for event in each.events))
    return {season for season, matches in timed.items() if np.mean(matches) >= NEARLY_ALL}


def score_in_play(history: History, trials: Sequence[Trial]) -> list[InPlayScore]:
    """A goal that the source does not time counts in the result alone, as if in added time."""
    if not trials:
        return []
    events = {each.id: [e for e in each.events if e.minute] for each in history.fixtures}
    marked = np.array([_marked(each.forecast.grid, events[each.match.id]) for each in trials])
    results = np.array([result_of(each.match.home.goals, each.match.away.goals) for each in trials])
    return [_scored(span, marked[:, :, is_in], results) for span, is_in in SPANS.items()]


def _marked(grid: ScoreGrid, events: Sequence[MatchEvent]) -> Floats:
    """By forecaster (ours, then each baseline), mark and outcome."""
    chances, by_mark = ChancesInPlay(grid, load_parameters()), []
    for minute in map(Minute, MARKS.tolist()):
        so_far = [each for each in events if each.minute and each.minute <= minute]
        home, away = count_by_side(goals_in(so_far))
        left = 1 - minute.regular / np.array(BASELINE_LENGTHS)
        rest, margins = poisson_grids(np.outer(left, grid.expected_goals)), MARGINS + home - away
        scaled = [
            rest[:, region].sum(axis=1) for region in (margins > 0, margins == 0, margins < 0)
        ]
        by_mark.append([chances.after(minute, so_far), *np.transpose(scaled)])
    return np.array(by_mark).swapaxes(0, 1)


def _scored(span: str, marked: Floats, match_results: np.ndarray) -> InPlayScore:
    matches, _, marks, _ = marked.shape
    results = np.repeat(match_results, marks)
    by_forecaster = [each.reshape(len(results), -1) for each in marked.swapaxes(0, 1)]
    ours, *baselines = (measures.ranked_probability(each, results) for each in by_forecaster)
    outcomes, best = by_forecaster[0], min(baselines, key=np.mean)
    happened = np.eye(outcomes.shape[1])[results]
    return InPlayScore(
        span,
        matches,
        measures.calibration_error(outcomes.max(axis=1), measures.accuracy(outcomes, results)),
        measures.calibration_error(outcomes.ravel(), happened.ravel()),
        float(ours.mean()),
        tuple(float(each.mean()) for each in baselines),
        measures.paired_interval((ours - best).reshape(matches, -1), np.random.default_rng(SEED)),
    )


def in_play_table(scores: Sequence[InPlayScore]) -> Table:
    baselines = [f"Rates scaled to {length}'" for length in BASELINE_LENGTHS]
    headings = "Span", "Calibration error", "Of all outcomes", "RPS", *baselines, "Difference, 95%"
    rows = (
        [
            each.span,
            f"{each.calibration_error:.3f}",
            f"{each.pooled_calibration_error:.3f}",
            *(f"{rps:.4f}" for rps in (each.rps, *each.baseline_rps)),
            "{:+.4f} to {:+.4f}".format(*each.interval),
        ]
        for each in scores
    )
    title = f"In play: every five minutes of {scores[0].matches:,} matches"
    return text_table(title, headings, rows, "The model is the one fitted before the season.")
