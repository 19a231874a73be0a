"""Splits a typed match into its parts, knowing no names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Self

from bot.messages.errors import UsageError
from inference.forecast import Venue

MAX_LENGTH = 2000  # Characters; two XIs in full take a third of that.

DASH = r"\-‐‑–—−"
DEFENDERS = "three|four|five|[345]"
BACK_LINE = (
    rf"(?:flat\s+)?back[ {DASH}]?(?:{DEFENDERS})"
    rf"|(?:{DEFENDERS})(?:[ {DASH}](?:at|in)[ {DASH}]the[ {DASH}]back|[ {DASH}]man\s+defen[cs]e)"
)
SHAPE = rf"(?:\d(?:[{DASH}./]?\d){{2,5}}|{BACK_LINE})"
DAY = "monday|tuesday|thursday|friday|saturday|sunday"
KEYWORDS = re.compile(
    rf"""(?<![\w'’{DASH}])(?:
      (?:against|vs?\.?|versus)\s+(?:an?\s+)?(?P<facing>{SHAPE})
    | (?:in|playing|plays?|using|with|formation:?)\s+(?:an?\s+)?
        (?P<formation>{SHAPE}|\d(?:[ {DASH}]+\d){{1,5}}(?!\.))
    | (?P<score>\d\d?\ ?[{DASH}:]\ ?\d\d?)
    | (?P<shape>{SHAPE})
    | (?P<hosting>(?:at\s+)?home\s+to|hosts?|hosting)
    | (?P<home>(?:at\s+)?home|\(h\))
    | (?P<away>away\s+from\s+home|away(?!\s+(?:to|at)\b)|\(a\))
    | (?P<visiting>away\s+(?:to|at)|at|visits?)
    | (?P<versus>v/s|vs?\.?|versus|against|x|plays?|playing|faces?|(?:to\s+)?beats?)
    | (?P<without>with\s?out|w/o|minus|missing|no|not|drop|dropping|instead\s+of)
    | (?P<with>with|w/|starting|start)
    | (?P<replacing>for)
    | (?P<supposing>(?:what\s+)?if)
    | (?P<out>(?:(?:is|are)\s+)?(?:out|injured|suspended|benched|dropped))
    | (?P<bench>(?:subs|substitutes|bench)\b[\s\S]*)
    | (?P<filler>please|pls|thanks|but|formation|today|tonight|tomorrow|(?:on\s+)?(?:{DAY})
        |on\s+wednesday|(?:this|next|at\s+the)\s+week(?:end)?|(?:the\s+)?(?:next\s+)?(?:match|game)
        |who\s+(?:wins|will\s+win)|next|starts|(?:the\s+)?(?:score|result)(?:\s+(?:of|for))?)
    )(?![\w'’]|[{DASH}]\w)
    | (?P<at>@(?!everyone|here)(?<!<@)) | (?P<dotted>\bvs?\.(?=\w\w))
    """,
    re.IGNORECASE | re.VERBOSE,
)
READ_OUT = re.compile(r"(\D+?) (\d\d?),? (\D+?) (\d\d?)")  # As in "Everton 2 Arsenal 1".
LIST_BREAK = re.compile(rf"[,;:\n|/•·+&]|\s[{DASH}]\s|\band\b|\([^()]*\)|\d+[.)]?", re.IGNORECASE)
HEAD_BREAK = re.compile(r"[,;:\n]")
SPACED_DASH = re.compile(rf"\s[{DASH}]\s")
WORDS = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
TEAM_SHEET_LABEL = re.compile(
    r"gk|[lr]w?b|[lr]?cb|c?[da]m|[clr]m|[lr]w|st|cf|fw|def|mid|att|fwd|xi|line.?up|team", re.I
)


class Phrase(str):
    """Some of the typed text, which remembers where it stood so that a button can replace it."""

    start: int

    def __new__(cls, text: str = "", start: int = 0) -> Self:
        phrase = super().__new__(cls, text)
        phrase.start = start
        return phrase

    def part(self, start: int, end: int | None = None) -> "Phrase":
        return Phrase(self[start:end], self.start + start)

    def trimmed(self) -> "Phrase":
        """Without the spaces and punctuation at either end."""
        found = WORDS.search(self)
        return self.part(*found.span()) if found else Phrase()

    def pieces(self, breaks: re.Pattern[str]) -> Iterator["Phrase"]:
        start = 0
        for found in breaks.finditer(self):
            yield self.part(start, found.start())
            start = found.end()
        yield self.part(start)


class Wish(Enum):
    WITH = auto()
    WITHOUT = auto()
    IN = auto()
    FACING = auto()  # The opponent's formation.


@dataclass(frozen=True, slots=True)
class Clause:
    wish: Wish
    subject: Phrase  # A player or a formation; or a club, to say whose the next clauses are.
    is_early: bool  # It stood before the "vs".


@dataclass(slots=True)
class MatchWords:
    club: Phrase = field(default_factory=Phrase)
    opponent: Phrase = field(default_factory=Phrase)
    has_versus: bool = False
    venue: Venue | None = None
    score: tuple[int, int] | None = None
    clauses: list[Clause] = field(default_factory=list)


def parse_match(text: str) -> MatchWords:
    if len(text) > MAX_LENGTH:
        raise UsageError(f"That is too long: I read up to {MAX_LENGTH:,} characters.")
    reader, whole, start = _Reader(), Phrase(text), 0
    if result := READ_OUT.fullmatch(text):
        club, opponent = whole.part(*result.span(1)), whole.part(*result.span(3))
        return MatchWords(club, opponent, True, score=(int(result[2]), int(result[4])))
    for keyword in KEYWORDS.finditer(text):
        reader.take_names(whole.part(start, keyword.start()))
        kind = keyword.lastgroup or ""
        reader.take_keyword(kind, whole.part(*keyword.span(kind)))
        start = keyword.end()
    reader.take_names(whole.part(start))
    return reader.finish()


class _Reader:
    def __init__(self) -> None:
        self.words = MatchWords()
        self._listing: Wish | None = None  # What the names that come next are wished to be.
        self._opener = ""  # The kind of keyword that began the list.
        self._list_start = 0  # Its first clause.

    def finish(self) -> MatchWords:
        if self._listing and not self.words.clauses[self._list_start :]:
            raise UsageError("Name the players after `with` or `without`.")
        return self.words

    def take_keyword(self, kind: str, phrase: Phrase) -> None:
        if kind in ("hosting", "home"):
            self._set_venue(Venue.HOME)
        elif kind in ("visiting", "away", "at"):
            self._set_venue(Venue.AWAY)
        elif kind in ("formation", "shape", "facing"):
            self._add(Wish.FACING if kind == "facing" else Wish.IN, phrase)
        elif kind in ("with", "without", "supposing"):
            self._listing = Wish.WITHOUT if kind == "without" else Wish.WITH
            self._opener, self._list_start = kind, len(self.words.clauses)
        elif kind == "replacing" and self._listing is Wish.WITH:
            self.take_keyword("without", phrase)
        elif kind == "out":
            self._rule_out()
        elif kind == "score":
            scored, conceded = map(int, re.findall(r"\d+", phrase))
            self.words.score = scored, conceded
        if kind in ("versus", "dotted", "hosting", "visiting", "at", "score"):
            self._start_opponent(kind)

    def take_names(self, phrase: Phrase) -> None:
        if self._listing is None and not self.words.has_versus:
            dash = SPACED_DASH.search(phrase.partition("\n")[0])
            if dash:
                self._take_club(phrase.part(0, dash.start()))
                self._start_opponent("versus")
                phrase = phrase.part(dash.end())
        if self._listing is None:
            phrase = self._take_club(phrase)
        for piece in phrase.pieces(LIST_BREAK):
            name = piece.trimmed()
            if name and not TEAM_SHEET_LABEL.fullmatch(name):
                self._add(self._listing or Wish.WITH, name)

    def _take_club(self, phrase: Phrase) -> Phrase:
        """Takes the club that is due, if one is, and returns the rest: perhaps a pasted XI."""
        side = "opponent" if self.words.has_versus else "club"
        phrase = phrase.trimmed()
        if getattr(self.words, side) or not phrase:
            return phrase
        name = next(phrase.pieces(HEAD_BREAK))
        setattr(self.words, side, name.trimmed())
        return phrase.part(len(name))

    def _start_opponent(self, kind: str) -> None:
        if not self.words.opponent:
            self.words.has_versus = True
            self._listing = None
        elif kind in ("visiting", "at"):
            raise UsageError("Say where it is with `home` or `away`, from the first club’s side.")

    def _rule_out(self) -> None:
        """Reads “if Saka is out”; in “with Rice, Saka out”, who is out would be a guess."""
        clauses, start = self.words.clauses, self._list_start
        names = clauses[start:]
        is_clear = len(names) == 1 or (names and self._opener == "supposing")
        if not is_clear or any(each.wish not in (Wish.WITH, Wish.WITHOUT) for each in names):
            raise UsageError("Put those who start after `with`, and the rest after `without`.")
        clauses[start:] = [replace(each, wish=Wish.WITHOUT) for each in names]
        self._listing, self._list_start = None, len(clauses)

    def _set_venue(self, venue: Venue) -> None:
        if self.words.venue is venue.opposite:
            raise UsageError("That says both home and away. Which is it?")
        self.words.venue = venue

    def _add(self, wish: Wish, subject: Phrase) -> None:
        self.words.clauses.append(Clause(wish, subject, not self.words.has_versus))
