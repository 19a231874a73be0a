"""Asks the Premier League's feed how one match stands.

No recording shows extra time, a shoot-out, a second yellow or an abandonment, so the feed's words
for them are matched loosely.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, TypeVar

import msgspec

from inference.football.clubs import canonical
from inference.football.events import SIDES, EventKind, MatchEvent, Minute, PlayFigures
from inference.football.live import RUNNING, Period
from inference.football.records import Fixture
from inference.football.scores import MATCH_MINUTES
from training.fetch import MEGABYTE, Fetcher, SourceError, short_address
from training.sources.premier_league import (
    BASE,
    NOT_COMPLETED,
    NOT_STARTED,
    FeedClub,
    FeedMessage,
    Id,
    decode,
    read_names,
)
from training.sources.reading import LONGEST_QUOTE, MOST_SHOTS, MOST_XG, FormatError

T = TypeVar("T")

PERIODS = {  # The first that fits.
    "pre.?match": Period.BEFORE,
    "full.?time.?90": Period.END_OF_NORMAL_TIME,
    "full.?time": Period.FULL_TIME,
    "shoot|penalt": Period.SHOOT_OUT,
    "extra.*first": Period.EXTRA_FIRST_HALF,
    "extra.*second": Period.EXTRA_SECOND_HALF,
    "extra.*half.?time": Period.EXTRA_HALF_TIME,
    "first.?half": Period.FIRST_HALF,
    "half.?time": Period.HALF_TIME,
    "second.?half": Period.SECOND_HALF,
}
EXTRA_TIME = (Period.EXTRA_FIRST_HALF, Period.EXTRA_HALF_TIME, Period.EXTRA_SECOND_HALF)
GOAL_KINDS = {"penalty": EventKind.PENALTY, "own": EventKind.OWN_GOAL}
DISMISSAL = re.compile("red|second", re.IGNORECASE)
MINUTES = re.compile(r"(\d{1,3})(?:\s*\+\s*(\d{1,2}))?")


@dataclass(frozen=True, slots=True)
class LiveAnswer:
    """The score and the events are asked for apart, and either may be up to two minutes old."""

    period: Period
    minute: Minute
    score: tuple[int, int]
    red_cards: tuple[int, int] = (0, 0)
    events: tuple[MatchEvent, ...] | None = None  # In the order of play; None if not to be had.
    figures: PlayFigures | None = None
    had_extra_time: bool = False
    had_shoot_out: bool = False


class _Match(FeedMessage):
    period: str
    home_team: FeedClub
    away_team: FeedClub
    clock: str | int | None = None
    result_type: str | None = None


class _Event(FeedMessage):
    period: str | None = None
    time: str | int | None = None
    timestamp: str | None = None
    player_id: Id | None = None
    assist_player_id: Id | None = None
    goal_type: str | None = None
    type: str | None = None


class _SideEvents(FeedMessage):
    goals: list[_Event]
    cards: tuple[_Event, ...] = ()


class _Events(FeedMessage):
    home_team: _SideEvents
    away_team: _SideEvents


class _Counts(FeedMessage):
    """A zero can be absent."""

    possession_percentage: Annotated[float, msgspec.Meta(gt=0, lt=100)]
    goals: float = 0
    total_scoring_att: Annotated[float, msgspec.Meta(ge=0, le=MOST_SHOTS)] = 0
    expected_goals: Annotated[float, msgspec.Meta(ge=0, le=MOST_XG)] | None = None


class _SideCounts(FeedMessage):
    side: str
    stats: _Counts


class LiveFeed:
    """Threads may share it. A call makes two requests, and a third at full time or for a name."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._names: dict[int, str] = {}
        self._asked_for_names: set[str] = set()

    def answer(self, fixture: Fixture, name_of: Callable[[int], str]) -> LiveAnswer:
        """`name_of` is empty for a player whom we do not know. Raises SourceError."""
        url = f"{BASE}/v2/matches/{fixture.feed_id}"
        try:
            match = self._get(url, _Match)
            period = _period_of(match)
            order = -1 if canonical(match.home_team.name) == fixture.away else 1
            home, away = (match.home_team, match.away_team)[::order]
            if period in (Period.BEFORE, Period.POSTPONED, Period.ABANDONED):
                return LiveAnswer(period, Minute(0), (0, 0))
            if home.score is None or away.score is None:
                raise FormatError("has no score")
        except FormatError as error:
            raise SourceError(f"{short_address(url)} {error}.") from error
        score, events, figures = (home.score, away.score), None, None
        with suppress(SourceError):  # The score is worth having without them.
            events = self._events(fixture, order, name_of)
        if period is Period.FULL_TIME:
            with suppress(SourceError):
                figures = self._figures(fixture, order, score)
        result, clock = (match.result_type or "").lower(), _clock(match.clock) or 0
        has_run_on = clock >= RUNNING[Period.EXTRA_SECOND_HALF][1] and period not in RUNNING
        has_run_on |= any(_is_in_extra_time(each) for each in events or ())
        if period is Period.FULL_TIME and not (result or has_run_on) and _is_open(fixture, score):
            period = Period.END_OF_NORMAL_TIME
        return LiveAnswer(
            period,
            _minute(period, clock),
            score,
            (home.red_cards or 0, away.red_cards or 0),
            events,
            figures,
            had_extra_time=period in EXTRA_TIME or "extra" in result or has_run_on,
            had_shoot_out=period is Period.SHOOT_OUT or "shoot" in result,
        )

    def _get(self, url: str, kind: type[T]) -> T:
        return decode(self._fetcher.get(url, MEGABYTE), kind)

    def _events(
        self, fixture: Fixture, order: int, name_of: Callable[[int], str]
    ) -> tuple[MatchEvent, ...]:
        def name(code: int | None) -> str:
            return (name_of(code) or self._announced_name(fixture, code)) if code else ""

        listed = self._get(f"{BASE}/v1/matches/{fixture.feed_id}/events", _Events)
        timed = [
            (minute, each.timestamp or "", side, kind, each)
            for side, events in zip(
                SIDES, (listed.home_team, listed.away_team)[::order], strict=True
            )
            for kind, each in _kinds(events)
            if (minute := _minute_of(each))
        ]
        return tuple(
            MatchEvent(
                kind,
                side,
                minute,
                each.player_id,
                name(each.player_id),
                name(each.assist_player_id),
            )
            for minute, _, side, kind, each in sorted(timed, key=lambda entry: entry[:2])
        )

    def _announced_name(self, fixture: Fixture, code: int) -> str:
        """Such as a foreign club's player, or a debutant from the bench."""
        if code not in self._names and fixture.feed_id not in self._asked_for_names:
            with suppress(SourceError):
                url = f"{BASE}/v3/matches/{fixture.feed_id}/lineups"
                self._names |= read_names(self._fetcher.get(url, MEGABYTE))
            self._asked_for_names.add(fixture.feed_id)
        return self._names.get(code, "")

    def _figures(self, fixture: Fixture, order: int, score: tuple[int, int]) -> PlayFigures | None:
        """None while they are a goal behind the match."""
        listed = self._get(f"{BASE}/v3/matches/{fixture.feed_id}/stats", list[_SideCounts])
        sides = {each.side.lower(): each.stats for each in listed}
        if sides.keys() != {"home", "away"}:
            return None
        home, away = (sides["home"], sides["away"])[::order]
        if (home.goals, away.goals) != score:
            return None
        shots = round(home.total_scoring_att), round(away.total_scoring_att)
        xg = home.expected_goals or 0, away.expected_goals or 0
        return PlayFigures(home.possession_percentage, shots, xg if any(xg) else None)


def _period_of(match: _Match) -> Period:
    """A rearranged match keeps its old result type until it is played."""
    period = _named_period(match.period)
    if period is not Period.BEFORE and NOT_COMPLETED.search(f"{match.period} {match.result_type}"):
        return Period.ABANDONED
    if NOT_STARTED.search(match.period):
        return Period.POSTPONED
    if period is None:
        raise FormatError(f"has a period that we do not know, {match.period[:LONGEST_QUOTE]!r}")
    return period


def _is_in_extra_time(event: MatchEvent) -> bool:
    return event.minute is not None and event.minute.regular > MATCH_MINUTES


def _is_open(fixture: Fixture, score: tuple[int, int]) -> bool:
    """Whether a tie that must have a winner is level, and so cannot be over."""
    head_start = fixture.tie.head_start if fixture.tie else None
    return head_start is not None and head_start + score[0] == score[1]


def _named_period(name: str) -> Period | None:
    return next((each for words, each in PERIODS.items() if re.search(words, name, re.I)), None)


def _kinds(events: _SideEvents) -> list[tuple[EventKind, _Event]]:
    """A card with no player is for the bench."""
    goals = [
        (GOAL_KINDS.get((each.goal_type or "").lower(), EventKind.GOAL), each)
        for each in events.goals
    ]
    return goals + [
        (EventKind.RED_CARD if DISMISSAL.search(each.type or "") else EventKind.YELLOW_CARD, each)
        for each in events.cards
        if each.player_id
    ]


def _minute_of(event: _Event) -> Minute | None:
    """None for a kick in a shoot-out, and for whatever else is not in play."""
    period, clock = _named_period(event.period or ""), _clock(event.time)
    if clock is None or period in (Period.SHOOT_OUT, Period.BEFORE):
        return None
    if period not in RUNNING:  # A card in a break, or a period of which we have not heard.
        period = Period.FIRST_HALF if clock <= RUNNING[Period.FIRST_HALF][1] else Period.SECOND_HALF
    return _minute(period, max(clock, 1))


def _clock(written: str | int | None) -> int | None:
    found = MINUTES.match(str(written))
    return int(found[1]) + int(found[2] or 0) if found else None


def _minute(period: Period, clock: int) -> Minute:
    """The feed's clock counts on through added time. In a break, ours rests where play stopped."""
    if period in RUNNING:
        first, last = RUNNING[period]
        earliest = 0 if period is Period.FIRST_HALF else first
        return Minute(min(max(clock, earliest), last), max(clock - last, 0))
    over = [last for each, (_, last) in RUNNING.items() if each.order < period.order]
    return Minute(over[-1] if clock >= over[-1] else over[:2][-1])
