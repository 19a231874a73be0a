"""All that is fitted: the segmenter, the selector and MOS, which estimates a batch of matches."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

from inference.football.scores import Floats, scaled_grids
from inference.forecast import Plan
from inference.forecast.features import Contender, Fielder, KnownSide, MatchInputs
from inference.forecast.networks import Networks, sigmoid
from inference.forecast.selection import CandidatePool, Roster
from inference.roles.segmenter import PositionSegmenter
from inference.state.league import LeagueState
from inference.state.placement import ALL_FORMATIONS

POSSESSION_LIMITS = (10, 90)  # Per cent.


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
        self,
        state: LeagueState,
        club: str,
        opponent: str,
        kickoff: datetime,
        plan: Plan,
        roster: Roster | None = None,
    ) -> Contender:
        pool = CandidatePool.gather(state, club, opponent, kickoff, plan, roster)
        return Contender(state=state, **vars(self.fielder(KnownSide.of(state, pool, opponent))))

    def fielder(self, side: KnownSide) -> Fielder:
        odds = side.pool.odds(self.networks.starting_chances(side.pool.features))
        return Fielder.prepare(self.segmenter, side, odds)

    def estimate(self, inputs: MatchInputs) -> MatchEstimates:
        outputs = self.networks.match_outputs(inputs)
        outcomes = _both_views(_softmax(outputs.outcome))
        rates = _both_views(np.exp(outputs.log_rates)).mean(axis=0)
        possession = outputs.possession.mean(axis=0).clip(*POSSESSION_LIMITS)
        offensive = sigmoid(outputs.style).mean(axis=0)
        formations = _softmax(outputs.formation).mean(axis=0)
        return MatchEstimates(
            scaled_grids(rates, outcomes.mean(axis=0)),
            outcomes,
            (possession[0::2] + 100 - possession[1::2]) / 2,
            (offensive[0::2] + 1 - offensive[1::2]) / 2,
            formations.reshape(-1, 2, len(ALL_FORMATIONS)),
        )


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def _both_views(values: Floats) -> Floats:
    return (values[:, 0::2] + values[:, 1::2, ::-1]) / 2
