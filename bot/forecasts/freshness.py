"""Says when what we know has fallen behind the season."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from bot.messages.markup import duration
from inference.seasons import season_of

if TYPE_CHECKING:
    from inference.predictor import Predictor

TOLERANCE = timedelta(days=7)
MAY = 5
OPENING_DAY = (8, 22)  # Month and day by which a season has usually begun.


def staleness_warning(predictor: "Predictor", now: datetime) -> str:
    """A sentence to put first, if we have been missing results for over a week; else nothing."""
    if now - _first_missed(predictor) <= TOLERANCE:
        return ""
    return (
        f"⚠️ **My latest result is {duration(now - predictor.as_of)} old**, "
        "so I may have missed form, injuries and transfers."
    )


def _first_missed(predictor: "Predictor") -> datetime:
    """When the match after our last was due: a break in the calendar leaves nothing missing."""
    as_of = predictor.as_of
    kickoffs = (fixture.kickoff for fixture in predictor.fixtures if fixture.score is None)
    if later := [kickoff for kickoff in kickoffs if kickoff and kickoff > as_of]:
        return min(later)
    if as_of.month == MAY:
        return datetime(season_of(as_of) + 1, *OPENING_DAY, tzinfo=UTC)
    return as_of
