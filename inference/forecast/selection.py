"""Who will start: each player's chance, from recent selection, availability and his rivals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NoReturn, Self

import lap
import msgspec
import numpy as np

from inference.errors import ImpossibleMatchError
from inference.football.formations import OUTFIELD_PLAYERS, PLAYERS, Formation, Spot
from inference.football.records import Line, PlayerStatus
from inference.football.scores import Floats
from inference.forecast import Plan, Strength
from inference.forecast.selector import Occasion, SelectorInputs
from inference.state.career import (
    FAST,
    IN_SQUAD,
    LAST_MATCH,
    STARTED,
    Career,
    PlayerFitness,
    versatility,
)
from inference.state.league import LeagueState
from inference.state.placement import (
    ALL_FORMATIONS,
    KEEPER,
    SAME_JOB,
    SLOT_SPOTS,
    SPOT_COUNTS,
    SPOT_LIKENESS,
    SPOTS,
    affinities,
    fill,
)

SUMMER = timedelta(days=60)  # After so long, the last XI says as little as last season's does.
NEXT_MATCH = timedelta(days=17)
BAN_ESCAPED = 0.25  # A ban may be lifted or served in a cup, or we may have the wrong man.
FULL_REST = timedelta(days=8)
CERTAIN = 1e4  # The odds on a player whom the asker named.
BALANCING_ROUNDS = 12
RIVALRY = 0.5  # The power of affinity in the contest for a spot.
LEAST_SUITED = 0.5  # A player whom the formation suits less than this makes a weaker claim.
LEAST_CHANCE, MOST_CHANCE = 1e-4, 0.99  # Of starting, for a player whom nobody named.
EPSILON = 1e-9
OVERRIDING_MERIT = 100  # Outweighs all else but playing out of position.
RULED_OUT = 0.25  # A player less likely than this to be available is picked last.
ANY_FORMATION = np.ones(len(ALL_FORMATIONS), dtype=bool)
FULL_STRENGTH_EDGE = 0.015  # At full strength, this much more worth multiplies his odds by e.
LARGEST_TILT = 5.0  # Log odds.
# A rotated side rests a player as surely as he is a regular, but turns to seniors before youths.
RESTING_POWER, SENIORITY_POWER = 3.0, 0.4

# Squad lists start in 2025, too late to fit on, so these are set by hand.
NEWS_LASTS = timedelta(days=10)
NEWS_HALF_LIFE = timedelta(days=40)
LATE_BACK = 0.5  # The share of the injured who miss the day on which they were expected back.
LATENESS_HALF_LIFE = timedelta(days=7)
SHORT_ABSENCES = {
    PlayerStatus.DOUBTFUL: timedelta(days=5),
    PlayerStatus.SUSPENDED: timedelta(days=5),
}


@dataclass(frozen=True, eq=False)
class Roster:
    """A club's players, and what holds of them in any match until the state moves on."""

    careers: list[Career]
    affinity: Floats
    sides: Floats
    worths: Floats
    traces: Floats
    inputs: SelectorInputs

    @classmethod
    def of(
        cls,
        state: LeagueState,
        club: str,
        outsiders: Sequence[Career] = (),
        *,
        is_in_europe: bool = False,
    ) -> Self:
        """The bans that we know of are England's, which do not hold in Europe."""
        careers = [*state.squads.of(club), *outsiders]
        if is_in_europe:
            careers = list(map(_without_ban, careers))
        affinity, sides = versatility(careers)
        worths = state.values.worths(careers)
        traces = np.array([career.traces for career in careers])
        inputs = SelectorInputs(careers, traces, affinity)
        return cls(careers, affinity, sides, worths, traces, inputs)


@dataclass(frozen=True, eq=False)
class CandidatePool:
    """A club's candidates for one match; each array has a row for each career.

    The arrays stay as they were when the state moves on, but the careers move with it.
    """

    club: str
    careers: list[Career]
    affinity: Floats
    sides: Floats
    available: Floats
    eligible: Floats  # The same, allowing for a red card in the last match.
    worths: Floats  # A Worth in each row.
    demand: Floats  # The players that the club usually fields in each spot.
    rest: float  # From 0 to 1, when it has had a full week off.
    is_opener: bool
    played: int  # League matches, this season.
    features: np.ndarray  # For the selector, at the precision that it is fitted in.
    started_last: Floats
    warm_ups: Floats  # What pre-season adds to a newcomer's log odds.

    @staticmethod
    def can_field(state: LeagueState, club: str) -> bool:
        """Whether we know a keeper and ten others."""
        keepers = [career.is_keeper for career in state.squads.of(club)]
        return any(keepers) and keepers.count(False) >= OUTFIELD_PLAYERS

    @classmethod
    def gather(
        cls,
        state: LeagueState,
        club: str,
        opponent: str,
        kickoff: datetime,
        plan: Plan,
        roster: Roster | None = None,
    ) -> Self:
        """`roster` is the club's in this state, if it is to hand."""
        if (outsiders := _outsiders(state, club, plan)) or roster is None:
            roster = Roster.of(state, club, outsiders)
        careers, traces, habit = roster.careers, roster.traces, state.habits[club]
        pause = abs(kickoff - habit.last_played) if habit.last_played else SUMMER
        rest, is_opener = min(pause / FULL_REST, 1), pause >= SUMMER
        demand = state.habits.usual(club) @ SPOT_COUNTS
        listed_at = state.squads.listed_at or kickoff
        available = np.array([_availability(each.fitness, listed_at, kickoff) for each in careers])
        played = 0 if is_opener else state.ratings.clubs[club].played
        occasion = Occasion(
            pause=min(pause, SUMMER) / timedelta(days=1),
            is_opener=is_opener,
            is_next=pause < NEXT_MATCH,
            has_fresh_list=kickoff - listed_at < NEWS_LASTS,
            has_fitness_news=state.squads.has_fitness_news,
            played=played,
            stakes=state.ratings.stakes(club),
            strength=state.strength(club),
            opponent_strength=state.strength(opponent),
            last_result=np.sign(habit.last_margin),
        )
        is_banned = np.array([career.is_banned for career in careers])
        features = roster.inputs.for_match(demand, available, occasion)
        # How new he is halves with each match since he came.
        warm_ups = np.array([each.warm_up for each in careers]) * (1 - traces[:, IN_SQUAD, FAST])
        return cls(
            club,
            careers,
            roster.affinity,
            roster.sides,
            available,
            available * np.where(occasion.is_next & is_banned, BAN_ESCAPED, 1),
            roster.worths,
            demand,
            rest,
            is_opener,
            played,
            features.astype(np.float32),
            traces[:, STARTED, LAST_MATCH].copy(),
            warm_ups,
        )

    @cached_property
    def keepers(self) -> np.ndarray:
        return np.asarray(self.affinity[:, KEEPER] == 1)

    def mask(self, players: frozenset[int]) -> np.ndarray:
        if not players:
            return np.zeros(len(self.careers), dtype=bool)
        return np.array([career.player.code in players for career in self.careers])

    def affinity_under(self, plan: Plan) -> Floats:
        """A player whom the asker has placed is taken to be a specialist in that spot."""
        affinity = self.affinity.copy()
        for player, spot in plan.placed:
            starts = np.eye(len(SPOTS))[[SPOTS.index(spot)]]
            affinity[self.mask(frozenset({player}))] = affinities(starts, starts[:, KEEPER] == 1)
        return affinity

    def odds(self, chances: Floats) -> Floats:
        """Each player's odds of starting, allowing for his fitness and a newcomer's pre-season."""
        chances = np.clip(chances * self.eligible, LEAST_CHANCE, MOST_CHANCE)
        return np.asarray(chances / (1 - chances) * np.exp(self.warm_ups))

    def chances(self, odds: Floats, plan: Plan) -> Floats:
        """Starting chances that sum to eleven: a missing player's goes to those in his spot."""
        named, absent = self.mask(plan.named), self.mask(plan.absent)
        if plan.named or plan.absent:
            self._check(named, absent)
        self._check_places(plan)
        if named.sum() == PLAYERS:
            return named.astype(float)
        demand = (
            SPOT_COUNTS[ALL_FORMATIONS.index(plan.formation)] if plan.formation else self.demand
        )
        odds = self._at_strength(odds, plan.strength)
        suits = self.affinity_under(plan) ** RIVALRY
        suits /= np.maximum(suits @ np.minimum(demand, 1), LEAST_SUITED)[:, None]
        claims = np.where(named, CERTAIN, odds * ~absent)[:, None] * suits
        prices = np.minimum(demand, 1) + EPSILON
        for _ in range(BALANCING_ROUNDS):
            prices = demand / (claims.T @ (1 / (1 + claims @ prices)) + EPSILON)
        chances: Floats = 1 - 1 / (1 + claims @ prices)
        keepers = self.keepers
        for group, places in ((keepers, 1), (~keepers, OUTFIELD_PLAYERS)):
            free = group & ~named
            chances[free] *= (places - (group & named).sum()) / max(chances[free].sum(), EPSILON)
        return np.where(named, 1.0, np.minimum(chances, MOST_CHANCE))

    def pick(self, formation: Formation, chances: Floats, plan: Plan) -> np.ndarray:
        """The row of the player in each of the formation's slots."""
        if plan.order and formation is plan.formation:
            codes = [career.player.code for career in self.careers]
            return np.array([codes.index(player) for player in plan.order])
        merit = (
            chances + OVERRIDING_MERIT * (chances == 1) - OVERRIDING_MERIT * self.mask(plan.absent)
        )
        by_slot = (merit - (self.available < RULED_OUT))[:, None].repeat(PLAYERS, axis=1)
        for player, spot in plan.placed:
            nearness = SPOT_LIKENESS[SPOTS.index(spot), SLOT_SPOTS[ALL_FORMATIONS.index(formation)]]
            by_slot[self.mask(frozenset({player}))] += OVERRIDING_MERIT * nearness
        return fill(formation, self.affinity, self.sides, by_slot)

    def _at_strength(self, odds: Floats, strength: Strength | None) -> Floats:
        if strength is Strength.FULL:
            edges = self.worths[:, 0] - np.average(self.worths[:, 0], weights=odds / (1 + odds))
            tilt = np.clip(edges / FULL_STRENGTH_EDGE, -LARGEST_TILT, LARGEST_TILT)
            return np.where(self.available < RULED_OUT, odds, odds * np.exp(tilt))
        if strength is Strength.ROTATED:
            chances = odds / (1 + odds)
            reserves = chances**SENIORITY_POWER * (1 - chances) ** RESTING_POWER
            return np.asarray(np.maximum(reserves * self.available, LEAST_CHANCE))
        return odds

    def _check(self, named: np.ndarray, absent: np.ndarray) -> None:
        keepers, count = self.keepers, np.count_nonzero
        if count(named) > PLAYERS:
            self._refuse(f"that is {count(named)} players, and a team has 11")
        if count(named & absent):
            self._refuse(f"{self._names(named & absent)} cannot be both in and out")
        if count(named & keepers) > 1:
            self._refuse(f"{self._names(named & keepers)} are keepers, and only one can start")
        if count(named & ~keepers) > OUTFIELD_PLAYERS or not count(keepers & ~absent):
            self._refuse("that leaves no goalkeeper")
        if count(~keepers & ~absent) < OUTFIELD_PLAYERS:
            self._refuse("that leaves fewer than ten outfield players")

    def _check_places(self, plan: Plan) -> None:
        spots = [spot for _, spot in set(plan.placed)]
        for player, spot in plan.placed:
            him = self.mask(frozenset({player}))
            if dict(plan.placed)[player] != spot:
                self._refuse(f"{self._names(him)} cannot be in two places")
            if self.keepers[him].any() != (spot is Spot.GK):
                where = "in" if spot is Spot.GK else "out of"
                self._refuse(f"{self._names(him)} does not play {where} goal")
            if spots.count(spot) > SPOT_COUNTS[:, SPOTS.index(spot)].max():
                self._refuse(f"no formation has {spots.count(spot)} players at {spot}")

    def _refuse(self, problem: str) -> NoReturn:
        raise ImpossibleMatchError(f"I can't pick an XI for {self.club}: {problem}.")

    def _names(self, mask: np.ndarray) -> str:
        return " and ".join(self.careers[row].player.name for row in np.flatnonzero(mask))


def formations_for(plan: Plan) -> np.ndarray:
    """For each formation, whether it is among those with most room for the players placed."""
    if not plan.placed:
        return ANY_FORMATION
    misplaced = ~SAME_JOB[[SPOTS.index(spot) for _, spot in plan.placed]]
    counts = np.array([lap.lapjv(misplaced[:, spots], extend_cost=True)[0] for spots in SLOT_SPOTS])
    return np.asarray(counts == counts.min())


def _without_ban(career: Career) -> Career:
    is_suspended = career.fitness.status is PlayerStatus.SUSPENDED
    fitness = PlayerFitness() if is_suspended else career.fitness
    return msgspec.structs.replace(career, fitness=fitness, is_banned=False)


def _outsiders(state: LeagueState, club: str, plan: Plan) -> list[Career]:
    """Announced starters who are in no squad list; if the XI needs a keeper, he is one of them."""
    codes = plan.named.difference(state.squads.members.get(club, ()))
    careers = [state.squads.career(player) for player in sorted(codes)]
    needs_keeper = not any(state.squads.career(player).is_keeper for player in plan.starters)
    if careers and needs_keeper and len(plan.starters) == PLAYERS:
        stranger = min(careers, key=lambda career: career.spot_starts.sum())
        keeper = Career(replace(stranger.player, line=Line.KEEPER))
        careers = [keeper if career is stranger else career for career in careers]
    return careers


def _availability(fitness: PlayerFitness, listed_at: datetime, kickoff: datetime) -> float:
    """A return date holds until it comes. Other news fades: August's injured are back by winter."""
    if fitness.chance == 1:
        return 1.0
    back_on, is_banned = fitness.back_on, fitness.status is PlayerStatus.SUSPENDED
    if back_on and kickoff < back_on:
        return fitness.chance
    if back_on and is_banned:
        return 1.0
    # A doubt's own percentage says more than its date, and a date that has slipped says nothing.
    if back_on and back_on >= listed_at and fitness.status is not PlayerStatus.DOUBTFUL:
        still_true = LATE_BACK * 0.5 ** ((kickoff - back_on) / LATENESS_HALF_LIFE)
    else:
        overdue = max(kickoff - listed_at - NEWS_LASTS, timedelta())
        still_true = 0.5 ** (overdue / SHORT_ABSENCES.get(fitness.status, NEWS_HALF_LIFE))
    return float(1 - (1 - fitness.chance) * still_true)
