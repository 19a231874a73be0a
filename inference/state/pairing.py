"""What the ratings say of one match: all that MOS reads of them."""

from typing import NamedTuple

from inference.state.league import LeagueState
from inference.state.ratings import level_of

LOWEST_QUALITY = -0.5  # MOS has learned from no poorer matches, and its effect there is unknown.


class RatedPairing(NamedTuple):
    """From the home side, or on neutral ground the first."""

    edge: float
    log_goals: float  # Of a match between equals with these clubs' tempos.
    possession: float  # Points above a half, beyond what the edge explains.
    quality: float  # The two strengths together; 0 for average Premier League clubs.
    stakes: float
    levels: tuple[int, int]
    is_neutral: bool
    home_edge: float = 0.0  # The part of the edge that the ground gives.


def rate_pairing(
    state: LeagueState, home: str, away: str, is_neutral: bool = False
) -> RatedPairing:
    if home in state.clubs and away in state.clubs:
        return _in_the_league(state, home, away, is_neutral)
    hosts, guests = state.place(home), state.place(away)
    league = hosts.league if hosts.league is guests.league and not is_neutral else None
    return RatedPairing(
        edge=state.europe.edge(hosts, guests, is_neutral),
        log_goals=hosts.log_goals + guests.log_goals,
        possession=_possession(state, home) - _possession(state, away),
        quality=max(hosts.strength + guests.strength, LOWEST_QUALITY),
        stakes=state.europe.domestic.stakes(home, away, league) if league else 0,
        levels=(level_of(hosts.strength), level_of(guests.strength)),
        is_neutral=is_neutral,
        home_edge=0 if is_neutral else state.europe.home_edge(hosts, guests),
    )


def _in_the_league(state: LeagueState, home: str, away: str, is_neutral: bool) -> RatedPairing:
    ratings = state.ratings
    strength, possession = ratings.strength, ratings.possession
    return RatedPairing(
        edge=strength.expect(home, away) - is_neutral * strength.base(),
        log_goals=ratings.tempo.expect(home, away),
        possession=possession.expect(home, away) - is_neutral * possession.base(),
        quality=strength[home] + strength[away],
        stakes=0 if is_neutral else ratings.stakes(home) - ratings.stakes(away),
        levels=(ratings.level(home), ratings.level(away)),
        is_neutral=is_neutral,
        home_edge=0 if is_neutral else strength.base(),
    )


def _possession(state: LeagueState, club: str) -> float:
    return state.ratings.possession[club] if club in state.clubs else 0.0
