"""What kind of match a fixture is, and the words that tell a reader so."""

from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE
from inference.football.records import Fixture


def is_cup_tie(fixture: Fixture) -> bool:
    return not COMPETITIONS[fixture.competition].tier


def is_reported_late(fixture: Fixture) -> bool:
    """Whether it is in one of the leagues that have no live feed, and whose results take days."""
    return not (is_cup_tie(fixture) or COMPETITIONS[fixture.competition].has_squads)


def describe_occasion(fixture: Fixture) -> str:
    """Nothing for a Premier League match, which goes without saying."""
    if fixture.competition == PREMIER_LEAGUE.key:
        return ""
    return COMPETITIONS[fixture.competition].name


def describe_ending(had_extra_time: bool, had_shoot_out: bool) -> str:
    """What follows a final score. We know of no field that gives a shoot-out's."""
    if had_shoot_out:
        return f", {'after extra time, ' * had_extra_time}then penalties"
    return ", after extra time" * had_extra_time
