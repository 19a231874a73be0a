"""Works out who is asking and where, from what Discord tells us."""

import re
from collections.abc import Sequence
from contextlib import suppress

import discord

from bot.core.reply import Call, Value
from bot.core.request import NamedRole, Origin, Rank

EMBED_LINKS = "Embed Links"
ATTACH_FILES = "Attach Files"
SEND_MESSAGES = "Send Messages"
SEND_IN_THREADS = "Send Messages in Threads"


def origin_of(
    event: discord.Message | discord.Interaction, call: Call | None, *, is_owner: bool
) -> Origin:
    values = [call.text, *call.options.values()] if call else []
    text = " ".join(value for value in values if isinstance(value, str))
    channel, guild = event.channel, event.guild
    channel_id = channel.id if channel else 0
    if isinstance(event, discord.Message):
        member = event.author
        rights = member.guild_permissions if isinstance(member, discord.Member) else None
    else:
        member, rights = event.user, event.permissions
    if guild is None:
        return Origin(member.id, channel_id, None, Rank.OWNER if is_owner else Rank.MANAGER)
    return Origin(
        member.id,
        channel_id,
        guild.id,
        Rank.OWNER if is_owner else _rank(rights or discord.Permissions.none()),
        missing_permissions(channel),
        _roles_named(text, values, guild, bot_permissions(channel).mention_everyone),
        _channels_named(text, guild),
    )


def bot_permissions(channel: object) -> discord.Permissions:
    """What the bot may do in a channel; where Discord has not told us, it may as well try."""
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread) and channel.guild.me:
        with suppress(discord.ClientException):  # A thread whose channel we have not seen.
            return channel.permissions_for(channel.guild.me)
    return discord.Permissions.all()


def missing_permissions(channel: object) -> tuple[str, ...]:
    rights = bot_permissions(channel)
    needed = {"View Channel": rights.view_channel}
    if isinstance(channel, discord.Thread):
        needed[SEND_IN_THREADS] = rights.send_messages_in_threads
    else:
        needed[SEND_MESSAGES] = rights.send_messages
    needed |= {EMBED_LINKS: rights.embed_links, ATTACH_FILES: rights.attach_files}
    needed["Read Message History"] = rights.read_message_history  # To avoid repeating a post.
    return tuple(name for name, is_granted in needed.items() if not is_granted)


def _rank(rights: discord.Permissions) -> Rank:
    if rights.administrator:
        return Rank.ADMINISTRATOR
    return Rank.MANAGER if rights.manage_guild else Rank.ANYONE


def _roles_named(
    text: str, values: Sequence[Value], guild: discord.Guild, can_ping_any: bool
) -> tuple[NamedRole, ...]:
    """Longer names go first, so that “@Spurs fans” is not also taken for “@Spurs”."""
    if "@" not in text and not any(isinstance(value, int) for value in values):
        return ()
    named = []
    for role in sorted(guild.roles, key=lambda role: -len(role.name)):
        written = (
            role.mention if role.id in values else _written(text, role.mention, f"@{role.name}")
        )
        if written and not role.is_default():
            named.append(NamedRole(role.id, role.name, written, can_ping_any or role.mentionable))
            text = text.replace(written, " ")
    return tuple(named)


def _channels_named(text: str, guild: discord.Guild) -> tuple[int, ...]:
    if "#" not in text:
        return ()
    channels = [*guild.channels, *guild.threads]
    return tuple(
        channel.id
        for channel in channels
        if not isinstance(channel, discord.CategoryChannel)
        and _written(text, channel.mention, f"#{channel.name}")
    )


def _written(text: str, mention: str, name: str) -> str:
    if mention in text:
        return mention
    if name.lower() not in text.lower():
        return ""
    found = re.search(rf"{re.escape(name)}(?![\w-])", text, re.IGNORECASE)
    return found[0] if found else ""
