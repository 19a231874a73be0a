"""What a command answers, as a value that Discord and the terminal each show their own way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

Progress = Callable[["Reply"], None]
LongTask = Callable[[Progress], "Reply"]

ALT_LIMIT = 1024  # Characters; Discord's limit for an attachment's description.


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    value: str
    inline: bool = False


@dataclass(frozen=True, slots=True)
class Choice:
    """A button or menu entry; choosing it asks `message`, which has no prefix."""

    label: str
    message: str


@dataclass(frozen=True, slots=True)
class Menu:
    placeholder: str
    choices: Sequence[Choice]


@dataclass(frozen=True, slots=True)
class Frame:
    """What a message shows for a while, on its way to the final reply."""

    reply: "Reply"
    seconds: float


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes = field(repr=False)
    filename: str
    alt: str  # What the picture says, for readers who cannot see it.


@dataclass(frozen=True, slots=True)
class Reply:
    """Text and field values are Markdown; the title, footer and labels are plain."""

    text: str = ""
    title: str = ""
    fields: Sequence[Field] = ()
    footer: str = ""
    picture: Picture | None = None
    data: Mapping[str, object] = field(default_factory=dict)  # For `--json`.
    buttons: Sequence[Choice] = ()  # Each is answered in a new message, for all to see.
    menus: Sequence[Menu] = ()  # Each is answered to the chooser alone.
    ok: bool = True  # False for a refusal or a question back.
    frames: Sequence[Frame] = ()  # Played first, as edits to the one message.
    job: LongTask | None = (
        None  # Run in its own thread; its progress and result replace this reply.
    )

    @property
    def choices(self) -> list[Choice]:
        return [*self.buttons, *(choice for menu in self.menus for choice in menu.choices)]
