"""Compares a candidate with the serving model, on matches that neither has seen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from inference.bundle import Provenance
from inference.league.state import LeagueState
from inference.model import Model
from inference.records import History, Match
from inference.scores import Floats
from training.evaluation import baselines, marks, measures
from training.evaluation.walk import Trial, key, trial
from training.examples import can_learn_from, outcome_index
from training.replay import replay
from training.retraining.verdict import LEAST_UNSEEN, Contest
from training.train import SEED, with_lineups

MOST_HELD_OUT = 100  # The candidate learns from any new matches before these.


class Measure(NamedTuple):
    name: str
    digits: int
    higher_is_better: bool
    margin: float
    mark: Callable[[Sequence[Trial], History], Floats]


def ranked_probability(trials: Sequence[Trial]) -> Floats:
    outcomes = np.array([each.forecast.outcome for each in trials])
    results = np.array([outcome_index(each.match) for each in trials])
    return measures.ranked_probability(outcomes, results)


def _by_side(marker: marks.Marker) -> Callable[[Sequence[Trial], History], Floats]:
    return lambda trials, history: marks.mark_sides(trials, baselines.latelies(history), marker)[0]


MEASURES = (
    Measure("Outcome RPS", 4, False, 0.003, lambda trials, _: ranked_probability(trials)),
    Measure("Possession error", 2, False, 0.3, _by_side(marks.possession)),
    Measure("Formation right", 2, True, 0.07, _by_side(marks.formation)),
    Measure("Starters right", 2, True, 0.2, _by_side(marks.starters)),
)


def markable(history: History) -> list[Match]:
    return [match for match in with_lineups(history) if match.home.possession is not None]


def unseen_by(serving: Provenance, history: History) -> list[Match]:
    """The latest of the matches that the serving model was not fitted on."""
    later = [match for match in markable(history) if match.kickoff > serving.trained_through]
    return later[-MOST_HELD_OUT:]


def forecasts(
    models: Sequence[Model], history: History, matches: Sequence[Match]
) -> list[list[Trial]]:
    """Each model's forecast of each match, from the same state at its kick-off."""
    wanted, state = set(map(key, matches)), LeagueState()
    trials: list[list[Trial]] = [[] for _ in models]
    for match in replay(state, history):
        if key(match) in wanted and can_learn_from(state, match):
            for model, own in zip(models, trials, strict=True):
                own.append(trial({match.kickoff: model}, state, match))
    return trials


def compare(
    serving: Sequence[Trial], candidate: Sequence[Trial], history: History
) -> tuple[Contest, ...]:
    """Every measure that enough of the matches have a label for."""
    contests = []
    for name, digits, higher_is_better, margin, mark in MEASURES:
        old, new = mark(serving, history), mark(candidate, history)
        if np.isfinite(old).reshape(len(old), -1).any(axis=1).sum() >= LEAST_UNSEEN:
            means = float(np.nanmean(old)), float(np.nanmean(new))
            interval = measures.paired_interval(new - old, np.random.default_rng(SEED))
            contests.append(Contest(name, digits, higher_is_better, *means, interval, margin))
    return tuple(contests)
