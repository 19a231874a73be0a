"""Looks ahead to the posts that a server or DM can expect."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.matchday.keys import match_key
from bot.matchday.kinds import PostKind
from bot.matchday.ledger import Ledger
from bot.matchday.rules import RESULT_LASTS, Coverage
from bot.matchday.subscriptions import Subscription, Subscriptions, by_channel
from bot.services import Services
from inference.records import Fixture


@dataclass(frozen=True, slots=True)
class PlannedPost:
    when: datetime  # Exact for a preview; team news and results come when the data does.
    kind: PostKind
    fixture: Fixture
    channel: int


def next_posts(
    services: Services, server: int | None, channel: int, limit: int
) -> list[PlannedPost]:
    """The soonest in this server, or in this DM; paused channels have none."""
    visible = Subscriptions(services.store).visible_from(server, channel)
    return planned_posts(services, [each for each in visible if not each.pause], limit)


def count_paused(services: Services, server: int | None, channel: int) -> int:
    """The paused subscriptions in this server, or in this DM."""
    visible = Subscriptions(services.store).visible_from(server, channel)
    return sum(each.pause is not None for each in visible)


def planned_posts(
    services: Services, subscriptions: Sequence[Subscription], limit: int
) -> list[PlannedPost]:
    if not subscriptions:
        return []
    now, ledger, channels = services.clock(), Ledger(services.store), by_channel(subscriptions)
    longest_lead = max(each.lead for each in subscriptions)
    posts: list[PlannedPost] = []
    for fixture in services.predictor().fixtures:
        if fixture.kickoff is None or fixture.kickoff < now - RESULT_LASTS:
            continue
        if len(posts) == limit and posts[-1].when < fixture.kickoff - longest_lead:
            break
        sent = ledger.of_match(match_key(fixture))
        for channel, following in channels.items():
            times = Coverage(fixture, following, sent.get(channel, ())).expected(now)
            if not services.settings.premier_league_feed:
                times.pop(PostKind.TEAM_NEWS, None)
            posts += [PlannedPost(when, kind, fixture, channel) for kind, when in times.items()]
        posts = sorted(posts, key=lambda post: post.when)[:limit]
    return posts
