"""Works out who is asking and where, from what Discord tells us."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import discord

from bot.core.markup import listed
from bot.core.reply import Call, Value
from bot.core.request import NamedRole, Origin, Rank

VIEW_CHANNEL = "View Channel"
EMBED_LINKS = "Embed Links"
ATTACH_FILES = "Attach Files"
SEND_MESSAGES = "Send Messages"
SEND_IN_THREADS = "Send Messages in Threads"


def origin_of(
    event: discord.Message | discord.Interaction,
    call: Call | None,
    client: discord.Client,
    *,
    is_owner: bool,
) -> Origin:
    channel, guild = event.channel, event.guild
    channel_id = channel.id if channel else 0
    member = event.author if isinstance(event, discord.Message) else event.user
    if guild is None or not isinstance(member, discord.Member):
        rank = Rank.ANYONE if guild else Rank.MANAGER
        server = guild.id if guild else None
        return Origin(
            member.id,
            channel_id,
            server,
            Rank.OWNER if is_owner else rank,
            name=member.display_name,
            received_at=event.created_at,
        )
    if isinstance(event, discord.Message):
        rights, here = member.guild_permissions, _permissions(channel, member)
    else:
        rights = here = event.permissions
    values = [call.text, *call.options.values()] if call else []
    text = " ".join(value for value in values if isinstance(value, str))

    def can_see(other: int) -> bool:
        return other == channel_id or _can_see(member, guild.get_channel_or_thread(other), rights)

    return Origin(
        member.id,
        channel_id,
        guild.id,
        Rank.OWNER if is_owner else _rank(rights),
        missing_permissions(channel),
        tuple(
            NamedRole(
                role.id,
                role.name,
                written,
                can_ping=role.mentionable or bot_permissions(channel).mention_everyone,
                asker_can_ping=role.mentionable or bool(here and here.mention_everyone),
            )
            for role, written in _roles_named(text, values, guild)
        ),
        tuple(filter(can_see, _channels_named(text, guild))),
        can_see,
        _obstacle(event, client),
        mention="" if client.intents.message_content else f"@{client.user and client.user.name} ",
        name=member.display_name,
        server_name=guild.name,
        thread_obstacle=thread_obstacle(channel),
        received_at=event.created_at,
    )


def _can_see(member: discord.Member, channel: object, rights: discord.Permissions) -> bool:
    """A channel that has gone is the managers' to tidy up."""
    there = _permissions(channel, member)
    if there is None:
        return _rank(rights) >= Rank.MANAGER
    is_private = isinstance(channel, discord.Thread) and channel.is_private()
    return there.view_channel and (there.manage_threads or not is_private)


def _obstacle(event: discord.Message | discord.Interaction, client: discord.Client) -> str:
    channel = event.channel
    if event.guild and client.get_guild(event.guild.id) is None:
        return "I was added to this server for commands only. Invite me again, as a bot."
    if isinstance(channel, discord.Thread):
        if channel.locked:
            return "This thread is locked. Unlock it, or use another."
        is_member = channel.me or isinstance(event, discord.Message)
        if channel.is_private() and not is_member:
            return "I am not in this private thread. Mention me here to add me."
    vital = (VIEW_CHANNEL, SEND_MESSAGES, SEND_IN_THREADS)
    if lacking := [name for name in missing_permissions(channel) if name in vital]:
        return f"I lack {listed(lacking)} here. Grant that under Edit Channel → Permissions."
    return ""


def _permissions(channel: object, member: discord.Member) -> discord.Permissions | None:
    """None where Discord has not told us."""
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        with suppress(discord.ClientException):  # A thread whose channel we have not seen.
            return channel.permissions_for(member)
    return None


def bot_permissions(channel: object) -> discord.Permissions:
    """What the bot may do in a channel; where Discord has not told us, it may as well try."""
    us = getattr(getattr(channel, "guild", None), "me", None)
    rights = _permissions(channel, us) if us else None
    return discord.Permissions.all() if rights is None else rights


def thread_obstacle(channel: object) -> str:
    """Why the bot cannot start a thread in a channel and post there; nothing if it can."""
    if not isinstance(channel, discord.TextChannel):
        return "Only a server’s text channels have them, and a thread cannot hold another."
    rights = bot_permissions(channel)
    needed = {
        "Create Public Threads": rights.create_public_threads,
        SEND_IN_THREADS: rights.send_messages_in_threads,
        "Read Message History": rights.read_message_history,
    }
    lacking = listed([name for name, is_granted in needed.items() if not is_granted])
    return lacking and f"I lack {lacking}. Grant that under Edit Channel → Permissions."


def missing_permissions(channel: object) -> tuple[str, ...]:
    rights = bot_permissions(channel)
    needed = {VIEW_CHANNEL: rights.view_channel}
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
    text: str, values: Sequence[Value], guild: discord.Guild
) -> Iterator[tuple[discord.Role, str]]:
    """Each with how it was written. Longer names go first: “@Spurs fans” is not also “@Spurs”."""
    if "@" not in text and not any(isinstance(value, int) for value in values):
        return
    for role in sorted(guild.roles, key=lambda role: -len(role.name)):
        is_given = role.id in values
        written = role.mention if is_given else _written(text, role.mention, f"@{role.name}")
        if written and not role.is_default():
            yield role, written
            text = text.replace(written, " ")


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
