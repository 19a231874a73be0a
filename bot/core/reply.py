"""What a command answers, as a value that Discord and the terminal each show their own way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

# A name or word as given, a number or id, or several of them.
Value = str | int | tuple[str | int, ...]
Progress = Callable[["Reply"], None]
LongTask = Callable[[Progress], "Reply"]

ALT_LIMIT = 1024  # Characters; Discord's limit for an attachment's description.


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    value: str
    inline: bool = False


@dataclass(frozen=True, slots=True)
class Call:
    """What is asked of a command: typed words, or the values of slash options or a button."""

    command: str
    text: str = ""
    options: Mapping[str, Value] = field(default_factory=dict)

    def __hash__(self) -> int:
        return hash((self.command, self.text, frozenset(self.options.items())))


@dataclass(frozen=True, slots=True)
class Choice:
    """A button or menu entry, which makes its call when chosen."""

    label: str
    call: Call
    words: str = ""  # How to type the same, if not as the call's values in turn.
    private: bool = False  # Whether a button is answered to the presser alone.

    @property
    def message(self) -> str:
        """For the terminal to show, without a prefix."""
        values = " ".join(map(str, self.call.options.values()))
        return f"{self.call.command} {self.words or self.call.text or values}".strip()


def choice(label: str, command: str, /, **options: Value | None) -> Choice:
    given = {name: value for name, value in options.items() if value not in (None, "", ())}
    return Choice(label, Call(command, options=given))


@dataclass(frozen=True, slots=True)
class Menu:
    placeholder: str
    choices: Sequence[Choice]


@dataclass(frozen=True, slots=True)
class ChecklistItem:
    label: str
    number: int
    is_ticked: bool = False
    note: str = ""


@dataclass(frozen=True, slots=True)
class Checklist:
    """A menu in which just `count` items are ticked; their numbers join the call as `option`."""

    placeholder: str
    call: Call
    option: str
    items: Sequence[ChecklistItem]
    count: int


@dataclass(frozen=True, slots=True)
class FormBox:
    option: str  # The name under which what is typed joins the form's call.
    label: str
    hint: str = ""
    value: str = ""


@dataclass(frozen=True, slots=True)
class Form:
    """Boxes to type in. Of several, any may be left empty."""

    title: str
    call: Call
    boxes: Sequence[FormBox]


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
    buttons: Sequence[Choice] = ()  # Each is answered in a new message.
    menus: Sequence[Menu] = ()  # Each is answered to the chooser alone.
    ok: bool = True  # False for a refusal or a question back.
    frames: Sequence[Frame] = ()  # Played first, as edits to the one message.
    job: LongTask | None = None  # Run in its own thread; its progress and result replace this.
    rests_on_results: bool = False  # So it needs a warning if we have been missing them.
    subject: Mapping[str, Value] = field(default_factory=dict)  # The options of its match.
    command: str = ""  # The one that answered, as the router notes.
    checklist: Checklist | None = None  # Answered to the chooser alone.
    form: Form | None = None  # Opens instead, where it can: see `Command.is_urgent`.

    @property
    def follow_up(self) -> Call:
        """What a message in reply to this one takes for granted."""
        return Call(self.command, options=self.subject)

    @property
    def choices(self) -> list[Choice]:
        return [*self.buttons, *(each for menu in self.menus for each in menu.choices)]
