"""Finds what a typed name means, and never guesses between candidates."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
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
        self.by_name = _grouped(("".join(words), thing) for words, thing in self._words)

    @cached_property
    def _parts(self) -> dict[str, list[Thing]]:
        return _grouped((part, thing) for words, thing in self._words for part in _runs(words))

    @cached_property
    def _rows_by_word(self) -> dict[str, list[int]]:
        return _grouped((word, row) for row, (words, _) in enumerate(self._words) for word in words)

    @cached_property
    def _sorted_words(self) -> list[str]:
        return sorted(self._rows_by_word)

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
        return list(self.by_name.get(fold(typed).replace(" ", ""), ()))

    def spelled(self, typed: str) -> list[Thing]:
        """Those that have this name, or else these whole words in a name."""
        words = fold(typed).split()
        if not words:
            return []
        found = self.named(typed) or list(self._parts.get("".join(words), ()))
        return found or self._holding([word] for word in words)

    def suggest(self, typed: str) -> list[Thing]:
        """What half-typed text might become, likeliest first."""
        words = fold(typed).split()
        return _distinct([*self.named(typed), *self._starting(words)]) or self.matches(typed)

    def alike(self, typed: str) -> list[Thing]:
        """Those with a name that is too far off to assume, but near enough to ask about."""
        letters, scorer = fold(typed).replace(" ", ""), OSA.normalized_similarity
        near = process.extract(letters, list(self.by_name), scorer=scorer, score_cutoff=LIKENESS)
        return _distinct(thing for name, _, _ in near for thing in self.by_name[name])

    def _holding(self, choices: Iterable[Sequence[str]]) -> list[Thing]:
        """Those with a name that has one word from each choice."""
        rows = [
            {row for word in choice for row in self._rows_by_word.get(word, ())}
            for choice in choices
        ]
        shared = sorted(set.intersection(*rows)) if rows else range(len(self._words))
        return _distinct(self._words[row][1] for row in shared)

    def _starting(self, words: list[str]) -> list[Thing]:
        known = self._sorted_words
        return self._holding(
            known[bisect_left(known, word) : bisect_left(known, f"{word}~")] for word in words
        )

    def _resembling(self, words: list[str]) -> list[Thing]:
        letters = "".join(words)
        if not MIN_PREFIX <= len(letters) <= MAX_NAME_LENGTH:
            return []
        if starting := self._starting(words):
            return starting
        parts, slips = list(self._parts), 2 if len(letters) >= LONG_NAME else 1
        near = process.extract(letters, parts, scorer=OSA.distance, score_cutoff=slips, limit=None)
        if len(letters) <= SHORT_NAME:  # Only two letters swapped.
            near = [each for each in near if sorted(each[0]) == sorted(letters)]
        nearest = (part for part, distance, _ in near if distance == near[0][1])
        return _distinct(thing for part in nearest for thing in self._parts[part])


def _runs(words: list[str]) -> list[str]:
    """Every run of neighbouring words, closed up: "vandijk" is one of Virgil van Dijk's."""
    ends = range(len(words) + 1)
    return ["".join(words[start:end]) for start in ends for end in ends if start < end]


def _grouped(pairs: Iterable[tuple[str, Thing]]) -> dict[str, list[Thing]]:
    groups: dict[str, list[Thing]] = defaultdict(list)
    for key, thing in dict.fromkeys(pairs):
        groups[key].append(thing)
    return dict(groups)


def _distinct(things: Iterable[Thing]) -> list[Thing]:
    return list(dict.fromkeys(things))


@lru_cache(maxsize=64)
def player_index(players: tuple[Player, ...]) -> NameIndex[Player]:
    return NameIndex({player: player_names(player) for player in players}, "player")


def player_names(player: Player) -> list[str]:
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


def clubs_matching(typed: str, league: Iterable[str]) -> list[str]:
    """The league's clubs that the text could mean, or else the best known of those outside it."""
    clubs, name = tuple(league), CLUB_PADDING.sub("", fold(typed))
    if typed in clubs or typed in CLUBS:
        return [str(typed)]
    own = club_index(clubs)
    stem = canonical(name)  # A club that is in no list of ours is stored without its “Rovers”.
    shortened = own.matches(stem) if name.startswith(f"{stem} ") else []
    if found := own.named(name) or [club for club in shortened if club not in CLUBS]:
        return found
    every = club_index(clubs, with_outsiders=True)
    found = every.named(typed) or every.named(name) or own.spelled(name)
    found = found or [club for club in every.spelled(name) if not club_named(club).rank]
    return best_known(found or own.matches(name) or every.matches(name), clubs)


def best_known(clubs: Sequence[str], league: Sequence[str]) -> list[str]:
    """Of clubs that share a name."""
    ranks = {club: -1 if club in league else club_named(club).rank for club in clubs}
    return [club for club in clubs if ranks[club] == min(ranks.values())]


def find_any_club(typed: str, league: Iterable[str]) -> str:
    """The canonical name of any club that we know; the league's own win ties of spelling."""
    clubs = tuple(league)
    return _only_club(typed, _clubs_or_error(typed, clubs))


def find_club(typed: str, league: Iterable[str]) -> str:
    """The canonical name of one of the league's clubs."""
    clubs = tuple(league)
    found = _clubs_or_error(typed, clubs)
    if found[0] not in clubs:
        raise OutsideLeagueError(_outside(typed, found))
    return _only_club(typed, found)


def _clubs_or_error(typed: str, league: tuple[str, ...]) -> list[str]:
    if found := clubs_matching(typed, league):
        return found
    if alike := club_index(league).alike(typed):
        raise AmbiguousNameError(typed, alike)
    raise UnknownNameError(f"I don’t know a club called “{typed.strip()}”.")


def _only_club(typed: str, found: Sequence[str]) -> str:
    if len(found) > 1:
        raise AmbiguousNameError(typed, found[:MAX_CANDIDATES])
    return found[0]


def _outside(typed: str, found: Sequence[str]) -> str:
    club = club_named(found[0])
    if len(found) > 1:
        reason = f"No club called “{typed.strip()}” is in the Premier League this season"
    elif club.country == "England":
        reason = f"{club.name} are not in the Premier League this season"
    else:
        reason = f"{club.name} play in {club.country}, not in the Premier League"
    return f"{reason}, and I have this only for its clubs."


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
