"""Fits the forecasting model on a history, reproducibly: the segmenter, the selector, then MOS."""

import copy
import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inference.errors import TouchlineError
from inference.football.records import History, Match
from inference.football.scores import EVEN_POSSESSION
from inference.football.seasons import season_start
from inference.forecast.features import MatchInputs
from inference.forecast.model import Model
from inference.forecast.mos import POSSESSION_SCALE, AnchoredOutputs
from inference.forecast.selector import TRADE_FEATURES
from inference.state.league import LeagueState
from training.fit import examples
from training.fit.examples import Labels, SelectionExample
from training.fit.networks import SELECTORS, AnchoredMOS, Selector, TrainableNetworks
from training.replay import between, caught_up, replay
from training.roles import fit_segmenter

SEED = 0
LEAST_MATCHES = 300
OPENINGS_KEPT = 3  # Enough for the gate's matches and the checkpoint.

SELECTOR_STEPS, SELECTOR_BATCH = 2500, 512
MOST_PASSES = 20  # Over the selector's examples; with more, it learns a short history by heart.
BLANK_SHARE = 0.12  # Of the selector's examples, which it sees without their transfers.
MOS_STEPS, MOS_BATCH = 600, 128
LEARNING_RATE = 0.01
ANCHOR_RATE = 0.001  # The anchors start at their least-squares values.
WEIGHT_DECAY = 0.1
WARM_UP = 0.1  # The share of the steps over which the rate rises.
RIDGE = 1.0
LOG_FLOOR = 0.01  # Keeps the log of a chance or a goal count of 0 finite.
ERROR_SMOOTHING = 0.5  # In possession scales: a smaller error is squared, a larger one is not.
OUTCOME_WEIGHT = 10.0  # Its labels are far less noisy than the other heads'.
RESTRAINT = 0.3, 5.0, 10.0  # On what the deep layers add to the formation, style and outcome.


Progress = Callable[[str], None]


class TooFewMatchesError(TouchlineError):
    """Too little history to fit on."""


@dataclass(frozen=True)
class FittedModel:
    """A model and what it learned from; each sequence has an entry for each match."""

    model: Model
    matches: Sequence[Match]
    selections: Sequence[SelectionExample]
    inputs: Sequence[MatchInputs]
    openings: Mapping[int, LeagueState]  # Before each of the latest seasons; copy one to replay it.


def with_lineups(history: History) -> list[Match]:
    return [match for match in history.matches if match.home.starters and match.away.starters]


def fit_model(
    history: History, seed: int = SEED, progress: Progress = lambda _: None
) -> FittedModel:
    """The same history and seed give the same model."""
    known = with_lineups(history)
    if len(known) < LEAST_MATCHES:
        raise TooFewMatchesError(
            f"Training needs {LEAST_MATCHES} Premier League matches with line-ups, and the "
            f"warehouse has {len(known):,}. Run `touchline sync` to fetch the history."
        )
    torch.set_num_threads(1)  # Quicker at this size, and leaves a core for the bot.
    torch.manual_seed(seed)
    progress("Segmenting positions")
    segmenter, networks = fit_segmenter(history, seed), TrainableNetworks()
    latest = max([history.matches[-1].season, *(each.season for each in history.squad_lists)])
    background = caught_up(LeagueState(), between(history, None, season_start(known[0].season)))
    openings = {}

    def kickoffs() -> Iterator[tuple[LeagueState, Match]]:
        state = copy.deepcopy(background)
        for season in range(known[0].season, latest + 1):
            if season > latest - OPENINGS_KEPT and season not in openings:
                openings[season] = copy.deepcopy(state)
            during = between(history, season_start(season), season_start(season + 1))
            for match in replay(state, during):
                if examples.can_learn_from(state, match):
                    yield state, match

    progress("Learning who starts")
    selections = [examples.selection_example(state, match) for state, match in kickoffs()]
    fit_selector(networks.selector, selections)
    model = Model(segmenter, networks.served())
    progress("Replaying the seasons")  # Again, since MOS reads the XIs that the selector expects.
    matches, inputs = [], []
    for state, match in kickoffs():
        matches.append(match)
        inputs.append(examples.example_inputs(model, state, match))
    progress("Fitting MOS")
    fit_mos(networks.mos, MatchInputs.join(inputs), examples.example_labels(matches))
    return FittedModel(Model(segmenter, networks.served()), matches, selections, inputs, openings)


def fit_twin(fitted: FittedModel, until: datetime, seed: int = SEED) -> Model:
    """New networks, fitted in the same way on just the examples from before `until`."""
    count = bisect_left(fitted.matches, until, key=lambda match: match.kickoff)
    torch.manual_seed(seed)
    networks = TrainableNetworks()
    fit_selector(networks.selector, fitted.selections[:count])
    labels = examples.example_labels(fitted.matches[:count])
    fit_mos(networks.mos, MatchInputs.join(fitted.inputs[:count]), labels)
    return Model(fitted.model.segmenter, networks.served())


def fit_selector(selector: Selector, selections: Sequence[SelectionExample]) -> None:
    inputs, eligible, started = (
        torch.from_numpy(np.concatenate(arrays)).float() for arrays in zip(*selections, strict=True)
    )
    with torch.no_grad():  # An input that no example has, such as cup minutes, must do nothing.
        next(selector.parameters())[:, ~inputs.any(dim=0)] = 0

    def loss() -> Tensor:
        rows = torch.randint(len(started), (SELECTORS, SELECTOR_BATCH))
        batch = inputs[rows]
        batch[:, : int(BLANK_SHARE * SELECTOR_BATCH), -TRADE_FEATURES:] = 0
        chances = selector(batch).sigmoid() * eligible[rows]
        return functional.binary_cross_entropy(chances, started[rows])

    _descend(selector, loss, min(SELECTOR_STEPS, MOST_PASSES * len(started) // SELECTOR_BATCH))


def fit_mos(mos: AnchoredMOS, inputs: MatchInputs, labels: Labels) -> None:
    _set_anchor(mos, inputs.continuous, labels)
    tensors = [torch.from_numpy(array) for array in (*inputs, *labels)]

    def loss() -> Tensor:
        rows = torch.randint(len(inputs.binary), (mos.members, MOS_BATCH))
        batch = [tensor[rows] for tensor in tensors]
        return _loss(mos(*batch[: len(inputs)]), *batch[len(inputs) :])

    _descend(mos, loss, MOS_STEPS)


def _loss(
    outputs: AnchoredOutputs[Tensor],
    formations: Tensor,
    possession: Tensor,
    offensive: Tensor,
    outcome: Tensor,
    goals: Tensor,
) -> Tensor:
    formation = -(outputs.formation.log_softmax(-1) + formations.log()).logsumexp(-1)
    style = functional.binary_cross_entropy_with_logits(outputs.style, offensive, reduction="none")
    error = (outputs.possession - possession.nan_to_num()) / POSSESSION_SCALE
    ball = (style + (error**2 + ERROR_SMOOTHING**2).sqrt()) * ~possession.isnan()
    result = -(outcome * outputs.outcome.log_softmax(-1)).sum(-1)
    scoring = (outputs.log_rates.exp() - goals * outputs.log_rates).mean(-1)
    restraint = sum(
        weight * (residual**2).sum(-1)
        for weight, residual in zip(RESTRAINT, outputs.residuals, strict=True)
    )
    total: Tensor = formation + ball + OUTCOME_WEIGHT * (result + scoring) + restraint
    return total.mean()


def _set_anchor(mos: AnchoredMOS, continuous: np.ndarray, labels: Labels) -> None:
    possession = np.nan_to_num((labels.possession - EVEN_POSSESSION) / POSSESSION_SCALE)
    logits = np.log(labels.outcome + LOG_FLOOR)
    targets = [possession[:, None], logits - logits.mean(axis=1, keepdims=True)]
    design = np.hstack([continuous, np.ones((len(continuous), 1))])
    wanted = np.hstack([*targets, np.log(labels.goals + LOG_FLOOR)])
    ridged = design.T @ design + RIDGE * np.eye(design.shape[1])
    solution = torch.from_numpy(np.linalg.solve(ridged, design.T @ wanted))
    with torch.no_grad():
        mos.anchor.weight[:] = solution[:-1]
        mos.anchor.bias[:] = solution[-1]


def _descend(network: nn.Module, loss: Callable[[], Tensor], steps: int) -> None:
    """AdamW, with a rate that warms up and then falls to nothing."""
    named = list(network.named_parameters())
    anchors = [each for name, each in named if name.startswith("anchor")]
    others = [each for name, each in named if not name.startswith("anchor")]
    optimiser = torch.optim.AdamW(others, LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    optimiser.add_param_group({"params": anchors, "lr": ANCHOR_RATE, "weight_decay": 0.0})
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: _pace(step, steps))
    network.train()
    for _ in range(steps):
        optimiser.zero_grad()
        torch.autograd.backward(loss())
        optimiser.step()
        schedule.step()
    network.eval()


def _pace(step: int, steps: int) -> float:
    """The share of the full learning rate."""
    if step >= steps:
        return 0.0
    return min((step + 1) / (WARM_UP * steps), 1) * (1 + math.cos(math.pi * step / steps)) / 2
