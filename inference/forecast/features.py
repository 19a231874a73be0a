"""MOS's inputs for a coming match, and the case for each formation, as known before kick-off."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from inference.football.formations import OUTFIELD_PLAYERS, PLAYERS, Formation, Position, Slot
from inference.football.scores import Floats
from inference.forecast import Plan
from inference.forecast.selection import ANY_FORMATION, CandidatePool, formations_for
from inference.roles.archetypes import Role
from inference.roles.profiles import Profiles
from inference.roles.segmenter import ROLE_SLOTS, PositionSegmenter, role_slots
from inference.state.career import FORMATION_MEMORY
from inference.state.habits import BACK_THREES, LAST, RECENT, USUAL
from inference.state.league import LeagueState
from inference.state.pairing import RatedPairing
from inference.state.placement import (
    ALL_FORMATIONS,
    AT_HOME,
    SLOT_KINDS,
    SPOT_COUNTS,
    fits,
    kind_affinities,
)
from inference.state.player_values import Worth
from inference.state.ratings import LEVELS, mismatch

MISFIT_EDGE = 0.016  # For each unit of log affinity that a player is out of position; set by hand.
LEAST_LOSS = 0.008  # The least edge that a side loses with a certain starter; set by hand.
SEASON_PHASES = (3, 19, 33)  # Matches played.
VOCABULARIES = (LEVELS, LEVELS, len(SEASON_PHASES) + 1, len(ALL_FORMATIONS), len(ALL_FORMATIONS))
BINARY = 2 * len(ROLE_SLOTS) + 1
GUESS_FIT_WEIGHT = 0.5  # Of how well the XI fills a formation, beside the club's habit.
USUAL_GOALS = 2.75  # In a match.

# Each input is scaled to vary by about one.
LOG_GOALS_SCALE = 5
POSSESSION_UNIT = 10  # Points.
LOG_UNIT = 4  # Of a formation's share or fit.
SPOT_GAP_UNIT = 5  # Starters too many or too few, summed over the spots.
COMPANY_UNIT = 3

EVIDENCE_WIDTH = 25
NO_EVIDENCE = np.zeros((len(ALL_FORMATIONS), EVIDENCE_WIDTH))
WORST_FIT = -12.0
CONTEXT_PRIOR = 0.3  # The weight of a club's usual formations among those against like opponents.
PRIOR_STARTS, PRIOR_MATCHES = 0.05, 0.2  # Added to a player's record, before his rate is taken.
FORMATION_CAUTION = 0.2  # His rate in a formation leans on his overall one by this share of memory.
OVERALL_LIMITS, FORMATION_LIMITS = (0.01, 0.97), (0.001, 0.99)  # Of those rates.
BACK_FIVES = np.array([each.startswith("5") for each in ALL_FORMATIONS], dtype=float)
SAME_DEFENCE = (BACK_THREES[:, None] == BACK_THREES).astype(float)
DISTANCES = np.abs(SPOT_COUNTS[:, None] - SPOT_COUNTS).sum(axis=2) / OUTFIELD_PLAYERS


@dataclass(frozen=True, eq=False)
class FieldedTeam:
    """One side as MOS sees it."""

    pool: CandidatePool
    chances: Floats
    formation: Formation  # As asked, or else a first guess, which places the XI in role slots.
    rows: np.ndarray  # Of the pool, slot by slot.
    roles: tuple[Role, ...]
    worth: Worth  # Against the club's usual XI.
    evidence: Floats  # A row for each formation.
    possible: np.ndarray  # For each formation, whether it has the spots that were asked for.


class _Company:
    """Naive Bayes: how much likelier some starters are under each formation, at two memories."""

    def __init__(self, starts: Floats) -> None:
        """`starts` is by player, memory and formation."""
        matches = starts.sum(axis=0) / PLAYERS
        all_starts = starts.sum(axis=2, keepdims=True) + PRIOR_STARTS
        overall = all_starts / (matches.sum(axis=1)[:, None] + PRIOR_MATCHES)
        overall = overall.clip(*OVERALL_LIMITS)
        caution = FORMATION_CAUTION / (1 - FORMATION_MEMORY)
        given = ((starts + caution * overall) / (matches + caution)).clip(*FORMATION_LIMITS)
        left_out = np.log((1 - given) / (1 - overall))
        self._none_picked = left_out.sum(axis=0)
        self._picked = (np.log(given / overall) - left_out).astype(np.float32)

    def evidence(self, chances: Floats) -> Floats:
        picked = chances @ self._picked.swapaxes(0, 1)
        return np.asarray((self._none_picked + picked) / COMPANY_UNIT)


@dataclass(frozen=True, eq=False)
class KnownSide:
    """All that fielding a club's XI needs of the state, copied so that the state may move on."""

    pool: CandidatePool
    profiles: Profiles  # Of its own players.
    rated: Worth | None  # Of the XI that the ratings describe, if it has fielded one.
    formations: Floats  # Its usual ones.
    company: _Company
    habit_evidence: Floats  # This and the next have a column for each formation.
    defence_evidence: Floats
    setting: tuple[float, ...]

    @classmethod
    def of(cls, state: LeagueState, pool: CandidatePool, opponent: str) -> Self:
        habits, habit = state.habits, state.habits[pool.club]
        shares, back_three = habits.shares(habit.traces), habits.plays_back_three(opponent)
        contexts = [habit.by_level[state.level(opponent)], habit.by_defence[round(back_three)]]
        in_context = np.array(contexts) + CONTEXT_PRIOR * shares[USUAL]
        habit_evidence = [
            np.log(shares) / LOG_UNIT,
            habit.traces[[LAST, RECENT]],
            np.log(habits.league) / LOG_UNIT,
            np.log(in_context / in_context.sum(axis=1, keepdims=True) / shares[USUAL]),
        ]
        rated = state.values.usual.get(pool.club)
        gap = state.strength(pool.club) - state.strength(opponent)
        return cls(
            pool,
            state.profiles.only(career.player.code for career in pool.careers),
            state.values.total(rated, state.squads) if rated else None,
            habits.usual(pool.club),
            _Company(np.array([career.formation_starts for career in pool.careers])),
            np.vstack(habit_evidence),
            np.array([SAME_DEFENCE @ shares[RECENT], DISTANCES @ shares[RECENT]]),
            (habit.changes, np.sign(habit.last_margin), pool.is_opener, gap, back_three),
        )


@dataclass(frozen=True, eq=False)
class Fielder:
    """One club in one match, ready to field any XI."""

    segmenter: PositionSegmenter
    side: KnownSide
    odds: Floats
    plain_chances: Floats  # With nothing asked.
    usual: Floats  # The Worth of the XI that the ratings describe.
    labels: Mapping[Position, Sequence[int]]  # Of each player's role, if he plays there.

    @classmethod
    def prepare(cls, segmenter: PositionSegmenter, side: KnownSide, odds: Floats) -> Self:
        chances = side.pool.chances(odds, Plan())
        usual = side.rated or chances @ side.pool.worths
        labels = segmenter.labels(side.profiles, [each.player.code for each in side.pool.careers])
        return cls(segmenter, side, odds, chances, np.array(usual), labels)

    @property
    def pool(self) -> CandidatePool:
        return self.side.pool

    @property
    def worths(self) -> Floats:
        return self.pool.worths

    def plan(self, plan: Plan) -> FieldedTeam:
        pool = self.pool
        chances = self.plain_chances if plan == Plan() else pool.chances(self.odds, plan)
        fit = _likeliest_fits(pool, chances, plan)
        possible = formations_for(plan)
        appeal = np.log(self.side.formations) + GUESS_FIT_WEIGHT * fit
        formation = plan.formation or ALL_FORMATIONS[np.where(possible, appeal, -np.inf).argmax()]
        team = self.field(formation, pool.pick(formation, chances, plan), chances)
        if plan.absent and len(plan.named) < PLAYERS:
            team = self._no_stronger(team, replace(plan, absent=frozenset()))
        evidence = _formation_evidence(self.side, chances, fit)
        return replace(team, evidence=evidence, possible=possible)

    def _no_stronger(self, team: FieldedTeam, with_all: Plan) -> FieldedTeam:
        """Where our values prefer a stand-in to the manager's choice, we trust the manager."""
        whole = self.plan(with_all)
        lost = np.maximum(whole.chances - team.chances, 0).sum()
        edge = min(team.worth.edge, whole.worth.edge - LEAST_LOSS * lost)
        return replace(team, worth=team.worth._replace(edge=edge))

    def field(self, formation: Formation, rows: np.ndarray, chances: Floats) -> FieldedTeam:
        """An XI whose formation is settled, and so needs no evidence."""
        edge, possession = chances @ self.worths - self.usual
        kinds = SLOT_KINDS[ALL_FORMATIONS.index(formation)]
        affinity = kind_affinities(self.pool.affinity)[rows, kinds]
        misfit = np.minimum(np.log(affinity / AT_HOME), 0).sum()
        worth = Worth(edge + MISFIT_EDGE * misfit, possession)
        roles = tuple(map(self.role, rows.tolist(), formation.slots))
        return FieldedTeam(
            self.pool, chances, formation, rows, roles, worth, NO_EVIDENCE, ANY_FORMATION
        )

    def role(self, row: int, slot: Slot) -> Role:
        position = slot.spot.position
        return self.segmenter.segments[position].roles[self.labels[position][row]]


@dataclass(frozen=True, eq=False)
class Contender(Fielder):
    """With the state that it was prepared in, from which its forecast can be explained."""

    state: LeagueState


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


class _SideInputs(NamedTuple):
    """What MOS reads of an XI."""

    phase: int
    formation: int
    roles: np.ndarray
    worth: Worth
    rest: float | None
    evidence: Floats


# An ordinary side, in mid-season: a 4-2-3-1 whose every role is as likely as the other.
UNKNOWN_SIDE = _SideInputs(
    1, 0, np.full(len(ROLE_SLOTS), PLAYERS / len(ROLE_SLOTS)), Worth(), None, NO_EVIDENCE
)


def match_inputs(
    pairing: RatedPairing, home: FieldedTeam | None, away: FieldedTeam | None
) -> MatchInputs:
    """A side whose squad we do not know is None, and is judged on its ratings alone."""
    hosts, guests = _side_inputs(home), _side_inputs(away)
    views = (hosts, guests, 1), (guests, hosts, -1)
    ground = 0 if pairing.is_neutral else 1
    categorical = [
        [*pairing.levels[::sign], own.phase, own.formation, other.formation]
        for own, other, sign in views
    ]
    binary = [
        np.concatenate([own.roles, other.roles, [(1 + sign * ground) / 2]])
        for own, other, sign in views
    ]
    return MatchInputs(
        np.array(categorical),
        np.array(binary, dtype=np.float32),
        np.array([_continuous(pairing, *view) for view in views], dtype=np.float32),
        np.array([hosts.evidence, guests.evidence], dtype=np.float32),
    )


def _side_inputs(team: FieldedTeam | None) -> _SideInputs:
    if team is None:
        return UNKNOWN_SIDE
    return _SideInputs(
        sum(team.pool.played >= start for start in SEASON_PHASES),
        ALL_FORMATIONS.index(team.formation),
        role_slots(team.roles),
        team.worth,
        team.pool.rest,
        team.evidence,
    )


def _continuous(
    pairing: RatedPairing, own: _SideInputs, other: _SideInputs, sign: int
) -> Continuous:
    edge, lineup_edge = sign * pairing.edge, own.worth.edge - other.worth.edge
    return Continuous(
        edge=edge,
        lineup_edge=lineup_edge,
        venue=0 if pairing.is_neutral else sign,
        tempo=LOG_GOALS_SCALE * (pairing.log_goals - math.log(USUAL_GOALS)),
        mismatch=LOG_GOALS_SCALE * mismatch(edge + lineup_edge),
        possession=sign * pairing.possession / POSSESSION_UNIT,
        lineup_possession=(own.worth.possession - other.worth.possession) / POSSESSION_UNIT,
        rest=0 if own.rest is None or other.rest is None else own.rest - other.rest,
        quality=pairing.quality,
        stakes=sign * pairing.stakes,
    )


def _likeliest_fits(pool: CandidatePool, chances: Floats, plan: Plan) -> Floats:
    """How well the likeliest keeper and ten outfield players fill each formation; 0 is best."""
    keepers = pool.keepers
    outfield = np.argsort(np.where(keepers, 1, -chances), kind="stable")[:OUTFIELD_PLAYERS]
    fit = fits(pool.affinity_under(plan)[[np.argmax(chances * keepers), *outfield]])
    relative: Floats = np.maximum(fit - fit.max(), WORST_FIT)
    return relative


def _formation_evidence(side: KnownSide, chances: Floats, fit: Floats) -> Floats:
    """One row for each formation."""
    pool = side.pool
    spots = chances @ (pool.affinity / pool.affinity.sum(axis=1, keepdims=True))
    columns = [
        side.habit_evidence,
        fit / LOG_UNIT,
        np.abs(SPOT_COUNTS - spots).sum(axis=1) / SPOT_GAP_UNIT - 1,
        side.company.evidence(chances),
        side.defence_evidence,
        BACK_THREES,
        BACK_FIVES,
    ]
    setting = [
        float((chances == 1).sum() / PLAYERS),
        *side.setting,
        1 - chances @ pool.started_last / PLAYERS,  # The share of the last XI that is left out.
    ]
    columns.append(np.array(setting)[:, None].repeat(len(ALL_FORMATIONS), axis=1))
    return np.vstack(columns).T
