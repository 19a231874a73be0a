"""Posts to Discord without being asked."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from hashlib import sha256

import discord

from bot.core import limits
from bot.core.outlet import Address, DeliveryError
from bot.core.reply import Reply
from bot.core.request import TERMINAL_ID
from bot.discord.messages import prepare
from bot.discord.origins import bot_permissions, missing_permissions
from bot.discord.playback import SEND_FAILURES
from bot.store.database import Store

SEARCHED = 200  # Messages; a post that we failed to record is among the first after its time.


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
    ) -> None:
        missing = missing_permissions(self._bot.get_channel(address.id))
        post = await asyncio.to_thread(prepare, reply, self._store, missing)
        arguments = post.for_sending(ping)
        if nonce:
            arguments["nonce"] = sha256(nonce.encode()).hexdigest()[: limits.NONCE]
        with _delivering():
            await (await self._channel(address)).send(**arguments)

    async def has_posted(self, address: Address, title: str, since: datetime) -> bool:
        if not bot_permissions(self._bot.get_channel(address.id)).read_message_history:
            return False
        title = limits.fitted_title(title)
        with _delivering():
            channel = await self._channel(address)
            async for message in channel.history(limit=SEARCHED, after=since):
                is_titled = any(embed.title == title for embed in message.embeds)
                is_headed = f"**{title}**" in message.content.splitlines()
                if message.author == self._bot.user and (is_titled or is_headed):
                    return True
        return False

    async def _channel(self, address: Address) -> discord.abc.Messageable:
        if address.is_member:
            return await self._bot.create_dm(discord.Object(address.id))
        return self._bot.get_partial_messageable(address.id)


@contextmanager
def _delivering() -> Iterator[None]:
    try:
        yield
    except discord.NotFound as error:
        raise DeliveryError("The channel no longer exists.", is_permanent=True) from error
    except discord.Forbidden as error:
        raise DeliveryError("I am not allowed to post there.", is_permanent=True) from error
    except SEND_FAILURES as error:
        raise DeliveryError(
            f"Discord did not take the post: {error}", is_permanent=False
        ) from error
