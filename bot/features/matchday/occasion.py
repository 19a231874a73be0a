"""What kind of match a fixture is, in the words that tell a reader so."""

from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE
from inference.football.records import Fixture


def is_reported_late(fixture: Fixture) -> bool:
    """Whether it is in one of the leagues that have no live feed, and whose results take days."""
    return fixture.is_league and not COMPETITIONS[fixture.competition].has_squads


def describe_occasion(fixture: Fixture) -> str:
    """Nothing for a Premier League match, which goes without saying."""
    if fixture.competition == PREMIER_LEAGUE.key:
        return ""
    parts = [fixture.billing + ", on neutral ground" * fixture.is_neutral]
    if fixture.tie and (first := fixture.tie.first_leg):
        parts.append(f"First leg: {fixture.away} {first[1]}–{first[0]} {fixture.home}")
    return ". ".join(parts)
