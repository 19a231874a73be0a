"""The small network that reads a player's recent selection, and its inputs."""

import numpy as np
import torch
from torch import Tensor, nn

from inference.formations import Spot
from inference.league.career import PRESENT, RATES, SIGNALS, STARTED, SWITCHED, Career
from inference.league.placement import SPOTS
from inference.mos.layers import dense
from inference.scores import Floats

FEATURES = SIGNALS * len(RATES) + 20
SELECTORS = 3  # Members of the ensemble.
SPECIALISTS = [SPOTS.index(spot) for spot in (Spot.GK, Spot.CB, Spot.ST)]


class Selector(nn.Module):
    """Gives the log odds that an available player starts, before his rivals are counted."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = dense(SELECTORS, FEATURES, 32, 32, 1)

    def forward(self, features: Tensor) -> Tensor:
        """From (members, players, features) to (members, players)."""
        odds: Tensor = self.layers(features)[..., 0]
        return odds

    def chances(self, features: Floats) -> Floats:
        with torch.inference_mode():
            logits = self(torch.from_numpy(features).float().expand(SELECTORS, -1, -1))
        return np.asarray(1 / (1 + np.exp(-logits.mean(0).double().numpy())))


def selector_features(
    careers: list[Career], affinity: Floats, demand: Floats, setting: list[float], is_next: bool
) -> Floats:
    traces = np.array([career.traces for career in careers])
    shares = traces[:, STARTED] / np.maximum(traces[:, PRESENT], 1e-6)
    spots = affinity / affinity.sum(axis=1, keepdims=True)
    crowding = spots @ (spots.T @ traces[:, STARTED, [0, 2]] - demand[:, None])
    own = [
        (
            career.standing,
            career.threat,
            3 * career.is_banned * is_next,
            career.midweek * is_next,
            career.billing or 0.0,
            career.billing is not None,
        )
        for career in careers
    ]
    churn = traces[:, SWITCHED, [0, 3]].sum(axis=0) / 5 - 1
    context = np.tile([*setting, *churn], (len(careers), 1))
    columns = [traces.reshape(len(careers), -1), shares[:, 3:], crowding, own, context]
    return np.hstack([*columns, spots[:, SPECIALISTS]])
