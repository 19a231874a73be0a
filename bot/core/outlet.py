"""The way to post without being asked, to Discord or the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from bot.core.reply import Reply
from inference.errors import TouchlineError


@dataclass(frozen=True, slots=True)
class Address:
    id: int
    is_member: bool = False  # A member's DMs, not a channel.


class DeliveryError(TouchlineError):
    """A post that did not go out; `is_permanent` if the place is gone or shut to us."""

    def __init__(self, message: str, *, is_permanent: bool) -> None:
        super().__init__(message)
        self.is_permanent = is_permanent


class Outlet(Protocol):
    @property
    def owner(self) -> Address | None:
        """Where the bot's owner is told of trouble."""

    def serves(self, address: Address) -> bool:
        """Whether the address is ours: Discord and the terminal may share a data folder."""

    async def send(
        self, address: Address, reply: Reply, *, ping: Sequence[int] = (), nonce: str | None = None
    ) -> None:
        """Posts a reply, pinging these roles and nobody else. Raises DeliveryError.

        For a few minutes, Discord drops a second post with the same nonce.
        """

    async def has_posted(self, address: Address, title: str, since: datetime) -> bool:
        """Whether we can see a post of ours there with this title. Raises DeliveryError."""
