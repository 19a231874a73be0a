"""What a command declares about itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cache

from bot.core.reply import Reply
from bot.core.request import Rank, Request
from bot.discovery import modules_of
from inference.football.names import club_index, player_index

# Given a request whose text is what has been typed so far, and the other options' values.
Completer = Callable[[Request, Mapping[str, str]], Sequence[str]]


class Kind(Enum):
    TEXT = auto()
    INTEGER = auto()
    ROLE = auto()
    FILE = auto()


@dataclass(frozen=True, slots=True)
class Option:
    """One option of the slash form, and how it is written in the prefix form."""

    name: str
    description: str
    template: str = "{}"  # Such as "vs {}".
    required: bool = False
    choices: Sequence[str] = ()
    complete: Completer | None = None
    kind: Kind = Kind.TEXT


@dataclass(frozen=True, slots=True)
class Cooldown:
    """How often one member may be answered; refusals do not count, and the owner is exempt."""

    uses: int
    seconds: float


class Section(StrEnum):
    """The headings of `!help`, in order."""

    FORECASTS = "Forecasts"
    TACTICS = "Tactics room"
    SIMULATIONS = "Simulations"
    MATCHDAY = "Matchday"
    SETUP = "Set-up"
    UPKEEP = "Upkeep"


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

    @property
    def takes_file(self) -> bool:
        return any(option.kind is Kind.FILE for option in self.options)

    def syntax(self, prefix: str) -> str:
        return f"{prefix}{self.name} {self.usage}".strip()

    def assemble(self, values: Mapping[str, str]) -> str:
        """The text that the prefix form would have, given the slash form's options."""
        given = (option for option in self.options if values.get(option.name))
        return " ".join(option.template.format(values[option.name]) for option in given)


@cache
def all_commands() -> tuple[Command, ...]:
    values = (each for module in modules_of("bot.features") for each in vars(module).values())
    found = {each.name: each for each in values if isinstance(each, Command)}
    return tuple(found[name] for name in sorted(found))


@cache
def commands_by_word() -> Mapping[str, Command]:
    return {word: each for each in all_commands() for word in (*each.aliases, each.name)}


def complete_club(request: Request, options: Mapping[str, str]) -> list[str]:
    return club_index(request.predictor.clubs).suggest(request.text)


def complete_player(request: Request, options: Mapping[str, str]) -> list[str]:
    predictor = request.predictor
    players = tuple(player for club in predictor.clubs for player in predictor.squad(club))
    return [player.full_name for player in player_index(players).suggest(request.text)]
