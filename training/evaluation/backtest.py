"""Runs the walk-forward backtest and sums it up beside the baselines."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec

import numpy as np
import pandas as pd

from inference.bundles.bundle import BacktestRecord, BaselineComparison, Calibration
from inference.football.records import History, Market, Match
from inference.football.scores import LOSS, WIN, Floats
from inference.football.seasons import season_start
from inference.state.league import LeagueState
from training.evaluation import marks, measures, walk
from training.evaluation.in_play import timed_seasons
from training.evaluation.picks import points_by_way
from training.evaluation.rotation import StartersNamed, tie_trials
from training.evaluation.walk import Models, Trial
from training.fit.examples import outcome_index
from training.fit.model import SEED, Progress, TooFewMatchesError, fit_model
from training.replay import between

REPORTED_SEASONS = (2023, 2024, 2025)
OUTCOME_MEASURES = {
    "rps": ("Outcome RPS", measures.ranked_probability),
    "log_loss": ("Outcome log loss", measures.log_loss),
    "accuracy": ("Outcome accuracy", measures.accuracy),
}
# Shown as percentages.
SHARES = (
    marks.formation,
    marks.stale_formation,
    marks.style,
    marks.positions,
    marks.stale_positions,
)
SCORE_PLACES, COUNT_PLACES = 4, 2  # Of decimals.
LAST_MATCH = "same as last match"


@dataclass(frozen=True)
class Trials:
    """Each list of trials has the same matches, in the same order."""

    blind: list[Trial]
    named: list[Trial]  # Given both XIs' names, but no positions.
    late_odds: list[Trial]
    no_odds: list[Trial]
    no_formations: list[Trial]
    thinned_transfers: list[Trial]
    no_transfers: list[Trial]
    # Only those whose goals are timed: given both XIs, from the model fitted before the season.
    in_play: list[Trial] = field(default_factory=list)
    cup_sides: list[StartersNamed] = field(default_factory=list)
    models: Models = field(default_factory=dict)


def run_backtest(history: History, progress: Progress) -> BacktestRecord:
    return Scorecard(history, run_trials(history, REPORTED_SEASONS, progress)).backtest()


def has_peer() -> bool:
    return find_spec("penaltyblog") is not None


def run_trials(history: History, seasons: Sequence[int], progress: Progress) -> Trials:
    played = {match.season for match in history.matches if match.home.starters}
    if missing := sorted(set(seasons) - played):
        raise TooFewMatchesError(
            f"The warehouse has no line-ups for {missing[0]}. Run `touchline sync`."
        )
    models: Models = {}
    for moment in walk.refit_dates(seasons):
        progress(f"Fitting on matches before {moment:%B %Y}")
        models[moment] = fit_model(between(history, None, moment)).model

    # A New Year model has learned from the very odds and formations that are being withheld.
    summers: Models = {moment: models[moment] for moment in map(season_start, seasons)}

    def tried(kickoffs: Iterable[tuple[LeagueState, Match]]) -> list[Trial]:
        return [walk.trial(summers, state, match) for state, match in kickoffs]

    trials = Trials([], [], [], [], [], [], [], models=models)
    degraded = (
        (trials.no_odds, walk.without_odds),
        (trials.no_formations, walk.without_formations),
        (trials.thinned_transfers, walk.with_thinned_transfers),
        (trials.no_transfers, walk.without_transfers),
    )
    timed = timed_seasons(history)
    for season, opening in zip(seasons, walk.opening_states(history, seasons), strict=True):
        progress(f"Walking through the season from {season}")
        for state, match in walk.walk(history, season, opening=opening):
            trials.blind.append(walk.trial(models, state, match))
            trials.named.append(walk.trial(models, state, match, with_names=True))
            if season in timed:
                trials.in_play.append(walk.trial(summers, state, match, with_names=True))
        trials.late_odds.extend(tried(walk.walk_with_late_odds(history, season, opening)))
        trials.cup_sides.extend(tie_trials(history, season, models[season_start(season)], opening))
        for own, degrade in degraded:
            own.extend(tried(walk.walk(history, season, degrade, opening)))
    return trials


class Scorecard:
    """Compares trials with baselines on one set of matches."""

    def __init__(self, history: History, trials: Trials) -> None:
        self._trials = trials
        self._matches = [trial.match for trial in trials.blind]
        self._seasons = np.array([match.season for match in self._matches])
        self._results = np.array([outcome_index(match) for match in self._matches])
        self._forms = marks.recent_forms(history)
        self._rng = np.random.default_rng(SEED)
        self._peer = marks.dixon_coles(history, self._matches) if has_peer() else None

    def backtest(self) -> BacktestRecord:
        return BacktestRecord(
            seasons=tuple(np.unique(self._seasons).tolist()),
            matches=len(self._matches),
            comparisons=_measured(
                self._outcome_rows() | self._market_rows() | self._pick_rows() | self._side_rows()
            ),
            degraded=_measured(self._degraded_rows()),
            calibrations=self._calibrations(),
        )

    def _outcome_rows(self) -> dict[str, BaselineComparison]:
        blind, named = self._trials.blind, self._trials.named
        opening = self._market(lambda match: match.pre_match)
        closing = self._market(lambda match: match.closing)
        rows = {}
        for measure in OUTCOME_MEASURES:
            if self._peer is not None:
                rows[measure] = self._outcome(measure, "", blind, "Dixon-Coles", self._peer)
            rows[f"{measure}_market"] = self._outcome(measure, "", blind, "pre-match odds", opening)
            rows[f"{measure}_named"] = self._outcome(
                measure, ", both XIs given", named, "closing odds", closing
            )
        rows["rps_gain"] = self._outcome(
            "rps", ", both XIs given", named, "ours with no line-up", walk.outcomes_in(blind)
        )
        return rows

    def _market_rows(self) -> dict[str, BaselineComparison]:
        named = self._trials.named
        return {
            "gap": self._gap("", self._trials.blind),
            "gap_named": self._gap(", both XIs given", named),
            "missing_star": self._missing_star(named),
        }

    def _gap(self, case: str, trials: list[Trial]) -> BaselineComparison:
        ours, theirs = (np.abs(excess[:, 0]) for excess in self._excesses(trials))
        title = f"Gap to the closing odds, in points{case}"
        return self._compare(title, (False, False), ours, "pre-match odds", theirs, COUNT_PLACES)

    def _missing_star(self, trials: list[Trial]) -> BaselineComparison:
        lacking = [
            list(map(marks.lacks_star, (match.home, match.away), self._forms[walk.key(match)]))
            for match in self._matches
        ]
        ours, theirs = (np.where(lacking, excess, np.nan) for excess in self._excesses(trials))
        title = "Points above the closing odds, for a side without its dearest player"
        return self._compare(title, (False, False), ours, "pre-match odds", theirs, COUNT_PLACES)

    def _excesses(self, trials: list[Trial]) -> tuple[Floats, Floats]:
        """Each side's chance of winning less the closing odds': ours, and the pre-match odds'."""
        closing = self._market(lambda match: match.closing)
        ours, theirs = (
            100 * (outcomes - closing)[:, [WIN, LOSS]]
            for outcomes in (walk.outcomes_in(trials), self._market(lambda match: match.pre_match))
        )
        return ours, theirs

    def _pick_rows(self) -> dict[str, BaselineComparison]:
        ours, others = points_by_way(self._trials.blind)
        title = "Picks, points a match"
        return {
            f"picks, {name}": self._compare(title, (False, True), ours, name, row, COUNT_PLACES)
            for name, row in others.items()
        }

    def _side_rows(self) -> dict[str, BaselineComparison]:
        blind, named = self._trials.blind, self._trials.named
        last, ten = LAST_MATCH, "own last ten matches"
        return {
            "formation": self._sides("Formation", blind, marks.formation, last),
            "formation_named": self._sides("Formation, names given", named, marks.formation, last),
            "style": self._sides("Style", blind, marks.style, ten),
            "possession": self._sides("Possession, mean error", blind, marks.possession, ten),
            "starters": self._sides("Starters named, of 11", blind, marks.starters, last),
            "later_starters": self._sides(
                "Starters named, after each club's opener", blind, marks.later_starters, last
            ),
            "opening_starters": self._sides(
                "Starters named, in each club's opener", blind, marks.opening_starters, last
            ),
            "positions": self._sides(
                "Named starters in position", blind, marks.positions, "where he last started"
            ),
        }

    def _degraded_rows(self) -> dict[str, BaselineComparison]:
        trials, rows = self._trials, {}
        rival = "ours with all the odds", walk.outcomes_in(trials.blind)
        if self._peer is not None:
            rival = "Dixon-Coles", self._peer
        rows["late_odds"] = self._outcome("rps", ", odds a week late", trials.late_odds, *rival)
        rows["no_odds"] = self._outcome("rps", ", no odds this season", trials.no_odds, *rival)
        cases = {
            "formation": ("Formation", marks.stale_formation, "last formation on record"),
            "style": ("Style", marks.style, "own last ten matches"),
            "starters": ("Starters named", marks.starters, LAST_MATCH),
            "positions": (
                "Named starters in position",
                marks.stale_positions,
                "last spot on record",
            ),
        }
        for name, (title, marker, baseline) in cases.items():
            rows[f"no_formations_{name}"] = self._sides(
                f"{title}, no formations this season", trials.no_formations, marker, baseline
            )
        for name, own in (("thinned", trials.thinned_transfers), ("blank", trials.no_transfers)):
            case = f", fantasy transfers {name}"
            rows[f"{name}_starters"] = self._sides(
                f"Starters named{case}", own, marks.starters, LAST_MATCH
            )
            rows[f"{name}_gap"] = self._gap(case, own)
        return rows

    def _calibrations(self) -> tuple[Calibration, ...]:
        blind, named = self._trials.blind, self._trials.named
        outcomes = walk.outcomes_in(blind)
        heads = {
            "Outcome": (outcomes.max(axis=1), measures.accuracy(outcomes, self._results)),
            "Formation": marks.mark_sides(blind, self._forms, marks.formation_confidence),
            "Formation, names given": marks.mark_sides(
                named, self._forms, marks.formation_confidence
            ),
            "Style": tuple(
                sides[:, 0]  # The away side's is its mirror image.
                for sides in marks.mark_sides(blind, self._forms, marks.style_confidence)
            ),
        }
        return tuple(self._calibration(head, *pair) for head, pair in heads.items())

    def _calibration(self, head: str, confidence: Floats, hits: Floats) -> Calibration:
        marked = self._by_season(confidence, hits)
        confidence, hits = marked.to_numpy().T
        return Calibration(
            head,
            measures.calibration_error(confidence, hits),
            measures.error_by_chance(confidence, self._rng),
            {
                season: measures.calibration_error(*marked.loc[[season]].to_numpy().T)
                for season in marked.index.unique().tolist()
            },
            measures.calibration_bins(confidence, hits),
        )

    def _market(self, which: Callable[[Match], Market | None]) -> Floats:
        markets = map(which, self._matches)
        return np.array([market.outcome if market else [np.nan] * 3 for market in markets])

    def _outcome(
        self, measure: str, case: str, trials: list[Trial], name: str, rival: Floats
    ) -> BaselineComparison:
        title, score = OUTCOME_MEASURES[measure]
        theirs = np.where(np.isnan(rival[:, 0]), np.nan, score(rival, self._results))
        ours = score(walk.outcomes_in(trials), self._results)
        is_share = score is measures.accuracy
        return self._compare(title + case, (is_share, is_share), ours, name, theirs, SCORE_PLACES)

    def _sides(
        self, title: str, trials: list[Trial], marker: marks.Marker, name: str
    ) -> BaselineComparison:
        ours, theirs = marks.mark_sides(trials, self._forms, marker)
        kind = marker in SHARES, marker is not marks.possession
        return self._compare(title, kind, ours, name, theirs, COUNT_PLACES)

    def _compare(
        self,
        title: str,
        kind: tuple[bool, bool],
        ours: Floats,
        name: str,
        theirs: Floats,
        places: int,
    ) -> BaselineComparison:
        """`kind` is whether the measure is a share, and whether higher is better."""
        marked = self._by_season(ours, theirs)
        our_mean, their_mean = marked.mean().tolist()
        by_season = {row[0]: row[1:] for row in marked.groupby(level=0).mean().itertuples()}
        interval = measures.paired_interval(ours - theirs, self._rng)
        return BaselineComparison(
            title, *kind, our_mean, name, their_mean, interval, by_season, places
        )

    def _by_season(self, first: Floats, second: Floats) -> pd.DataFrame:
        """A row for each match or side that has both marks, indexed by its season."""
        seasons = np.repeat(self._seasons, first.size // len(first))
        return pd.DataFrame({"first": first.ravel(), "second": second.ravel()}, seasons).dropna()


def _measured(rows: dict[str, BaselineComparison]) -> dict[str, BaselineComparison]:
    """Leaves out those with no match to be taken on."""
    return {name: row for name, row in rows.items() if row.by_season}
