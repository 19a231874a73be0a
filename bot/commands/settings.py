"""`!settings`: a server's prefix, and the channels in which commands are answered."""

import re

from bot.messages.command import Command, Option, Section
from bot.messages.errors import RefusalError, UsageError
from bot.messages.markup import channel_links
from bot.messages.reply import Field, Reply
from bot.messages.request import Rank, Request
from bot.store.preferences import DEFAULT_PREFIX

SETTING = re.compile(r"(?:^|\s)(prefix|channels?)(?:\s+|$)", re.IGNORECASE)
# Discord gives a meaning of its own to a message that starts with @, #, <, /, : or Markdown.
PREFIX = re.compile(r"[A-Za-z0-9!$%&+,.;=?^~£€¡¿-]{1,5}")
EVERYWHERE = {"all", "any", "everywhere", "reset"}


def settings(request: Request) -> Reply:
    server, preferences = request.origin.server, request.services.preferences
    if server is None:
        raise RefusalError("These settings belong to a server, so ask me there.")
    stray, *parts = SETTING.split(request.text)
    if stray:
        raise UsageError(f"I have no setting called “{stray}”.")
    pairs = zip(parts[::2], parts[1::2], strict=True)
    values = {name.lower().rstrip("s"): value.strip() for name, value in pairs}
    prefix = _prefix(values["prefix"]) if "prefix" in values else None
    if "channel" in values:
        preferences.set_channels(server, _channels(values["channel"], request))
    if prefix:
        preferences.set_prefix(server, prefix)
    return _current(request, "Saved." if values else "")


def _prefix(typed: str) -> str:
    prefix = DEFAULT_PREFIX if typed.lower() == "reset" else typed.strip("\"'“”`")
    if not PREFIX.fullmatch(prefix):
        raise UsageError(
            "A prefix is one to five letters, digits or signs such as `!` `?` `.` `$`."
        )
    return prefix


def _channels(typed: str, request: Request) -> frozenset[int]:
    if typed.lower() in EVERYWHERE:
        return frozenset()
    channels = set(request.origin.channels)
    if re.search(r"(?<![#\w-])here\b", typed, re.IGNORECASE):
        channels.add(request.origin.channel)
    named = {word.lower() for word in re.findall(r"[^\s,;]+", typed)} - {"and"}
    if not channels or len(channels) < len(named):
        raise UsageError("Name each channel once, with a # as Discord offers it, or say `all`.")
    return frozenset(channels)


def _current(request: Request, news: str) -> Reply:
    chosen = request.services.preferences.of_server(request.origin.server)
    prefix = chosen.prefix
    channels = channel_links(chosen.channels) or "All"
    return Reply(
        news,
        title="Server settings",
        fields=[
            Field("Prefix", f"`{prefix}`, as in `{prefix}predict vs Everton`"),
            Field("Channels", channels),
            Field("Club", chosen.club or f"None; `{prefix}club server <name>` sets one."),
        ],
        footer="Slash commands and mentions work whatever the prefix.",
        data={"prefix": prefix, "channels": sorted(chosen.channels), "club": chosen.club},
    )


COMMAND = Command(
    "settings",
    settings,
    Section.SETUP,
    "Set this server’s prefix, and the channels where I answer.",
    usage="[prefix <prefix>] [channels <#channels|here|all>]",
    examples=["settings prefix ?", "settings channels here", "settings channels all", "settings"],
    details="Managers’ commands work in every channel, so you cannot lock yourself out.",
    options=[
        Option("prefix", "One to five characters", "prefix {}"),
        Option("channels", "#channels, “here” or “all”", "channels {}"),
    ],
    rank=Rank.MANAGER,
    private=True,
)
