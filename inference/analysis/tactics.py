"""Searches the set-ups that a squad can really field, for the most expected points."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from inference.football.formations import Formation
from inference.football.records import Outcome
from inference.football.scores import POINTS, WIN, Floats, ScoreGrid, expected_points
from inference.forecast import Forecast, Lineup, PickedPlayer, Plan
from inference.forecast.explanation import describe_lineup
from inference.forecast.features import Contender
from inference.forecast.selection import OVERRIDING_MERIT, CandidatePool
from inference.predictor import NO_PLAN, LineupEstimates, Predictor
from inference.state.league import LeagueState
from inference.state.placement import (
    ALL_FORMATIONS,
    IMPOSSIBLE,
    SAME_JOB,
    SLOT_SPOTS,
    SPOTS,
    fill,
)

SHOWN = 3
# MOS learned from what managers chose, so the search stays near that.
LEAGUE_USE = 0.015  # The share of the league's line-ups that makes a formation well seen.
CLUB_USE = 0.05  # Or the chance that this club picks it anyway.
MOST_CHANGES = 3
FIT_ENOUGH = 0.5  # The least chance of being available.
FIRST_TEAM = 0.05  # The least chance of starting.

PROVEN_STARTS = 1.0  # In a job, with older starts fading.
PLACED_STARTS = 2.0  # With fewer in all, we do not know where he plays.
# The starting chance that one unit of a player's worth outweighs: from the manager's likeliest
# XI for a formation to the strongest on paper.
BOLDNESS = (0, 10, 40)
NEGLIGIBLE = 0.03  # Points a match, which is about one a season.
SHOWN_STEP = 0.01  # Points; a gain must beat its margin even once both are rounded.
STANDARD_ERRORS = 2  # In a gain's margin.


@dataclass(frozen=True, slots=True)
class SetUp:
    """One XI in one formation, measured against the expected one."""

    lineup: Lineup
    outcome: Outcome
    points: float
    gain: float
    margin: float  # Two standard errors of the gain.
    possession: float
    offensive: float
    incoming: tuple[PickedPlayer, ...]  # From the back forward, as are the rest.
    outgoing: tuple[PickedPlayer, ...]
    moved: tuple[PickedPlayer, ...]  # Those who stay in the XI, in another job.

    @property
    def is_clearly_better(self) -> bool:
        return self.gain > max(self.margin + SHOWN_STEP, NEGLIGIBLE)


@dataclass(frozen=True, slots=True)
class Advice:
    forecast: Forecast
    expected: SetUp
    options: tuple[SetUp, ...]  # The best first.

    @property
    def better(self) -> SetUp | None:
        """The best option whose gain is beyond its margin of error."""
        return next((option for option in self.options if option.is_clearly_better), None)


def advise(
    predictor: Predictor,
    forecast: Forecast,
    now: datetime,
    plan: Plan = NO_PLAN,
    opponent_plan: Plan = NO_PLAN,
    *,
    is_fixed: bool = False,
) -> Advice:
    """Alternatives to a forecast's line-up, all of which keep to the plans that it was made on.

    There are none if the XIs are fixed, because they have been announced.
    """
    club, opponent, venue = forecast.club.club, forecast.opponent.club, forecast.venue
    predictor.require_squad(club)
    lineups = [forecast.club.lineup]
    if not is_fixed:
        lineups += _alternatives(predictor.contender(club, opponent, now, venue), forecast, plan)
    elif theirs := forecast.opponent.known_lineup:
        order = tuple(pick.player.code for pick in theirs.picks)
        opponent_plan = Plan(frozenset(order), formation=theirs.formation, order=order)
    estimates = predictor.compare(club, opponent, venue, lineups, now, opponent_plan)
    player_error = _player_error(predictor.state)
    expected, *others = (
        _set_up(lineups, estimates, row, player_error) for row in range(len(lineups))
    )
    return Advice(forecast, expected, _best_few(others, forecast.club.formations))


def _player_error(state: LeagueState) -> float:
    """A player's worth is taken to be as uncertain as the league's players are unlike."""
    careers = (career for club in state.clubs for career in state.squads.of(club))
    return float(np.std([state.values.worth(career).edge for career in careers]))


def _best_few(set_ups: list[SetUp], habits: Mapping[Formation, float]) -> tuple[SetUp, ...]:
    """No two share a formation or an XI, or they would be one idea told three ways."""

    def appeal(set_up: SetUp) -> float:
        """Between near equals, the formation that the club knows."""
        return set_up.points + NEGLIGIBLE * habits[set_up.lineup.formation]

    best: list[SetUp] = []
    for set_up in sorted(set_ups, key=appeal, reverse=True):
        if not any(
            set_up.lineup.formation is other.lineup.formation
            or _players(set_up.lineup) == _players(other.lineup)
            for other in best
        ):
            best.append(set_up)
    return tuple(sorted(best[:SHOWN], key=lambda set_up: -set_up.points))


def _players(lineup: Lineup) -> frozenset[int]:
    return frozenset(pick.player.code for pick in lineup.picks)


def _alternatives(contender: Contender, forecast: Forecast, plan: Plan) -> Iterator[Lineup]:
    pool, expected = contender.pool, forecast.club.lineup
    chances = pool.chances(contender.odds, plan)
    is_expected = pool.mask(_players(expected))
    is_named = pool.mask(plan.starters)
    is_ready = (pool.available >= FIT_ENOUGH) & (chances >= FIRST_TEAM)
    is_ready &= ~pool.keepers  # The choice of keeper is not a tactic.
    can_play = _spots_played(pool, expected) & (is_named | is_expected | is_ready)[:, None]
    affinity = np.where(can_play, pool.affinity, IMPOSSIBLE)
    keenness = chances + OVERRIDING_MERIT * is_named
    seen = {(expected.formation, is_expected.tobytes())}
    for formation in _formations(contender, forecast, plan):
        spots = SLOT_SPOTS[ALL_FORMATIONS.index(formation)]
        for boldness in BOLDNESS:
            merit = keenness + boldness * contender.worths[:, 0]
            rows = fill(formation, affinity, pool.sides, merit)
            is_picked = np.bincount(rows, minlength=len(merit)) > 0
            is_legal = can_play[rows, spots].all() and is_picked[is_named].all()
            is_near = (is_picked & ~is_expected).sum() <= MOST_CHANGES
            if is_legal and is_near and (formation, is_picked.tobytes()) not in seen:
                seen.add((formation, is_picked.tobytes()))
                yield describe_lineup(contender, formation, rows, chances)


def _spots_played(pool: CandidatePool, expected: Lineup) -> np.ndarray:
    """For each player and spot, whether he has lately started there, or in the same job.

    A newcomer has no such record, so he keeps his expected job, or else stays out.
    """
    starts = np.array([career.spots for career in pool.careers])
    played: np.ndarray = starts @ SAME_JOB >= PROVEN_STARTS
    places = {pick.player: _spot(pick) for pick in expected.picks}
    for row, career in enumerate(pool.careers):
        if career.player in places and starts[row].sum() < PLACED_STARTS:
            played[row] |= SAME_JOB[places[career.player]]
    return played


def _formations(contender: Contender, forecast: Forecast, plan: Plan) -> list[Formation]:
    if plan.formation:
        return [plan.formation]
    return [
        formation
        for formation, use in zip(ALL_FORMATIONS, contender.state.habits.league, strict=True)
        if use >= LEAGUE_USE or forecast.club.formations[formation] >= CLUB_USE
    ]


def _set_up(
    lineups: list[Lineup], estimates: LineupEstimates, row: int, player_error: float
) -> SetUp:
    """The first line-up is the expected one."""
    lineup, grid = lineups[row], ScoreGrid(estimates.grids[row])
    before = {pick.player: pick for pick in lineups[0].picks}
    after = {pick.player: pick for pick in lineup.picks}
    incoming = tuple(pick for pick in lineup.picks if pick.player not in before)
    outcomes: Floats = estimates.member_outcomes
    gains = (outcomes[:, row] - outcomes[:, 0]) @ np.array(POINTS)
    # The ensemble shares one estimate of each player's worth, so that error is added to its own.
    swap_error = player_error * math.sqrt(2 * len(incoming)) * _points_per_edge(grid.outcome)
    return SetUp(
        lineup,
        grid.outcome,
        grid.expected_points,
        gain=float(gains.mean()),
        margin=STANDARD_ERRORS * math.hypot(gains.std(ddof=1), swap_error),
        possession=float(estimates.possession[row]),
        offensive=float(estimates.offensive[row]),
        incoming=incoming,
        outgoing=tuple(pick for pick in before.values() if pick.player not in after),
        moved=tuple(
            pick
            for pick in lineup.picks
            if not SAME_JOB[_spot(pick), _spot(before.get(pick.player, pick))]
        ),
    )


def _spot(pick: PickedPlayer) -> int:
    return SPOTS.index(pick.slot.spot)


def _points_per_edge(outcome: Outcome) -> float:
    """An edge e multiplies the odds of winning by exp(e), and divides those of losing by it."""
    win, _, loss = outcome
    return POINTS[WIN] * win - (win - loss) * expected_points(outcome)
