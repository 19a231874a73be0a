"""MOS with skip connections from the ratings and habits, so that it learns only the residual."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from inference.mos.layers import Linear, dense
from inference.mos.network import MOS, Heads, Shape

RESIDUAL_SCALE = 0.1
POSSESSION_SCALE = 10.0  # Points.
SHARPNESS = 2.2  # Log odds of the offensive style for each POSSESSION_SCALE above a half.
QUANTITIES = 6  # Possession, three outcome logits and two log goal rates.


class Outputs(NamedTuple):
    """Each is (members, batch, ...)."""

    formation: Tensor  # Logits.
    style: Tensor  # The log odds of the offensive style.
    quantities: Tensor
    residuals: Heads  # What the deep layers added to the skip connections.

    @property
    def possession(self) -> Tensor:
        return 50 + POSSESSION_SCALE * self.quantities[..., 0]

    @property
    def outcome(self) -> Tensor:
        return self.quantities[..., 1:4]

    @property
    def log_rates(self) -> Tensor:
        return self.quantities[..., 4:]


class AnchoredMOS(nn.Module):
    """The style head gives possession and how sure that is; the outcome head, goal rates too."""

    def __init__(self, shape: Shape, evidence: int) -> None:
        super().__init__()
        self.members = shape.members
        self.mos = MOS(shape)
        self.anchor = Linear(shape.members, shape.continuous, QUANTITIES)
        self.evidence = dense(shape.members, evidence, 24, 1)
        self.evidence_anchor = Linear(shape.members, evidence, 1)

    def forward(
        self, categorical: Tensor, binary: Tensor, continuous: Tensor, evidence: Tensor
    ) -> Outputs:
        heads = self.mos(categorical, binary, continuous)
        formation, style, outcome = residuals = Heads(*(RESIDUAL_SCALE * head for head in heads))
        quantities = self.anchor(continuous) + torch.cat([style[..., :1], outcome], dim=-1)
        cases = evidence.flatten(1, 2)
        case = (self.evidence(cases) + self.evidence_anchor(cases)).view_as(formation)
        offensive = quantities[..., 0] * SHARPNESS * style[..., 1].exp()
        return Outputs(case + formation, offensive, quantities, residuals)
