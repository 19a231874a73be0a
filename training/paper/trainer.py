"""Trains one network for each split, all at once, with the paper's hyperparameters (Table 6)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from inference.mos.layers import Linear
from inference.mos.network import Shape
from training.paper.inputs import Dataset, Inputs
from training.paper.splits import Split

BATCH = 24
LEARNING_RATE = 0.01
L2 = 0.001
WIDTH = 32  # The paper gives none.

Progress = Callable[[float], None]  # Told the share of the work that is done.


@dataclass(frozen=True, slots=True)
class Architecture:
    name: str
    build: Callable[[Shape], nn.Module]
    l2: float = L2


@dataclass(frozen=True, slots=True)
class Member:
    inputs: Inputs
    split: Split


def train_and_predict(
    architecture: Architecture,
    dataset: Dataset,
    members: Sequence[Member],
    epochs: int,
    seed: int,
    progress: Progress,
) -> list[NDArray[np.int64]]:
    """Each member's classes for its test games, as (game, head), when its own epochs are up."""
    torch.manual_seed(seed)
    network = architecture.build(_shape(dataset, len(members)))
    optimiser = _optimiser(network, architecture.l2)
    inputs = torch.tensor([[member.inputs] for member in members])
    last_steps = [ceil(epochs * len(member.split.train) / BATCH) for member in members]
    steps = max(last_steps)
    predictions: dict[int, NDArray[np.int64]] = {}
    for step, rows in enumerate(islice(_batches(members, seed), steps), start=1):
        optimiser.zero_grad()
        torch.autograd.backward(_loss(network(*dataset.batch(inputs, rows)), dataset.labels[rows]))
        optimiser.step()
        if step in last_steps:
            classes = _predict(network, dataset, inputs, members)
            predictions |= {n: classes[n] for n, last in enumerate(last_steps) if last == step}
        progress(step / steps)
    return [predictions[number] for number in range(len(members))]


def _shape(dataset: Dataset, members: int) -> Shape:
    return Shape(
        dataset.vocabularies,
        binary=dataset.binary.shape[-1],
        continuous=dataset.continuous.shape[-1],
        formations=len(dataset.classes[0]),
        members=members,
        width=WIDTH,
    )


def _optimiser(network: nn.Module, l2: float) -> torch.optim.Adam:
    """Adam, with the gradient of Eq. 9's penalty on the fully connected layers."""
    weights = [layer.weight for layer in network.modules() if isinstance(layer, Linear)]
    others = [tensor for tensor in network.parameters() if all(tensor is not w for w in weights)]
    groups = [{"params": weights, "weight_decay": 2 * l2}, {"params": others, "weight_decay": 0}]
    return torch.optim.Adam(groups, lr=LEARNING_RATE, fused=True)


def _batches(members: Sequence[Member], seed: int) -> Iterator[Tensor]:
    """Endless (members, batch) rows: each member passes through its own, reshuffled each time."""
    rng = np.random.default_rng(seed)
    queues = [np.empty(0, dtype=np.int64) for _ in members]
    size = BATCH * ceil(max(len(member.split.train) for member in members) / BATCH)
    while True:
        for number, member in enumerate(members):
            while len(queues[number]) < size:
                queues[number] = np.append(queues[number], rng.permutation(member.split.train))
        yield from torch.tensor(np.array([queue[:size] for queue in queues])).chunk(
            size // BATCH, 1
        )
        queues = [queue[size:] for queue in queues]


def _loss(heads: Sequence[Tensor], labels: Tensor) -> Tensor:
    """Summed over members, so that each learns just as it would alone."""
    losses = [
        functional.cross_entropy(logits.transpose(1, 2), labels[..., head], reduction="sum")
        for head, logits in enumerate(heads)
    ]
    return torch.stack(losses).sum() / BATCH


@torch.no_grad()
def _predict(
    network: nn.Module, dataset: Dataset, inputs: Tensor, members: Sequence[Member]
) -> list[NDArray[np.int64]]:
    tests = [member.split.test for member in members]
    rows = nn.utils.rnn.pad_sequence([torch.tensor(test) for test in tests], batch_first=True)
    heads = network.eval()(*dataset.batch(inputs, rows))
    network.train()
    classes = torch.stack([logits.argmax(-1) for logits in heads], dim=-1).numpy()
    return [classes[number, : len(test)] for number, test in enumerate(tests)]
