"""The selector and MOS as torch modules, which can be fitted."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import torch
from torch import Tensor, nn

from inference.forecast.features import EVIDENCE_WIDTH
from inference.forecast.mos import (
    NORM_EPSILON,
    QUANTITIES,
    AnchoredPass,
    MOSPass,
    MOSSizes,
    ResidualPass,
)
from inference.forecast.networks import MOS_SIZES, Networks
from inference.forecast.selector import SELECTOR_FEATURES

SELECTOR_HIDDEN = (32, 32)
SELECTORS = 4  # Members of the ensemble.
EVIDENCE_HIDDEN = 24  # Units in the layer that weighs a formation's evidence.
EMBEDDING_RANGE = 0.05  # Of the weights at the start.


class Linear(nn.Module):
    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        bound = inputs**-0.5  # As torch.nn.Linear starts.
        self.weight = nn.Parameter(torch.empty(members, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, values: Tensor) -> Tensor:
        """Transposed, as thin layers are quicker with the batch running along each row."""
        return torch.baddbmm(self.bias.mT, self.weight.mT, values.mT).mT


class BatchNorm(nn.Module):
    def __init__(self, members: int, width: int) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(members * width, NORM_EPSILON)

    def forward(self, values: Tensor) -> Tensor:
        members, batch, width = values.shape
        normalised: Tensor = self.norm(values.mT.reshape(1, members * width, batch))
        return normalised.view(members, width, batch).mT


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


class ResidualBlock(ResidualPass[Tensor], nn.Module):
    def __init__(self, members: int, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.first = nn.Sequential(
            Linear(members, inputs, width),
            nn.ReLU(),
            nn.Dropout(dropout),
            BatchNorm(members, width),
        )
        self.second = Linear(members, width, width)
        self.relu = nn.ReLU()


class MOS(MOSPass[Tensor], nn.Module):
    library = torch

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


class AnchoredMOS(AnchoredPass[Tensor], nn.Module):
    anchor: Linear

    def __init__(self, sizes: MOSSizes, evidence: int) -> None:
        super().__init__()
        self.members = sizes.members
        self.mos = MOS(sizes)
        self.anchor = Linear(sizes.members, sizes.continuous, QUANTITIES)
        self.evidence = dense(sizes.members, evidence, EVIDENCE_HIDDEN, 1)
        self.evidence_anchor = Linear(sizes.members, evidence, 1)


class Selector(nn.Module):
    """Gives the log odds that an available player starts, before his rivals are counted."""

    def __init__(self, members: int) -> None:
        super().__init__()
        self.members = members
        self.layers = dense(members, SELECTOR_FEATURES, *SELECTOR_HIDDEN, 1)

    def forward(self, features: Tensor) -> Tensor:
        """From (members, players, features) to (members, players)."""
        odds: Tensor = self.layers(features)[..., 0]
        return odds


class TrainableNetworks(nn.Module):
    """A twin is one more member of each ensemble, the last, which is fitted but never served."""

    def __init__(self, *, with_twin: bool = False) -> None:
        super().__init__()
        self.selector = Selector(SELECTORS + with_twin)
        sizes = replace(MOS_SIZES, members=MOS_SIZES.members + with_twin)
        self.mos = AnchoredMOS(sizes, EVIDENCE_WIDTH)

    def served(self) -> Networks:
        """With a copy of the weights as they stand."""
        return self._part(slice(SELECTORS), slice(MOS_SIZES.members))

    def twin(self) -> Networks:
        return self._part(slice(SELECTORS, None), slice(MOS_SIZES.members, None))

    def _part(self, selectors: slice, members: slice) -> Networks:
        weights = {}
        for prefix, kept in (("selector", selectors), ("mos", members)):
            network = getattr(self, prefix)
            for name, each in network.state_dict(prefix=f"{prefix}.").items():
                if each.ndim:  # Its first axis holds each member's rows in turn.
                    each = each.unflatten(0, (network.members, -1))[kept].flatten(0, 1)
                weights[name] = each.numpy().copy()
        return Networks(weights)
