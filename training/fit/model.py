"""Gradient descent for the selector and for MOS."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.adamw import adamw

from inference.errors import TouchlineError
from inference.football.records import History, Match
from inference.football.seasons import season_start
from inference.forecast.features import MatchInputs
from inference.forecast.model import POSSESSION_SCALE, AnchoredMOS, AnchoredOutputs, Model, Networks
from inference.forecast.selection import SELECTORS, Selector
from inference.state.league import LeagueState
from training.fit import examples
from training.fit.examples import Labels
from training.replay import between, caught_up, replay
from training.roles import fit_segmenter

SELECTOR_STEPS, SELECTOR_BATCH = 1000, 512
MOS_STEPS, MOS_BATCH = 600, 128
LEARNING_RATE = 0.01
ANCHOR_RATE = 0.001  # The anchors start at their least-squares values.
WEIGHT_DECAY = 0.1
WARM_UP = 0.1
ADAM: dict[str, Any] = {
    "amsgrad": False,
    "beta1": 0.9,
    "beta2": 0.999,
    "eps": 1e-8,
    "maximize": False,
}
RIDGE = 1.0
OUTCOME_WEIGHT = 10.0  # Its labels are far less noisy than the other heads'.
RESTRAINT = 0.3, 5.0, 10.0  # On what the deep layers add to the formation, style and outcome.

SEED = 0
LEAST_MATCHES = 300

Progress = Callable[[str], None]


@dataclass(frozen=True)
class FittedModel:
    model: Model
    matches: tuple[Match, ...]  # Those that it learned from.


def fit_selector(selector: Selector, features: np.ndarray, started: np.ndarray) -> None:
    inputs, labels = torch.from_numpy(features).float(), torch.from_numpy(started).float()
    with torch.no_grad():  # An input that no example has, such as cup minutes, must do nothing.
        next(selector.parameters())[:, ~inputs.any(dim=0)] = 0

    def loss() -> Tensor:
        rows = torch.randint(len(labels), (SELECTORS, SELECTOR_BATCH))
        return functional.binary_cross_entropy_with_logits(selector(inputs[rows]), labels[rows])

    _descend(selector, loss, SELECTOR_STEPS)


def fit_mos(mos: AnchoredMOS, inputs: MatchInputs, labels: Labels) -> None:
    _set_anchor(mos, inputs.continuous, labels)
    tensors = [torch.from_numpy(array) for array in (*inputs, *labels)]

    def loss() -> Tensor:
        rows = torch.randint(len(inputs.binary), (mos.members, MOS_BATCH))
        batch = [tensor[rows] for tensor in tensors]
        return _loss(mos(*batch[: len(inputs)]), *batch[len(inputs) :])

    _descend(mos, loss, MOS_STEPS)


def _loss(
    outputs: AnchoredOutputs,
    formations: Tensor,
    possession: Tensor,
    offensive: Tensor,
    outcome: Tensor,
    goals: Tensor,
) -> Tensor:
    formation = -(outputs.formation.log_softmax(-1) + formations.log()).logsumexp(-1)
    style = functional.binary_cross_entropy_with_logits(outputs.style, offensive, reduction="none")
    error = (outputs.possession - possession.nan_to_num()) / POSSESSION_SCALE
    ball = (style + (error**2 + 0.25).sqrt()) * ~possession.isnan()
    result = -(outcome * outputs.outcome.log_softmax(-1)).sum(-1)
    scoring = (outputs.log_rates.exp() - goals * outputs.log_rates).mean(-1)
    restraint = sum(
        weight * (residual**2).sum(-1)
        for weight, residual in zip(RESTRAINT, outputs.residuals, strict=True)
    )
    total: Tensor = formation + ball + OUTCOME_WEIGHT * (result + scoring) + restraint
    return total.mean()


def _set_anchor(mos: AnchoredMOS, continuous: np.ndarray, labels: Labels) -> None:
    possession = np.nan_to_num((labels.possession - 50) / POSSESSION_SCALE)
    logits = np.log(labels.outcome + 0.01)
    targets = [possession[:, None], logits - logits.mean(axis=1, keepdims=True)]
    design = np.hstack([continuous, np.ones((len(continuous), 1))])
    wanted = np.hstack([*targets, np.log(labels.goals + 0.01)])
    ridged = design.T @ design + RIDGE * np.eye(design.shape[1])
    solution = torch.from_numpy(np.linalg.solve(ridged, design.T @ wanted))
    with torch.no_grad():
        mos.anchor.weight[:] = solution[:-1]
        mos.anchor.bias[:] = solution[-1]


def _descend(network: nn.Module, loss: Callable[[], Tensor], steps: int) -> None:
    """AdamW, with a rate that warms up and then falls to nothing."""
    named = list(network.named_parameters())
    anchors = _Moments.of([each for name, each in named if name.startswith("anchor")])
    others = _Moments.of([each for name, each in named if not name.startswith("anchor")])
    network.train()
    for step in range(steps):
        network.zero_grad()
        torch.autograd.backward(loss())
        pace = min((step + 1) / (WARM_UP * steps), 1) * (1 + math.cos(math.pi * step / steps)) / 2
        anchors.step(pace * ANCHOR_RATE, 0.0)
        others.step(pace * LEARNING_RATE, WEIGHT_DECAY)
    network.eval()


@dataclass(frozen=True)
class _Moments:
    """Feeds torch's AdamW function; its optimiser classes load a compiler that takes 70 MB."""

    weights: list[Tensor]
    means: list[Tensor]
    squares: list[Tensor]
    steps: list[Tensor]

    @classmethod
    def of(cls, weights: list[Tensor]) -> "_Moments":
        means, squares = ([torch.zeros_like(each) for each in weights] for _ in range(2))
        return cls(weights, means, squares, [torch.zeros(()) for _ in weights])

    @torch.no_grad()
    def step(self, rate: float, decay: float) -> None:
        gradients = [each.grad for each in self.weights if each.grad is not None]
        state = self.weights, gradients, self.means, self.squares
        adamw(*state, [], self.steps, fused=True, lr=rate, weight_decay=decay, **ADAM)


class TooFewMatchesError(TouchlineError):
    """Too little history to fit on."""


def with_lineups(history: History) -> list[Match]:
    return [match for match in history.matches if match.home.starters and match.away.starters]


def check_coverage(history: History) -> None:
    count = len(with_lineups(history))
    if count < LEAST_MATCHES:
        raise TooFewMatchesError(
            f"Training needs {LEAST_MATCHES} Premier League matches with line-ups, and the "
            f"warehouse has {count:,}. Run `touchline sync` to fetch the history."
        )


def fit_model(
    history: History, seed: int = SEED, progress: Progress = lambda _: None
) -> FittedModel:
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
    fit_mos(model.networks.mos, MatchInputs.join(inputs), examples.example_labels(matches))
    return FittedModel(model, tuple(matches))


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
