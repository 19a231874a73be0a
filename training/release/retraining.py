"""Fits a candidate, takes it through the gate and, if it passes, serves it."""

from dataclasses import replace
from pathlib import Path

from inference.bundles.bundle import SNAPSHOT, STARTER, BacktestRecord, Bundle, Provenance, Snapshot
from inference.bundles.registry import ModelRegistry
from inference.football.records import History, Match
from inference.football.seasons import season_start
from inference.state.league import LeagueState
from training.fit.model import (
    FittedModel,
    Progress,
    fit_model,
)
from training.release import gate
from training.release import gate as sanity
from training.release.publishing import refresh, writer_lock
from training.release.verdict import LEAST_UNSEEN, RetrainVerdict
from training.replay import between, caught_up, rebuild_present


def retrain(home: Path, history: History, progress: Progress) -> RetrainVerdict:
    """Nothing that is served changes until the last step."""
    with writer_lock(home):
        registry = ModelRegistry(home)
        serving = registry.current()
        unseen = gate.unseen_by(serving.provenance, history)
        verdict = RetrainVerdict(len(unseen))
        if len(unseen) >= LEAST_UNSEEN:
            verdict = _audition(serving, history, unseen, progress)
        if verdict.objections:
            return verdict
        fitted = fit_model(
            history, progress=lambda step: progress(f"Fitting on every match: {step}")
        )
        progress("Checking the new model")
        if objections := _objections(fitted, history):
            return replace(verdict, objections=tuple(objections))
        progress("Putting it into service")
        backtest = Bundle(STARTER).provenance.backtest  # It measures the method, not one fit.
        bundle = write_bundle(registry.next_folder(), fitted, history, backtest)
        refresh(home, bundle)
        return replace(verdict, promoted=bundle.name, matches=len(fitted.matches))


def _audition(
    serving: Bundle, history: History, unseen: list[Match], progress: Progress
) -> RetrainVerdict:
    earlier = between(history, None, unseen[0].kickoff)
    candidate = fit_model(
        earlier, progress=lambda step: progress(f"Fitting a candidate: {step}")
    ).model
    if objections := sanity.broken_weights(candidate):
        return RetrainVerdict(len(unseen), objections=tuple(objections))
    progress("Comparing both models on matches that neither has seen")
    old, new = gate.forecasts([serving.model, candidate], history, unseen)
    contests = gate.compare(old, new, history)
    losses = [
        f"it is clearly worse on “{each.measure}”" for each in contests if each.is_clearly_worse
    ]
    # A match with an incomplete XI on record is not forecast, and so does not count.
    return RetrainVerdict(len(new), contests, (*sanity.absurdities(new), *losses))


def _objections(fitted: FittedModel, history: History) -> list[str]:
    if objections := sanity.broken_weights(fitted.model):
        return objections
    latest = gate.markable(history)[-gate.MOST_HELD_OUT :]
    return sanity.absurdities(*gate.forecasts([fitted.model], history, latest))


def write_bundle(
    folder: Path, fitted: FittedModel, history: History, backtest: BacktestRecord | None
) -> Bundle:
    """Its checkpoint is the state before the latest season, which is replayed when serving."""
    season = max([history.matches[-1].season, *(squads.season for squads in history.squad_lists)])
    checkpoint = caught_up(LeagueState(), between(history, None, season_start(season)))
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
    """The bundle that ships, with a present that has no fixture list."""
    bundle = write_bundle(STARTER, fitted, history, backtest)
    state = rebuild_present(bundle, history).state
    _drop_news(state)
    Snapshot(state).write(STARTER / SNAPSHOT)
    return bundle


def _drop_news(state: LeagueState) -> None:
    """Injury notes are a source's own words, which a bundle must not pass on."""
    for career in state.squads.careers.values():
        career.fitness.news = ""
