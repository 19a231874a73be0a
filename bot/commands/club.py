"""`!club`: whose side commands take when they name no club."""

import re

from bot.messages.command import Command, Option, Section
from bot.messages.completion import complete_club
from bot.messages.errors import RefusalError
from bot.messages.reply import Choice, Reply
from bot.messages.request import Rank, Request
from inference.names import find_club

SERVER = re.compile(r"\b(for\s+)?((the|this)\s+)?server\b", re.IGNORECASE)
PADDING = re.compile(r"^((set|change|me|my|club|team|to|is|i|support)\b\s*)+", re.IGNORECASE)
CLEARING = {"none", "clear", "reset", "off", "remove"}


def club(request: Request) -> Reply:
    typed = PADDING.sub("", SERVER.sub("", request.text).strip()).strip()
    if not typed:
        return _reply(request, "")
    server = _server(request) if SERVER.search(request.text) else None
    chosen = None if typed.lower() in CLEARING else find_club(typed, request.predictor.clubs)
    preferences = request.services.preferences
    if server:
        preferences.set_server_club(server, chosen)
    else:
        preferences.set_member_club(request.origin.member, chosen)
    whose = "This server’s" if server else "Your"
    return _reply(request, f"{whose} club is {f'now **{chosen}**' if chosen else 'cleared'}.")


def _server(request: Request) -> int:
    if request.origin.server is None:
        raise RefusalError("Set a server’s club in that server.")
    request.require(Rank.MANAGER)
    return request.origin.server


def _reply(request: Request, news: str) -> Reply:
    preferences, prefix = request.services.preferences, request.prefix
    own = preferences.member_club(request.origin.member)
    shared = preferences.of_server(request.origin.server).club
    used = own or shared or request.services.settings.club
    whose = "your own club" if own else "this server’s club" if shared else "the default"
    lines = [news, f"When you name no club, I use **{used}**, {whose}."]
    if not news:
        lines.append(f"`{prefix}club Arsenal` sets yours, and `{prefix}club none` clears it.")
    return Reply(
        "\n".join(filter(None, lines)),
        data={"club": used, "own": own, "server": shared},
        buttons=[Choice("Next match", f"predict {used}")] if request.predictor.fixtures else [],
    )


COMMAND = Command(
    "club",
    club,
    Section.SETUP,
    "Set your club, so that you need not name it.",
    usage="[server] [club|none]",
    examples=["club Arsenal", "club server Everton", "club none", "club"],
    details=(
        "Your club follows you to every server, and comes before the server’s. "
        "Setting the server’s takes the Manage Server permission."
    ),
    aliases=["team", "myclub"],
    options=[
        Option("whose", "Yours by default", choices=["me", "server"]),
        Option("club", "The club, or “none” to clear it", complete=complete_club),
    ],
    private=True,
)
