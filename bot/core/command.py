"""What a command declares about itself, and the table in which words find their commands."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from bot.core.errors import RefusalError, explain
from bot.core.reply import Call, Choice, Reply, choice
from bot.core.request import Rank, Request
from inference.errors import TouchlineError
from inference.football.names import NameIndex, club_index, player_index

WORD_AND_TEXT = re.compile(r"\s*(\w+(?:-\w+)?)[:,.?!]*(?:\s+(.*))?", re.DOTALL)

# Given a request whose text is what has been typed so far, and the other options' values.
Completer = Callable[[Request, Mapping[str, str]], Sequence[str]]


class Section(StrEnum):
    """The headings of `!help`, in order."""

    FORECASTS = "Forecasts"
    TACTICS = "Tactics room"
    SIMULATIONS = "Simulations"
    MATCHDAY = "Matchday"
    PICKS = "Beat the bot"
    SETUP = "Set-up"
    UPKEEP = "Upkeep"


class Kind(Enum):
    TEXT = auto()
    INTEGER = auto()
    ROLE = auto()
    FILE = auto()


@dataclass(frozen=True, slots=True)
class Option:
    """One option of the slash form; its value reaches the command in `Request.options`."""

    name: str
    description: str
    required: bool = False
    choices: Sequence[str] = ()
    complete: Completer | None = None
    kind: Kind = Kind.TEXT


@dataclass(frozen=True, slots=True)
class Cooldown:
    """How often one member may be answered; refusals do not count, and the owner is exempt."""

    uses: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    run: Callable[[Request], Reply]
    section: Section
    summary: str  # One sentence, of at most 100 characters.
    usage: str = ""  # What follows the name.
    examples: Sequence[str] = ()  # Whole messages, without the prefix.
    details: str = ""  # Markdown for `!help <name>`.
    aliases: Sequence[str] = ()
    options: Sequence[Option] = ()
    rank: Rank = Rank.ANYONE
    cooldown: Cooldown | None = None
    private: bool = False  # Whether only the asker sees the answer to the slash form.
    # Light, and up against a deadline: it never waits behind other commands. Nor does it first
    # say "thinking…", so in answer to a button or a slash command it can open a form.
    is_urgent: bool = False
    is_offered: Callable[[Request], bool] = lambda request: True  # Else its buttons are left off.

    @property
    def takes_file(self) -> bool:
        return any(option.kind is Kind.FILE for option in self.options)

    def syntax(self, prefix: str) -> str:
        return f"{prefix}{self.name} {self.usage}".strip()


class CommandTable:
    def __init__(self) -> None:
        self._by_word: dict[str, Command] = {}

    def add(self, *commands: Command) -> None:
        for command in commands:
            for word in (command.name, *command.aliases):
                if self._by_word.setdefault(word, command) is not command:
                    raise ValueError(f"Two commands answer to {word!r}.")

    def __iter__(self) -> Iterator[Command]:
        """In order of name."""
        return (each for word, each in sorted(self._by_word.items()) if word == each.name)

    def __contains__(self, word: str) -> bool:
        return word in self._by_word

    def __getitem__(self, word: str) -> Command:
        if word not in self:  # A button can outlive its command.
            raise RefusalError("I no longer have that command.")
        return self._by_word[word]

    def read(self, message: str) -> Call | None:
        """What a message without its prefix asks for, if it opens with one of our words."""
        found = WORD_AND_TEXT.fullmatch(message)
        if not found or found[1].lower() not in self:
            return None
        name, text = self[found[1].lower()].name, found[2] or ""
        return (
            Call("help", name) if text.strip().lower() in ("help", "--help") else Call(name, text)
        )

    def not_a_command(self, message: str, prefix: str) -> Reply:
        """The answer to a message that was surely meant for us, but is no command."""
        word, _, text = " ".join(message.split()).partition(" ")
        choices = [choice("Show the commands", "help")]
        try:
            meant = NameIndex({name: [name] for name in self._by_word}, "command").find(word)
        except TouchlineError:
            pass
        else:
            choices.insert(0, Choice(f"{prefix}{meant} {text}".strip(), Call(meant, text)))
        advice = f"Try `{prefix}predict vs Everton`, or `{prefix}help` for all that I can do."
        return explain(RefusalError(f"I have no command called “{word}”. {advice}", choices))


def complete_club(request: Request, options: Mapping[str, str]) -> list[str]:
    return club_index(request.predictor.clubs).suggest(request.text)


def complete_player(request: Request, options: Mapping[str, str]) -> list[str]:
    predictor = request.predictor
    players = tuple(player for club in predictor.clubs for player in predictor.squad(club))
    return [player.full_name for player in player_index(players).suggest(request.text)]
