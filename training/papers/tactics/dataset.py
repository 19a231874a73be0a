"""The paper's game appearance data set (Table 3), as tensors, and its ways of splitting them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold, GroupShuffleSplit, StratifiedGroupKFold
from sklearn.preprocessing import minmax_scale
from torch import Tensor

from inference.football.formations import Formation, Position, Slot, Spot
from inference.football.records import History, Match, Side
from inference.football.scores import points_for, result_of
from inference.forecast import OFFENSIVE_POSSESSION
from inference.roles.archetypes import OFFENSIVE, Role
from inference.roles.profiles import Profiles
from inference.roles.segmenter import PositionSegmenter, RoleSlots
from inference.state.league import LeagueState
from training.replay import replay

# The paper's view of a formation: five lines, each made of its own positions (Tables 13, 14).
FIVE_LINES = (
    (Position.CB, Position.WB),
    (Position.DMF,),
    (Position.CMF,),
    (Position.AMF,),
    (Position.WING, Position.FW),
)
DEFENCE_ROW = 1

STYLES = ("offensive", "defensive")
OUTCOMES = ("win", "draw", "loss")
LEVELS = ("high", "mid", "low")

HEADS = ("formation", "style", "outcome")

FOLDS = 5
REPEATS = 5
CASE_SEASON = 2020


class Scheme(StrEnum):
    HOLD_OUT = "Hold-out"
    K_FOLD = "5-fold"
    STRATIFIED = "Stratified 5-fold"
    REPEATED = "Repeated random"
    CASES = "Table 14"


class InputChoice(IntEnum):
    """A choice of inputs; each indexes the first dimension of a `Dataset`'s tensors."""

    PAPER = 0
    UNSEGMENTED = 1  # Plain positions instead of roles.
    NO_LINEUP = 2
    NO_POSSESSION = 3
    PRE_MATCH = 4  # No possession, the club's previous XI, the opponent's previous season.
    PRE_MATCH_UNSEGMENTED = 5


VALIDATIONS = (Scheme.HOLD_OUT, Scheme.K_FOLD, Scheme.STRATIFIED, Scheme.REPEATED)


@dataclass(frozen=True, slots=True)
class GameAppearance:
    match: int  # Shared by its two sides.
    season: int
    order: int  # 1 for the club's first match of the season.
    club: str
    opponent: str
    opponent_level: str  # By its rank when this season ended.
    earlier_level: str  # By its rank the season before; low for a promoted club.
    roles: tuple[Role, ...]
    earlier_roles: tuple[Role, ...]  # Those of the club's previous XI; empty before its first.
    possession: float
    formation: str  # In five lines.
    style: str
    outcome: str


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


@dataclass(frozen=True, slots=True)
class ValidationSplit:
    scheme: Scheme
    train: NDArray[np.int64]
    test: NDArray[np.int64]


def paper_position(slot: Slot) -> Position:
    """Wing-backs ahead of a back three count as DMF, and wide midfielders as CMF."""
    if slot.spot in (Spot.RWB, Spot.LWB) and slot.row != DEFENCE_ROW:
        return Position.DMF
    return Position.CMF if slot.spot in (Spot.RM, Spot.LM) else slot.spot.position


def five_lines(formation: Formation) -> str:
    """Wingers are forwards here, so 4-2-3-1 is 4-2-0-1-3."""
    counts = Counter(map(paper_position, formation.slots))
    return "-".join(str(sum(counts[position] for position in line)) for line in FIVE_LINES)


def collect_games(history: History, segmenter: PositionSegmenter) -> list[GameAppearance]:
    """A row for every side whose possession, formation and eleven positions are known."""
    state = LeagueState()
    levels = _levels([match for match in history.matches if match.league.has_squads])
    played: Counter[tuple[int, str]] = Counter()
    latest: dict[str, tuple[Role, ...]] = {}
    games = []
    for number, match in enumerate(replay(state, history)):
        for side, other in (match.home, match.away), (match.away, match.home):
            played[match.season, side.club] += 1
            roles = _roles(side, state.profiles, segmenter)
            if not roles or side.formation is None or side.possession is None:
                continue
            game = GameAppearance(
                match=number,
                season=match.season,
                order=played[match.season, side.club],
                club=side.club,
                opponent=other.club,
                opponent_level=levels[match.season, other.club],
                earlier_level=levels.get((match.season - 1, other.club), LEVELS[-1]),
                roles=roles,
                earlier_roles=latest.get(side.club, ()),
                possession=side.possession,
                formation=five_lines(side.formation),
                style=STYLES[side.possession < OFFENSIVE_POSSESSION],
                outcome=OUTCOMES[result_of(side.goals, other.goals)],
            )
            games.append(game)
            latest[side.club] = roles
    return games


def _roles(side: Side, profiles: Profiles, segmenter: PositionSegmenter) -> tuple[Role, ...]:
    """The XI's roles, or none unless all of its positions are known."""
    if side.formation is None:
        return ()
    placed = {entry.slot: entry.player for entry in side.appearances if entry.slot is not None}
    if len(placed) < len(side.formation.slots):
        return ()
    roles = []
    for number, slot in enumerate(side.formation.slots):
        role = segmenter.role(profiles, placed[number], slot.spot.position)
        roles.append(replace(role, position=paper_position(slot)))
    return tuple(roles)


def _levels(matches: Sequence[Match]) -> dict[tuple[int, str], str]:
    """The third of the table in which each club ended each season."""
    rows = [
        (match.season, side.club, points_for(side.goals, other.goals), side.goals - other.goals)
        for match in matches
        for side, other in ((match.home, match.away), (match.away, match.home))
    ]
    played = pd.DataFrame(rows, columns=["season", "club", "points", "margin"])
    table = played.groupby(["season", "club"]).sum()
    seasons = table.sort_values(["points", "margin"], ascending=False).groupby("season")
    thirds = seasons.cumcount() * len(LEVELS) // seasons["points"].transform("size")
    return dict(zip(thirds.index, (LEVELS[third] for third in thirds), strict=True))


def encode(games: Sequence[GameAppearance]) -> Dataset:
    columns = [(game.order, game.season, game.club, game.opponent) for game in games]
    shared = [np.unique(column, return_inverse=True)[1] for column in zip(*columns, strict=True)]
    possession = minmax_scale([[game.possession] for game in games])
    categorical, binary, continuous = [], [], []
    for inputs in InputChoice:
        is_pre_match = inputs in (InputChoice.PRE_MATCH, InputChoice.PRE_MATCH_UNSEGMENTED)
        levels = [game.earlier_level if is_pre_match else game.opponent_level for game in games]
        categorical.append(np.column_stack([*shared, [LEVELS.index(level) for level in levels]]))
        binary.append([SLOTS.fill(_lineup(game, inputs)) for game in games])
        is_hidden = is_pre_match or inputs is InputChoice.NO_POSSESSION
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


def _lineup(game: GameAppearance, inputs: InputChoice) -> Sequence[Role]:
    match inputs:
        case InputChoice.PAPER | InputChoice.NO_POSSESSION:
            return game.roles
        case InputChoice.UNSEGMENTED:
            return _unsegmented(game.roles)
        case InputChoice.NO_LINEUP:
            return ()
        case InputChoice.PRE_MATCH:
            return game.earlier_roles
        case InputChoice.PRE_MATCH_UNSEGMENTED:
            return _unsegmented(game.earlier_roles)


def _unsegmented(roles: Sequence[Role]) -> list[Role]:
    """With one label for everybody, the slots tell positions and nothing else."""
    return [replace(role, label=OFFENSIVE) for role in roles]


def make_splits(games: Sequence[GameAppearance], seed: int) -> list[ValidationSplit]:
    """A match's two sides stay together, since either gives away the other's outcome."""
    splitters = {
        Scheme.K_FOLD: GroupKFold(FOLDS, shuffle=True, random_state=seed),
        Scheme.STRATIFIED: StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed),
        Scheme.REPEATED: GroupShuffleSplit(REPEATS, test_size=1 / FOLDS, random_state=seed),
    }
    outcomes, matches = [game.outcome for game in games], [game.match for game in games]
    splits = [
        ValidationSplit(scheme, train, test)
        for scheme, splitter in splitters.items()
        for train, test in splitter.split(matches, outcomes, matches)
    ]
    seasons = np.array([game.season for game in games])
    for scheme, season in (Scheme.HOLD_OUT, seasons.max()), (Scheme.CASES, CASE_SEASON):
        held_out = seasons == season
        splits.append(ValidationSplit(scheme, np.flatnonzero(~held_out), np.flatnonzero(held_out)))
    return splits


SLOTS = RoleSlots([list(map(paper_position, formation.slots)) for formation in Formation])
