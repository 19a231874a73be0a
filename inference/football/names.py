"""Finds what a typed name means, and never guesses between candidates."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import OSA

from inference.errors import AmbiguousNameError, UnknownNameError
from inference.football.clubs import CLUBS, canonical, club_named
from inference.football.formations import OUTFIELD_PLAYERS, Formation
from inference.football.records import Player

Thing = TypeVar("Thing", bound=Hashable)

MIN_PREFIX = 3  # Letters; fewer could start too many names.
SHORT_NAME = 4  # Letters; one more or less makes another name, as with Kane and Keane.
LONG_NAME = 9  # Letters; from here two slips of the keyboard are forgiven, not one.
LIKENESS = 0.75  # The share of letters in common that makes a name worth asking about.
MAX_CANDIDATES = 10
MAX_NAME_LENGTH = 80
DEFENDERS = {"three": "3", "four": "4", "five": "5"}
DIAMOND = "41212"
CLUB_PADDING = re.compile(r"^the |\b(a?fc|a? ?f c|football club)\b")


class OutsideLeagueError(UnknownNameError):
    """A club that we know of, but that is not in this season's Premier League."""


def fold(text: str) -> str:
    """Lower-case ASCII words: “Nott’m Forest” is “nottm forest”, and “Groß” is “gross”."""
    letters = re.sub(r"['`.]", "", anyascii(text.replace(".", ". ")).lower())
    return " ".join(re.findall(r"[a-z0-9]+", letters.replace("&", " and ")))


class NameIndex(Generic[Thing]):
    """Things by their names, of which each thing's first must tell it from all the others."""

    def __init__(self, names: Mapping[Thing, Sequence[str]], noun: str) -> None:
        self._noun = noun
        self._labels = {thing: spellings[0] for thing, spellings in names.items()}
        self._words = [
            (fold(name).split(), thing) for thing, spellings in names.items() for name in spellings
        ]
        self._whole: dict[str, list[Thing]] = defaultdict(list)
        self._parts: dict[str, list[Thing]] = defaultdict(list)
        for words, thing in self._words:
            self._whole["".join(words)].append(thing)
            for part in _runs(words):
                self._parts[part].append(thing)

    def find(self, typed: str) -> Thing:
        return self.only(typed, self.matches(typed))

    def only(self, typed: str, found: Sequence[Thing]) -> Thing:
        """The one thing found, or the error that says why there is not just one."""
        if not found:
            raise UnknownNameError(f"I don’t know any {self._noun} called “{typed.strip()}”.")
        if len(found) > 1:
            labels = [self._labels[thing] for thing in found[:MAX_CANDIDATES]]
            raise AmbiguousNameError(typed, labels)
        return found[0]

    def matches(self, typed: str) -> list[Thing]:
        """All that fit in the best way that any does: a name, its words, their starts, a slip."""
        return self.spelled(typed) or self._resembling(fold(typed).split())

    def named(self, typed: str) -> list[Thing]:
        """Those that have just this name."""
        return _distinct(self._whole.get(fold(typed).replace(" ", ""), ()))

    def spelled(self, typed: str) -> list[Thing]:
        """Those that have this name, or else these whole words in a name."""
        words = fold(typed).split()
        if not words:
            return []
        holding = (thing for name, thing in self._words if all(word in name for word in words))
        return self.named(typed) or _distinct(self._parts.get("".join(words)) or holding)

    def suggest(self, typed: str) -> list[Thing]:
        """What half-typed text might become, likeliest first."""
        words = fold(typed).split()
        return _distinct([*self.named(typed), *self._starting(words)]) or self.matches(typed)

    def alike(self, typed: str) -> list[Thing]:
        """Those with a name that is too far off to assume, but near enough to ask about."""
        letters, scorer = fold(typed).replace(" ", ""), OSA.normalized_similarity
        near = process.extract(letters, list(self._whole), scorer=scorer, score_cutoff=LIKENESS)
        return _distinct(thing for name, _, _ in near for thing in self._whole[name])

    def _starting(self, words: list[str]) -> list[Thing]:
        return _distinct(
            thing
            for name, thing in self._words
            if all(any(part.startswith(word) for part in name) for word in words)
        )

    def _resembling(self, words: list[str]) -> list[Thing]:
        letters = "".join(words)
        if not MIN_PREFIX <= len(letters) <= MAX_NAME_LENGTH:
            return []
        if starting := self._starting(words):
            return starting
        parts = list(self._parts)
        if len(letters) <= SHORT_NAME:  # Only two letters swapped.
            parts = [part for part in parts if sorted(part) == sorted(letters)]
        slips = 2 if len(letters) >= LONG_NAME else 1
        near = process.extract(letters, parts, scorer=OSA.distance, score_cutoff=slips, limit=None)
        nearest = (part for part, distance, _ in near if distance == near[0][1])
        return _distinct(thing for part in nearest for thing in self._parts[part])


def _runs(words: list[str]) -> list[str]:
    """Every run of neighbouring words, closed up: "vandijk" is one of Virgil van Dijk's."""
    ends = range(len(words) + 1)
    return ["".join(words[start:end]) for start in ends for end in ends if start < end]


def _distinct(things: Iterable[Thing]) -> list[Thing]:
    return list(dict.fromkeys(things))


@lru_cache(maxsize=64)
def player_index(players: tuple[Player, ...]) -> NameIndex[Player]:
    return NameIndex({player: _names_of(player) for player in players}, "player")


def _names_of(player: Player) -> list[str]:
    """A surname counts as a whole name, so that a team sheet's “Silva” hides no other Silva."""
    full, short = fold(player.full_name).split(), fold(player.name).split()
    three_part = (name for name in (full, short) if len(name) == 3)
    initials = ["".join(word[0] for word in name) for name in three_part]  # As in “VVD”.
    return [player.full_name, player.name, *full[-1:], *short[-1:], *initials]


@lru_cache(maxsize=8)
def club_index(league: tuple[str, ...], *, with_outsiders: bool = False) -> NameIndex[str]:
    names = {}
    for name in (*sorted(league), *(CLUBS if with_outsiders else ())):
        club = club_named(name)
        spellings = [club.name, club.label, *club.spellings, *club.nicknames]
        spellings += [each.replace("United", "Utd") for each in spellings if "United" in each]
        names[name] = [*spellings, club.code] if name in league else spellings
    return NameIndex(names, "club")


def clubs_called(typed: str, league: Iterable[str]) -> list[str]:
    """The league's clubs that have just this name, with or without “FC”."""
    return club_index(tuple(league)).named(CLUB_PADDING.sub("", fold(typed)))


def clubs_matching(typed: str, league: Iterable[str]) -> list[str]:
    """The league's clubs that the text could mean, or else those outside it."""
    clubs, name = tuple(league), CLUB_PADDING.sub("", fold(typed))
    stem = canonical(name)  # A club that is in no list of ours is stored without its “Rovers”.
    shortened = club_index(clubs).matches(stem) if name.startswith(f"{stem} ") else []
    found = [club for club in shortened if club not in CLUBS]
    found = found or club_index(clubs, with_outsiders=True).matches(name)
    return [club for club in found if club in clubs] or found


def find_club(typed: str, league: Iterable[str]) -> str:
    """The canonical name of one of the league's clubs."""
    clubs = tuple(league)
    found = clubs_matching(typed, clubs)
    if not found and (alike := club_index(clubs).alike(typed)):
        raise AmbiguousNameError(typed, alike)
    if not found:
        raise UnknownNameError(
            f"I don’t know a club called “{typed.strip()}”. "
            f"I cover this season’s Premier League: {', '.join(sorted(clubs))}."
        )
    if found[0] not in clubs:
        raise OutsideLeagueError(_outside(typed, found))
    return club_index(clubs).only(typed, found)


def _outside(typed: str, found: Sequence[str]) -> str:
    club = club_named(found[0])
    if len(found) > 1:
        reason = f"No club called “{typed.strip()}” is in the Premier League this season"
    elif club.country == "England":
        reason = f"{club.name} are not in the Premier League this season"
    else:
        reason = f"{club.name} play in {club.country}, not the Premier League"
    return f"{reason}. That is the only league I follow, so anything I said would be a guess."


def find_formation(typed: str) -> Formation:
    """Reads “4-2-3-1”, “4231”, “4 2 3 1” or “4-4-2 diamond”, with or without the keeper's 1.

    For a back line alone, such as “a back three”, it asks which.
    """
    spelled = (digit for word, digit in DEFENDERS.items() if word in typed.lower())
    digits = next(spelled, re.sub(r"\D", "", typed).removeprefix("1"))
    if "diamond" in typed.lower():
        if digits not in ("", "442", DIAMOND):
            raise UnknownNameError(f"I know no “{typed}”: my only diamond is the 4-1-2-1-2.")
        digits = DIAMOND
    if digits in DEFENDERS.values():
        raise AmbiguousNameError(typed, [each.value for each in Formation if each[0] == digits])
    for formation in Formation:
        if formation.replace("-", "") == digits:
            return formation
    outfield = sum(map(int, digits))
    fault = (
        "is not a formation I know"
        if outfield == OUTFIELD_PLAYERS
        else f"has {outfield} outfield players"
    )
    raise UnknownNameError(f"“{typed}” {fault}. Choose from {', '.join(sorted(Formation))}.")
