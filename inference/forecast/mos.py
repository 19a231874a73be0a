"""The Multi-Output model for Soccer, as Lee & Jung's Figure 3 draws it.

Its layers hold several independent networks at once, as (members, batch, width) tensors. Small
networks are bound by call overhead, so an ensemble, or every fold of a cross-validation, costs
little more than one network.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn


@dataclass(frozen=True, slots=True)
class MOSSizes:
    """The sizes of a MOS; the defaults are the paper's, where it gives them."""

    vocabularies: tuple[int, ...]
    binary: int
    continuous: int
    formations: int
    styles: int = 2
    outcomes: int = 3
    members: int = 1
    embedding: int = 16
    width: int = 64
    blocks: int = 2
    dropout: float = 0.2


EMBEDDING_RANGE = 0.05  # Of the weights at the start.


class Linear(nn.Module):
    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        bound = inputs**-0.5  # As torch.nn.Linear starts.
        self.weight = nn.Parameter(torch.empty(members, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, values: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, values, self.weight)


class BatchNorm(nn.Module):
    def __init__(self, members: int, width: int) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(members * width)

    def forward(self, values: Tensor) -> Tensor:
        members, batch, width = values.shape
        normalised: Tensor = self.norm(values.transpose(0, 1).reshape(batch, members * width))
        return normalised.view(batch, members, width).transpose(0, 1)


class Embeddings(nn.Module):
    """Equation 3: one vector for each categorical input, side by side."""

    starts: Tensor

    def __init__(self, members: int, vocabularies: Sequence[int], size: int) -> None:
        super().__init__()
        *starts, total = accumulate(vocabularies, initial=0)
        self.table = nn.Parameter(
            torch.empty(members * total, size).uniform_(-EMBEDDING_RANGE, EMBEDDING_RANGE)
        )
        offsets = torch.arange(members).view(-1, 1, 1) * total + torch.tensor(starts)
        self.register_buffer("starts", offsets, persistent=False)

    def forward(self, categories: Tensor) -> Tensor:
        return nn.functional.embedding(categories + self.starts, self.table).flatten(2)


def dense(members: int, *widths: int) -> nn.Sequential:
    """Fully connected layers, with a ReLU between each and the next."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [Linear(members, inputs, outputs), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


class ResidualBlock(nn.Module):
    """Equations 7 and 8."""

    def __init__(self, members: int, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.first = nn.Sequential(
            Linear(members, inputs, width),
            nn.ReLU(),
            nn.Dropout(dropout),
            BatchNorm(members, width),
        )
        self.second = Linear(members, width, width)

    def forward(self, values: Tensor) -> Tensor:
        first: Tensor = self.first(values)
        return first + torch.relu(self.second(first))


class Heads(NamedTuple):
    """Each head's output before its softmax, as (members, batch, classes)."""

    formation: Tensor
    style: Tensor
    outcome: Tensor


class MOS(nn.Module):
    """Every input is (members, batch, features), so each member can have a batch of its own."""

    def __init__(self, sizes: MOSSizes) -> None:
        super().__init__()
        members, width = sizes.members, sizes.width
        self.embeddings = Embeddings(members, sizes.vocabularies, sizes.embedding)
        self.binary = Linear(members, sizes.binary, width)
        self.continuous = dense(members, sizes.continuous, width, width, width)
        joined = len(sizes.vocabularies) * sizes.embedding + 2 * width
        inputs = [joined] + [width] * (sizes.blocks - 1)
        self.blocks = nn.Sequential(
            *(ResidualBlock(members, size, width, sizes.dropout) for size in inputs)
        )
        self.formation = dense(members, width, width, sizes.formations)
        self.style = dense(members, width, width, sizes.styles)
        self.outcome = dense(members, width, width, width, width, sizes.outcomes)

    def forward(self, categorical: Tensor, binary: Tensor, continuous: Tensor) -> Heads:
        parts = self.embeddings(categorical), self.binary(binary), self.continuous(continuous)
        shared = self.blocks(torch.cat(parts, dim=-1))  # Equation 5.
        return Heads(self.formation(shared), self.style(shared), self.outcome(shared))
