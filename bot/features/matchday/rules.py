"""Decides what one channel is owed for one match, from what it follows and what it has had."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from bot.core.live import is_same_occasion
from bot.core.serving import ServingModel
from bot.features.matchday.corrections import is_wrong
from bot.features.matchday.freshness import FixtureFreshness
from bot.features.matchday.ledger import CALLED_OFF, CHOOSABLE, Delivery, Ledger, PostKind
from bot.features.matchday.subscriptions import Subscription, by_channel
from bot.settings import Clock
from inference.football.records import MATCH_LENGTH, Fixture, MatchStatus
from inference.forecast.announced import is_announced

SHEETS_EXPECTED = timedelta(minutes=75)  # Before kick-off, by the league's rules.
RESULT_LASTS = timedelta(days=2)  # After kick-off; then it is no longer news.
LATE_RESULT_LASTS = timedelta(days=10)  # In the leagues whose results take days to reach us.
NOTICE_LASTS = timedelta(days=1)  # After the kick-off that no longer holds.
MOST_NOTICES = 2  # In a row; one more is allowed if it is of a new kind.
OFF_NOTICES = {MatchStatus.POSTPONED: PostKind.POSTPONED, MatchStatus.ABANDONED: PostKind.ABANDONED}


@dataclass(frozen=True, slots=True)
class DuePost:
    kind: PostKind
    kickoff: datetime
    expires: datetime | None  # A correction never does.
    roles: Sequence[int] = ()
    follows: Sequence[Delivery] = ()  # The posts that this one follows up.
    replaces: Delivery | None = None  # The post that is to be edited into this one.


@dataclass(frozen=True, slots=True)
class PlannedPost:
    when: datetime  # Exact for a preview; team news and results come when the data does.
    kind: PostKind
    fixture: Fixture
    channel: int


def result_lasts(fixture: Fixture) -> timedelta:
    return LATE_RESULT_LASTS if fixture.is_reported_late else RESULT_LASTS


class PostRules:
    """However many of a channel's subscriptions take in a match, it gets each post once."""

    def __init__(
        self, fixture: Fixture, subscriptions: Sequence[Subscription], ledger: Sequence[Delivery]
    ) -> None:
        self._fixture = fixture
        self._following = [each for each in subscriptions if each.covers(fixture)]
        self._sent = [each for each in ledger if each.is_sent]
        self._occasion = [
            each
            for each in self._sent
            if each.kind in CHOOSABLE and is_same_occasion(fixture, each.kickoff)
        ]

    def due(self, now: datetime) -> list[DuePost]:
        """Any new post, and then the corrections to old ones."""
        if not self._following:
            return []
        if self._fixture.has_begun:
            news = self._result(now)
        else:
            news = self._build_up(now) or self._notice(now)
        wrong = [each for each in self._sent if self._needs_correcting(each)]
        return [*([news] if news else []), *map(self._correction, wrong)]

    def expected(self, now: datetime) -> dict[PostKind, datetime]:
        """The posts still to come, and about when."""
        kickoff, times = self._fixture.kickoff, {}
        if kickoff is None:
            return {}
        is_ahead = now < kickoff and not self._fixture.has_begun
        if is_ahead and (lead := self._lead()):
            times[PostKind.PREVIEW] = kickoff - lead
        if is_ahead and self._wanting(PostKind.TEAM_NEWS) and not self._fixture.is_reported_late:
            times[PostKind.TEAM_NEWS] = kickoff - SHEETS_EXPECTED
        if self._awaits_result(kickoff, now):
            times[PostKind.FULL_TIME] = kickoff + MATCH_LENGTH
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
        is_finished = self._fixture.status is MatchStatus.FINISHED
        if is_finished and kickoff and kickoff < now and self._awaits_result(kickoff, now):
            return self._post(PostKind.FULL_TIME, kickoff, kickoff + result_lasts(self._fixture))
        return None

    def _notice(self, now: datetime) -> DuePost | None:
        """Word that the kick-off which the channel last heard of no longer holds."""
        if not self._sent or self._sent[-1].kind is PostKind.FULL_TIME:
            return None
        told, fixture = self._sent[-1], self._fixture
        expires = told.kickoff + NOTICE_LASTS
        if fixture.is_off:
            is_news = told.kind not in CALLED_OFF
        elif fixture.kickoff:
            is_news = told.kind in CALLED_OFF or fixture.kickoff != told.kickoff
            expires = min(expires, fixture.kickoff)
        else:
            return None  # A match that has merely lost its date is not off.
        if not is_news or now >= expires:
            return None
        kind, kickoff = self._notice_kind(), fixture.kickoff or told.kickoff
        # Sources that disagree can move a match to and fro, which then costs an edit, not a post.
        run = takewhile(lambda each: each.kind not in CHOOSABLE, reversed(self._sent))
        kinds = [each.kind for each in run]
        is_repeat = len(kinds) >= MOST_NOTICES + (kind not in kinds)
        return DuePost(kind, kickoff, expires, follows=[told], replaces=told if is_repeat else None)

    def _notice_kind(self) -> PostKind:
        return OFF_NOTICES.get(self._fixture.status, PostKind.MOVED)

    def _needs_correcting(self, delivery: Delivery) -> bool:
        if not is_wrong(delivery, self._fixture):
            return False
        later = self._sent[self._sent.index(delivery) + 1 :]
        if delivery.message is None:  # It takes a post of its own, which is worth it for the last.
            return not any(each.kind in CHOOSABLE for each in later)
        is_put_right = delivery.kind not in CHOOSABLE and any(
            each.kind is PostKind.MOVED and is_same_occasion(self._fixture, each.kickoff)
            for each in later
        )
        return delivery.is_changing or not is_put_right

    def _correction(self, wrong: Delivery) -> DuePost:
        kind, kickoff = wrong.kind, wrong.kickoff
        if kind not in CHOOSABLE:
            kind, kickoff = self._notice_kind(), self._fixture.kickoff or kickoff
        earlier = self._sent[: self._sent.index(wrong)]
        follows = [each for each in earlier if each in self._occasion]
        return DuePost(kind, kickoff, None, follows=follows, replaces=wrong)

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
        # One that began well in the future was dated by a wrong clock, and counts as old.
        latest = now + RESULT_LASTS
        joined_late = all(kickoff + MATCH_LENGTH <= each.since <= latest for each in waiting)
        has_score = any(each.claim.score for each in self._sent)  # Under whatever date.
        return not (joined_late or has_score) and now < kickoff + result_lasts(self._fixture)

    def _post(self, kind: PostKind, kickoff: datetime, expires: datetime) -> DuePost:
        if self._occasion:
            return DuePost(kind, kickoff, expires, follows=self._occasion)
        # Where the live message came before the result, that pinged.
        was_live = kind is PostKind.FULL_TIME and self._fixture.feed_id
        roles = {
            each.role
            for each in self._following
            if each.role and not (was_live and each.is_live_first)
        }
        return DuePost(kind, kickoff, expires, sorted(roles))


class PostSchedule:
    """Looks ahead to the posts that channels can expect."""

    def __init__(
        self,
        ledger: Ledger,
        models: ServingModel,
        freshness: FixtureFreshness,
        clock: Clock,
        *,
        has_team_news: bool,
    ) -> None:
        self._ledger = ledger
        self._models = models
        self._freshness = freshness
        self._clock = clock
        self.has_team_news = has_team_news

    def next_posts(self, subscriptions: Sequence[Subscription], limit: int) -> list[PlannedPost]:
        """The soonest; paused channels have none."""
        channels = by_channel(each for each in subscriptions if not each.pause)
        if not channels:
            return []
        now, longest_lead = self._clock(), max(each.lead for each in subscriptions)
        posts: list[PlannedPost] = []
        for fixture in self._freshness.trusted(self._models.predictor().all_fixtures):
            if fixture.kickoff is None or fixture.kickoff < now - result_lasts(fixture):
                continue
            if len(posts) == limit and posts[-1].when < fixture.kickoff - longest_lead:
                break
            if not any(each.covers(fixture) for each in subscriptions):
                continue
            sent = self._ledger.of_match(fixture.id)
            for channel, following in channels.items():
                times = PostRules(fixture, following, sent.get(channel, ())).expected(now)
                if not self.has_team_news:
                    times.pop(PostKind.TEAM_NEWS, None)
                posts += [PlannedPost(when, kind, fixture, channel) for kind, when in times.items()]
            posts = sorted(posts, key=lambda post: post.when)[:limit]
        return posts
