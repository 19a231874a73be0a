"""MOS's inputs for a coming match, from what is known before kick-off."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from inference.evidence import formation_evidence, likeliest_fits
from inference.forecast import Plan
from inference.formations import Formation, Slot
from inference.league.placement import AT_HOME, SHAPES, SLOT_SPOTS
from inference.league.ratings import mismatch
from inference.league.state import LeagueState
from inference.league.values import Worth
from inference.roles.role import Role
from inference.roles.segmenter import PositionSegmenter
from inference.roles.slots import ROLE_SLOTS, role_slots
from inference.scores import Floats
from inference.selection import Pool

MISFIT_EDGE = 0.012  # For each unit of log affinity that a player is out of position; set by hand.
SEASON_PHASES = (3, 19, 33)  # Matches played.
VOCABULARIES = (3, 3, len(SEASON_PHASES) + 1, len(SHAPES), len(SHAPES))
BINARY = 2 * len(ROLE_SLOTS) + 1


class Continuous(NamedTuple):
    """From one side's view; gaps are its value less its opponent's."""

    edge: float
    lineup_edge: float
    venue: float
    tempo: float
    mismatch: float
    possession: float
    lineup_possession: float
    rest: float
    quality: float
    stakes: float


@dataclass(frozen=True, eq=False)
class Team:
    """One side as MOS sees it."""

    pool: Pool
    chances: Floats
    formation: Formation  # As asked, or else a first guess, which places the XI in role slots.
    rows: np.ndarray  # Of the pool, slot by slot.
    roles: tuple[Role, ...]
    worth: Worth  # Against the club's usual XI.


@dataclass(frozen=True, eq=False)
class Contender:
    """One club in one match, ready to field any XI."""

    state: LeagueState
    segmenter: PositionSegmenter
    pool: Pool
    odds: Floats
    plain_chances: Floats  # With nothing asked.
    worths: Floats  # A Worth for each row of the pool.
    usual: Floats  # The Worth of the XI that the ratings describe.

    @classmethod
    def prepare(
        cls, state: LeagueState, segmenter: PositionSegmenter, pool: Pool, odds: Floats
    ) -> Self:
        chances = pool.chances(odds, Plan())
        worths = np.array([state.values.worth(career) for career in pool.careers])
        shares = state.values.usual.get(pool.club)
        usual = np.array(state.values.total(shares, state.squads)) if shares else chances @ worths
        return cls(state, segmenter, pool, odds, chances, worths, usual)

    def plan(self, plan: Plan, opponent: str) -> tuple[Team, Floats]:
        """The team under a plan, and the evidence for each formation."""
        chances = self.plain_chances if plan == Plan() else self.pool.chances(self.odds, plan)
        fit = likeliest_fits(self.pool, chances)
        guess = SHAPES[np.argmax(np.log(self.state.habits.usual(self.pool.club)) + fit / 2)]
        formation = plan.formation or guess
        team = self.field(formation, self.pool.pick(formation, chances, plan), chances)
        return team, formation_evidence(self.state, self.pool, opponent, chances, fit)

    def field(self, formation: Formation, rows: np.ndarray, chances: Floats) -> Team:
        edge, possession = chances @ self.worths - self.usual
        affinity = self.pool.affinity[rows, SLOT_SPOTS[SHAPES.index(formation)]]
        misfit = np.minimum(np.log(affinity / AT_HOME), 0).sum()
        worth = Worth(edge + MISFIT_EDGE * misfit, possession)
        roles = tuple(map(self.role, rows.tolist(), formation.slots))
        return Team(self.pool, chances, formation, rows, roles, worth)

    def role(self, row: int, slot: Slot) -> Role:
        player = self.pool.careers[row].player.code
        return self.segmenter.role(self.state.profiles, player, slot.spot.position)


class Inputs(NamedTuple):
    """A row for each side's view: the home side's of a match, then the away side's."""

    categorical: np.ndarray
    binary: np.ndarray
    continuous: np.ndarray
    evidence: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["Inputs"]) -> "Inputs":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def match_inputs(state: LeagueState, home: Team, away: Team, evidence: Sequence[Floats]) -> Inputs:
    views = (home, away, 1), (away, home, -1)
    home_slots, away_slots = role_slots(home.roles), role_slots(away.roles)
    binary = np.concatenate([home_slots, away_slots, [1], away_slots, home_slots, [0]])
    return Inputs(
        np.array([_categorical(state, own, other) for own, other, _ in views]),
        binary.reshape(2, -1).astype(np.float32),
        np.array([_continuous(state, *view) for view in views], dtype=np.float32),
        np.array(evidence, dtype=np.float32),
    )


def _categorical(state: LeagueState, own: Team, other: Team) -> list[int]:
    played = state.ratings.clubs[own.pool.club].played * (not own.pool.is_opener)
    return [
        state.ratings.level(own.pool.club),
        state.ratings.level(other.pool.club),
        sum(played >= start for start in SEASON_PHASES),
        SHAPES.index(own.formation),
        SHAPES.index(other.formation),
    ]


def _continuous(state: LeagueState, own: Team, other: Team, venue: int) -> Continuous:
    ratings = state.ratings
    home, away = (own.pool.club, other.pool.club)[::venue]
    pairing = home, away
    edge = venue * ratings.strength.expect(*pairing)
    lineup_edge = own.worth.edge - other.worth.edge
    return Continuous(
        edge=edge,
        lineup_edge=lineup_edge,
        venue=venue,
        tempo=5 * (ratings.tempo.expect(*pairing) - math.log(2.75)),
        mismatch=5 * mismatch(edge + lineup_edge),
        possession=venue * ratings.possession.expect(*pairing) / 10,
        lineup_possession=(own.worth.possession - other.worth.possession) / 10,
        rest=own.pool.rest - other.pool.rest,
        quality=sum(ratings.strength[club] for club in pairing),
        stakes=ratings.stakes(own.pool.club) - ratings.stakes(other.pool.club),
    )
