"""`!club`, `!settings` and `!forget`: what members and servers choose, and its erasure."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.core.command import Command, CommandTable, Option, Section, complete_club
from bot.core.errors import RefusalError, UsageError
from bot.core.markup import channel_links, counted, listed
from bot.core.reply import Field, Reply, choice
from bot.core.request import NO_PREFIX, Rank, Request
from bot.features.matchday import subscribe
from bot.features.matchday.subscriptions import Subscriptions
from bot.features.matchday.terms import LIVE_HERE
from bot.features.picks.cards import Cards
from bot.language.options import club_called
from bot.store.preferences import DEFAULT_PREFIX
from inference.football.competitions import TABLE_LEAGUES

SERVER = re.compile(r"\b(for\s+)?((the|this)\s+)?server\b", re.IGNORECASE)
PADDING = re.compile(r"^((set|change|me|my|club|team|to|is|i|support)\b\s*)+", re.IGNORECASE)
CLEARING = {"none", "clear", "reset", "off", "remove"}

SETTING = re.compile(r"(?:^|\s)(prefix|channels?|off|on)(?:\s+|$)", re.IGNORECASE)
# Discord gives a meaning of its own to a message that starts with @, #, <, /, : or Markdown.
PREFIX = re.compile(r"[A-Za-z0-9!$%&+,.;=?^~£€¡¿-]{1,5}")
EVERYWHERE = {"all", "any", "everywhere", "reset"}

CONSENT = ("", "me", "my data", "everything")


def club(request: Request) -> Reply:
    typed = PADDING.sub("", SERVER.sub("", request.text_of("club")).strip()).strip()
    if not typed:
        return _club_reply(request, "")
    is_shared = any(SERVER.search(request.text_of(option)) for option in ("whose", "club"))
    server = _server(request) if is_shared else None
    chosen = None if typed.lower() in CLEARING else _followable(typed, request)
    preferences = request.preferences
    if server:
        preferences.set_server_club(server, chosen)
    else:
        preferences.set_member_club(request.origin.member, chosen)
    whose = "This server’s" if server else "Your"
    reply = _club_reply(request, f"{whose} club is {f'now **{chosen}**' if chosen else 'cleared'}.")
    if not (server and chosen):
        return reply
    offers = [choice("Post its matches here", "subscribe", club=chosen)]
    if chosen in request.predictor.clubs:
        offers.append(choice("Post them with live goals", "subscribe", club=chosen, live=LIVE_HERE))
    return replace(reply, buttons=[*offers, *reply.buttons])


def _followable(typed: str, request: Request) -> str:
    chosen = club_called(typed, request)
    league = request.predictor.league_of(chosen)
    if league is None or not league.has_table:
        leagues = listed([each.name for each in TABLE_LEAGUES], "or")
        raise RefusalError(f"I have no fixtures for {chosen}. Choose a club in the {leagues}.")
    return chosen


def _server(request: Request) -> int:
    if request.origin.server is None:
        raise RefusalError("Set a server’s club in that server.")
    request.require(Rank.MANAGER)
    return request.origin.server


def _club_reply(request: Request, news: str) -> Reply:
    preferences, prefix = request.preferences, request.prefix
    own = preferences.member_club(request.origin.member)
    shared = preferences.of_server(request.origin.server).club
    used = own or shared or request.default_club
    whose = "your own club" if own else "this server’s club" if shared else "the default"
    is_told = f"**{used}**" in news
    lines = [news, "" if is_told else f"When you name no club, I use **{used}**, {whose}."]
    if not news:
        lines.append(f"`{prefix}club Arsenal` sets yours, and `{prefix}club none` clears it.")
    buttons = [choice("Next match", "predict", club=used)] if request.predictor.fixtures else []
    origin = request.origin
    if own not in (None, shared) and origin.rank >= Rank.MANAGER and origin.is_in_server:
        lines.append(f"Everyone else here gets {shared or request.default_club}.")
        buttons.insert(0, choice(f"Make {own} the server’s club", "club", whose="server", club=own))
    return Reply(
        "\n".join(filter(None, lines)),
        data={"club": used, "own": own, "server": shared},
        buttons=buttons,
    )


def settings(commands: CommandTable, request: Request) -> Reply:
    server, preferences = request.origin.server, request.preferences
    if server is None:
        raise RefusalError("These settings belong to a server, so ask me there.")
    values = {name: str(value) for name, value in request.options.items()}
    values = values or _typed_settings(request.text)
    prefix = _prefix(values["prefix"]) if "prefix" in values else None
    off, on = (_command_words(values.get(name), commands, request) for name in ("off", "on"))
    if "channels" in values:
        preferences.set_channels(server, _channels(values["channels"], request))
    if prefix:
        preferences.set_prefix(server, prefix)
    if off or on:
        preferences.set_switched_off(
            server, (preferences.of_server(server).switched_off | off) - on
        )
    return _current(request, "Saved." if values else "")


def _typed_settings(text: str) -> dict[str, str]:
    stray, *parts = SETTING.split(text)
    if stray:
        raise UsageError(f"I have no setting called “{stray}”.")
    return {
        "channels" if name.lower() == "channel" else name.lower(): value.strip()
        for name, value in zip(parts[::2], parts[1::2], strict=True)
    }


def _command_words(typed: str | None, commands: CommandTable, request: Request) -> frozenset[str]:
    """A command's name stands for all of its words, and any other word only for itself."""
    if typed is None:
        return frozenset()
    words = {
        word.removeprefix(request.prefix).lstrip("!/")
        for word in re.findall(r"[^\s,;]+", typed.lower())
    } - {"and"}
    if not words:
        raise UsageError("Name the commands, as in `off next table`.")
    if words == {"all"}:
        return (
            frozenset(each.name for each in commands if each.name != "settings")
            | request.preferences.of_server(request.origin.server).switched_off
        )
    for word in sorted(words):
        if commands.word_in(word) != word:
            raise RefusalError(f"I have no command called “{word}”.")
        if word == "settings":
            raise RefusalError("That one stays on, so that you can undo the rest.")
    return frozenset(words)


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
    chosen = request.preferences.of_server(request.origin.server)
    prefix = chosen.prefix
    seen = sorted(filter(request.origin.can_see, chosen.channels))
    channels = channel_links(seen) or ("None that you can see" if chosen.channels else "All")
    return Reply(
        news,
        title="Server settings",
        fields=[
            Field("Prefix", f"`{prefix}`, as in `{prefix}predict vs Everton`"),
            Field("Channels", channels),
            Field("Left to other bots", _switched_off(sorted(chosen.switched_off), prefix)),
            Field("Prediction league", "On" if chosen.has_picks else f"Off; `{prefix}picks on`"),
            Field("Club", chosen.club or f"None; `{prefix}club server <name>` sets one."),
        ],
        footer=NO_PREFIX
        if request.origin.mention
        else "Slash commands and mentions work whatever the prefix.",
        data={
            "prefix": prefix,
            "channels": seen,
            "club": chosen.club,
            "off": sorted(chosen.switched_off),
        },
    )


def _switched_off(words: Sequence[str], prefix: str) -> str:
    names = listed([f"`{prefix}{word}`" for word in words])
    return names or f"None; `{prefix}settings off <command>` if one clashes."


def forget(subscriptions: Subscriptions, cards: Cards, request: Request) -> Reply:
    if request.text.lower().strip(".!") not in CONSENT:
        raise UsageError("This erases your own data, all of it, and nobody else’s.")
    member, preferences = request.origin.member, request.preferences
    club = preferences.member_club(member)
    following = subscriptions.of_member(member)
    picks, plays = cards.count(member), cards.plays(member)
    preferences.forget_member(member)
    erased = [f"your club ({club})"] if club else []
    if following:
        names = ", ".join(subscribe.describe_followed(each) for each in following)
        erased.append(f"your own subscriptions ({names})")
    erased += [f"your {counted(picks, 'pick')}"] if picks else []
    erased += ["your name from every table"] if plays else []
    news = f"I have erased {listed(erased)}. " if erased else ""
    return Reply(
        f"{news}I hold nothing about you.", data={"club": club, "subscriptions": len(following)}
    )


CLUB = Command(
    "club",
    club,
    Section.SETUP,
    "Set your club, so that you need not name it.",
    usage="[server] [club|none]",
    examples=["club Arsenal", "club server Everton", "club none", "club"],
    details=(
        "It may be in the Premier League, the Championship, La Liga, Serie A, the Bundesliga or "
        "Ligue 1. Your club follows you to every server, and comes before the server’s. "
        "Setting the server’s takes the Manage Server permission."
    ),
    aliases=["team", "myclub"],
    options=[
        Option("whose", "Yours by default", choices=["me", "server"]),
        Option("club", "The club, or “none” to clear it", complete=complete_club),
    ],
    private=True,
)


def settings_command(commands: CommandTable) -> Command:
    return Command(
        "settings",
        partial(settings, commands),
        Section.SETUP,
        "Set this server’s prefix, where I answer, and which commands to leave to other bots.",
        usage="[prefix <prefix>] [channels <#channels|here|all>] [off|on <commands>]",
        examples=[
            "settings prefix ?",
            "settings channels here",
            "settings channels all",
            "settings off next",
            "settings",
        ],
        details=(
            "Managers’ commands work in every channel, so you cannot lock yourself out.\n"
            "`off table` leaves `!table` and its other names to another bot, and `off standings` "
            "only that name. It still works after a mention and as a slash command. `on` undoes it."
        ),
        options=[
            Option("prefix", "One to five characters"),
            Option("channels", "#channels, “here” or “all”"),
            Option("off", "Commands to ignore after the prefix, as they clash with another bot’s"),
            Option("on", "Commands to answer again, or “all”"),
        ],
        rank=Rank.MANAGER,
        private=True,
    )


def forget_command(subscriptions: Subscriptions, cards: Cards) -> Command:
    return Command(
        "forget",
        partial(forget, subscriptions, cards),
        Section.SETUP,
        "Erase all that I hold about you.",
        usage="[me]",
        examples=["forget me"],
        details=(
            "That is your club, your picks, your name in each server’s table, your DM "
            "subscriptions and the list of posts sent to you. A server’s settings, subscriptions "
            "and table are erased when it removes me."
        ),
        aliases=["forgetme"],
        private=True,
    )
