"""Fits the forecasting model on a history, reproducibly: the segmenter, the selector, then MOS."""

import copy
import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.adamw import adamw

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
from training.fit.examples import Kickoff, Labels, SelectionExample
from training.fit.networks import AnchoredMOS, Selector, TrainableNetworks
from training.replay import between, caught_up, replay
from training.roles import fit_segmenter

SEED = 0
LEAST_MATCHES = 300
OPENINGS_KEPT = 3  # Enough for the gate's matches and the checkpoint.

SELECTOR_STEPS, SELECTOR_BATCH = 2500, 512
MOST_PASSES = 20  # Over the selector's examples; with more, it learns a short history by heart.
BLANK_SHARE = 0.12  # Of the selector's examples, which it sees without their transfers.
# The features are a fit's largest table, and three significant figures are enough to learn from.
SELECTION_TYPES = np.float16, np.float32, np.float32, np.bool_
MOS_STEPS, MOS_BATCH = 600, 128
LEARNING_RATE = 0.01
ANCHOR_RATE = 0.001  # The anchors start at their least-squares values.
WEIGHT_DECAY = 0.1
BETAS, ADAM_EPSILON = (0.9, 0.999), 1e-8  # Adam's usual values.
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
    """A model, and a twin whose networks learned only from matches before those held out.

    The twin shares the model's roles, and its MOS learned from the XIs that the model picked.
    """

    model: Model
    twin: Model
    matches: Sequence[Match]
    held_out: Sequence[Match]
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
    segmenter, networks = fit_segmenter(history, seed), TrainableNetworks(with_twin=True)
    progress("Replaying the seasons")
    kickoffs, openings = _replayed(history, known[0].season)
    matches = [kickoff.match for kickoff in kickoffs]
    held_out = examples.held_out(matches)
    earlier = sum(not held_out or match.kickoff < held_out[0].kickoff for match in matches)
    progress("Learning who starts")
    selections = [side for kickoff in kickoffs for side in examples.selection_examples(kickoff)]
    fit_selector(networks.selector, selections, examples.SIDES * earlier)
    del selections
    model = Model(segmenter, networks.served())
    progress("Picking each match’s XIs")  # MOS reads the XIs that the selector expects.
    # Each kick-off is let go as its inputs are made, so that they take its place in memory.
    inputs = MatchInputs.join([examples.example_inputs(model, kickoffs.popleft()) for _ in matches])
    progress("Fitting MOS")
    fit_mos(networks.mos, inputs, examples.example_labels(matches), examples.VIEWS * earlier)
    model, twin = Model(segmenter, networks.served()), Model(segmenter, networks.twin())
    return FittedModel(model, twin, matches, held_out, openings)


def _replayed(history: History, first: int) -> tuple[deque[Kickoff], dict[int, LeagueState]]:
    """Each kick-off to learn from, and the state before each of the latest seasons."""
    latest = max([history.matches[-1].season, *(each.season for each in history.squad_lists)])
    state = caught_up(LeagueState(), between(history, None, season_start(first)))
    kickoffs, openings = deque[Kickoff](), {}
    for season in range(first, latest + 1):
        if season > latest - OPENINGS_KEPT:
            openings[season] = copy.deepcopy(state)
        during = between(history, season_start(season), season_start(season + 1))
        for match in replay(state, during):
            if examples.can_learn_from(state, match):
                kickoffs.append(examples.kickoff_of(state, match))
    return kickoffs, openings


def fit_selector(selector: Selector, selections: Sequence[SelectionExample], twin_end: int) -> None:
    """The last member learns only from the sides before `twin_end`."""
    inputs, eligible, started, is_choice = (
        torch.from_numpy(np.concatenate(arrays, dtype=precision))
        for arrays, precision in zip(zip(*selections, strict=True), SELECTION_TYPES, strict=True)
    )
    choices = is_choice.nonzero()[:, 0]
    twin_rows = sum(int(each.is_choice.sum()) for each in selections[:twin_end])
    ends = _ends(selector.members, len(choices), twin_rows)
    is_present = inputs.bool().logical_and_(is_choice[:, None])
    with torch.no_grad():  # An input that no example has, such as cup minutes, must do nothing.
        for weights, end in zip(next(selector.parameters()), ends, strict=True):
            weights[~is_present[: choices[end - 1] + 1].any(dim=0)] = 0
    del is_present

    def loss() -> Tensor:
        rows = choices.take(_sample(ends, SELECTOR_BATCH))
        batch = _batches(inputs, rows).float()
        batch[:, : int(BLANK_SHARE * SELECTOR_BATCH), -TRADE_FEATURES:] = 0
        chances = selector(batch).sigmoid() * eligible.take(rows)
        return functional.binary_cross_entropy(chances, started.take(rows))

    _descend(selector, loss, min(SELECTOR_STEPS, MOST_PASSES * len(choices) // SELECTOR_BATCH))


def fit_mos(
    mos: AnchoredMOS, inputs: MatchInputs, labels: Labels, twin_end: int | None = None
) -> None:
    """The last member learns only from the rows before `twin_end`."""
    ends = _ends(mos.members, len(inputs.binary), len(inputs.binary[:twin_end]))
    _set_anchors(mos, inputs.continuous, labels, ends)
    tensors = [torch.from_numpy(array) for array in (*inputs, *labels)]

    def loss() -> Tensor:
        rows = _sample(ends, MOS_BATCH)
        batch = [_batches(tensor, rows) for tensor in tensors]
        return _loss(mos(*batch[: len(inputs)]), *batch[len(inputs) :])

    _descend(mos, loss, MOS_STEPS)


def _ends(members: int, rows: int, twin_rows: int) -> Tensor:
    """How many of the rows each member may learn from."""
    return torch.tensor([rows] * (members - 1) + [twin_rows])


def _sample(ends: Tensor, size: int) -> Tensor:
    """A batch of rows for each member."""
    return (torch.rand(len(ends), size, dtype=torch.float64) * ends[:, None]).long()


def _batches(table: Tensor, rows: Tensor) -> Tensor:
    """`table[rows]`, in a third of the time."""
    return table.index_select(0, rows.flatten()).view(*rows.shape, *table.shape[1:])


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


def _set_anchors(mos: AnchoredMOS, continuous: np.ndarray, labels: Labels, ends: Tensor) -> None:
    possession = np.nan_to_num((labels.possession - EVEN_POSSESSION) / POSSESSION_SCALE)
    logits = np.log(labels.outcome + LOG_FLOOR)
    targets = [possession[:, None], logits - logits.mean(axis=1, keepdims=True)]
    design = np.hstack([continuous, np.ones((len(continuous), 1))])
    wanted = np.hstack([*targets, np.log(labels.goals + LOG_FLOOR)])
    for member, end in enumerate(ends.tolist()):
        own = design[:end]
        ridged = own.T @ own + RIDGE * np.eye(own.shape[1])
        solution = torch.from_numpy(np.linalg.solve(ridged, own.T @ wanted[:end]))
        with torch.no_grad():
            mos.anchor.weight[member] = solution[:-1]
            mos.anchor.bias[member] = solution[-1]


def _descend(network: nn.Module, loss: Callable[[], Tensor], steps: int) -> None:
    """AdamW, with a rate that warms up and then falls to nothing."""
    named = list(network.named_parameters())
    anchors = [each for name, each in named if name.startswith("anchor")]
    others = [each for name, each in named if not name.startswith("anchor")]
    groups = _AdamW(others, LEARNING_RATE, WEIGHT_DECAY), _AdamW(anchors, ANCHOR_RATE, 0.0)
    network.train()
    for step in range(steps):
        torch.autograd.backward(loss())
        for group in groups:
            group.step(_pace(step, steps))
    network.eval()


class _AdamW:
    """Torch's own arithmetic. Its optimiser classes load its compiler, for 70 MB and a second."""

    def __init__(self, weights: Sequence[Tensor], rate: float, decay: float) -> None:
        self._weights, self._rate, self._decay = list(weights), rate, decay
        self._means = [torch.zeros_like(each) for each in weights]
        self._squares = [torch.zeros_like(each) for each in weights]
        self._steps = [torch.zeros(()) for _ in weights]

    @torch.no_grad()
    def step(self, pace: float) -> None:
        """Follows the gradients, and clears them."""
        adamw(
            self._weights,
            [each.grad for each in self._weights if each.grad is not None],
            self._means,
            self._squares,
            [],
            self._steps,
            fused=True,
            amsgrad=False,
            beta1=BETAS[0],
            beta2=BETAS[1],
            lr=self._rate * pace,
            weight_decay=self._decay,
            eps=ADAM_EPSILON,
            maximize=False,
        )
        for each in self._weights:
            each.grad = None


def _pace(step: int, steps: int) -> float:
    """The share of the full learning rate."""
    return min((step + 1) / (WARM_UP * steps), 1) * (1 + math.cos(math.pi * step / steps)) / 2
