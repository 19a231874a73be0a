"""Games as tensors: the paper's inputs, and the same with parts taken away."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
import torch
from sklearn.preprocessing import minmax_scale
from torch import Tensor

from inference.roles.role import OFFENSIVE, Role
from training.paper.games import LEVELS, OUTCOMES, STYLES, Game
from training.paper.notation import SLOTS

HEADS = ("formation", "style", "outcome")


class Inputs(IntEnum):
    """A choice of inputs; each indexes the first dimension of a `Dataset`'s tensors."""

    PAPER = 0
    UNSEGMENTED = 1  # Plain positions instead of roles.
    NO_LINEUP = 2
    NO_POSSESSION = 3
    PRE_MATCH = 4  # No possession, the club's previous XI, the opponent's previous season.
    PRE_MATCH_UNSEGMENTED = 5


@dataclass(frozen=True, slots=True)
class Dataset:
    """Inputs as (choice of inputs, game, feature), and labels as (game, head)."""

    categorical: Tensor
    binary: Tensor
    continuous: Tensor
    vocabularies: tuple[int, ...]
    labels: Tensor
    classes: tuple[tuple[str, ...], ...]  # For each of `HEADS`.

    def batch(self, inputs: Tensor, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each member's rows, (members, batch), under its choice of inputs, (members, 1)."""
        return (
            self.categorical[inputs, rows],
            self.binary[inputs, rows],
            self.continuous[inputs, rows],
        )


def encode(games: Sequence[Game]) -> Dataset:
    columns = [(game.order, game.season, game.club, game.opponent) for game in games]
    shared = [np.unique(column, return_inverse=True)[1] for column in zip(*columns, strict=True)]
    possession = minmax_scale([[game.possession] for game in games])
    categorical, binary, continuous = [], [], []
    for inputs in Inputs:
        is_pre_match = inputs in (Inputs.PRE_MATCH, Inputs.PRE_MATCH_UNSEGMENTED)
        levels = [game.earlier_level if is_pre_match else game.opponent_level for game in games]
        categorical.append(np.column_stack([*shared, [LEVELS.index(level) for level in levels]]))
        binary.append([SLOTS.fill(_lineup(game, inputs)) for game in games])
        is_hidden = is_pre_match or inputs is Inputs.NO_POSSESSION
        continuous.append(np.zeros_like(possession) if is_hidden else possession)
    classes = tuple(sorted({game.formation for game in games})), STYLES, OUTCOMES
    labels = [
        [names.index(getattr(game, head)) for head, names in zip(HEADS, classes, strict=True)]
        for game in games
    ]
    return Dataset(
        torch.tensor(np.array(categorical)),
        torch.tensor(np.array(binary)),
        torch.tensor(np.array(continuous), dtype=torch.float32),
        (*(int(codes.max()) + 1 for codes in shared), len(LEVELS)),
        torch.tensor(labels),
        classes,
    )


def _lineup(game: Game, inputs: Inputs) -> Sequence[Role]:
    match inputs:
        case Inputs.PAPER | Inputs.NO_POSSESSION:
            return game.roles
        case Inputs.UNSEGMENTED:
            return _unsegmented(game.roles)
        case Inputs.NO_LINEUP:
            return ()
        case Inputs.PRE_MATCH:
            return game.earlier_roles
        case Inputs.PRE_MATCH_UNSEGMENTED:
            return _unsegmented(game.earlier_roles)


def _unsegmented(roles: Sequence[Role]) -> list[Role]:
    """With one label for everybody, the slots tell positions and nothing else."""
    return [replace(role, label=OFFENSIVE) for role in roles]
