"""What the ratings say of one match: all that MOS reads of them."""

from typing import NamedTuple

from inference.state.ratings import ClubRatings


class RatedPairing(NamedTuple):
    """From the home side, or on neutral ground the first."""

    edge: float
    log_goals: float  # Of a match between equals with these clubs' tempos.
    possession: float  # Points above a half, beyond what the edge explains.
    quality: float  # The two strengths together; 0 for average Premier League clubs.
    stakes: float
    levels: tuple[int, int]
    is_neutral: bool


def rate_pairing(
    ratings: ClubRatings, home: str, away: str, is_neutral: bool = False
) -> RatedPairing:
    strength, possession = ratings.strength, ratings.possession
    return RatedPairing(
        edge=strength.expect(home, away) - is_neutral * strength.base(),
        log_goals=ratings.tempo.expect(home, away),
        possession=possession.expect(home, away) - is_neutral * possession.base(),
        quality=strength[home] + strength[away],
        stakes=ratings.stakes(home) - ratings.stakes(away),
        levels=(ratings.level(home), ratings.level(away)),
        is_neutral=is_neutral,
    )
