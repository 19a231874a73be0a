"""The one index of everything that has a name, and the kinds of thing that a message holds."""

import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any
from weakref import WeakKeyDictionary

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.core.request import Request, TypedText
from inference.errors import AmbiguousNameError, UnknownNameError
from inference.football.clubs import CLUBS, club_named
from inference.football.competitions import COMPETITIONS
from inference.football.formations import Spot
from inference.football.names import (
    LONG_NAME,
    MAX_CANDIDATES,
    MIN_PREFIX,
    SHORT_NAME,
    NameIndex,
    best_known,
    club_index,
    clubs_matching,
    fold,
    player_index,
    player_names,
)
from inference.football.records import Player
from inference.forecast import Strength
from inference.intents.model import everyday_words
from inference.nations.ratings import Nations
from inference.predictor import Predictor

CODE_LENGTH = 3
OBSCURE = 2  # A club's rank.
LOOSE_SLIP = 6  # Letters; a shorter word is one slip from too many others.


class EntityKind(StrEnum):
    WORD = auto()  # An everyday word.
    UNKNOWN = auto()  # Any other.

    CLUB = auto()  # Canonical names.
    PLAYER = auto()
    NATION = auto()
    COMPETITION = auto()  # Keys.
    GROUND = auto()  # Whose it is; nobody's, if neutral.
    DERBY = auto()  # Pairs of clubs.
    FORMATION = auto()
    SPOT = auto()
    STRENGTH = auto()
    SCORE = auto()
    TOTAL = auto()  # Of goals: ("over", "2.5").
    DAY = auto()
    MONTH = auto()
    ROUND = auto()  # Its number, or "next".

    # The cues, whose words are in vocabulary.toml.
    US = auto()
    THEM = auto()
    VERSUS = auto()
    MEETS = auto()
    HOSTING = auto()
    VISITING = auto()
    HOME = auto()
    AWAY = auto()
    NEUTRAL = auto()
    WIN = auto()
    LOSE = auto()
    DRAW = auto()
    WITH = auto()
    WITHOUT = auto()
    OUT = auto()
    STARTS = auto()
    INSTEAD = auto()
    NOT = auto()
    IF = auto()
    SUBS = auto()
    STAFF = auto()
    UNCOVERED = auto()  # Another sport, or a side other than the men's first team.


@dataclass(frozen=True, slots=True)
class Entity:
    kind: EntityKind
    typed: TypedText
    words: str  # Folded, with a slip in an everyday word put right.
    values: tuple[Any, ...] = ()  # All that it could mean.
    before: str = ""  # The spaces and punctuation since the last word.
    after: str = ""
    is_possessive: bool = False
    is_guess: bool = False  # It is not spelled as any name is.

    @property
    def is_initial(self) -> bool:
        return len(self.words) == 1 and self.after.startswith(".")

    @property
    def value(self) -> Any:
        if not self.values:
            raise UnknownNameError(f"I don’t know a {self.kind} called “{self.typed}”.")
        if len(self.values) > 1:
            names = [each.full_name if isinstance(each, Player) else each for each in self.values]
            raise AmbiguousNameError(self.typed, names[:MAX_CANDIDATES])
        return self.values[0]


Sense = tuple[EntityKind, tuple[Any, ...]]


def key_of(phrase: str) -> str:
    return fold(phrase).replace(" ", "")


@cache
def _vocabulary() -> dict[str, dict[str, list[str]]]:
    tables = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))
    return {
        heading: {name: phrases.split(", ") for name, phrases in table.items()}
        for heading, table in tables.items()
    }


def derbies() -> list[tuple[str, ...]]:
    return [tuple(pair.split(" v ")) for pair in _vocabulary()["derbies"]]


def usual_club(shared_name: str) -> str:
    """The one that fans mean by a word of several clubs' names, if they agree."""
    return _vocabulary()["shared_names"].get(shared_name, [""])[0]


@cache
def _fixed_phrases() -> dict[str, Sense]:
    """By their folded words, spaces and all: “a way” is not “away”."""
    vocabulary = _vocabulary()
    meanings: list[tuple[Sense, list[str]]] = [
        ((EntityKind(kind), ()), each) for kind, each in vocabulary["cues"].items()
    ]
    readers: list[tuple[str, EntityKind, Callable[[str], object]]] = [
        ("spots", EntityKind.SPOT, lambda name: Spot[name]),
        ("strengths", EntityKind.STRENGTH, Strength),
        ("grounds", EntityKind.GROUND, str),
        ("derbies", EntityKind.DERBY, lambda pair: tuple(pair.split(" v "))),
    ]
    for heading, kind, read in readers:
        meanings += [((kind, (read(name),)), each) for name, each in vocabulary[heading].items()]
    meanings += [
        (
            (EntityKind.COMPETITION, (key,)),
            [each.name, *each.nicknames, *vocabulary["competitions"].get(key, ())],
        )
        for key, each in COMPETITIONS.items()
    ]
    phrases = {fold(phrase): meaning for meaning, each in meanings for phrase in each}
    closed = {phrase.replace(" ", ""): meaning for phrase, meaning in phrases.items() if meaning[1]}
    return closed | phrases


class EntityIndex:
    """Immutable. A name that is also an everyday word is left to places where a name is due."""

    def __init__(
        self,
        squads: Mapping[str, tuple[Player, ...]],
        former: Sequence[Player],
        nations: Mapping[str, Sequence[str]],
    ) -> None:
        self.league = tuple(squads)
        self.squads = squads
        self.former = tuple(former)
        self.everyone = tuple(player for squad in squads.values() for player in squad)
        self.club_of = {player.code: club for club, squad in squads.items() for player in squad}
        self.codes = {club_named(club).code.lower(): club for club in self.league}
        self.everyday = everyday_words()
        self._everyday = sorted(self.everyday)
        self._phrases = _fixed_phrases()
        self._clubs = _club_names(self.league)
        self._league_names = [
            name
            for name, clubs in self._clubs.items()
            if clubs[0] in squads and len(name) >= LOOSE_SLIP
        ]
        self._players = _player_names(self.everyone)
        self._names: dict[str, Sense] = {}
        for kind, names in (  # The later win ties of spelling.
            (EntityKind.GROUND, _grounds()),
            (EntityKind.PLAYER, _player_names(former)),
            (EntityKind.NATION, {key: nations[key] for key in nations if len(key) > CODE_LENGTH}),
            (
                EntityKind.CLUB,
                {key: each for key, each in self._clubs.items() if _is_known(key, each[0])},
            ),
            (EntityKind.PLAYER, self._players),
            (
                EntityKind.CLUB,
                {key: each for key, each in self._clubs.items() if each[0] in squads},
            ),
        ):
            self._names.update((key, (kind, tuple(each))) for key, each in names.items())

    def meaning(self, words: Sequence[str]) -> Sense | None:
        """What these very words are, wherever they stand."""
        if fixed := self._phrases.get(" ".join(words)):
            return fixed
        key = "".join(words)
        is_everyday = all(word in self.everyday for word in words)
        if is_everyday and len(words) == 1:
            return None
        named = self._names.get(key)
        if named and len(words) > 1 and is_everyday and not self._is_spelled(words, named):
            return None  # As “a mad” is not Amad.
        return named

    def _is_spelled(self, words: Sequence[str], meaning: Sense) -> bool:
        kind, values = meaning
        if kind is EntityKind.PLAYER:
            return " ".join(words) in map(fold, player_names(values[0]))
        return len("".join(words)) > SHORT_NAME or words[0] == "man"

    def clubs_named(self, key: str) -> list[str]:
        return self._clubs.get(key, [])

    def players_named(self, key: str) -> list[Player]:
        return self._players.get(key, [])

    def misspelt_clubs(self, key: str) -> list[str]:
        """The league's that are one slip away, and begin alike."""
        name = _one_slip(key, self._league_names) if len(key) >= LOOSE_SLIP else None
        return self._clubs[name] if name else []

    def misspelt_word(self, word: str) -> str | None:
        return _one_slip(word, self._everyday) if len(word) >= SHORT_NAME else None

    @cached_property
    def league_players(self) -> NameIndex[Player]:
        return player_index(self.everyone)

    def players(self, clubs: Sequence[str]) -> NameIndex[Player]:
        if clubs is self.league:
            return self.league_players
        return player_index(tuple(each for club in clubs for each in self.squads.get(club, ())))


def _is_known(name: str, club: str) -> bool:
    """Whether the name is a club's wherever it stands, and not only where a club is due."""
    return club_named(club).rank < OBSCURE or len(name) >= LONG_NAME


def _one_slip(typed: str, words: Sequence[str]) -> str | None:
    near = process.extract(typed, words, scorer=OSA.distance, score_cutoff=1, limit=None)
    for word, _, _ in near:
        if word[0] == typed[0] and (len(typed) > SHORT_NAME or sorted(word) == sorted(typed)):
            return word
    return None


@lru_cache(maxsize=2)
def _club_names(league: tuple[str, ...]) -> dict[str, list[str]]:
    names = dict(club_index(league, with_outsiders=True).by_name)
    names |= {word: clubs_matching(word, league) for word in _vocabulary()["shared_names"]}
    return {name: best_known(clubs, league) for name, clubs in names.items() if clubs}


@cache
def _grounds() -> dict[str, list[str]]:
    owners: dict[str, list[str]] = defaultdict(list)
    for club in CLUBS.values():
        for ground in club.grounds:
            owners[key_of(ground).removeprefix("the")].append(club.name)
    return dict(owners)


def _player_names(players: Iterable[Player]) -> dict[str, list[Player]]:
    names: dict[str, dict[Player, None]] = defaultdict(dict)
    nicknames = _vocabulary()["players"]
    for player in players:
        for name in (*player_names(player), *nicknames.get(player.full_name, ())):
            names[key_of(name)][player] = None
    return {key: list(named) for key, named in names.items() if len(key) >= MIN_PREFIX}


_INDEXES: WeakKeyDictionary[Predictor, EntityIndex] = WeakKeyDictionary()


def index_of(request: Request) -> EntityIndex:
    predictor = request.predictor
    if (index := _INDEXES.get(predictor)) is None:
        squads = {club: predictor.squad(club) for club in predictor.clubs}
        careers = predictor.state.squads.careers.values()
        former = tuple(career.player for career in careers if career.club not in squads)
        nations = Nations.load(request.models.folder)
        index = _INDEXES[predictor] = _built(tuple(squads.items()), former, nations)
    return index


@lru_cache(maxsize=1)
def _built(
    squads: tuple[tuple[str, tuple[Player, ...]], ...], former: tuple[Player, ...], nations: Nations
) -> EntityIndex:
    """Most syncs bring a new predictor, and few change a name."""
    return EntityIndex(dict(squads), former, nations.names.by_name)
