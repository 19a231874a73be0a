"""The way to post without being asked, to Discord or the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import Protocol

from bot.core.reply import Reply
from inference.errors import TouchlineError


@dataclass(frozen=True, slots=True)
class Address:
    id: int
    is_member: bool = False  # A member's DMs, not a channel.


class Obstacle(Enum):
    """Why a post did not go out."""

    PASSING = auto()  # Such as an outage.
    REJECTED = auto()  # The request is at fault, so trying it again is unlikely to help.
    SHUT = auto()  # The place is gone, or closed to us.


class DeliveryError(TouchlineError):
    def __init__(self, message: str, obstacle: Obstacle) -> None:
        super().__init__(message)
        self.obstacle = obstacle


class Outlet(Protocol):
    @property
    def owner(self) -> Address | None:
        """Where the bot's owner is told of trouble."""

    def serves(self, address: Address) -> bool:
        """Whether the address is ours: Discord and the terminal may share a data folder."""

    async def send(
        self, address: Address, reply: Reply, *, ping: Sequence[int] = (), nonce: str | None = None
    ) -> int | None:
        """Posts a reply, pinging these roles and nobody else. Raises DeliveryError.

        Returns its id, if it can be edited. For a few minutes, Discord drops a second post with
        the same nonce.
        """

    async def edit(
        self, address: Address, message: int, reply: Reply, *, keeps_picture: bool = False
    ) -> None:
        """Replaces a post, or all of it but its picture, notifying nobody. Raises DeliveryError.

        Doing it twice is harmless, and a post that has been deleted stays so.
        """

    async def start_thread(self, address: Address, message: int, name: str) -> int:
        """Gives the id of the post's thread, which may exist already. Raises DeliveryError."""

    async def find(self, address: Address, title: str, since: datetime) -> list[int]:
        """The ids of the posts of ours that we can see with this title. Raises DeliveryError."""
