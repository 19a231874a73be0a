"""MOS as the paper's Figure 3 draws it."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from inference.mos.layers import Embeddings, Linear, ResidualBlock, dense


@dataclass(frozen=True, slots=True)
class Shape:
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


class Heads(NamedTuple):
    """Each head's output before its softmax, as (members, batch, classes)."""

    formation: Tensor
    style: Tensor
    outcome: Tensor


class MOS(nn.Module):
    """Every input is (members, batch, features), so each member can have a batch of its own."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        members, width = shape.members, shape.width
        self.embeddings = Embeddings(members, shape.vocabularies, shape.embedding)
        self.binary = Linear(members, shape.binary, width)
        self.continuous = dense(members, shape.continuous, width, width, width)
        joined = len(shape.vocabularies) * shape.embedding + 2 * width
        inputs = [joined] + [width] * (shape.blocks - 1)
        self.blocks = nn.Sequential(
            *(ResidualBlock(members, size, width, shape.dropout) for size in inputs)
        )
        self.formation = dense(members, width, width, shape.formations)
        self.style = dense(members, width, width, shape.styles)
        self.outcome = dense(members, width, width, width, width, shape.outcomes)

    def forward(self, categorical: Tensor, binary: Tensor, continuous: Tensor) -> Heads:
        parts = self.embeddings(categorical), self.binary(binary), self.continuous(continuous)
        shared = self.blocks(torch.cat(parts, dim=-1))  # Equation 5.
        return Heads(self.formation(shared), self.style(shared), self.outcome(shared))
