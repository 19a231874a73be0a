"""The words and chart of a match's live posts, written once for every channel that follows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from bot.core.markup import percents, plain
from bot.core.reply import Picture, Reply
from bot.core.scorelines import (
    MARKS,
    card_line,
    describe_ending,
    describe_occasion,
    goal_data,
    scoreline,
    scorer_lines,
)
from bot.drawing.momentum import COLUMNS, TICK_MINUTES, Mark, Momentum, draw_momentum
from bot.features.forecast.wording import can_run_on
from bot.features.live.ledger import NO_FEED, Occasion
from bot.jobs.pace import Urgency
from inference.football.events import (
    EventKind,
    MatchEvent,
    Minute,
    count_by_side,
    goals_in,
    red_cards_in,
)
from inference.football.live import LiveMatch, Period, TalliedEvent
from inference.football.records import LONGEST_MATCH, Fixture, MatchStatus, Outcome
from inference.football.scores import MATCH_MINUTES, ScoreGrid
from inference.simulator.in_play import HALF_TIME, PERIODS, ChancesInPlay
from inference.simulator.parameters import HALF_MINUTES, MatchParameters

SCOREBOARD = "scoreboard"
FEED_OFF = (
    "My live feed is switched off, so there are no live posts. Results still come, a little later."
)
FEED_FAILING = (
    "My live feed is not answering. I will catch up if it comes back, and post results either way."
)
NORMAL_TIME = (Period.FIRST_HALF, Period.HALF_TIME, Period.SECOND_HALF)
SHOWN_AHEAD = 1  # Periods after now that the chart counts as played, so that a new goal shows.


@dataclass(frozen=True, slots=True)
class LivePost:
    item: str  # Its name within the match.
    title: str  # By which it can be found again.
    reply: Reply
    claim: str  # If this changes, the post is put right, picture and all.
    is_news: bool  # Whether a channel that lacks it should still get it.
    dates_from: datetime | None = None  # A channel that began to follow after this does without.
    urgency: Urgency = Urgency.POST
    detail: str = ""  # If only this changes, its words are refreshed when there is time.


@dataclass(frozen=True, slots=True)
class Coverage:
    """All that a match's followers should have by now."""

    occasion: Occasion
    posts: Sequence[LivePost]  # The short ones, in order.
    scoreboard: LivePost | None = None  # The message that is edited through the match.
    fixture: Fixture | None = None


def feed_notice(text: str, dates_from: datetime) -> Coverage:
    title = "No live updates"
    reply = Reply(f"**{title}**\n{text}", data={"post": "no live updates"})
    return Coverage(NO_FEED, [LivePost("notice", title, reply, title, True, dates_from)])


class LiveWriter:
    """One match's. It keeps the table of chances and the chart for as long as they hold."""

    def __init__(self, parameters: MatchParameters) -> None:
        self._parameters = parameters
        self._forecast: Outcome | None = None
        self._chances: ChancesInPlay | None = None
        self._chart: tuple[str, Picture] | None = None

    def write(
        self, fixture: Fixture, match: LiveMatch, grid: ScoreGrid | None, now: datetime
    ) -> Coverage:
        """Without a forecast there are no chances and no chart, but the rest is as usual."""
        if grid and grid.outcome != self._forecast:
            self._forecast, self._chances = grid.outcome, ChancesInPlay(grid, self._parameters)
        words = _Words(fixture, match, self._chances, now < match.kickoff + LONGEST_MATCH)
        scoreboard = words.scoreboard()
        if self._chances:
            if self._chart is None or self._chart[0] != scoreboard.claim:
                self._chart = scoreboard.claim, _draw(fixture, match, self._chances)
            reply = replace(scoreboard.reply, picture=self._chart[1])
            scoreboard = replace(scoreboard, reply=reply)
        if fixture.score:  # Who called it is for the full-time post, just below, to say.
            fixture = replace(fixture, score=None, reported=MatchStatus.IN_PLAY)
        return Coverage((match.match, match.kickoff), words.short_posts(), scoreboard, fixture)


@dataclass(frozen=True, slots=True)
class _Words:
    fixture: Fixture
    match: LiveMatch
    chances: ChancesInPlay | None
    is_recent: bool

    def scoreboard(self) -> LivePost:
        match, is_in_play = self.match, self.match.status is MatchStatus.IN_PLAY
        heading = "Live" if is_in_play else "As it happened"
        title = f"{heading}: {scoreline(self.fixture.clubs, match.score)}"
        has_chances = self.chances and match.period in NORMAL_TIME and not match.is_stale
        outcome = self.chances.now(match) if self.chances and has_chances else None
        lines = [
            " · ".join(filter(None, [f"**{match.clock.capitalize()}**", self._outcome(outcome)])),
            describe_ending(self.fixture) if match.period is Period.FULL_TIME else "",
            *scorer_lines(self.fixture.clubs, match.score, match.events),
            card_line("🟥", self.fixture.clubs, red_cards_in(match.events)),
            card_line("🟨", self.fixture.clubs, match.yellow_cards),
        ]
        text = "\n".join(filter(None, lines))
        data = self._data("live", match.score, outcome) | {
            "minute": match.minute.regular if is_in_play else None,
            "goals": goal_data(self.fixture.clubs, match.events),
        }
        reply = Reply(text, title=title, footer=describe_occasion(self.fixture), data=data)
        whistles = min(match.period.order // 2, 2)  # Kick-off, half time, and the end of 90.
        events = [(each.kind.is_goal, each.side, each.minute) for each in match.events]
        claim = f"{whistles} {events}" if is_in_play else text
        is_news = is_in_play and self.is_recent and not match.is_stale
        return LivePost(SCOREBOARD, title, reply, claim, is_news, detail=text * is_in_play)

    def short_posts(self) -> list[LivePost]:
        first: list[LivePost] = []
        second: list[LivePost] = []
        earlier: list[MatchEvent] = []
        for tallied in self.match.tallied:
            post = self._withdrawal if tallied.is_withdrawn else self._event
            (first if _is_early(tallied) else second).append(post(tallied, earlier))
            earlier += [] if tallied.is_withdrawn else [tallied.event]
        is_halfway = self.match.period.order >= Period.HALF_TIME.order
        return [*first, *([self._half_time()] if is_halfway else []), *second]

    def _event(self, tallied: TalliedEvent, earlier: Sequence[MatchEvent]) -> LivePost:
        event, before, after = tallied.event, None, None
        score = count_by_side(goals_in([*earlier, event]))
        title = f"{'⚽ Goal!' if event.kind.is_goal else '🟥 Red card.'} "
        title += scoreline(self.fixture.clubs, score)
        facts = self._describe(event)
        if event.assist and event.kind is EventKind.GOAL:
            facts += f", set up by {plain(event.assist)}"
        if tallied.former and tallied.former.name:
            facts += f". ✏️ First given to {plain(tallied.former.name)}"
        minute = tallied.minute
        is_timely = event.minute or self.match.period in NORMAL_TIME
        if self.chances and is_timely and minute.regular <= MATCH_MINUTES:
            before = self.chances.after(minute, earlier)
            after = self.chances.after(minute, [*earlier, event])
        lines = [f"**{plain(title)}**", f"{facts}.", self._outcome(after, before)]
        data = self._data("goal" if event.kind.is_goal else "red card", score, after)
        return LivePost(
            f"event {tallied.number}",
            title,
            Reply("\n".join(filter(None, lines)), data=data),
            f"{title} {facts}",
            self.is_recent and not self.match.status.is_off,
            tallied.first_seen,
            Urgency.GOAL,
        )

    def _withdrawal(self, tallied: TalliedEvent, earlier: Sequence[MatchEvent]) -> LivePost:
        event, score = tallied.event, count_by_side(goals_in(earlier))
        heading, fate = ("No goal", "ruled out") if event.kind.is_goal else ("No red", "withdrawn")
        title = f"🚫 {heading}: {scoreline(self.fixture.clubs, score)}"
        text = f"**{plain(title)}**\n~~{self._describe(event)}.~~ It was {fate}."
        reply = Reply(text, data=self._data(heading.lower(), score, None))
        item = f"event {tallied.number}"
        return LivePost(item, title, reply, text, is_news=False, urgency=Urgency.GOAL)

    def _half_time(self) -> LivePost:
        events = [e.event for e in self.match.tallied if _is_early(e) and not e.is_withdrawn]
        score = count_by_side(goals_in(events))
        title = f"Half time: {scoreline(self.fixture.clubs, score)}"
        outcome = self.chances.at(HALF_TIME, events) if self.chances else None
        text = " · ".join(filter(None, [f"**{plain(title)}**", self._outcome(outcome)]))
        is_news = self.match.period is Period.HALF_TIME and not self.match.is_stale
        reply = Reply(text, data=self._data("half time", score, outcome))
        return LivePost("half time", title, reply, title, is_news)

    def _describe(self, event: MatchEvent) -> str:
        """As in “Saka 23' (pen) for Arsenal”; the feed may give the score before the name."""
        club, who = self.fixture.clubs[event.side], plain(event.name)
        when = f" {event.minute}" if event.minute else ""
        if event.kind is EventKind.RED_CARD:
            return f"{club} have {who or 'a man'} sent off{when and ','}{when}"
        if not who:
            return f"{club} score{when and ','}{when}"
        how = f" {MARKS[event.kind]}" if event.kind in MARKS else ""
        return f"{who}{when}{how} for {club}"

    def _outcome(self, outcome: Outcome | None, before: Outcome | None = None) -> str:
        if outcome is None:
            return ""
        shown = percents(outcome)
        if before:
            shown = [
                now if then == now else f"{then} → **{now}**"
                for then, now in zip(percents(before), shown, strict=True)
            ]
        (home, away), (win, draw, loss) = self.fixture.clubs, shown
        line = f"{home} {win} · draw {draw} · {away} {loss}"
        return line + " in 90 minutes" * can_run_on(self.fixture)

    def _data(
        self, post: str, score: tuple[int, int], outcome: Outcome | None
    ) -> dict[str, object]:
        return {
            "post": post,
            "home": self.fixture.home,
            "away": self.fixture.away,
            "status": self.match.status,
            "score": score,
            "outcome": outcome and outcome._asdict(),
        }


def _is_early(tallied: TalliedEvent) -> bool:
    """Whether it was in the first half."""
    return tallied.minute.regular <= HALF_MINUTES


def _draw(fixture: Fixture, match: LiveMatch, chances: ChancesInPlay) -> Picture:
    clubs, points = (fixture.home, fixture.away), np.linspace(0, PERIODS, COLUMNS)
    events: list[MatchEvent] = []
    marks = []
    for tallied in match.tallied:
        event, minute = tallied.event, tallied.minute
        if minute.regular <= MATCH_MINUTES and not tallied.is_withdrawn:
            events.append(replace(event, minute=minute))
            score = count_by_side(goals_in(events)) if event.kind.is_goal else None
            marks.append(Mark(chances.point_of(minute), event.side, score))
    ticks = [
        HALF_TIME if minute == HALF_MINUTES else chances.point_of(Minute(minute))
        for minute in TICK_MINUTES
    ]
    is_off = match.status.is_off
    played = chances.point_of(match.minute) if is_off else chances.point_reached(match)
    momentum = Momentum(
        clubs, points, chances.path(points, events), ticks, marks, played + SHOWN_AHEAD
    )
    subtitle = "The chance of each result, minute by minute"
    if played < PERIODS:
        subtitle = "The chance of each result so far and, faded, if it stays as it is"
    elif match.had_extra_time or match.had_shoot_out:
        subtitle = "The chance of each result after 90 minutes"
    return draw_momentum(momentum, "chances", (scoreline(clubs, match.score), subtitle), "")
