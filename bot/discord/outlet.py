"""Posts to Discord without being asked, and edits those posts."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from hashlib import sha256
from http import HTTPStatus

import discord

from bot.core import limits
from bot.core.outlet import Address, DeliveryError, Obstacle
from bot.core.reply import Reply
from bot.core.request import TERMINAL_ID
from bot.discord.messages import OutgoingMessage, prepare
from bot.discord.origins import bot_permissions, missing_permissions, thread_obstacle
from bot.discord.playback import SEND_FAILURES
from bot.store.database import Store

SEARCHED = 200  # Messages; a post that we failed to record is among the first after its time.
# Refusals that say nothing of the channel or the post.
NOT_THE_CHANNELS = {
    HTTPStatus.UNAUTHORIZED,
    HTTPStatus.REQUEST_TIMEOUT,
    HTTPStatus.TOO_MANY_REQUESTS,
}
# Discord's error codes.
UNKNOWN_MESSAGE = 10008
HAS_THREAD = 160004
SHUT_BECAUSE = {
    50001: (
        "I cannot see it. I need to be a member of the server, with View Channel there, "
        "and to be added to a private thread."
    ),
    50007: "Your settings do not let me send you a DM.",
    50083: "The thread is archived, and needs reopening.",
    160005: "The thread is locked, and needs unlocking.",
}


class DiscordOutlet:
    def __init__(
        self, bot: discord.Client, store: Store, owners: Callable[[], Sequence[int]]
    ) -> None:
        self._bot = bot
        self._store = store
        self._owners = owners

    @property
    def owner(self) -> Address | None:
        owners = self._owners()
        return Address(owners[0], is_member=True) if owners else None

    def serves(self, address: Address) -> bool:
        return address.id != TERMINAL_ID

    async def send(
        self, address: Address, reply: Reply, *, ping: Sequence[int] = (), nonce: str | None = None
    ) -> int:
        arguments = (await self._prepared(address, reply)).for_sending(ping)
        if nonce:
            arguments["nonce"] = sha256(nonce.encode()).hexdigest()[: limits.NONCE]
        with _delivering():
            message: discord.Message = await (await self._channel(address)).send(**arguments)
        return message.id

    async def edit(
        self, address: Address, message: int, reply: Reply, *, keeps_picture: bool = False
    ) -> None:
        arguments = (await self._prepared(address, reply)).for_editing()
        if keeps_picture:
            del arguments["attachments"]
        with _delivering():
            try:
                await (await self._channel(address)).get_partial_message(message).edit(**arguments)
            except discord.NotFound as error:
                if error.code != UNKNOWN_MESSAGE:
                    raise

    async def start_thread(self, address: Address, message: int, name: str) -> int:
        channel = self._bot.get_channel(address.id)
        if obstacle := thread_obstacle(channel):
            raise DeliveryError(obstacle, Obstacle.SHUT)
        assert isinstance(channel, discord.TextChannel)
        with _delivering():
            try:
                await channel.get_partial_message(message).create_thread(name=name)
            except discord.HTTPException as error:
                if error.code != HAS_THREAD:
                    raise
        return message  # A thread takes the id of the message that it starts from.

    async def find(self, address: Address, title: str, since: datetime) -> list[int]:
        if not bot_permissions(self._bot.get_channel(address.id)).read_message_history:
            return []
        title = limits.fitted_title(title)
        with _delivering():
            history = (await self._channel(address)).history(limit=SEARCHED, after=since)
            return [
                message.id
                async for message in history
                if message.author == self._bot.user and _is_titled(message, title)
            ]

    async def _prepared(self, address: Address, reply: Reply) -> OutgoingMessage:
        missing = missing_permissions(self._bot.get_channel(address.id))
        return await asyncio.to_thread(prepare, reply, self._store, missing)

    async def _channel(self, address: Address) -> discord.DMChannel | discord.PartialMessageable:
        if address.is_member:
            return await self._bot.create_dm(discord.Object(address.id))
        return self._bot.get_partial_messageable(address.id)


def _is_titled(message: discord.Message, title: str) -> bool:
    is_headed = any(line.startswith(f"**{title}**") for line in message.content.splitlines())
    return is_headed or any(embed.title == title for embed in message.embeds)


@contextmanager
def _delivering() -> Iterator[None]:
    try:
        yield
    except SEND_FAILURES as error:
        raise _explained(error) from error


def _explained(error: Exception) -> DeliveryError:
    if isinstance(error, discord.HTTPException):
        if error.code in SHUT_BECAUSE:
            return DeliveryError(SHUT_BECAUSE[error.code], Obstacle.SHUT)
        if error.status == HTTPStatus.NOT_FOUND:
            return DeliveryError("The channel no longer exists.", Obstacle.SHUT)
        if error.status == HTTPStatus.FORBIDDEN:
            return DeliveryError("I am not allowed to post there.", Obstacle.SHUT)
        if error.status < HTTPStatus.INTERNAL_SERVER_ERROR and error.status not in NOT_THE_CHANNELS:
            reason = f"Discord rejects my posts there: {str(error).rstrip('.')}."
            return DeliveryError(reason, Obstacle.REJECTED)
    return DeliveryError(f"Discord did not take the post: {error}", Obstacle.PASSING)
