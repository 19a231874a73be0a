"""Puts subscriptions into words."""

from datetime import datetime, timedelta

from bot.matchday.kinds import PostKind
from bot.matchday.schedule import PlannedPost
from bot.matchday.subscriptions import EVERY_CLUB, Subscription
from bot.messages.markup import counted, listed, timestamp
from bot.messages.request import TERMINAL_ID

DAY, HOUR, MINUTE = timedelta(days=1), timedelta(hours=1), timedelta(minutes=1)


def followed(subscription: Subscription) -> str:
    return "every match" if subscription.club == EVERY_CLUB else subscription.club


def place(channel: int, server: int | None) -> str:
    return "this chat" if server in (None, TERMINAL_ID) else f"<#{channel}>"


def terms(subscription: Subscription) -> str:
    """As in “a preview 3 hours before kick-off and the result, pinging @Fans”."""
    names = {
        PostKind.PREVIEW: f"a preview {_lead(subscription.lead)} before kick-off",
        PostKind.TEAM_NEWS: "team news",
        PostKind.FULL_TIME: "the result",
    }
    ping = f", pinging <@&{subscription.role}> once a match" if subscription.role else ""
    return listed([names[kind] for kind in subscription.kinds]) + ping


def coming(post: PlannedPost, now: datetime) -> str:
    """As in “the preview of Arsenal vs Chelsea, on Friday…”."""
    match = f"{post.fixture.home} vs {post.fixture.away}"
    when = f"{timestamp(post.when)} ({timestamp(post.when, 'R')})"
    is_due = post.when - now < MINUTE
    if post.kind is PostKind.PREVIEW:
        return f"the preview of {match}, {'in a moment' if is_due else f'on {when}'}"
    subject = "team news for" if post.kind is PostKind.TEAM_NEWS else "the result of"
    return f"{subject} {match}, {'as soon as I have it' if is_due else f'around {when}'}"


def as_data(subscription: Subscription) -> dict[str, object]:
    return {
        "channel": subscription.channel,
        "club": subscription.club,
        "posts": subscription.kinds,
        "lead_hours": subscription.lead / HOUR,
        "role": subscription.role,
        "paused": subscription.pause is not None,
    }


def _lead(lead: timedelta) -> str:
    """Exactly, in the largest unit that fits."""
    if lead > DAY and not lead % DAY:
        return counted(lead // DAY, "day")
    return counted(lead // MINUTE, "minute") if lead % HOUR else counted(lead // HOUR, "hour")
