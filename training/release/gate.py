"""Judges each head of a new model, and its selector, on the latest matches.

The new model has learned from those matches, so a twin that has not is judged beside it: the twin
shows that the fit carries over to new matches, and the model that its own weights are sound. The
twin is a single network where the model averages several, so it errs a little more.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inference.football.records import History, Match
from inference.football.scores import Floats
from inference.football.seasons import season_start
from inference.forecast.model import Model
from inference.state.league import LeagueState
from inference.state.ratings import edge_of, goal_rates, market_goals
from training.evaluation import marks
from training.evaluation.measures import paired_interval, ranked_probability
from training.evaluation.walk import Trial, key, outcomes_in, own_opening, trial
from training.fit.examples import outcome_index
from training.fit.model import SEED
from training.release.verdict import GateScore, RetrainVerdict
from training.replay import between, replay

LEAST_HELD_OUT = 30  # Three rounds; over fewer matches a comparison says nothing.
SEED_LUCK = 0.05  # Of the baseline's error: two sound fits differ by less.
SUREST = 0.98


class GateMeasure(NamedTuple):
    name: str
    baseline: str
    limit: float  # The most error that passes, as a multiple of the baseline's.


# A limit is over 1 where luck alone can put a sound model behind its baseline.
OUTCOME = GateMeasure("results", "the league’s average", 1.15)
CHANCES = GateMeasure("chances", "the league’s average", 0.4)
GOALS = GateMeasure("goals", "the league’s average", 0.4)
POSSESSION = GateMeasure("possession", "the last ten matches", 0.95)
STYLE = GateMeasure("style", "the last ten matches", 0.95)
FORMATION = GateMeasure("formation", "the last ten matches", 1.3)
STARTERS = GateMeasure("starters", "the last XI", 1.1)

Errors = dict[GateMeasure, tuple[Floats, Floats]]  # A model's and the baseline's, match by match.


def judge(
    new: Model,
    twin: Model,
    serving: Model,
    history: History,
    matches: Sequence[Match],
    opening: LeagueState | None = None,
) -> RetrainVerdict:
    """`twin` must not have been fitted on `matches`; the scores are its own.

    `opening` is the state before the first match's season, which spares replaying the earlier ones.
    """
    weights = [each for model in (new, twin) for each in model.networks.weights.values()]
    if not all(np.isfinite(each).all() for each in weights):
        return RetrainVerdict(len(matches), objections=("some of its weights are not numbers",))
    trials = _forecasts([new, twin, serving], history, matches, opening)
    baselines = _Baselines(history, matches[0])
    new_errors, twin_errors, serving_errors = map(baselines.errors, trials)
    faults = {
        "it falls short on": [
            measure.name
            for measure in new_errors
            if _falls_short(measure, new_errors) or _falls_short(measure, twin_errors)
        ],
        "it is clearly worse than the old one on": [
            measure.name
            for measure in new_errors
            if _is_clearly_worse(measure, new_errors, serving_errors)
        ],
    }
    objections = [f"{fault} {', '.join(names)}" for fault, names in faults.items() if names]
    if outcomes_in(trials[0]).max() > SUREST:
        objections.append("it treats a result as certain")
    scores = tuple(
        GateScore(measure.name, float(ours.mean()), measure.baseline, float(theirs.mean()))
        for measure, (ours, theirs) in twin_errors.items()
    )
    return RetrainVerdict(len(matches), scores, tuple(objections))


def _forecasts(
    models: Sequence[Model], history: History, matches: Sequence[Match], opening: LeagueState | None
) -> list[list[Trial]]:
    """Each model's forecast of each match, from the same state at its kick-off."""
    wanted, season = set(map(key, matches)), matches[0].season
    state = own_opening(history, season, opening)
    trials: list[list[Trial]] = [[] for _ in models]
    for match in replay(state, between(history, season_start(season), None)):
        if key(match) in wanted:
            for model, own in zip(models, trials, strict=True):
                own.append(trial({match.kickoff: model}, state, match))
    return trials


class _Baselines:
    """What could be said of the held-out matches with no model."""

    def __init__(self, history: History, first: Match) -> None:
        earlier = [
            match
            for match in history.matches
            if match.league.has_squads and match.kickoff < first.kickoff
        ]
        self._outcome = marks.usual_outcomes(earlier)
        self._goals = np.mean([(match.home.goals, match.away.goals) for match in earlier], axis=0)
        self._forms = marks.recent_forms(history)

    def errors(self, trials: Sequence[Trial]) -> Errors:
        """Chances and goals are marked against the odds, which are far less noisy than scores."""
        results = np.array([outcome_index(each.match) for each in trials])
        markets = [market for each in trials if (market := each.match.market)]
        chances = np.array([market.outcome for market in markets])
        rates = np.array(
            [goal_rates(edge_of(market.outcome), market_goals(market) or 0) for market in markets]
        )
        outcomes, usual = outcomes_in(trials), np.tile(self._outcome, (len(trials), 1))
        goals = np.array([each.forecast.grid.expected_goals for each in trials])
        return {
            OUTCOME: (ranked_probability(outcomes, results), ranked_probability(usual, results)),
            CHANCES: (np.abs(outcomes - chances), np.abs(usual - chances)),
            GOALS: (np.abs(goals - rates), np.abs(self._goals - rates)),
            POSSESSION: marks.mark_sides(trials, self._forms, marks.possession),
            STYLE: marks.mark_sides(trials, self._forms, marks.style_brier),
            FORMATION: marks.mark_sides(trials, self._forms, marks.formation_log_loss),
            STARTERS: marks.mark_sides(trials, self._forms, marks.missed_starters),
        }


def _falls_short(measure: GateMeasure, errors: Errors) -> bool:
    """An error that is not a number falls short too."""
    ours, baseline = errors[measure]
    return not ours.mean() <= measure.limit * baseline.mean()


def _is_clearly_worse(measure: GateMeasure, new: Errors, serving: Errors) -> bool:
    """By more than the luck of the matches, and of the seed."""
    (ours, baseline), (theirs, _) = new[measure], serving[measure]
    least, _ = paired_interval(ours - theirs, np.random.default_rng(SEED))
    return bool(least > 0 and (ours - theirs).mean() > SEED_LUCK * baseline.mean())
