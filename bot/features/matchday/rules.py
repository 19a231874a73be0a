"""Decides what one channel is owed for one match, from what it follows and what it has had."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.core.serving import ServingModel
from bot.features.matchday.ledger import CHOOSABLE, Delivery, Ledger, PostKind, match_key
from bot.features.matchday.subscriptions import Subscription, by_channel
from bot.settings import Clock
from inference.football.records import Fixture

SHEETS_EXPECTED = timedelta(minutes=75)  # Before kick-off, by the league's rules.
SHEETS_BELIEVED = timedelta(hours=2)  # Any earlier, they are left from a date that was called off.
FINAL_WHISTLE = timedelta(hours=2)  # After kick-off.
RESULT_LASTS = timedelta(days=2)  # After kick-off; then it is no longer news.
CORRECTION_LASTS = timedelta(days=1)  # After the kick-off that was wrong.
SAME_OCCASION = timedelta(days=1)  # A match that moves as far as this is previewed afresh.
PLAYERS = 11


@dataclass(frozen=True, slots=True)
class DuePost:
    kind: PostKind
    kickoff: datetime
    expires: datetime
    roles: Sequence[int] = ()
    follows: Sequence[Delivery] = ()  # The posts that this one follows up or corrects.


@dataclass(frozen=True, slots=True)
class PlannedPost:
    when: datetime  # Exact for a preview; team news and results come when the data does.
    kind: PostKind
    fixture: Fixture
    channel: int


def is_announced(fixture: Fixture, now: datetime) -> bool:
    """Whether both XIs are known."""
    sheets = fixture.home_sheet, fixture.away_sheet
    is_near = fixture.kickoff is not None and fixture.kickoff - now <= SHEETS_BELIEVED
    return is_near and all(sheet and len(set(sheet.starters)) == PLAYERS for sheet in sheets)


class PostRules:
    """However many of a channel's subscriptions take in a match, it gets each post once."""

    def __init__(
        self, fixture: Fixture, subscriptions: Sequence[Subscription], ledger: Sequence[Delivery]
    ) -> None:
        self._fixture = fixture
        self._following = [each for each in subscriptions if each.covers(fixture)]
        self._sent = [each for each in ledger if each.is_sent]
        kickoff = fixture.kickoff
        self._occasion = [
            each
            for each in self._sent
            if each.kind in CHOOSABLE and kickoff and abs(each.kickoff - kickoff) < SAME_OCCASION
        ]

    def due(self, now: datetime) -> DuePost | None:
        if not self._following:
            return None
        if self._fixture.score is not None:
            return self._result(now)
        return self._build_up(now) or self._correction(now)

    def expected(self, now: datetime) -> dict[PostKind, datetime]:
        """The posts still to come, and about when."""
        kickoff, times = self._fixture.kickoff, {}
        if kickoff is None:
            return {}
        if now < kickoff and (lead := self._lead()):
            times[PostKind.PREVIEW] = kickoff - lead
        if now < kickoff and self._wanting(PostKind.TEAM_NEWS):
            times[PostKind.TEAM_NEWS] = kickoff - SHEETS_EXPECTED
        if self._awaits_result(kickoff, now):
            times[PostKind.FULL_TIME] = kickoff + FINAL_WHISTLE
        return {kind: max(time, now) for kind, time in times.items()}

    def _build_up(self, now: datetime) -> DuePost | None:
        kickoff = self._fixture.kickoff
        if kickoff is None or now >= kickoff:
            return None
        if is_announced(self._fixture, now) and self._wanting(PostKind.TEAM_NEWS):
            return self._post(PostKind.TEAM_NEWS, kickoff, kickoff)
        if (lead := self._lead()) and now >= kickoff - lead:
            return self._post(PostKind.PREVIEW, kickoff, kickoff)
        return None

    def _result(self, now: datetime) -> DuePost | None:
        kickoff = self._fixture.kickoff
        if kickoff and kickoff < now and self._awaits_result(kickoff, now):
            return self._post(PostKind.FULL_TIME, kickoff, kickoff + RESULT_LASTS)
        return None

    def _correction(self, now: datetime) -> DuePost | None:
        if not self._sent:
            return None
        told, kickoff = self._sent[-1], self._fixture.kickoff
        if kickoff == (None if told.kind is PostKind.POSTPONED else told.kickoff):
            return None
        expires = told.kickoff + CORRECTION_LASTS
        if kickoff is None:
            due = DuePost(PostKind.POSTPONED, told.kickoff, expires, follows=[told])
        else:
            due = DuePost(PostKind.MOVED, kickoff, min(expires, kickoff), follows=[told])
        # Sources that disagree could otherwise move a match to and fro for ever.
        is_repeat = any((each.kind, each.kickoff) == (due.kind, due.kickoff) for each in self._sent)
        return due if now < due.expires and not is_repeat else None

    def _wanting(self, kind: PostKind) -> list[Subscription]:
        """Those that are still owed this post; a later kind of post makes it needless."""
        overtaking = CHOOSABLE[CHOOSABLE.index(kind) :]
        if any(each.kind in overtaking for each in self._occasion):
            return []
        return [each for each in self._following if kind in each.kinds]

    def _lead(self) -> timedelta | None:
        return max((each.lead for each in self._wanting(PostKind.PREVIEW)), default=None)

    def _awaits_result(self, kickoff: datetime, now: datetime) -> bool:
        waiting = self._wanting(PostKind.FULL_TIME)
        was_following = any(each.since < kickoff + FINAL_WHISTLE for each in waiting)
        return was_following and now < kickoff + RESULT_LASTS

    def _post(self, kind: PostKind, kickoff: datetime, expires: datetime) -> DuePost:
        if self._occasion:
            return DuePost(kind, kickoff, expires, follows=self._occasion)
        roles = {each.role for each in self._following if each.role}
        return DuePost(kind, kickoff, expires, sorted(roles))


class PostSchedule:
    """Looks ahead to the posts that channels can expect."""

    def __init__(
        self, ledger: Ledger, models: ServingModel, clock: Clock, *, has_team_news: bool
    ) -> None:
        self._ledger = ledger
        self._models = models
        self._clock = clock
        self.has_team_news = has_team_news

    def next_posts(self, subscriptions: Sequence[Subscription], limit: int) -> list[PlannedPost]:
        """The soonest; paused channels have none."""
        channels = by_channel(each for each in subscriptions if not each.pause)
        if not channels:
            return []
        now, longest_lead = self._clock(), max(each.lead for each in subscriptions)
        posts: list[PlannedPost] = []
        for fixture in self._models.predictor().fixtures:
            if fixture.kickoff is None or fixture.kickoff < now - RESULT_LASTS:
                continue
            if len(posts) == limit and posts[-1].when < fixture.kickoff - longest_lead:
                break
            sent = self._ledger.of_match(match_key(fixture))
            for channel, following in channels.items():
                times = PostRules(fixture, following, sent.get(channel, ())).expected(now)
                if not self.has_team_news:
                    times.pop(PostKind.TEAM_NEWS, None)
                posts += [PlannedPost(when, kind, fixture, channel) for kind, when in times.items()]
            posts = sorted(posts, key=lambda post: post.when)[:limit]
        return posts
