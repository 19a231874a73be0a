"""`!subscribe`, `!unsubscribe` and `!subscriptions`: which matches are posted where."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from bot.core.command import Command, Kind, Option, Section
from bot.core.errors import RefusalError, UsageError
from bot.core.markup import channel_links, counted, listed, plain, timestamp
from bot.core.reply import Call, Choice, Field, Reply, choice
from bot.core.request import TERMINAL_ID, Rank, Request
from bot.core.scorelines import versus
from bot.features.buttons import ROUND_BUTTON
from bot.features.matchday.freshness import FixtureFreshness
from bot.features.matchday.ledger import PostKind
from bot.features.matchday.preview import complete_club_or_all
from bot.features.matchday.rules import PlannedPost, PostSchedule
from bot.features.matchday.subscriptions import (
    EVERY_CLUB,
    PICKS,
    REMINDERS,
    Subscription,
    Subscriptions,
    by_channel,
)
from bot.features.matchday.terms import (
    LIVE_CHOICES,
    MATCH_CHOICES,
    POST_CHOICES,
    SubscriptionTerms,
    can_follow,
    read_clubs,
    read_terms,
)
from inference.football.records import MATCH_LENGTH

DAY, HOUR, MINUTE = timedelta(days=1), timedelta(hours=1), timedelta(minutes=1)
LOOK_AHEAD = 50  # Posts; enough to reach a preview from the middle of a round.
NEXT_POSTS = 3
NOT_CLUBS = (EVERY_CLUB, PICKS, REMINDERS)
CHANNEL = re.compile(r"(?:\bin\s+)?(?:<#(\d{1,20})>|#\S+)", re.IGNORECASE)


class SubscriptionCommands:
    def __init__(
        self, stored: Subscriptions, schedule: PostSchedule, freshness: FixtureFreshness
    ) -> None:
        self._stored = stored
        self._schedule = schedule
        self._freshness = freshness

    def commands(self) -> list[Command]:
        subscribe = Command(
            "subscribe",
            self._subscribe,
            Section.MATCHDAY,
            "Have previews, team news, live goals and results posted here.",
            usage=(
                "<club|all|picks> [lead time] [@role] [preview] [team news] [results] [live] "
                "[in a thread] [league only]"
            ),
            examples=[
                "subscribe Arsenal",
                "subscribe Arsenal live",
                "subscribe all live in a thread, league only",
                "subscribe spurs 3h",
                "subscribe all results",
                "subscribe picks",
                "subscribe Everton 2 days without team news",
            ],
            details=(
                "Each match brings a preview (24 hours before kick-off, unless you say), team news "
                "once the XIs are in, and the result. Name the posts you want to get only those. "
                "Name a role, and the first post of each match pings it; `no ping` stops that. "
                "`picks` brings the prediction league’s post before each round, and one with its "
                "winner.\n"
                "`live` adds one message that follows the match, with a short post for each goal "
                "and red card and what it did to the chances. `in a thread` gives each match a "
                "thread for those, and `no live` ends them. A Premier League club’s cup ties are "
                "included, unless you say `league only`. Clubs in the Championship, La Liga, Serie "
                "A, the Bundesliga and Ligue 1 get previews, and results that come days late.\n"
                "Subscribe again to change anything. In a server it takes Manage Server; anyone "
                "can subscribe by sending me a DM."
            ),
            aliases=["follow", "sub"],
            options=[
                Option(
                    "club", "A club, “all” or “picks”", required=True, complete=_complete_subject
                ),
                Option(
                    "lead", "How long before kick-off to preview, such as 3h; 24 hours by default"
                ),
                Option("role", "A role to ping, once a match", kind=Kind.ROLE),
                Option("posts", "Which posts; all three by default", choices=list(POST_CHOICES)),
                Option("live", "Goals and chances as they happen", choices=list(LIVE_CHOICES)),
                Option("matches", "Cup ties too, by default", choices=list(MATCH_CHOICES)),
            ],
            rank=Rank.MANAGER,
        )
        unsubscribe = Command(
            "unsubscribe",
            self._unsubscribe,
            Section.MATCHDAY,
            "Stop matchday posts.",
            usage="[club|all|paused] [#channel]",
            examples=["unsubscribe Arsenal", "unsubscribe all", "unsubscribe paused"],
            details=(
                "`all` stops everything in the channel. `paused` clears this server’s "
                "subscriptions in channels that I can no longer reach."
            ),
            aliases=["unfollow", "unsub"],
            options=[Option("club", "A club, “all” or “paused”", complete=self._complete_followed)],
            rank=Rank.MANAGER,
        )
        subscriptions = Command(
            "subscriptions",
            self._subscriptions,
            Section.MATCHDAY,
            "List what is followed here, and the next posts.",
            examples=["subscriptions"],
            aliases=["subs", "following"],
            rank=Rank.MANAGER,
            private=True,
        )
        return [subscribe, unsubscribe, subscriptions]

    def _subscribe(self, request: Request) -> Reply:
        origin, now = request.origin, request.now
        if origin.obstacle:
            raise RefusalError(
                f"I could not post here, so nothing is subscribed. {origin.obstacle}"
            )
        terms = read_terms(request)
        if terms.role and not terms.role.asker_can_ping:
            raise RefusalError(
                f"You may not mention “{terms.role.name}” here, so I will not ping it for you."
            )
        if terms.in_thread and origin.thread_obstacle:
            raise RefusalError(
                f"I could not start threads here, so nothing has changed. {origin.thread_obstacle}"
            )
        if not terms.clubs and not request.chosen_club:
            raise UsageError("Which club? Name one, or say `all`.")
        if PICKS in terms.clubs and not request.has_picks:
            raise RefusalError(f"The game is off here. `{request.prefix}picks on` starts it.")
        earlier = {each.club: each for each in self._stored.in_channel(origin.channel)}
        chosen = [
            terms.applied_to(earlier.get(club) or Subscription(origin.channel, club, now), now)
            for club in terms.clubs or read_clubs(request.chosen_club or "", request.predictor)
        ]
        self._stored.save(origin, chosen)
        lines = [
            f"{'Updated' if each.club in earlier else 'Subscribed'}: "
            f"for **{describe_followed(each)}**, "
            f"{describe_place(origin.channel, origin.server)} gets {describe_terms(each)}."
            for each in chosen
        ]
        silence = self._freshness.silence_warning({each.club for each in chosen})
        clubs = [each for each in chosen if each.club != PICKS]
        first, data = self._first_post(request, clubs) if clubs and not silence else ("", None)
        previews = [choice("Show a preview now", "preview", club=each.club) for each in clubs]
        buttons = previews[:1] or [ROUND_BUTTON]
        if origin.is_in_server and request.has_picks and PICKS not in (*earlier, *terms.clubs):
            buttons.append(choice("Add the prediction league", "subscribe", club=PICKS))
        paragraphs = ["\n".join(lines), *self._warnings(request, terms, chosen), silence or first]
        return Reply(
            "\n\n".join(filter(None, paragraphs)),
            data={
                "subscriptions": [subscription_data(each) | {"paused": False} for each in chosen],
                "first_post": data,
                "missing_permissions": origin.missing_permissions,
                "stale": bool(silence),
            },
            buttons=buttons,
        )

    def _first_post(self, request: Request, chosen: Sequence[Subscription]) -> tuple[str, object]:
        posts = self._schedule.next_posts(
            [replace(each, pause=None) for each in chosen], LOOK_AHEAD
        )
        if not posts:
            return "No match has a date yet. I will start as soon as one does.", None
        first = posts[0]
        preview = next((post for post in posts if post.kind is PostKind.PREVIEW), first)
        coming = [describe_post(post, request.now) for post in dict.fromkeys([first, preview])]
        fixture, kickoff = first.fixture, first.fixture.kickoff
        is_live = any(each.live_since and each.covers(fixture) for each in chosen)
        is_live &= bool(fixture.feed_id) and first.kind is PostKind.FULL_TIME
        if is_live and kickoff and request.now < kickoff + MATCH_LENGTH:
            coming[0] = f"{versus(fixture)} live, from {timestamp(kickoff)}"
            return f"First up: {'. Then '.join(coming)}.", max(kickoff, request.now)
        return f"First up: {'. Then '.join(coming)}.", first.when

    def _warnings(
        self, request: Request, terms: SubscriptionTerms, chosen: Sequence[Subscription]
    ) -> list[str]:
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
                f"⚠️ My ping will not reach {plain(terms.role.name)}. Let anyone mention that "
                "role, or give me **Mention @\u200beveryone, @\u200bhere and All Roles**."
            )
        squads = (*NOT_CLUBS, *request.predictor.clubs)
        if distant := [each.club for each in chosen if each.club not in squads]:
            warnings.append(
                f"I learn of league matches for {listed(distant)} only days ahead, and their "
                "results come days late. Team news and live posts come only when they meet a "
                "Premier League club."
            )
        chosen = [each for each in chosen if each.club in squads]
        wants_news = any(PostKind.TEAM_NEWS in each.kinds for each in chosen)
        wants_live = any(each.live_since for each in chosen)
        lacking = ["team news"] * wants_news + ["live posts"] * wants_live
        if lacking and not self._schedule.has_team_news:
            warnings.append(
                f"There will be no {listed(lacking, 'or')} while my line-up feed is switched off."
            )
        elif wants_live and request.origin.server == TERMINAL_ID:
            warnings.append("Here, live posts show what `touchline sync --live` last read.")
        return warnings

    def _unsubscribe(self, request: Request) -> Reply:
        origin = request.origin
        visible = self._stored.visible_from(origin)
        if request.text_of("club").lower() == "paused":
            ending = [each for each in visible if each.pause]
            if not ending:
                raise RefusalError("Nothing is paused here.")
        else:
            ending = _chosen(request, _in_named_channels(request, visible))
        self._stored.remove(ending)
        lines = [
            f"Unsubscribed {describe_place(channel, origin.server)} from "
            f"{listed([f'**{describe_followed(each)}**' for each in ended])}."
            for channel, ended in by_channel(ending).items()
        ]
        channels = {each.channel for each in ending}
        if any(
            each.club == EVERY_CLUB and each.channel in channels for each in {*visible} - {*ending}
        ):
            lines.append(
                f"It still gets every match; `{request.prefix}unsubscribe all` stops that."
            )
        return Reply(
            "\n".join(lines), data={"removed": [subscription_data(each) for each in ending]}
        )

    def _subscriptions(self, request: Request) -> Reply:
        origin = request.origin
        visible = self._stored.visible_from(origin)
        data = {"subscriptions": [subscription_data(each) for each in visible]}
        if not visible:
            return Reply(f"None yet. `{request.prefix}subscribe Arsenal` starts one.", data=data)
        silence = self._freshness.silence_warning({each.club for each in visible})
        posts = self._schedule.next_posts(visible, NEXT_POSTS)
        coming = "\n".join(
            f"• In {describe_place(post.channel, origin.server)}, "
            f"{describe_post(post, request.now)}"
            for post in posts
        )
        channels = [_channel(request, following) for following in by_channel(visible).values()]
        return Reply(
            "\n\n".join(filter(None, [silence, *channels])),
            title="Subscriptions",
            fields=[Field("Next", coming)] if coming else [],
            data=data,
        )

    def _complete_followed(self, request: Request, options: Mapping[str, str]) -> list[str]:
        following = self._stored.in_channel(request.origin.channel)
        names = [*(each.club for each in following), EVERY_CLUB]
        return [name for name in names if request.text.lower() in name.lower()]


def _complete_subject(request: Request, options: Mapping[str, str]) -> list[str]:
    game = [PICKS] if PICKS.startswith(request.text.lower()) and request.has_picks else []
    return sorted(
        [*complete_club_or_all(request, options), *game], key=lambda e: e not in NOT_CLUBS
    )


def _in_named_channels(request: Request, visible: Sequence[Subscription]) -> list[Subscription]:
    """A deleted channel can still be named by its link."""
    mentions, carried = CHANNEL.findall(request.text_of("club")), request.numbers("channels")
    linked = (int(number) for number in mentions if number)
    channels = {*carried, *request.origin.channels, *linked}
    if not (mentions or carried):
        channels = {request.origin.channel}
    if following := [each for each in visible if each.channel in channels]:
        return following
    where = "there" if mentions or carried else "here"
    advice = f" `{request.prefix}subscriptions` lists this server’s." if visible else ""
    raise RefusalError(f"There is no subscription {where}.{advice}")


def _chosen(request: Request, following: list[Subscription]) -> list[Subscription]:
    names = sorted({each.club for each in following} - {EVERY_CLUB, REMINDERS})
    typed = CHANNEL.sub(" ", request.text_of("club"))
    # A relegated club is no longer in the league, but can still be dropped.
    clubs = read_clubs(typed, request.predictor, sorted({*names} - {PICKS}))
    if EVERY_CLUB in clubs or (not clubs and len(following) == 1):
        return following
    if clubs and set(clubs) <= set(names):
        return [each for each in following if each.club in clubs]
    channels = tuple(by_channel(following))
    links = "" if channels == (request.origin.channel,) else channel_links(channels)
    choices = [
        Choice(
            "Stop everything" if club == EVERY_CLUB else club,
            Call("unsubscribe", options={"club": club, "channels": channels}),
            f"{club} {links}".strip(),
        )
        for club in (*names, EVERY_CLUB)
    ]
    current = listed([describe_followed(each) for each in following])
    strangers = listed([club for club in clubs if club not in names], "or")
    opening = f"There is no subscription to {strangers}, only to" if clubs else "I post"
    raise RefusalError(f"{opening} {current}. What shall I stop?", choices)


def _channel(request: Request, following: Sequence[Subscription]) -> str:
    prefix = request.prefix
    lines = [f"In {describe_place(following[0].channel, request.origin.server)}:"]
    for each in following:
        is_active = each.club in NOT_CLUBS or can_follow(each.club, request.predictor)
        dormant = "" if is_active else " (in no league that I follow this season)"
        lines.append(f"• For **{describe_followed(each)}**{dormant}, {describe_terms(each)}")
    if pause := following[0].pause:
        lines.append(
            f"⏸️ **Paused.** {plain(pause.reason)} I try again at most once a day. "
            f"`{prefix}subscribe` there resumes at once, and `{prefix}unsubscribe paused` ends it."
        )
    return "\n".join(lines)


def describe_followed(subscription: Subscription) -> str:
    names = {EVERY_CLUB: "every match", PICKS: "the prediction league"}
    return names.get(subscription.club, subscription.club)


def describe_place(channel: int, server: int | None) -> str:
    return "this chat" if server in (None, TERMINAL_ID) else f"<#{channel}>"


def describe_terms(subscription: Subscription) -> str:
    """As in “a preview 3 hours before kick-off and the result, pinging @Fans”."""
    names = {
        PostKind.PREVIEW: f"a preview {_lead(subscription.lead)} before kick-off",
        PostKind.TEAM_NEWS: "team news",
        PostKind.FULL_TIME: "the result",
        PostKind.ROUND_OPEN: f"a post {_lead(subscription.lead)} before each round",
        PostKind.ROUND_WINNER: "one with its winner",
        PostKind.REMINDER: "a word when you have picks missing",
    }
    occasion = "round" if subscription.club == PICKS else "match"
    ping = f", pinging <@&{subscription.role}> once a {occasion}" if subscription.role else ""
    posts = [names[kind] for kind in subscription.kinds]
    if subscription.live_since:
        live = "live posts in a thread" if subscription.in_thread else "live posts"
        posts.insert(len(posts) - (PostKind.FULL_TIME in subscription.kinds), live)
    return listed(posts) + ", in the league only" * subscription.league_only + ping


def describe_post(post: PlannedPost, now: datetime) -> str:
    """As in “the preview of Arsenal vs Chelsea, on Friday…”."""
    match = versus(post.fixture)
    when = f"{timestamp(post.when)} ({timestamp(post.when, 'R')})"
    is_due = post.when - now < MINUTE
    if post.kind is PostKind.PREVIEW:
        return f"the preview of {match}, {'in a moment' if is_due else f'on {when}'}"
    if post.fixture.is_reported_late:
        return f"the result of {match}, some days after {timestamp(post.when, 'D')}"
    subject = "team news for" if post.kind is PostKind.TEAM_NEWS else "the result of"
    return f"{subject} {match}, {'as soon as I have it' if is_due else f'around {when}'}"


def subscription_data(subscription: Subscription) -> dict[str, object]:
    return {
        "channel": subscription.channel,
        "club": subscription.club,
        "posts": subscription.kinds,
        "lead_hours": subscription.lead / HOUR,
        "role": subscription.role,
        "live": subscription.live_since is not None,
        "thread": subscription.in_thread,
        "league_only": subscription.league_only,
        "paused": subscription.pause is not None,
    }


def _lead(lead: timedelta) -> str:
    """Exactly, in the largest unit that fits."""
    if lead > DAY and not lead % DAY:
        return counted(lead // DAY, "day")
    return counted(lead // MINUTE, "minute") if lead % HOUR else counted(lead // HOUR, "hour")
