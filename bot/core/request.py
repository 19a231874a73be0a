"""What was asked, by whom and where."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from typing import Self

from bot.core.errors import RefusalError
from bot.core.live import LiveScores
from bot.core.reply import Call, Value
from bot.core.serving import ServingModel
from bot.decoding import decode
from bot.store.preferences import Preferences
from inference.football.names import OutsideLeagueError, find_club
from inference.predictor import Predictor

TERMINAL_ID = 1  # The terminal's member, channel and server; no Discord id is so small.
MAX_ATTACHMENT_BYTES = 2**20
NO_PREFIX = (
    "Commands with a prefix such as ! are off; slash commands, mentions and DMs work. To get them "
    "back, my owner switches on Message Content Intent on the Bot page of Discord’s developer "
    "portal, and restarts me."
)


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
    can_ping: bool  # Whether the bot's ping would reach it.
    asker_can_ping: bool = True


@dataclass(frozen=True, slots=True)
class Origin:
    member: int
    channel: int
    server: int | None  # None in a DM.
    rank: Rank
    missing_permissions: tuple[str, ...] = ()  # What the bot lacks to post here: "Embed Links".
    roles: tuple[NamedRole, ...] = ()  # This server's, where the text names them.
    channels: tuple[int, ...] = ()  # Likewise.
    can_see: Callable[[int], bool] = field(default=lambda channel: True, compare=False)
    obstacle: str = ""  # Why no post can ever arrive here, and what would put that right.
    has_owner: bool = False  # Whether the bot's owner is in this server; only asked for admins.
    mention: str = (
        ""  # What stands for the prefix, if Discord hides this server's messages from us.
    )
    name: str = "You"  # As the member is shown here. It is their own text.
    server_name: str = ""  # Its managers' own text.
    received_at: datetime | None = None  # By Discord's clock.
    arrived_at: datetime | None = None  # By ours, before any wait in a queue.
    thread_obstacle: str = "Only a server’s text channels have them."  # Empty if we can start one.
    is_private: bool = False  # Whether the answer is for the asker's eyes only, even in a server.

    @property
    def is_in_server(self) -> bool:
        return self.server not in (None, TERMINAL_ID)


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


class TypedText(str):
    """Some of what was typed, which remembers where it stood so that a button can replace it."""

    start: int

    def __new__(cls, text: str = "", start: int = 0) -> Self:
        typed = super().__new__(cls, text)
        typed.start = start
        return typed

    def part(self, start: int, end: int | None = None) -> "TypedText":
        return TypedText(self[start:end], self.start + start)


@dataclass(frozen=True, slots=True)
class Request:
    command: str  # Its proper name, whichever alias was typed; none, until a remark is understood.
    text: str  # All that followed the command's word; nothing for a slash command or a button.
    options: Mapping[str, Value]  # What one of those gave.
    origin: Origin
    now: datetime
    attachment: Attachment | None
    models: ServingModel
    live: LiveScores
    preferences: Preferences
    default_club: str
    earlier: Call | None = None  # The answer that this follows on from: its command and subject.

    @property
    def predictor(self) -> Predictor:
        """The current one, which a sync may replace: read it once for each request."""
        return self.models.predictor()

    @property
    def prefix(self) -> str:
        return self.origin.mention or self.preferences.of_server(self.origin.server).prefix

    @property
    def chosen_club(self) -> str | None:
        """The member's own club, else the server's, if either has been set."""
        own = self.preferences.member_club(self.origin.member)
        return own or self.preferences.of_server(self.origin.server).club

    @property
    def has_picks(self) -> bool:
        """Whether the prediction league is on here."""
        return self.preferences.of_server(self.origin.server).has_picks

    @property
    def earlier_options(self) -> Mapping[str, Value]:
        return self.earlier.options if self.earlier else {}

    @property
    def earlier_clubs(self) -> list[str]:
        """Those that the earlier answer was about: none, one, or a match's two."""
        options = self.earlier_options
        return [str(options[side]) for side in ("club", "opponent") if side in options]

    def text_of(self, option: str) -> str:
        """An option's value, or for a typed message all of its text."""
        return str(self.options.get(option, self.text))

    def numbers(self, option: str) -> tuple[int, ...]:
        """The ids or figures that a button carries in one option."""
        value = self.options.get(option, ())
        values = value if isinstance(value, tuple) else (value,)
        return tuple(each for each in values if isinstance(each, int))

    def club(self, typed: str = "") -> str:
        """The Premier League club that was typed, else the chosen one, else the default."""
        name = typed.strip() or self.chosen_club or self.default_club
        return find_club(name, self.predictor.clubs)

    def club_to_mark(self, typed: str = "") -> str | None:
        """As `club`, for an answer that does without one if the chosen club has left the league."""
        try:
            return self.club(typed)
        except OutsideLeagueError:
            if typed.strip():
                raise
            return None

    def require(self, rank: Rank) -> None:
        if self.origin.rank < rank:
            raise RefusalError(f"That is only for {RANK_NAMES[rank]}.")
