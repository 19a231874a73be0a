"""What kind of match a fixture is and how a tie ended, in the words that tell a reader so."""

from inference.football.competitions import COMPETITIONS, PREMIER_LEAGUE
from inference.football.records import Fixture
from inference.football.ties import TieEnding

FINALS = ("final", "")  # A one-off has no stage.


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


def describe_ending(fixture: Fixture) -> str:
    """What a finished tie's score leaves unsaid. It gives no figure that it would have to guess."""
    ending, winner, sentences = fixture.ending or TieEnding(), fixture.tie_winner, []
    if ending.had_extra_time:
        sentences.append("After extra time.")
    if aggregate := fixture.aggregate:
        sentences.append("{}–{} on aggregate.".format(*aggregate))
    if winner and fixture.tie:
        prize = (
            "lift the trophy"
            if fixture.tie.stage in FINALS and fixture.tie.leg is None
            else "go through"
        )
        kicks = ending.shoot_out and sorted(ending.shoot_out, reverse=True)
        how = ", {}–{} on penalties".format(*kicks) if kicks else ""
        sentences.append(f"**{winner} {prize}**{how}.")
    elif ending.had_shoot_out:
        sentences.append("It went to penalties, and I do not know who won them.")
    return " ".join(sentences)
