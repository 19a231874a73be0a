"""Fits a new model, takes it through the gate and, if it passes, serves it as a bundle."""

import copy
from dataclasses import replace
from pathlib import Path

from inference.bundles.bundle import SNAPSHOT, STARTER, BacktestRecord, Bundle, Provenance, Snapshot
from inference.bundles.registry import ModelRegistry
from inference.football.records import History
from inference.state.league import LeagueState
from training.fit.model import FittedModel, Progress, fit_model
from training.release import gate
from training.release.publishing import refresh, writer_lock
from training.release.verdict import RetrainVerdict
from training.replay import rebuild_snapshot

TOO_FEW_TO_JUDGE = "too few matches have the odds, possession and formations to check it on"


def retrain(home: Path, history: History, progress: Progress) -> RetrainVerdict:
    """Nothing that is served changes until the last step."""
    with writer_lock(home):
        registry = ModelRegistry(home)
        fitted = fit_model(history, progress=lambda step: progress(f"Fitting: {step}"))
        matches = fitted.held_out
        if len(matches) < gate.LEAST_HELD_OUT:
            return RetrainVerdict(len(matches), objections=(TOO_FEW_TO_JUDGE,))
        progress("Checking the new model")
        serving, opening = registry.current().model, fitted.openings.get(matches[0].season)
        verdict = gate.judge(fitted.model, fitted.twin, serving, history, matches, opening)
        if verdict.objections:
            return verdict
        progress("Putting it into service")
        backtest = Bundle(STARTER).provenance.backtest  # It measures the method, not one fit.
        bundle = write_bundle(registry.next_folder(), fitted, backtest)
        refresh(home, bundle)
        return replace(verdict, promoted=bundle.name, matches=len(fitted.matches))


def write_bundle(folder: Path, fitted: FittedModel, backtest: BacktestRecord | None) -> Bundle:
    """Its checkpoint is the state before the latest season, which is replayed when serving."""
    season = max(fitted.openings)
    checkpoint = copy.deepcopy(fitted.openings[season])
    _drop_news(checkpoint)
    provenance = Provenance(
        seasons=tuple(sorted({match.season for match in fitted.matches})),
        matches=len(fitted.matches),
        trained_through=fitted.matches[-1].kickoff,
        checkpoint_season=season,
        backtest=backtest,
    )
    return Bundle.write(folder, fitted.model, checkpoint, provenance)


def write_starter(fitted: FittedModel, history: History, backtest: BacktestRecord | None) -> Bundle:
    """The bundle that ships, with a snapshot that has no fixture list."""
    bundle = write_bundle(STARTER, fitted, backtest)
    state = rebuild_snapshot(bundle, history).state
    _drop_news(state)
    Snapshot(state).write(STARTER / SNAPSHOT)
    return bundle


def _drop_news(state: LeagueState) -> None:
    """Injury notes are a source's own words, which a bundle must not pass on."""
    for career in state.squads.careers.values():
        career.fitness.news = ""
