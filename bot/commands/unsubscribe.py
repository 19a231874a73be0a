"""`!unsubscribe`: stops posts."""

import re
from collections.abc import Sequence

from bot.matchday import wording
from bot.matchday.completion import complete_followed
from bot.matchday.subscriptions import EVERY_CLUB, Subscription, Subscriptions, by_channel
from bot.matchday.terms import read_clubs
from bot.messages.command import Command, Option, Section
from bot.messages.errors import RefusalError
from bot.messages.markup import listed
from bot.messages.reply import Choice, Reply
from bot.messages.request import Rank, Request

CHANNEL = re.compile(r"(?:\bin\s+)?(?:<#(\d{1,20})>|#\S+)", re.IGNORECASE)


def unsubscribe(request: Request) -> Reply:
    origin, store = request.origin, Subscriptions(request.services.store)
    visible = store.visible_from(origin.server, origin.channel)
    if request.text.lower() == "paused":
        ending = [each for each in visible if each.pause]
        if not ending:
            raise RefusalError("Nothing is paused here.")
    else:
        ending = _chosen(request, _in_named_channels(request, visible))
    store.remove(ending)
    lines = [
        f"Unsubscribed {wording.place(channel, origin.server)} from "
        f"{listed([f'**{wording.followed(each)}**' for each in ended])}."
        for channel, ended in by_channel(ending).items()
    ]
    channels = {each.channel for each in ending}
    if any(each.club == EVERY_CLUB and each.channel in channels for each in {*visible} - {*ending}):
        lines.append(f"It still gets every match; `{request.prefix}unsubscribe all` stops that.")
    return Reply("\n".join(lines), data={"removed": [wording.as_data(each) for each in ending]})


def _in_named_channels(request: Request, visible: Sequence[Subscription]) -> list[Subscription]:
    """A deleted channel can still be named by its link."""
    mentions = CHANNEL.findall(request.text)
    channels = {*request.origin.channels, *(int(number) for number in mentions if number)}
    if not mentions:
        channels = {request.origin.channel}
    if following := [each for each in visible if each.channel in channels]:
        return following
    advice = f" `{request.prefix}subscriptions` lists this server’s." if visible else ""
    raise RefusalError(f"There is no subscription {'there' if mentions else 'here'}.{advice}")


def _chosen(request: Request, following: list[Subscription]) -> list[Subscription]:
    names = sorted({each.club for each in following} - {EVERY_CLUB})
    typed = CHANNEL.sub(" ", request.text)
    # A relegated club is no longer in the league, but can still be dropped.
    clubs = read_clubs(typed, sorted({*request.predictor.clubs, *names}))
    if EVERY_CLUB in clubs or (not clubs and len(following) == 1):
        return following
    if clubs and set(clubs) <= set(names):
        return [each for each in following if each.club in clubs]
    links = " ".join(f"<#{channel}>" for channel in request.origin.channels)
    choices = [Choice(name, f"unsubscribe {name} {links}".strip()) for name in names]
    choices.append(Choice("Stop everything", f"unsubscribe all {links}".strip()))
    current = listed([wording.followed(each) for each in following])
    strangers = listed([club for club in clubs if club not in names], "or")
    opening = f"There is no subscription to {strangers}, only to" if clubs else "I post"
    raise RefusalError(f"{opening} {current}. What shall I stop?", choices)


COMMAND = Command(
    "unsubscribe",
    unsubscribe,
    Section.MATCHDAY,
    "Stop matchday posts.",
    usage="[club|all|paused] [#channel]",
    examples=["unsubscribe Arsenal", "unsubscribe all", "unsubscribe paused"],
    details=(
        "`all` stops everything in the channel. `paused` clears this server’s subscriptions in "
        "channels that I can no longer reach."
    ),
    aliases=["unfollow", "unsub"],
    options=[Option("club", "A club, “all” or “paused”", complete=complete_followed)],
    rank=Rank.MANAGER,
)
