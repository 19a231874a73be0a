"""Fits a model on a history, reproducibly, and writes it as a bundle."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from inference.backtest import Backtest
from inference.bundle import PRESENT, STARTER, Bundle, Present, Provenance
from inference.errors import TouchlineError
from inference.features import Inputs
from inference.league.state import LeagueState
from inference.model import Model, Networks
from inference.records import History, Match
from inference.seasons import season_start
from training import examples
from training.fitting import fit_mos, fit_selector
from training.replay import between, caught_up, rebuild_present, replay
from training.roles import fit_segmenter

SEED = 0
LEAST_MATCHES = 300

Progress = Callable[[str], None]


class CoverageError(TouchlineError):
    """Too little history to fit on."""


@dataclass(frozen=True)
class Fit:
    model: Model
    matches: tuple[Match, ...]  # Those that it learned from.


def with_lineups(history: History) -> list[Match]:
    return [match for match in history.matches if match.home.starters and match.away.starters]


def check_coverage(history: History) -> None:
    count = len(with_lineups(history))
    if count < LEAST_MATCHES:
        raise CoverageError(
            f"Training needs {LEAST_MATCHES} Premier League matches with line-ups, and the "
            f"warehouse has {count:,}. Run `touchline sync` to fetch the history."
        )


def fit(history: History, seed: int = SEED, progress: Progress = lambda _: None) -> Fit:
    """The same history and seed give the same model."""
    check_coverage(history)
    torch.set_num_threads(1)  # Quicker at this size, and leaves a core for the bot.
    torch.manual_seed(seed)
    progress("Segmenting positions")
    model = Model(fit_segmenter(history, seed), Networks())
    start = season_start(with_lineups(history)[0].season)
    background = caught_up(LeagueState(), between(history, None, start))
    recent = between(history, start, None)
    progress("Learning who starts")
    _fit_selector(model, copy.deepcopy(background), recent)
    progress("Replaying the seasons")
    matches, inputs = [], []
    for match in replay(background, recent):
        if examples.can_learn_from(background, match):
            matches.append(match)
            inputs.append(examples.example_inputs(model, background, match))
    progress("Fitting MOS")
    fit_mos(model.networks.mos, Inputs.join(inputs), examples.example_labels(matches))
    return Fit(model, tuple(matches))


def write_bundle(folder: Path, fitted: Fit, history: History, backtest: Backtest | None) -> Bundle:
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


def write_starter(fitted: Fit, history: History, backtest: Backtest | None) -> Bundle:
    """The bundle that ships, with a present that has no fixture list."""
    bundle = write_bundle(STARTER, fitted, history, backtest)
    state = rebuild_present(bundle, history).state
    _drop_news(state)
    Present(state).write(STARTER / PRESENT)
    return bundle


def _drop_news(state: LeagueState) -> None:
    """Injury notes are a source's own words, which a bundle must not pass on."""
    for career in state.squads.careers.values():
        career.fitness.news = ""


def _fit_selector(model: Model, state: LeagueState, history: History) -> None:
    rows = [
        examples.selection_example(state, match, side)
        for match in replay(state, history)
        if examples.can_learn_from(state, match)
        for side in (match.home, match.away)
    ]
    features, started = (np.concatenate(column) for column in zip(*rows, strict=True))
    del rows  # Memory peaks here.
    fit_selector(model.networks.selector, features, started)
