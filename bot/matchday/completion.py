"""Suggestions for the slash options that take a club or “all”."""

from collections.abc import Mapping

from bot.matchday.subscriptions import EVERY_CLUB, Subscriptions
from bot.messages.completion import complete_club
from bot.messages.request import Request


def complete_club_or_all(request: Request, options: Mapping[str, str]) -> list[str]:
    everything = [EVERY_CLUB] if EVERY_CLUB.startswith(request.text.lower()) else []
    return everything + complete_club(request, options)


def complete_followed(request: Request, options: Mapping[str, str]) -> list[str]:
    following = Subscriptions(request.services.store).in_channel(request.origin.channel)
    names = [*(each.club for each in following), EVERY_CLUB]
    return [name for name in names if request.text.lower() in name.lower()]
