"""The three networks with which the paper compares MOS, and how it trains all four (Table 6)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from inference.forecast.mos import Heads, MOSSizes
from training.fit.networks import Embeddings, Linear, dense
from training.papers.tactics.dataset import Dataset, InputChoice, ValidationSplit

BATCH = 24
LEARNING_RATE = 0.01
L2 = 0.001
WIDTH = 32  # The paper gives none.

OnProgress = Callable[[float], None]  # Told the share of the work that is done.


@dataclass(frozen=True, slots=True)
class Architecture:
    name: str
    build: Callable[[MOSSizes], nn.Module]
    l2: float = L2


@dataclass(frozen=True, slots=True)
class NetworkRun:
    inputs: InputChoice
    split: ValidationSplit


class FeedForward(nn.Module):
    """One input vector, with no residual connection, normalisation or dropout."""

    def __init__(self, shape: MOSSizes) -> None:
        super().__init__()
        self.shape = shape
        inputs = sum(shape.vocabularies) + shape.binary + shape.continuous
        self.layers = dense(shape.members, inputs, shape.width, shape.width, _outputs(shape))

    def forward(self, categorical: Tensor, binary: Tensor, continuous: Tensor) -> Heads[Tensor]:
        joined = torch.cat([_one_hot(categorical, self.shape), binary, continuous], dim=-1)
        return _split(self.layers(joined), self.shape)


class WideAndDeep(nn.Module):
    """Cheng et al. (2016): a linear model of the sparse inputs, added to a deep one of them all."""

    def __init__(self, shape: MOSSizes) -> None:
        super().__init__()
        self.shape = shape
        members, width = shape.members, shape.width
        self.wide = Linear(members, sum(shape.vocabularies) + shape.binary, _outputs(shape))
        self.embeddings = Embeddings(members, shape.vocabularies, shape.embedding)
        self.deep = nn.Sequential(
            dense(members, _embedded(shape), width, width),
            nn.ReLU(),
            nn.Dropout(shape.dropout),
            Linear(members, width, _outputs(shape)),
        )

    def forward(self, categorical: Tensor, binary: Tensor, continuous: Tensor) -> Heads[Tensor]:
        wide = self.wide(torch.cat([_one_hot(categorical, self.shape), binary], dim=-1))
        deep = self.deep(torch.cat([self.embeddings(categorical), binary, continuous], dim=-1))
        return _split(wide + deep, self.shape)


class GatedBlock(nn.Module):
    """Lim et al. (2021): a gate decides how much of a non-linear layer joins the skip."""

    def __init__(self, shape: MOSSizes) -> None:
        super().__init__()
        members, width = shape.members, shape.width
        self.gated = nn.Sequential(
            Linear(members, width, width),
            nn.ELU(),
            Linear(members, width, width),
            nn.Dropout(shape.dropout),
            Linear(members, width, 2 * width),
            nn.GLU(),
        )

    def forward(self, values: Tensor) -> Tensor:
        return functional.layer_norm(values + self.gated(values), values.shape[-1:])


class GatedResidualNetwork(nn.Module):
    def __init__(self, shape: MOSSizes) -> None:
        super().__init__()
        self.shape = shape
        self.embeddings = Embeddings(shape.members, shape.vocabularies, shape.embedding)
        self.layers = nn.Sequential(
            Linear(shape.members, _embedded(shape), shape.width),
            *(GatedBlock(shape) for _ in range(shape.blocks)),
            Linear(shape.members, shape.width, _outputs(shape)),
        )

    def forward(self, categorical: Tensor, binary: Tensor, continuous: Tensor) -> Heads[Tensor]:
        joined = torch.cat([self.embeddings(categorical), binary, continuous], dim=-1)
        return _split(self.layers(joined), self.shape)


def _one_hot(categorical: Tensor, shape: MOSSizes) -> Tensor:
    starts = torch.tensor([0, *shape.vocabularies[:-1]]).cumsum(0)
    blank = torch.zeros(*categorical.shape[:-1], sum(shape.vocabularies))
    return blank.scatter_(-1, categorical + starts, 1.0)


def _embedded(shape: MOSSizes) -> int:
    return len(shape.vocabularies) * shape.embedding + shape.binary + shape.continuous


def _outputs(shape: MOSSizes) -> int:
    return shape.formations + shape.styles + shape.outcomes


def _split(logits: Tensor, shape: MOSSizes) -> Heads[Tensor]:
    return Heads(*torch.split(logits, [shape.formations, shape.styles, shape.outcomes], dim=-1))


def train_and_predict(
    architecture: Architecture,
    dataset: Dataset,
    members: Sequence[NetworkRun],
    epochs: int,
    seed: int,
    progress: OnProgress,
) -> list[NDArray[np.int64]]:
    """Trains one network for each run, all at once, as the members of an ensemble.

    Gives each one's classes for its test games, as (game, head), when its own epochs are up.
    """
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


def _shape(dataset: Dataset, members: int) -> MOSSizes:
    return MOSSizes(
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


def _batches(members: Sequence[NetworkRun], seed: int) -> Iterator[Tensor]:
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
    network: nn.Module, dataset: Dataset, inputs: Tensor, members: Sequence[NetworkRun]
) -> list[NDArray[np.int64]]:
    tests = [member.split.test for member in members]
    rows = nn.utils.rnn.pad_sequence([torch.tensor(test) for test in tests], batch_first=True)
    heads = network.eval()(*dataset.batch(inputs, rows))
    network.train()
    classes = torch.stack([logits.argmax(-1) for logits in heads], dim=-1).numpy()
    return [classes[number, : len(test)] for number, test in enumerate(tests)]
