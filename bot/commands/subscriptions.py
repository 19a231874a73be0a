"""`!subscriptions`: what this server or DM follows, and what comes next."""

from collections.abc import Sequence

from bot.matchday import wording
from bot.matchday.freshness import silence_warning
from bot.matchday.schedule import next_posts
from bot.matchday.subscriptions import EVERY_CLUB, Subscription, Subscriptions, by_channel
from bot.messages.command import Command, Section
from bot.messages.markup import plain
from bot.messages.reply import Field, Reply
from bot.messages.request import Rank, Request

NEXT_POSTS = 3


def subscriptions(request: Request) -> Reply:
    origin, services = request.origin, request.services
    visible = Subscriptions(services.store).visible_from(origin.server, origin.channel)
    data = {"subscriptions": [wording.as_data(each) for each in visible]}
    if not visible:
        return Reply(f"None yet. `{request.prefix}subscribe Arsenal` starts one.", data=data)
    silence = silence_warning(services)
    posts = [] if silence else next_posts(services, origin.server, origin.channel, NEXT_POSTS)
    coming = "\n".join(
        f"• In {wording.place(post.channel, origin.server)}, {wording.coming(post, request.now)}"
        for post in posts
    )
    channels = [_channel(request, following) for following in by_channel(visible).values()]
    return Reply(
        "\n\n".join(filter(None, [silence, *channels])),
        title="Subscriptions",
        fields=[Field("Next", coming)] if coming else [],
        data=data,
    )


def _channel(request: Request, following: Sequence[Subscription]) -> str:
    league, prefix = (EVERY_CLUB, *request.predictor.clubs), request.prefix
    lines = [f"In {wording.place(following[0].channel, request.origin.server)}:"]
    for each in following:
        dormant = "" if each.club in league else " (not in the Premier League this season)"
        lines.append(f"• For **{wording.followed(each)}**{dormant}, {wording.terms(each)}")
    if pause := following[0].pause:
        lines.append(
            f"⏸️ **Paused.** {plain(pause.reason)} I try again at most once a day. "
            f"`{prefix}subscribe` there resumes at once, and `{prefix}unsubscribe paused` ends it."
        )
    return "\n".join(lines)


COMMAND = Command(
    "subscriptions",
    subscriptions,
    Section.MATCHDAY,
    "List what is followed here, and the next posts.",
    examples=["subscriptions"],
    aliases=["subs", "following"],
    rank=Rank.MANAGER,
    private=True,
)
