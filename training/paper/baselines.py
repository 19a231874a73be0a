"""The three networks with which the paper compares MOS, stacked as MOS is."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from inference.mos.layers import Embeddings, Linear, dense
from inference.mos.network import Heads, Shape


class FeedForward(nn.Module):
    """One input vector, with no residual connection, normalisation or dropout."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        inputs = sum(shape.vocabularies) + shape.binary + shape.continuous
        self.layers = dense(shape.members, inputs, shape.width, shape.width, _outputs(shape))

    def forward(self, categorical: Tensor, binary: Tensor, continuous: Tensor) -> Heads:
        joined = torch.cat([_one_hot(categorical, self.shape), binary, continuous], dim=-1)
        return _split(self.layers(joined), self.shape)


class WideAndDeep(nn.Module):
    """Cheng et al. (2016): a linear model of the sparse inputs, added to a deep one of them all."""

    def __init__(self, shape: Shape) -> None:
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

    def forward(self, categorical: Tensor, binary: Tensor, continuous: Tensor) -> Heads:
        wide = self.wide(torch.cat([_one_hot(categorical, self.shape), binary], dim=-1))
        deep = self.deep(torch.cat([self.embeddings(categorical), binary, continuous], dim=-1))
        return _split(wide + deep, self.shape)


class GatedBlock(nn.Module):
    """Lim et al. (2021): a gate decides how much of a non-linear layer joins the skip."""

    def __init__(self, shape: Shape) -> None:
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
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.embeddings = Embeddings(shape.members, shape.vocabularies, shape.embedding)
        self.layers = nn.Sequential(
            Linear(shape.members, _embedded(shape), shape.width),
            *(GatedBlock(shape) for _ in range(shape.blocks)),
            Linear(shape.members, shape.width, _outputs(shape)),
        )

    def forward(self, categorical: Tensor, binary: Tensor, continuous: Tensor) -> Heads:
        joined = torch.cat([self.embeddings(categorical), binary, continuous], dim=-1)
        return _split(self.layers(joined), self.shape)


def _one_hot(categorical: Tensor, shape: Shape) -> Tensor:
    starts = torch.tensor([0, *shape.vocabularies[:-1]]).cumsum(0)
    blank = torch.zeros(*categorical.shape[:-1], sum(shape.vocabularies))
    return blank.scatter_(-1, categorical + starts, 1.0)


def _embedded(shape: Shape) -> int:
    return len(shape.vocabularies) * shape.embedding + shape.binary + shape.continuous


def _outputs(shape: Shape) -> int:
    return shape.formations + shape.styles + shape.outcomes


def _split(logits: Tensor, shape: Shape) -> Heads:
    return Heads(*torch.split(logits, [shape.formations, shape.styles, shape.outcomes], dim=-1))
