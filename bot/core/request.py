"""What was asked, by whom and where."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import TYPE_CHECKING

from bot.core.errors import RefusalError
from bot.decoding import decode
from bot.services import Services
from inference.football.names import find_club

if TYPE_CHECKING:
    from inference.predictor import Predictor

TERMINAL_ID = 1  # The terminal's member, channel and server; no Discord id is so small.
MAX_ATTACHMENT_BYTES = 2**20


class Rank(IntEnum):
    """Each rank may do what those below it may. In their own DMs, anyone is a manager."""

    ANYONE = 0
    MANAGER = 1
    ADMINISTRATOR = 2
    OWNER = 3


RANK_NAMES = {
    Rank.MANAGER: "members with the Manage Server permission",
    Rank.ADMINISTRATOR: "server administrators",
    Rank.OWNER: "the bot’s owner",
}


@dataclass(frozen=True, slots=True)
class NamedRole:
    id: int
    name: str
    written: str  # As it stands in the request's text: "<@&123>" or "@Fans".
    can_ping: bool


@dataclass(frozen=True, slots=True)
class Origin:
    member: int
    channel: int
    server: int | None  # None in a DM.
    rank: Rank
    missing_permissions: tuple[str, ...] = ()  # What the bot lacks to post here: "Embed Links".
    roles: tuple[NamedRole, ...] = ()  # This server's, where the text names them.
    channels: tuple[int, ...] = ()  # Likewise.


TERMINAL = Origin(TERMINAL_ID, TERMINAL_ID, TERMINAL_ID, Rank.OWNER)


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    data: bytes

    @property
    def text(self) -> str:
        return decode(self.data, self.name)


def check_attachment_size(name: str, size: int) -> None:
    if size > MAX_ATTACHMENT_BYTES:
        raise RefusalError(f"“{name}” is too big: I read files of up to 1 MB.")


@dataclass(frozen=True, slots=True)
class Request:
    command: str  # Its proper name, whichever alias was typed.
    text: str  # All that followed the command's word.
    origin: Origin
    services: Services
    now: datetime
    attachment: Attachment | None = None

    @property
    def predictor(self) -> "Predictor":
        """The current one, which a sync may replace: read it once for each request."""
        return self.services.predictor()

    @property
    def prefix(self) -> str:
        return self.services.preferences.of_server(self.origin.server).prefix

    @property
    def chosen_club(self) -> str | None:
        """The member's own club, else the server's, if either has been set."""
        preferences = self.services.preferences
        own = preferences.member_club(self.origin.member)
        return own or preferences.of_server(self.origin.server).club

    def club(self, typed: str = "") -> str:
        """The Premier League club that was typed, else the chosen one, else the default."""
        name = typed.strip() or self.chosen_club or self.services.settings.club
        return find_club(name, self.predictor.clubs)

    def require(self, rank: Rank) -> None:
        if self.origin.rank < rank:
            raise RefusalError(f"That is only for {RANK_NAMES[rank]}.")
