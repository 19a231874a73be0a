"""Training examples: inputs from the state at each kick-off, and labels from what followed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inference.football.formations import PLAYERS
from inference.football.records import Match, Side
from inference.football.scores import result_of
from inference.forecast import OFFENSIVE_POSSESSION, Plan
from inference.forecast.features import KnownSide, MatchInputs, match_inputs
from inference.forecast.model import Model
from inference.forecast.selection import CandidatePool
from inference.state.habits import formation_mask
from inference.state.league import LeagueState
from inference.state.pairing import RatedPairing, rate_pairing
from inference.state.ratings import deserved_goals, edge_of, goal_rates, market_goals

MARKET_WEIGHT = 0.9  # Of the closing odds in the goals' label, beside the score and the xG.
LEAST_AVAILABLE = 0.2  # Leaving out anyone less fit says nothing of the manager's choices.
MOST_HELD_OUT = 150
MOST_HELD_OUT_SHARE = 0.25
SIDES = 2  # The selector's examples from one match.
VIEWS = 2 * SIDES  # MOS's: with the XIs unknown, and named.


class Kickoff(NamedTuple):
    """What was known as a match began, kept until the selector has been fitted."""

    match: Match
    pairing: RatedPairing
    # The home side and the away side: as listed, and with any starter whom no list had.
    sides: list[tuple[KnownSide, KnownSide]]


class SelectionExample(NamedTuple):
    """One side, with a row for each player."""

    features: np.ndarray
    eligible: np.ndarray
    started: np.ndarray
    is_choice: np.ndarray  # False if he was known to be out.


class Labels(NamedTuple):
    """A row for each side's view, like the inputs."""

    formations: np.ndarray  # True for each that the label could mean: all, if there is none.
    possession: np.ndarray  # NaN if unknown.
    offensive: np.ndarray
    outcome: np.ndarray
    goals: np.ndarray


def can_learn_from(state: LeagueState, match: Match) -> bool:
    """Both XIs are on record, and we knew enough of each squad to have picked one."""
    return all(
        len(side.starters) == PLAYERS and CandidatePool.can_field(state, side.club)
        for side in (match.home, match.away)
    )


def held_out(matches: Sequence[Match]) -> list[Match]:
    """The latest of the matches on which the gate can take every measure."""
    complete = [
        match
        for match in matches
        if (market := match.market)
        and market_goals(market)
        and all(side.formation and side.possession for side in (match.home, match.away))
    ]
    count = min(MOST_HELD_OUT, int(MOST_HELD_OUT_SHARE * len(complete)))
    return complete[len(complete) - count :]


def outcome_index(match: Match) -> int:
    """0, 1 or 2 for a home win, a draw or an away win."""
    return result_of(match.home.goals, match.away.goals)


def kickoff_of(state: LeagueState, match: Match) -> Kickoff:
    def known(side: Side, other: Side, plan: Plan) -> KnownSide:
        pool = CandidatePool.gather(state, side.club, other.club, match.kickoff, plan)
        return KnownSide.of(state, pool, other.club)

    sides = []
    for side, other in ((match.home, match.away), (match.away, match.home)):
        listed = whole = known(side, other, Plan())
        if listed.pool.mask(_named(side).starters).sum() < PLAYERS:
            whole = known(side, other, _named(side))
        sides.append((listed, whole))
    return Kickoff(match, rate_pairing(state, match.home.club, match.away.club), sides)


def selection_examples(kickoff: Kickoff) -> list[SelectionExample]:
    match, pools = kickoff.match, [listed.pool for listed, _ in kickoff.sides]
    return [
        SelectionExample(
            pool.features,
            pool.eligible,
            pool.mask(frozenset(side.starters)),
            pool.available > LEAST_AVAILABLE,
        )
        for side, pool in zip((match.home, match.away), pools, strict=True)
    ]


def example_inputs(model: Model, kickoff: Kickoff) -> MatchInputs:
    """The match twice: with nothing known of the XIs, then with the names but no positions."""
    match, pairing, sides = kickoff
    views = []
    for side, (listed, whole) in zip((match.home, match.away), sides, strict=True):
        blind = model.fielder(listed)
        told = blind if whole is listed else model.fielder(whole)
        views.append((blind.plan(Plan()), told.plan(_named(side))))
    return MatchInputs.join([match_inputs(pairing, *teams) for teams in zip(*views, strict=True)])


def _named(side: Side) -> Plan:
    return Plan(starters=frozenset(side.starters))


def example_labels(matches: Sequence[Match]) -> Labels:
    rows = [row for match in matches for row in 2 * _label_rows(match)]
    return Labels(*(np.array(column, dtype=np.float32) for column in zip(*rows, strict=True)))


def _label_rows(match: Match) -> list[tuple[object, ...]]:
    outcome = np.eye(3)[outcome_index(match)]
    sides = match.home, match.away
    goals = np.array([(side.goals + deserved_goals(side)) / 2 for side in sides])
    if market := match.closing:
        outcome = np.array(market.outcome)  # It says far more of the chances than one result does.
        if total := market_goals(market):
            goals += MARKET_WEIGHT * (goal_rates(edge_of(market.outcome), total) - goals)
    return [
        (
            formation_mask(side),
            np.nan if side.possession is None else side.possession,
            (side.possession or 0) >= OFFENSIVE_POSSESSION,
            outcome[::order],
            goals[::order],
        )
        for side, order in zip(sides, (1, -1), strict=True)
    ]
