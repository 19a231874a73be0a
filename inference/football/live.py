"""A match as it stands: its period, clock, score and events."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from inference.football.events import MatchEvent, Minute, PlayFigures, count_by_side, goals_in
from inference.football.records import MatchStatus
from inference.football.scores import MATCH_MINUTES


class Period(StrEnum):
    """In the order in which they come."""

    BEFORE = "before kick-off"
    FIRST_HALF = "first half"
    HALF_TIME = "half time"
    SECOND_HALF = "second half"
    END_OF_NORMAL_TIME = "end of normal time"
    EXTRA_FIRST_HALF = "extra time"
    EXTRA_HALF_TIME = "half time in extra time"
    EXTRA_SECOND_HALF = "second half of extra time"
    SHOOT_OUT = "penalties"
    FULL_TIME = "full time"
    POSTPONED = "postponed"
    ABANDONED = "abandoned"

    @property
    def order(self) -> int:
        return list(Period).index(self)


# The first and last minute of each period in which the clock runs.
RUNNING = {
    Period.FIRST_HALF: (1, 45),
    Period.SECOND_HALF: (46, 90),
    Period.EXTRA_FIRST_HALF: (91, 105),
    Period.EXTRA_SECOND_HALF: (106, 120),
}
STATUSES = {
    Period.BEFORE: MatchStatus.SCHEDULED,
    Period.FULL_TIME: MatchStatus.FINISHED,
    Period.POSTPONED: MatchStatus.POSTPONED,
    Period.ABANDONED: MatchStatus.ABANDONED,
}


@dataclass(frozen=True, slots=True)
class TalliedEvent:
    """A goal or a red card, followed from one answer to the next."""

    number: int  # Its own within the match, whatever else about it changes.
    event: MatchEvent
    first_seen: datetime
    first_seen_in: Minute
    # When an answer last bore it out, and at what point of the match; or else withdrew it.
    judged_at: datetime
    judged_in: tuple[int, Minute]
    is_withdrawn: bool = False
    former: MatchEvent | None = None  # As it was before it was given to another player.
    amended_at: datetime | None = None

    @property
    def minute(self) -> Minute:
        """Its own if that is known, or else the latest that it could be."""
        return self.event.minute or self.first_seen_in


@dataclass(frozen=True, slots=True)
class LiveMatch:
    match: str  # The fixture's id.
    kickoff: datetime
    seen_at: datetime  # When we last had an answer that we believed.
    period: Period = Period.BEFORE
    minute: Minute = Minute(0)  # noqa: RUF009 - it is a tuple.
    tallied: tuple[TalliedEvent, ...] = ()  # In the order of play.
    yellow_cards: tuple[MatchEvent, ...] = ()
    figures: PlayFigures | None = None  # Only once it has finished.
    had_extra_time: bool = False
    had_shoot_out: bool = False
    ended_at: datetime | None = None  # When we first saw that it was over.
    is_stale: bool = False  # It is in play, and we have not heard of it lately.

    @property
    def status(self) -> MatchStatus:
        return STATUSES.get(self.period, MatchStatus.IN_PLAY)

    @property
    def is_past_normal_time(self) -> bool:
        return self.period.order >= Period.END_OF_NORMAL_TIME.order

    @property
    def progress(self) -> tuple[int, Minute]:
        """Of two answers, the one with less of it is the older."""
        return self.period.order, self.minute

    @property
    def events(self) -> tuple[MatchEvent, ...]:
        """The goals and red cards that stand."""
        return tuple(each.event for each in self.tallied if not each.is_withdrawn)

    @property
    def goals(self) -> list[MatchEvent]:
        return goals_in(self.events)

    @property
    def score(self) -> tuple[int, int]:
        """With any extra time, and never a shoot-out."""
        return count_by_side(self.goals)

    @property
    def normal_time_score(self) -> tuple[int, int]:
        return count_by_side(
            goal for goal in self.goals if not goal.minute or goal.minute.regular <= MATCH_MINUTES
        )

    @property
    def clock(self) -> str:
        """Such as “67'” or “half time”; it owns up if it is old."""
        clock = str(self.minute) if self.period in RUNNING else self.period.value
        return f"{clock} when last seen" if self.is_stale else clock
