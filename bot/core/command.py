"""What a command declares about itself, and the table in which words find their commands."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.core.errors import RefusalError
from bot.core.reply import Call, Choice, Reply
from bot.core.request import Rank, Request
from inference.football.clubs import club_named
from inference.football.names import club_index, player_index

WORD_AND_TEXT = re.compile(r"\s*(\w+(?:-\w+)?)[:,.?!]*(?:\s+(.*))?", re.DOTALL)
SHORTEST_SLIP = 5  # Letters, in a command's word.
REMARK = ""  # Stands for the command of a message that names none.
# Words that lead to a command, and stay in its text to say what is wanted of it.
SHORTHAND = {"next": "fixtures", "form": "scout", "compare": "player", "preds": "predict"}
# Without a prefix, these words of ours as often open a sentence: “team news?”.
OPENS_A_REMARK = {"team", "next", "help", "record", "status", "pick", "live", "score", "player"}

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

    def word_in(self, message: str) -> str | None:
        """Which of our words a message without its prefix opens with, perhaps after a slip."""
        found = WORD_AND_TEXT.fullmatch(message)
        word = found[1].lower() if found else ""
        if word in self or SHORTHAND.get(word, "") in self:
            return word
        near = (each for each, command in self._by_word.items() if _is_slip(word, each, command))
        return next(near, None)

    def command_for(self, word: str) -> Command:
        return self[word if word in self else SHORTHAND[word]]

    def read(self, message: str) -> Call | None:
        """What a message without its prefix asks for, if it opens with one of our words."""
        found, word = WORD_AND_TEXT.fullmatch(message), self.word_in(message)
        if not found or not word:
            return None
        name, text = self.command_for(word).name, found[2] or ""
        if text.strip().lower() in ("help", "--help"):
            return Call("help", name)
        return Call(name, text if word in self else f"{word} {text}".strip())

    def read_addressed(self, message: str, prefix: str) -> Call:
        """As `read`, for a message that is surely for us; with no command, it is a remark."""
        text = message.removeprefix(prefix).lstrip("!/").strip() or "help"
        call, first = self.read(text), text.split()[0].lower()
        is_remark = text == message.strip() and " " in text and first in OPENS_A_REMARK
        return call if call and not is_remark else Call(REMARK, text)

    def meant(self, message: str, prefix: str) -> Choice | None:
        """A button for the command whose name the first word is nearest, if any is near."""
        word, _, text = " ".join(message.split()).partition(" ")
        near = process.extractOne(
            word.lower(), list(self._by_word), scorer=OSA.distance, score_cutoff=1
        )
        if near is None or len(word) < SHORTEST_SLIP - 1 or near[0][0] != word[0].lower():
            return None
        return Choice(f"{prefix}{near[0]} {text}".strip(), Call(near[0], text))


def _is_slip(typed: str, word: str, command: Command) -> bool:
    """Warily, as `!rules`, `!stats` and `!review` are likelier to be for another bot."""
    if command.section in (Section.SETUP, Section.UPKEEP) or command.rank > Rank.ANYONE:
        return False
    if len(word) < SHORTEST_SLIP or typed[:1] != word[0] or OSA.distance(typed, word) > 1:
        return False
    is_long = len(word) > SHORTEST_SLIP + (len(typed) == len(word))
    return is_long or sorted(typed) == sorted(word)


def complete_club(request: Request, options: Mapping[str, str]) -> list[str]:
    """The league's first; then, once something is typed, the best known of all the others."""
    league = request.predictor.clubs
    found = club_index(league, with_outsiders=True).suggest(request.text) if request.text else []
    found.sort(key=lambda club: (club not in league, club_named(club).rank))
    return found or club_index(league).suggest(request.text)


def complete_player(request: Request, options: Mapping[str, str]) -> list[str]:
    predictor = request.predictor
    players = tuple(player for club in predictor.clubs for player in predictor.squad(club))
    return [player.full_name for player in player_index(players).suggest(request.text)]
