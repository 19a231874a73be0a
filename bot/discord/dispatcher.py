"""Answers what arrives from Discord, in whichever form, without ever blocking the event loop."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import discord
from cachetools import TTLCache
from discord.abc import Messageable

from bot.app import App
from bot.core.command import REMARK, Command, Section
from bot.core.errors import RefusalError, explain
from bot.core.markup import channel_links
from bot.core.reply import Call, Reply
from bot.core.request import Attachment, Origin, Rank, check_attachment_size
from bot.discord.messages import OutgoingMessage, read_response
from bot.discord.origins import (
    SEND_IN_THREADS,
    SEND_MESSAGES,
    bot_permissions,
    missing_permissions,
    origin_of,
)
from bot.discord.playback import SEND_FAILURES, LiveMessage, Sleep, TaskReport, play
from bot.discord.queue import URGENT_LIMIT, FairQueue
from bot.discord.subjects import Subjects
from bot.language.understanding import may_ask_something
from inference.errors import TouchlineError

Event = discord.Message | discord.Interaction

MENTION = re.compile(r"\s*<@[!&]?(\d+)>[\s,:]*")
MANAGING = (Section.SETUP, Section.UPKEEP)
TYPING_SECONDS = 8  # Discord shows it for ten.
TYPING_CHANNELS = 1000
URGENT_SECONDS = 1.5  # Then we defer after all: Discord allows three.


class Dispatcher:
    def __init__(
        self, app: App, client: discord.Client, owners: Callable[[], Sequence[int]], sleep: Sleep
    ) -> None:
        self._client = client
        self._owners = owners
        self._sleep = sleep
        self._store = app.store
        self._preferences = app.preferences
        self._commands = app.commands
        self.router = app.router
        self._subjects = Subjects(app.store)
        self.queue = FairQueue()
        self._urgent = FairQueue(server_limit=URGENT_LIMIT, total_limit=URGENT_LIMIT)
        self._clock = app.clock
        self._is_time_pretended = app.settings.now is not None
        self._typing: TTLCache[int, bool] = TTLCache(TYPING_CHANNELS, TYPING_SECONDS)

    def origin(self, event: Event, call: Call | None = None) -> Origin:
        member = event.author if isinstance(event, discord.Message) else event.user
        origin = origin_of(event, call, self._client, is_owner=member.id in self._owners())
        received_at = None if self._is_time_pretended else origin.received_at
        return replace(origin, received_at=received_at, arrived_at=self._clock())

    def close(self) -> None:
        self.queue.close()
        self._urgent.close()

    async def answer_message(self, message: discord.Message) -> None:
        call, may_be_chatter = self._read(message)
        if call is None:
            return
        origin = self.origin(message, call)
        is_muted = {SEND_MESSAGES, SEND_IN_THREADS} & set(origin.missing_permissions)
        if is_muted or not await self._is_welcome(message, origin, call):
            return
        shown, command = self._channel_message(message.channel, message), self._command(call)
        is_waiting = self.queue.is_busy and not (may_be_chatter or (command and command.is_urgent))
        if is_waiting or (command and command.cooldown):
            await self._show_typing(message.channel)
        file = next(iter(message.attachments), None)
        post = await self._answer(call, origin, shown, file, self._replied_to(message))
        if may_be_chatter and not post.reply.command:
            return
        await play(post, shown, self._sleep)
        if post.reply.job:
            TaskReport(shown).start(post.reply.job)

    async def answer_slash(
        self, interaction: discord.Interaction, call: Call, file: discord.Attachment | None
    ) -> None:
        origin = self.origin(interaction, call)
        if not await self._is_welcome(interaction, origin, call):
            allowed = self._preferences.of_server(origin.server).channels
            links = channel_links(filter(origin.can_see, allowed))
            advice = f"Ask me in {links}." if links else "I do not answer here. Send me a DM."
            await interaction.response.send_message(advice, ephemeral=True)
            return
        command = self._commands[call.command]
        is_private = command.private or origin.rank < command.rank
        await self._respond(interaction, call, replace(origin, is_private=is_private), file)

    async def answer_choice(self, interaction: discord.Interaction) -> None:
        """Always with a new message, since others may be reading the one that was clicked."""
        try:
            data: Mapping[str, object] = interaction.data or {}
            call, is_private = await asyncio.to_thread(read_response, data, self._store)
            command = self._commands[call.command]
        except TouchlineError as error:
            await interaction.response.send_message(explain(error).text, ephemeral=True)
            return
        origin = self.origin(interaction, call)
        is_private = (
            is_private
            or (command.is_urgent and command.private)
            or (interaction.message is not None and interaction.message.flags.ephemeral)
            or not await self._is_welcome(interaction, origin, None)
        )
        await self._respond(interaction, call, replace(origin, is_private=is_private), None)

    async def _respond(
        self,
        interaction: discord.Interaction,
        call: Call,
        origin: Origin,
        file: discord.Attachment | None,
    ) -> None:
        async def send(post: OutgoingMessage) -> discord.Message:
            # Discord has deprecated replacing “thinking…” by a follow-up message.
            message = await interaction.edit_original_response(**post.for_editing())
            self._subjects.keep(message, post.reply)
            return message

        shown, answering = LiveMessage(send, self._store), None
        if self._commands[call.command].is_urgent:
            answering = asyncio.create_task(self._answer(call, origin, shown, file))
            await asyncio.wait([answering], timeout=URGENT_SECONDS)
            if answering.done():
                await _respond_at_once(interaction, answering.result(), origin.is_private)
                return
        await interaction.response.defer(ephemeral=origin.is_private, thinking=True)
        post = await (answering or self._answer(call, origin, shown, file))
        await self._follow_up(interaction, post, shown)

    def _read(self, message: discord.Message) -> tuple[Call | None, bool]:
        """What a message asks of us, if anything; and whether it may just be talk among fans."""
        chosen = self._preferences.of_server(message.guild.id if message.guild else None)
        text, prefix = message.content, chosen.prefix
        ours = {
            us.id for us in (self._client.user, message.guild and message.guild.self_role) if us
        }
        for mention in MENTION.finditer(text):
            if int(mention[1]) in ours:
                before, after = text[: mention.start()], text[mention.end() :]
                if not before:
                    return self._commands.read_addressed(after, prefix), False
                text = f"{before} {after}"
                if not before.lower().startswith(prefix.lower()):
                    return Call(REMARK, text) if may_ask_something(text) else None, True
        if message.guild is None:
            return self._commands.read_addressed(text, prefix), False
        if text[: len(prefix)].lower() == prefix.lower():
            word = self._commands.word_in(text := text[len(prefix) :])
            names = {word, self._commands.command_for(word).name} if word else set()
            is_on = names.isdisjoint(chosen.switched_off)
            return self._commands.read(text) if is_on else None, False
        is_reply = text[:1].isalnum() and self._replied_to(message) and may_ask_something(text)
        return Call(REMARK, text) if is_reply else None, True

    def _replied_to(self, message: discord.Message) -> discord.Message | None:
        """Only if it is one of ours."""
        earlier = message.reference and message.reference.resolved
        is_ours = isinstance(earlier, discord.Message) and earlier.author == self._client.user
        return earlier if is_ours and isinstance(earlier, discord.Message) else None

    def _command(self, call: Call) -> Command | None:
        return None if call.command == REMARK else self._commands[call.command]

    async def _is_welcome(self, event: Event, origin: Origin, call: Call | None) -> bool:
        """Managers may set us up and check on us anywhere, so no server can lock itself out."""
        allowed = self._preferences.of_server(origin.server).channels
        parent = event.channel.parent_id if isinstance(event.channel, discord.Thread) else None
        if not allowed or origin.channel in allowed or parent in allowed or event.guild is None:
            return True
        command = call and origin.rank >= Rank.MANAGER and self._command(call)
        if command and (command.section in MANAGING or 0 < command.rank <= origin.rank):
            return True
        left = frozenset([each for each in allowed if await _exists(each, event.guild)])
        if left != allowed:
            await asyncio.to_thread(self._preferences.set_channels, event.guild.id, left)
        return not left

    async def _has_owner(self, server: int | None) -> bool:
        """Discord sends us no list of members, so each owner is asked after. Doubt means no."""
        if guild := self._client.get_guild(server or 0):
            for owner in self._owners():
                with suppress(*SEND_FAILURES):
                    return bool(await guild.fetch_member(owner))
        return False

    async def _answer(
        self,
        call: Call,
        origin: Origin,
        shown: LiveMessage,
        file: discord.Attachment | None,
        replied_to: discord.Message | None = None,
    ) -> OutgoingMessage:
        def work() -> OutgoingMessage:
            request = self.router.request(call, origin)
            earlier = self._subjects.of(replied_to, request) if replied_to else None
            return shown.prepare(self.router.answer(call, origin, attachment, earlier))

        try:
            command = self._command(call)
            queue = self._urgent if command and command.is_urgent else self.queue
            with queue.admitting(origin):
                is_read = command and command.takes_file
                attachment = await _download(file) if file and is_read else None
                if command and command.rank is origin.rank is Rank.ADMINISTRATOR:
                    origin = replace(origin, has_owner=await self._has_owner(origin.server))
                return await queue.run(origin, work)
        except Exception as error:
            return shown.prepare(explain(error))

    async def _follow_up(
        self, interaction: discord.Interaction, post: OutgoingMessage, shown: LiveMessage
    ) -> None:
        """A job reports by channel message if it can: an interaction lapses in 15 minutes."""
        if post.reply.job is None:
            await play(post, shown, self._sleep)
            return
        channel = interaction.channel
        report = self._channel_message(channel) if isinstance(channel, Messageable) else shown
        if report is not shown and await report.show(post):
            await shown.show(Reply("Started. I will keep my message here up to date."))
        else:
            report = shown
            await shown.show(post)
        TaskReport(report).start(post.reply.job)

    def _channel_message(
        self, channel: Messageable, asked: discord.Message | None = None
    ) -> LiveMessage:
        async def send(post: OutgoingMessage) -> discord.Message:
            arguments = post.for_sending()
            if asked and bot_permissions(channel).read_message_history:
                arguments["reference"] = asked.to_reference(fail_if_not_exists=False)
            message: discord.Message = await channel.send(**arguments)
            self._subjects.keep(message, post.reply)
            return message

        return LiveMessage(send, self._store, missing_permissions(channel))

    async def _show_typing(self, channel: "discord.abc.MessageableChannel") -> None:
        """Acknowledges a message whose answer may take a moment."""
        if channel.id not in self._typing:
            self._typing[channel.id] = True
            with suppress(*SEND_FAILURES):
                await channel.typing()


async def _respond_at_once(
    interaction: discord.Interaction, post: OutgoingMessage, is_private: bool
) -> None:
    """Discord does not let one form lead straight to another."""
    if post.reply.form and interaction.type is not discord.InteractionType.modal_submit:
        await interaction.response.send_modal(post.as_modal(post.reply.form))
    else:
        await interaction.response.send_message(**post.for_sending(), ephemeral=is_private)


async def _exists(channel: int, guild: discord.Guild) -> bool:
    """An archived thread is not listed, so only Discord can say that one has been deleted."""
    try:
        return bool(guild.get_channel_or_thread(channel) or await guild.fetch_channel(channel))
    except SEND_FAILURES as error:
        return not isinstance(error, discord.NotFound)


async def _download(file: discord.Attachment) -> Attachment:
    check_attachment_size(file.filename, file.size)
    try:
        return Attachment(file.filename, await file.read())
    except SEND_FAILURES as error:
        raise RefusalError(f"I could not fetch “{file.filename}”. Please send it again.") from error
