"""`!subscribe`: has a club's matches posted in this channel or DM."""

from collections.abc import Sequence

from bot.matchday import wording
from bot.matchday.completion import complete_club_or_all
from bot.matchday.freshness import silence_warning
from bot.matchday.kinds import PostKind
from bot.matchday.schedule import planned_posts
from bot.matchday.subscriptions import Subscription, Subscriptions
from bot.matchday.terms import Terms, read_terms
from bot.messages.command import Command, Kind, Option, Section
from bot.messages.errors import UsageError
from bot.messages.markup import listed, plain
from bot.messages.reply import Choice, Reply
from bot.messages.request import Rank, Request

LOOK_AHEAD = 50  # Posts; enough to reach a preview from the middle of a round.
POST_CHOICES = (
    "all posts",
    "preview",
    "team news",
    "results",
    "preview and team news",
    "preview and results",
    "team news and results",
)


def subscribe(request: Request) -> Reply:
    origin, store = request.origin, Subscriptions(request.services.store)
    terms = read_terms(request.text, origin, request.predictor.clubs)
    if not terms.clubs and not request.chosen_club:
        raise UsageError("Which club? Name one, or say `all`.")
    earlier = {each.club: each for each in store.in_channel(origin.channel)}
    chosen = [
        terms.applied_to(earlier.get(club) or Subscription(origin.channel, club, request.now))
        for club in terms.clubs or [request.club()]
    ]
    store.save(origin, chosen)
    lines = [
        f"{'Updated' if each.club in earlier else 'Subscribed'}: for **{wording.followed(each)}**, "
        f"{wording.place(origin.channel, origin.server)} gets {wording.terms(each)}."
        for each in chosen
    ]
    silence = silence_warning(request.services)
    first, data = ("", None) if silence else _first_post(request, chosen)
    paragraphs = ["\n".join(lines), *_warnings(request, terms, chosen), silence or first]
    return Reply(
        "\n\n".join(paragraphs),
        data={
            "subscriptions": [wording.as_data(each) | {"paused": False} for each in chosen],
            "first_post": data,
            "missing_permissions": origin.missing_permissions,
            "stale": bool(silence),
        },
        buttons=[Choice("Show a preview now", f"preview {chosen[0].club}")],
    )


def _first_post(request: Request, chosen: Sequence[Subscription]) -> tuple[str, object]:
    posts = planned_posts(request.services, chosen, LOOK_AHEAD)
    if not posts:
        return "No match has a date yet. I will start as soon as one does.", None
    first = posts[0]
    preview = next((post for post in posts if post.kind is PostKind.PREVIEW), first)
    coming = [wording.coming(post, request.now) for post in dict.fromkeys([first, preview])]
    return f"First up: {'. Then '.join(coming)}.", first.when


def _warnings(request: Request, terms: Terms, chosen: Sequence[Subscription]) -> list[str]:
    warnings = []
    if missing := request.origin.missing_permissions:
        names = listed([f"**{name}**" for name in missing])
        warnings.append(
            f"⚠️ I am missing {names} in this channel, and need "
            f"{'them' if len(missing) > 1 else 'it'} to post properly. "
            "Grant that under Edit Channel → Permissions."
        )
    if terms.role and not terms.role.can_ping:
        warnings.append(
            f"⚠️ My ping will not reach {plain(terms.role.name)}. Let anyone mention that role, "
            "or give me **Mention @\u200beveryone, @\u200bhere and All Roles**."
        )
    wants_news = any(PostKind.TEAM_NEWS in each.kinds for each in chosen)
    if wants_news and not request.services.settings.premier_league_feed:
        warnings.append("There will be no team news while my line-up feed is switched off.")
    return warnings


COMMAND = Command(
    "subscribe",
    subscribe,
    Section.MATCHDAY,
    "Have previews, team news and results posted here.",
    usage="<club|all> [lead time] [@role] [preview] [team news] [results]",
    examples=[
        "subscribe Arsenal",
        "subscribe spurs 3h",
        "subscribe all results",
        "subscribe Everton 2 days without team news",
    ],
    details=(
        "Each match brings a preview (24 hours before kick-off, unless you say), team news once "
        "the XIs are in, and the result. Name the posts you want to get only those. "
        "Name a role, and the first post of each match pings it; `no ping` stops that.\n"
        "Subscribe again to change anything. In a server it takes Manage Server; "
        "anyone can subscribe by sending me a DM."
    ),
    aliases=["follow", "sub"],
    options=[
        Option("club", "A club, or “all”", required=True, complete=complete_club_or_all),
        Option("lead", "How long before kick-off to preview, such as 3h; 24 hours by default"),
        Option("role", "A role to ping, once a match", kind=Kind.ROLE),
        Option("posts", "Which posts; all three by default", choices=POST_CHOICES),
    ],
    rank=Rank.MANAGER,
)
