"""MOS's inputs for a coming match, from what is known before kick-off."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from inference.football.formations import Formation, Slot
from inference.football.scores import Floats
from inference.forecast import Plan
from inference.forecast.selection import CandidatePool
from inference.roles.archetypes import Role
from inference.roles.segmenter import ROLE_SLOTS, PositionSegmenter, role_slots
from inference.state.career import SHAPE_MEMORY
from inference.state.habits import BACK_THREES, USUAL
from inference.state.league import LeagueState
from inference.state.placement import AT_HOME, SHAPES, SLOT_SPOTS, SPOT_COUNTS, fits
from inference.state.player_values import Worth
from inference.state.ratings import mismatch

MISFIT_EDGE = 0.012  # For each unit of log affinity that a player is out of position; set by hand.
SEASON_PHASES = (3, 19, 33)  # Matches played.
VOCABULARIES = (3, 3, len(SEASON_PHASES) + 1, len(SHAPES), len(SHAPES))
BINARY = 2 * len(ROLE_SLOTS) + 1

EVIDENCE_WIDTH = 25
WORST_FIT = -12.0
BACK_FIVES = np.array([shape.startswith("5") for shape in SHAPES], dtype=float)
SAME_DEFENCE = (BACK_THREES[:, None] == BACK_THREES).astype(float)
DISTANCES = np.abs(SPOT_COUNTS[:, None] - SPOT_COUNTS).sum(axis=2) / 10


@dataclass(frozen=True, eq=False)
class FieldedTeam:
    """One side as MOS sees it."""

    pool: CandidatePool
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
    pool: CandidatePool
    odds: Floats
    plain_chances: Floats  # With nothing asked.
    worths: Floats  # A Worth for each row of the pool.
    usual: Floats  # The Worth of the XI that the ratings describe.

    @classmethod
    def prepare(
        cls, state: LeagueState, segmenter: PositionSegmenter, pool: CandidatePool, odds: Floats
    ) -> Self:
        chances = pool.chances(odds, Plan())
        worths = np.array([state.values.worth(career) for career in pool.careers])
        shares = state.values.usual.get(pool.club)
        usual = np.array(state.values.total(shares, state.squads)) if shares else chances @ worths
        return cls(state, segmenter, pool, odds, chances, worths, usual)

    def plan(self, plan: Plan, opponent: str) -> tuple[FieldedTeam, Floats]:
        """The team under a plan, and the evidence for each formation."""
        chances = self.plain_chances if plan == Plan() else self.pool.chances(self.odds, plan)
        fit = likeliest_fits(self.pool, chances)
        guess = SHAPES[np.argmax(np.log(self.state.habits.usual(self.pool.club)) + fit / 2)]
        formation = plan.formation or guess
        team = self.field(formation, self.pool.pick(formation, chances, plan), chances)
        return team, formation_evidence(self.state, self.pool, opponent, chances, fit)

    def field(self, formation: Formation, rows: np.ndarray, chances: Floats) -> FieldedTeam:
        edge, possession = chances @ self.worths - self.usual
        affinity = self.pool.affinity[rows, SLOT_SPOTS[SHAPES.index(formation)]]
        misfit = np.minimum(np.log(affinity / AT_HOME), 0).sum()
        worth = Worth(edge + MISFIT_EDGE * misfit, possession)
        roles = tuple(map(self.role, rows.tolist(), formation.slots))
        return FieldedTeam(self.pool, chances, formation, rows, roles, worth)

    def role(self, row: int, slot: Slot) -> Role:
        player = self.pool.careers[row].player.code
        return self.segmenter.role(self.state.profiles, player, slot.spot.position)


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


class MatchInputs(NamedTuple):
    """A row for each side's view: the home side's of a match, then the away side's."""

    categorical: np.ndarray
    binary: np.ndarray
    continuous: np.ndarray
    evidence: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["MatchInputs"]) -> "MatchInputs":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def match_inputs(
    state: LeagueState, home: FieldedTeam, away: FieldedTeam, evidence: Sequence[Floats]
) -> MatchInputs:
    views = (home, away, 1), (away, home, -1)
    home_slots, away_slots = role_slots(home.roles), role_slots(away.roles)
    binary = np.concatenate([home_slots, away_slots, [1], away_slots, home_slots, [0]])
    return MatchInputs(
        np.array([_categorical(state, own, other) for own, other, _ in views]),
        binary.reshape(2, -1).astype(np.float32),
        np.array([_continuous(state, *view) for view in views], dtype=np.float32),
        np.array(evidence, dtype=np.float32),
    )


def _categorical(state: LeagueState, own: FieldedTeam, other: FieldedTeam) -> list[int]:
    played = state.ratings.clubs[own.pool.club].played * (not own.pool.is_opener)
    return [
        state.ratings.level(own.pool.club),
        state.ratings.level(other.pool.club),
        sum(played >= start for start in SEASON_PHASES),
        SHAPES.index(own.formation),
        SHAPES.index(other.formation),
    ]


def _continuous(state: LeagueState, own: FieldedTeam, other: FieldedTeam, venue: int) -> Continuous:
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


def likeliest_fits(pool: CandidatePool, chances: Floats) -> Floats:
    """How well the likeliest keeper and ten outfield players fill each formation; 0 is best."""
    keepers = pool.keepers
    outfield = np.argsort(np.where(keepers, 1, -chances), kind="stable")[:10]
    fit = fits(pool.affinity[[np.argmax(chances * keepers), *outfield]])
    relative: Floats = np.maximum(fit - fit.max(), WORST_FIT)
    return relative


def formation_evidence(
    state: LeagueState, pool: CandidatePool, opponent: str, chances: Floats, fit: Floats
) -> Floats:
    """One row for each formation."""
    habits, habit = state.habits, state.habits[pool.club]
    shares = habits.shares(habit.traces)
    back_three = habits.plays_back_three(opponent)
    contexts = np.array(
        [habit.by_level[state.ratings.level(opponent)], habit.by_defence[round(back_three)]]
    )
    in_context = contexts + 0.3 * shares[USUAL]
    spots = chances @ (pool.affinity / pool.affinity.sum(axis=1, keepdims=True))
    columns = [
        *np.log(shares) / 4,
        *habit.traces[:2],
        np.log(habits.league) / 4,
        *np.log(in_context / in_context.sum(axis=1, keepdims=True) / shares[USUAL]),
        fit / 4,
        np.abs(SPOT_COUNTS - spots).sum(axis=1) / 5 - 1,
        *_company(pool, chances),
        SAME_DEFENCE @ shares[1],
        DISTANCES @ shares[1],
        BACK_THREES,
        BACK_FIVES,
    ]
    strength = state.ratings.strength
    setting = [
        float((chances == 1).sum() / 11),
        habit.changes,
        np.sign(habit.last_margin),
        pool.is_opener,
        strength[pool.club] - strength[opponent],
        back_three,
        1 - chances @ pool.started_last / 11,  # The share of the last XI that is left out.
    ]
    return np.hstack([np.array(columns).T, np.tile(np.array(setting), (len(SHAPES), 1))])


def _company(pool: CandidatePool, chances: Floats) -> Floats:
    """Naive Bayes: how much likelier these starters are under each formation, at two memories."""
    starts = np.array([career.shapes for career in pool.careers])  # Player, memory, formation.
    matches = starts.sum(axis=0) / 11
    overall = (starts.sum(axis=2, keepdims=True) + 0.05) / (matches.sum(axis=1)[:, None] + 0.2)
    overall = np.clip(overall, 0.01, 0.97)
    caution = 0.2 / (1 - SHAPE_MEMORY)
    given = np.clip((starts + caution * overall) / (matches + caution), 0.001, 0.99)
    picked = chances[:, None, None]
    ratios = picked * np.log(given / overall) + (1 - picked) * np.log((1 - given) / (1 - overall))
    evidence: Floats = ratios.sum(axis=0) / 3
    return evidence
