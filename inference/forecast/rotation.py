"""Moves a club's starting chances from its league XI towards the side that it plays in a cup."""

from dataclasses import replace

import numpy as np

from inference.football.records import Fixture
from inference.football.seasons import season_of
from inference.forecast import Plan, SideForecast, Strength
from inference.forecast.features import Contender
from inference.forecast.selection import LEAST_CHANCE, MOST_CHANCE
from inference.state.career import LAST_MATCH, STARTED
from inference.state.league import LeagueState

# The rotation that a player must have been through before his own record counts for half.
OUTFIELD_PRIOR, KEEPER_PRIOR = 1.0, 0.3


def rotated_for(fixture: Fixture | None, contender: Contender, plan: Plan) -> Contender:
    """The contender for that match, given the one for a league match on the same day."""
    if not (fixture and fixture.tie and fixture.tie.rotation):
        return contender
    state, pool, league = contender.state, contender.pool, contender.plain_chances
    resting = pool.chances(contender.odds, Plan(strength=Strength.ROTATED)) - league
    if not {fixture.home, fixture.away}.issubset(state.clubs):
        # Ratings across leagues fit cup results, so they already allow for the usual rotation.
        usual = contender.usual + fixture.tie.rotation * resting @ pool.worths
        contender = replace(contender, usual=usual)
    if plan.strength:
        return contender
    habit = state.rotation.of(pool.club, fixture.competition)
    gained, seen = np.array([habit.leans.get(each.player.code, (0, 0)) for each in pool.careers]).T
    prior = np.where(pool.keepers, KEEPER_PRIOR, OUTFIELD_PRIOR)
    lean = (gained * pool.available + prior * resting) / (seen + prior)
    rotation = min(fixture.tie.rotation * habit.appetite, 1)
    chances = np.clip(league + rotation * lean, LEAST_CHANCE, MOST_CHANCE)
    odds = chances / (1 - chances)
    return replace(contender, odds=odds, plain_chances=pool.chances(odds, Plan()))


def with_changes(side: SideForecast, state: LeagueState) -> SideForecast:
    last_played = side.has_squad and state.habits[side.club].last_played
    if not last_played or season_of(last_played) < state.season:
        return side
    picked = (state.squads.career(pick.player.code) for pick in side.lineup.picks)
    return replace(side, changes=sum(not each.traces[STARTED, LAST_MATCH] for each in picked))
