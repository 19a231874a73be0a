"""What each player adds to his side, learned from how the odds and the ball move with the XI."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from inference.football.formations import PLAYERS
from inference.football.scores import Floats
from inference.state.career import Career
from inference.state.crowd import NO_FOLLOWING
from inference.state.squads import Squads

Shares = Mapping[int, float]  # By player: 1 if he starts, else his chance or habit of starting.

USUAL_RATE = 0.1  # How far each match moves the usual XI towards its own.
FORGOTTEN_SHARE = 0.01
# A player's worth before the odds have shown it, fitted on the seasons up to 2022-23.
STANDING_WORTH = 0.027  # Edge of an ever-present over a player who never starts.
THREAT_WORTH = 0.02  # Edge for each expected goal or assist per 90 above the ordinary.
PREMIUM_WORTH = 0.009  # Edge for each million of fantasy price.
FOLLOWING_WORTH = 0.0065  # Edge for each unit of log ownership.
EDGE_RATE = 0.024  # The share of a surprise that goes to a player who came in.
POSSESSION_RATE = 0.01
WORTH_MEMORY = 0.995


class Worth(NamedTuple):
    edge: float = 0.0
    possession: float = 0.0


NO_WORTH = Worth()


@dataclass
class PlayerValues:
    learned: dict[int, Worth] = field(default_factory=dict)
    usual: dict[str, dict[int, float]] = field(default_factory=dict)  # The XI that is rated.

    def worth(self, career: Career) -> Worth:
        return Worth(*self._worth(career))

    def worths(self, careers: Iterable[Career]) -> Floats:
        """A Worth in each row."""
        return np.array([self._worth(career) for career in careers])

    def _worth(self, career: Career) -> tuple[float, float]:
        edge, possession = self.learned.get(career.player.code, NO_WORTH)
        prior = STANDING_WORTH * career.standing + THREAT_WORTH * career.threat
        crowd = career.known_crowd
        prior += PREMIUM_WORTH * crowd.premium + FOLLOWING_WORTH * (crowd.following - NO_FOLLOWING)
        return prior + edge, possession

    def total(self, shares: Shares, squads: Squads) -> Worth:
        edge = possession = 0.0
        for player, share in shares.items():
            own_edge, own_possession = self._worth(squads.career(player))
            edge += share * own_edge
            possession += share * own_possession
        return Worth(edge, possession)

    def changes(self, club: str, starters: Iterable[int]) -> dict[int, float]:
        """How an XI differs from the club's usual one."""
        shares = dict.fromkeys(starters, 1.0)
        usual = self.usual.get(club) or shares
        return {player: shares.get(player, 0) - usual.get(player, 0) for player in usual | shares}

    def observe(self, club: str, changes: Shares, surprise: Worth) -> None:
        """Credit a surprise to those who came in, and debit those who were left out."""
        usual = self.usual.get(club) or dict.fromkeys(changes, 1.0)
        for player, change in changes.items():
            edge, possession = self.learned.get(player, NO_WORTH)
            self.learned[player] = Worth(
                WORTH_MEMORY * edge + EDGE_RATE * change * surprise.edge,
                WORTH_MEMORY * possession + POSSESSION_RATE * change * surprise.possession,
            )
            usual[player] = usual.get(player, 0) + USUAL_RATE * change
        kept = {player: share for player, share in usual.items() if share > FORGOTTEN_SHARE}
        scale = PLAYERS / sum(kept.values())
        self.usual[club] = {player: share * scale for player, share in kept.items()}
