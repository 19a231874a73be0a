"""All that is fitted: the segmenter, the selector and MOS, which estimates a batch of matches."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Self

import safetensors.torch
import torch
from torch import Tensor, nn

from inference.football.scores import EVEN_POSSESSION, Floats, scaled_grids
from inference.forecast import Plan
from inference.forecast.features import (
    BINARY,
    EVIDENCE_WIDTH,
    VOCABULARIES,
    Contender,
    Continuous,
    MatchInputs,
)
from inference.forecast.mos import MOS, Heads, Linear, MOSSizes, dense
from inference.forecast.selection import CandidatePool
from inference.forecast.selector import Selector
from inference.roles.segmenter import PositionSegmenter
from inference.state.league import LeagueState
from inference.state.placement import ALL_FORMATIONS

RESIDUAL_SCALE = 0.1
POSSESSION_SCALE = 10.0  # Points.
SHARPNESS = 2.2  # Log odds of the offensive style for each POSSESSION_SCALE above a half.
POSSESSION_LIMITS = (10, 90)  # Per cent.
EVIDENCE_HIDDEN = 24  # Units in the layer that weighs a formation's evidence.
QUANTITIES = 6  # Possession, three outcome logits and two log goal rates.

MOS_SIZES = MOSSizes(
    vocabularies=VOCABULARIES,
    binary=BINARY,
    continuous=len(Continuous._fields),
    formations=len(ALL_FORMATIONS),
    outcomes=QUANTITIES - 1,
    members=6,
    embedding=4,
    width=32,
    dropout=0.1,
)


class Networks(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.selector = Selector()
        self.mos = AnchoredMOS(MOS_SIZES, EVIDENCE_WIDTH)

    @classmethod
    def from_bytes(cls, weights: bytes) -> Self:
        networks = cls()
        networks.load_state_dict(safetensors.torch.load(weights))
        return networks.eval()

    def to_bytes(self) -> bytes:
        return safetensors.torch.save(self.state_dict())


class MatchEstimates(NamedTuple):
    """A row for each match, from the home side, averaged over both sides' views."""

    grids: Floats
    member_outcomes: Floats  # (members, matches, 3): how far the ensemble agrees.
    possession: Floats
    offensive: Floats
    formations: Floats  # (matches, 2, formations): the home side's, then the away side's.


@dataclass(frozen=True, eq=False)
class Model:
    segmenter: PositionSegmenter
    networks: Networks

    def contender(
        self, state: LeagueState, club: str, opponent: str, kickoff: datetime, plan: Plan
    ) -> Contender:
        pool = CandidatePool.gather(state, club, opponent, kickoff, plan)
        return Contender.prepare(state, self.segmenter, pool, pool.odds(self.networks.selector))

    def estimate(self, inputs: MatchInputs) -> MatchEstimates:
        tensors = (
            torch.from_numpy(array).expand(MOS_SIZES.members, *array.shape) for array in inputs
        )
        with torch.inference_mode():
            outputs = self.networks.mos(*tensors)
            outcomes = _both_views(outputs.outcome.double().softmax(-1))
            rates = _both_views(outputs.log_rates.double().exp()).mean(axis=0)
            possession = outputs.possession.double().mean(0).clamp(*POSSESSION_LIMITS).numpy()
            offensive = outputs.style.double().sigmoid().mean(0).numpy()
            formations = outputs.formation.double().softmax(-1).mean(0).numpy()
        return MatchEstimates(
            scaled_grids(rates, outcomes.mean(axis=0)),
            outcomes,
            (possession[0::2] + 100 - possession[1::2]) / 2,
            (offensive[0::2] + 1 - offensive[1::2]) / 2,
            formations.reshape(-1, 2, len(ALL_FORMATIONS)),
        )


class AnchoredOutputs(NamedTuple):
    """Each is (members, batch, ...)."""

    formation: Tensor  # Logits.
    style: Tensor  # The log odds of the offensive style.
    quantities: Tensor
    residuals: Heads  # What the deep layers added to the skip connections.

    @property
    def possession(self) -> Tensor:
        return EVEN_POSSESSION + POSSESSION_SCALE * self.quantities[..., 0]

    @property
    def outcome(self) -> Tensor:
        return self.quantities[..., 1:4]

    @property
    def log_rates(self) -> Tensor:
        return self.quantities[..., 4:]


class AnchoredMOS(nn.Module):
    """MOS with skip connections from the ratings and habits, so that it learns only the residual.

    The style head gives possession and how sure that is; the outcome head, goal rates too.
    """

    def __init__(self, sizes: MOSSizes, evidence: int) -> None:
        super().__init__()
        self.members = sizes.members
        self.mos = MOS(sizes)
        self.anchor = Linear(sizes.members, sizes.continuous, QUANTITIES)
        self.evidence = dense(sizes.members, evidence, EVIDENCE_HIDDEN, 1)
        self.evidence_anchor = Linear(sizes.members, evidence, 1)

    def forward(
        self, categorical: Tensor, binary: Tensor, continuous: Tensor, evidence: Tensor
    ) -> AnchoredOutputs:
        heads = self.mos(categorical, binary, continuous)
        formation, style, outcome = residuals = Heads(*(RESIDUAL_SCALE * head for head in heads))
        quantities = self.anchor(continuous) + torch.cat([style[..., :1], outcome], dim=-1)
        cases = evidence.flatten(1, 2)
        case = (self.evidence(cases) + self.evidence_anchor(cases)).view_as(formation)
        offensive = quantities[..., 0] * SHARPNESS * style[..., 1].exp()
        return AnchoredOutputs(case + formation, offensive, quantities, residuals)


def _both_views(values: torch.Tensor) -> Floats:
    return ((values[:, 0::2] + values[:, 1::2].flip(-1)) / 2).numpy()
