"""A match in play, put straight where commands read it."""

from inference.football.events import EventKind, MatchEvent, Minute
from inference.football.live import LiveMatch, Period, TalliedEvent


def goal(side, minute, name="Scorer", kind=EventKind.GOAL, player=None):
    return MatchEvent(kind, side, Minute(minute), player, name)


def red_card(side, minute, name="Fouler"):
    return MatchEvent(EventKind.RED_CARD, side, Minute(minute), None, name)


def in_play(fixture, now, minute, *events, period=None):
    """For `app.live.keep`. The period follows from the minute, unless it is given."""
    period = period or (Period.FIRST_HALF if minute <= 45 else Period.SECOND_HALF)
    tallied = tuple(
        TalliedEvent(number, event, now, event.minute, now, (period.order, event.minute))
        for number, event in enumerate(events, 1)
    )
    return LiveMatch(fixture.id, fixture.kickoff, now, period, Minute(minute), tallied)
