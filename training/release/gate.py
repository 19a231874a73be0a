"""Compares a candidate with the serving model, on matches that neither has seen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from inference.bundles.bundle import Provenance
from inference.football.records import History, Match
from inference.football.scores import Floats
from inference.forecast.model import Model
from inference.state.league import LeagueState
from training.evaluation import marks, measures
from training.evaluation import marks as baselines
from training.evaluation.walk import Trial, key, trial
from training.fit.examples import can_learn_from, outcome_index
from training.fit.model import SEED, with_lineups
from training.release.verdict import LEAST_UNSEEN, ModelComparison
from training.replay import replay

MOST_HELD_OUT = 100  # The candidate learns from any new matches before these.

HOME_WINS = (0.30, 0.60)  # The mean chance; the league's own rate is about 0.44.
DRAWS = (0.15, 0.35)
SUREST = 0.98
LEAST_SPREAD = 0.03  # The standard deviation of the chance of a home win.
MARKET_GAP = 0.12  # The mean distance from the bookmakers' chance of a home win.
POSSESSION_ERROR = 12.0  # Points; always saying 50% is out by about 10.


class GateMeasure(NamedTuple):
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
    return lambda trials, history: marks.mark_sides(
        trials, baselines.recent_forms(history), marker
    )[0]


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
) -> tuple[ModelComparison, ...]:
    """Every measure that enough of the matches have a label for."""
    contests = []
    for name, digits, higher_is_better, margin, mark in MEASURES:
        old, new = mark(serving, history), mark(candidate, history)
        if np.isfinite(old).reshape(len(old), -1).any(axis=1).sum() >= LEAST_UNSEEN:
            means = float(np.nanmean(old)), float(np.nanmean(new))
            interval = measures.paired_interval(new - old, np.random.default_rng(SEED))
            contests.append(
                ModelComparison(name, digits, higher_is_better, *means, interval, margin)
            )
    return tuple(contests)


def broken_weights(model: Model) -> list[str]:
    is_sound = all(each.isfinite().all() for each in model.networks.state_dict().values())
    return [] if is_sound else ["some of its weights are not numbers"]


def absurdities(trials: Sequence[Trial]) -> list[str]:
    """What is plainly wrong with a run of forecasts. A chance that is NaN fails every check."""
    outcomes = np.array([each.forecast.outcome for each in trials])
    wins, draws, _ = outcomes.T
    gaps = [
        each.forecast.outcome.win - market.outcome.win
        for each in trials
        if (market := each.match.closing or each.match.pre_match)
    ]
    errors = [each.forecast.club.possession - (each.match.home.possession or 0) for each in trials]
    checks = {
        f"it expects {wins.mean():.0%} home wins": HOME_WINS[0] <= wins.mean() <= HOME_WINS[1],
        f"it expects {draws.mean():.0%} draws": DRAWS[0] <= draws.mean() <= DRAWS[1],
        "it treats a result as certain": outcomes.max() <= SUREST,
        "it says the same of every match": wins.std() >= LEAST_SPREAD,
        "its chances are far from the bookmakers’": np.abs(gaps or [0]).mean() <= MARKET_GAP,
        "its possession is far from the real thing": np.abs(errors).mean() <= POSSESSION_ERROR,
    }
    return [complaint for complaint, passes in checks.items() if not passes]


MEASURES = (
    GateMeasure("Outcome RPS", 4, False, 0.003, lambda trials, _: ranked_probability(trials)),
    GateMeasure("Possession error", 2, False, 0.3, _by_side(marks.possession)),
    GateMeasure("Formation right", 2, True, 0.07, _by_side(marks.formation)),
    GateMeasure("Starters right", 2, True, 0.2, _by_side(marks.starters)),
)
