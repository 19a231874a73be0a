"""Training examples: inputs from the state at each kick-off, and labels from what followed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inference.football.formations import PLAYERS
from inference.football.records import Match
from inference.football.scores import result_of
from inference.forecast import OFFENSIVE_POSSESSION, Plan
from inference.forecast.features import MatchInputs, match_inputs
from inference.forecast.model import Model
from inference.forecast.selection import CandidatePool
from inference.state.habits import formation_mask
from inference.state.league import LeagueState
from inference.state.pairing import rate_pairing
from inference.state.ratings import deserved_goals, edge_of, goal_rates, market_goals

MARKET_WEIGHT = 0.9  # Of the closing odds in the goals' label, beside the score and the xG.
LEAST_AVAILABLE = 0.2  # Leaving out anyone less fit says nothing of the manager's choices.


class SelectionExample(NamedTuple):
    """A row for each player of both squads who is not known to be out."""

    features: np.ndarray
    eligible: np.ndarray
    started: np.ndarray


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


def outcome_index(match: Match) -> int:
    """0, 1 or 2 for a home win, a draw or an away win."""
    return result_of(match.home.goals, match.away.goals)


def selection_example(state: LeagueState, match: Match) -> SelectionExample:
    sides = []
    for side, other in ((match.home, match.away), (match.away, match.home)):
        pool = CandidatePool.gather(state, side.club, other.club, match.kickoff, Plan())
        columns = pool.features, pool.eligible, pool.mask(frozenset(side.starters))
        sides.append([column[pool.available > LEAST_AVAILABLE] for column in columns])
    return SelectionExample(
        *(np.concatenate(column, dtype=np.float32) for column in zip(*sides, strict=True))
    )


def example_inputs(model: Model, state: LeagueState, match: Match) -> MatchInputs:
    """The match twice: with nothing known of the XIs, then with the names but no positions."""
    views = []
    for side, other in ((match.home, match.away), (match.away, match.home)):
        named = Plan(starters=frozenset(side.starters))
        blind = told = model.contender(state, side.club, other.club, match.kickoff, Plan())
        if blind.pool.mask(named.starters).sum() < PLAYERS:
            told = model.contender(state, side.club, other.club, match.kickoff, named)
        views.append((blind.plan(Plan(), other.club), told.plan(named, other.club)))
    pairing = rate_pairing(state, match.home.club, match.away.club)
    return MatchInputs.join([match_inputs(pairing, *teams) for teams in zip(*views, strict=True)])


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
