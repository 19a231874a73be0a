"""Fits a candidate, takes it through the gate and, if it passes, serves it."""

from dataclasses import replace
from pathlib import Path

from inference.bundle import STARTER, Bundle
from inference.library import Library
from inference.records import History, Match
from training.publishing import refresh, writer_lock
from training.replay import between
from training.retraining import gate, sanity
from training.retraining.verdict import LEAST_UNSEEN, Verdict
from training.train import Fit, Progress, fit, write_bundle


def retrain(home: Path, history: History, progress: Progress) -> Verdict:
    """Nothing that is served changes until the last step."""
    with writer_lock(home):
        library = Library(home)
        serving = library.current()
        unseen = gate.unseen_by(serving.provenance, history)
        verdict = Verdict(len(unseen))
        if len(unseen) >= LEAST_UNSEEN:
            verdict = _audition(serving, history, unseen, progress)
        if verdict.objections:
            return verdict
        fitted = fit(history, progress=lambda step: progress(f"Fitting on every match: {step}"))
        progress("Checking the new model")
        if objections := _objections(fitted, history):
            return replace(verdict, objections=tuple(objections))
        progress("Putting it into service")
        backtest = Bundle(STARTER).provenance.backtest  # It measures the method, not one fit.
        bundle = write_bundle(library.next_folder(), fitted, history, backtest)
        refresh(home, bundle)
        return replace(verdict, promoted=bundle.name, matches=len(fitted.matches))


def _audition(
    serving: Bundle, history: History, unseen: list[Match], progress: Progress
) -> Verdict:
    earlier = between(history, None, unseen[0].kickoff)
    candidate = fit(earlier, progress=lambda step: progress(f"Fitting a candidate: {step}")).model
    if objections := sanity.broken_weights(candidate):
        return Verdict(len(unseen), objections=tuple(objections))
    progress("Comparing both models on matches that neither has seen")
    old, new = gate.forecasts([serving.model, candidate], history, unseen)
    contests = gate.compare(old, new, history)
    losses = [
        f"it is clearly worse on “{each.measure}”" for each in contests if each.is_clearly_worse
    ]
    # A match with an incomplete XI on record is not forecast, and so does not count.
    return Verdict(len(new), contests, (*sanity.absurdities(new), *losses))


def _objections(fitted: Fit, history: History) -> list[str]:
    if objections := sanity.broken_weights(fitted.model):
        return objections
    latest = gate.markable(history)[-gate.MOST_HELD_OUT :]
    return sanity.absurdities(*gate.forecasts([fitted.model], history, latest))
