"""All that is fitted: the segmenter, the selector and MOS, which judges a batch of matches."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import torch
from torch import nn

from inference.evidence import WIDTH
from inference.features import BINARY, VOCABULARIES, Contender, Continuous, Inputs
from inference.forecast import Plan
from inference.league.placement import SHAPES
from inference.league.state import LeagueState
from inference.mos.anchored import QUANTITIES, AnchoredMOS
from inference.mos.network import Shape
from inference.roles.segmenter import PositionSegmenter
from inference.scores import Floats, scaled_grids
from inference.selection import Pool
from inference.selector import Selector

SHAPE = Shape(
    vocabularies=VOCABULARIES,
    binary=BINARY,
    continuous=len(Continuous._fields),
    formations=len(SHAPES),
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
        self.mos = AnchoredMOS(SHAPE, WIDTH)


class Verdicts(NamedTuple):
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
        pool = Pool.gather(state, club, opponent, kickoff, plan)
        return Contender.prepare(state, self.segmenter, pool, pool.odds(self.networks.selector))

    def judge(self, inputs: Inputs) -> Verdicts:
        tensors = (torch.from_numpy(array).expand(SHAPE.members, *array.shape) for array in inputs)
        with torch.inference_mode():
            outputs = self.networks.mos(*tensors)
            outcomes = _both_views(outputs.outcome.double().softmax(-1))
            rates = _both_views(outputs.log_rates.double().exp()).mean(axis=0)
            possession = outputs.possession.double().mean(0).clamp(10, 90).numpy()
            offensive = outputs.style.double().sigmoid().mean(0).numpy()
            formations = outputs.formation.double().softmax(-1).mean(0).numpy()
        return Verdicts(
            scaled_grids(rates, outcomes.mean(axis=0)),
            outcomes,
            (possession[0::2] + 100 - possession[1::2]) / 2,
            (offensive[0::2] + 1 - offensive[1::2]) / 2,
            formations.reshape(-1, 2, len(SHAPES)),
        )


def _both_views(values: torch.Tensor) -> Floats:
    return ((values[:, 0::2] + values[:, 1::2].flip(-1)) / 2).numpy()
