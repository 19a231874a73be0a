"""Layers that hold several independent networks at once, as (members, batch, width) tensors.

Small networks are bound by call overhead, so an ensemble, or every fold of a cross-validation,
costs little more than one network.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import torch
from torch import Tensor, nn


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
        self.table = nn.Parameter(torch.empty(members * total, size).uniform_(-0.05, 0.05))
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
