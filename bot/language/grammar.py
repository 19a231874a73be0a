"""Splits a typed match into its parts, knowing no names."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from bot.core.errors import UsageError
from bot.core.request import TypedText
from inference.forecast import Venue

MAX_LENGTH = 2000  # Characters; two XIs in full take a third of that.
MAX_RULED_OUT = 4  # A longer list before “out” may be a line-up, with only its last name out.
RESULTS = frozenset({"win", "lose", "draw"})

DASH = r"\-‐‑–—−"
DEFENDERS = "three|four|five|[345]"
BACK_LINE = (
    rf"(?:flat\s+)?back[ {DASH}]?(?:{DEFENDERS})"
    rf"|(?:{DEFENDERS})(?:[ {DASH}](?:at|in)[ {DASH}]the[ {DASH}]back|[ {DASH}]man\s+defen[cs]e)"
)
DIAMOND = r"(?:(?:midfield|narrow)\ )?diamond(?:\ midfield)?"
AND_DIAMOND = rf"(?:\ (?:with\ a\ )?{DIAMOND}|\ ?\({DIAMOND}\))?"
SHAPE = rf"(?:(?:{DIAMOND}\ |flat\ )?\d(?:[{DASH}./]?\d){{2,5}}{AND_DIAMOND}|{BACK_LINE})"
SHEET = r"(?:(?:confirmed|official|predicted|expected|likely)\ )?(?:xi|line.?up|team)"
OUT = "out|unavailable|injured|suspended|benched|dropped"
WILL = r"(?:(?:to|will)\s+)?"
DAY = "monday|tuesday|thursday|friday|saturday|sunday"
KEYWORDS = re.compile(
    rf"""(?<![\w'’{DASH}])(?:
      (?:against|vs?\.?|versus)\s+(?:an?\s+)?(?P<facing>{SHAPE}|{DIAMOND})
    | (?:in|playing|plays?|using|with|formation:?)\s+(?:an?\s+)?
        (?P<formation>{SHAPE}|{DIAMOND}|\d(?:[ {DASH}]+\d){{1,5}}(?!\.){AND_DIAMOND})
    | (?P<score>\d\d?\ ?[{DASH}:]\ ?\d\d?)
    | (?P<shape>{SHAPE})
    | (?P<hosting>(?:at\s+)?home\s+to|hosts?|hosting)
    | (?P<home>(?:at\s+)?home|\(h\))
    | (?P<away>away\s+from\s+home|away(?!\s+(?:to|at)\b)|\(a\))
    | (?P<visiting>away\s+(?:to|at)|at|visits?)
    | (?P<versus>v/s|vs?\.?|versus|against|x|plays?|playing|faces?)
    | (?P<win>{WILL}(?:wins?|beats?)) | (?P<lose>{WILL}loses?) | (?P<draw>{WILL}draws?)
    | (?P<bench>(?:unused\s+)?(?:subs|substitutes)(?:\s+not\s+used)?|bench(?!\ +\w))
    | (?P<without>with\s?out|w/o|minus|missing|no|not|drop|dropping|bench|instead\s+of)
    | (?P<absentees>(?<!\w\ )(?:{OUT})(?=:))
    | (?P<with>with|w/|starting|start)
    | (?P<replacing>(?:in\s+)?for)
    | (?P<picked>starts|in(?=\ *(?:[,;.\n]|and\b|$)))
    | (?P<supposing>(?:what\s+)?if)
    | (?P<out>(?:(?:is|are)\s+)?(?:{OUT}|on\s+the\s+bench))
    | (?P<filler>please|pls|thanks|but|formation|today|tonight|tomorrow|(?:on\s+)?(?:{DAY})
        |on\s+wednesday|(?:this|next|at\s+the)\s+week(?:end)?|(?:the\s+)?(?:next\s+)?(?:match|game)
        |\Awill(?=.*\b(?:beat|win|lose|draw)\b)
        |who\s+(?:wins|will\s+win)|next|(?:the\s+)?(?:score|result)(?:\s+(?:of|for))?)
    )(?![\w'’]|[{DASH}]\w)
    | (?P<at>@(?!everyone|here)(?<!<@)) | (?P<dotted>\bvs?\.(?=\w\w))
    | (?P<hashtag>\#[^\W\d]\w*\b(?!\ {SHEET}\b))
    """,
    re.IGNORECASE | re.VERBOSE,
)
READ_OUT = re.compile(r"(\D+?) (\d\d?),? (\D+?) (\d\d?)")  # As in "Everton 2 Arsenal 1".
LIST_BREAK = re.compile(rf"[,;:\n|/•·+&]|\s[{DASH}]\s|\band\b|\([^()]*\)|\d+[.)]?", re.IGNORECASE)
HEAD_BREAK = re.compile(r"[,;:\n]")
SPACED_DASH = re.compile(rf"\s[{DASH}]\s")
NAME_ENDING = re.compile(rf"(?:['’]s?)?(?: {SHEET})?$", re.I)  # As in “Hull XI”.
HEADING = re.compile(rf" {SHEET}$", re.I)
FULL_LINE = re.compile(r":[^:\n]*\w[^\w:,\n]*\n")  # After “Out”: its names end with their line.
AFTER_RESULT = re.compile(r"(?:(?:to|over) +)?", re.I)  # As in “lose 2-1 to Hull”.
TEAM_SHEET_LABEL = re.compile(
    rf"gk|[lr]w?b|[lr]?cb|c?[da]m|[clr]m|[lr]w|st|cf|fw|def|mid|att|fwd|{SHEET}", re.I
)


class ClauseKind(Enum):
    WITH = auto()
    WITHOUT = auto()
    IN = auto()
    FACING = auto()  # The opponent's formation.


@dataclass(frozen=True, slots=True)
class Clause:
    kind: ClauseKind
    # A player or a formation; or a club, to say whose the next clauses are. It is empty for an
    # “out” whose player may have run on from a club, as in “vs Chelsea Saka out”.
    subject: TypedText
    is_early: bool  # It stood before the "vs".
    bench: int = 0  # Which “Subs:” it follows, if any; only a club's name can tell where that ends.
    is_heading: bool = False  # It was written as in “Chelsea XI”.


@dataclass(slots=True)
class MatchWords:
    club: TypedText = field(default_factory=TypedText)
    opponent: TypedText = field(default_factory=TypedText)
    has_versus: bool = False
    venue: Venue | None = None
    score: tuple[int, int] | None = None
    is_scoreline: bool = False  # Written as results are, with the home side first.
    clauses: list[Clause] = field(default_factory=list)


def parse_match(text: str) -> MatchWords:
    if len(text) <= MAX_LENGTH and (result := READ_OUT.fullmatch(text)):
        club, opponent = (TypedText(result[group], result.start(group)) for group in (1, 3))
        score = int(result[2]), int(result[4])
        return MatchWords(club, opponent, True, score=score, is_scoreline=True)
    return _Reader(MatchWords()).read(text)


def parse_players(text: str, keyword: str, *, has_opponent: bool) -> list[Clause]:
    """A list of names or a pasted line-up, as it would be read after `with` or `without`."""
    known = TypedText("known")  # The clubs are given apart, so no name here is one of them.
    reader = _Reader(MatchWords(known, known, has_versus=has_opponent))
    reader.take_keyword(keyword, TypedText())
    return reader.read(text).clauses


def _name_in(typed: TypedText) -> TypedText:
    """Trimmed, and without an ending such as “’s” or “XI”."""
    words = typed.trimmed()
    return words.part(0, len(NAME_ENDING.sub("", words)))


class _Reader:
    def __init__(self, words: MatchWords) -> None:
        self.words = words
        self._listing: ClauseKind | None = None  # What the names that come next are to be.
        self._opener = ""  # The kind of keyword that began the list.
        self._list_start = 0  # Its first clause.
        self._latest = TypedText()  # The names since the last keyword.
        self._bench = 0
        self._joiners: set[str] = set()  # The kinds of keyword that stood between the clubs.

    def read(self, text: str) -> MatchWords:
        if len(text) > MAX_LENGTH:
            raise UsageError(f"That is too long: I read up to {MAX_LENGTH:,} characters.")
        whole, start = TypedText(text), 0
        for keyword in KEYWORDS.finditer(text):
            self.take_names(whole.part(start, keyword.start()))
            kind = keyword.lastgroup or ""
            self.take_keyword(kind, whole.part(*keyword.span(kind)))
            is_name = kind == "hashtag" and self.lacks_name  # As in “vs #Chelsea”.
            start = keyword.start() if is_name else keyword.end()
        self.take_names(whole.part(start))
        return self._finish()

    def _finish(self) -> MatchWords:
        words = self.words
        if self._listing and not self._bench and not words.clauses[self._list_start :]:
            raise UsageError("Name the players after `with` or `without`.")
        if words.score:
            words.score = _as_result(words.score, self._joiners)
        words.is_scoreline = bool(words.club and words.opponent) and self._joiners == {"score"}
        return words

    def take_keyword(self, kind: str, phrase: TypedText) -> None:
        if kind == "with" and "draw" in self._joiners and not self.words.opponent:
            return
        if kind in ("hosting", "home"):
            self._set_venue(Venue.HOME)
        elif kind in ("visiting", "away", "at"):
            self._set_venue(Venue.AWAY)
        elif kind in ("formation", "shape", "facing"):
            self._add(ClauseKind.FACING if kind == "facing" else ClauseKind.IN, phrase)
        elif kind in ("with", "without", "absentees", "supposing", "bench"):
            self._start_list(kind)
        elif kind == "replacing" and self._is_after_starter:
            self._start_list("without")
        elif kind == "picked" and self._is_after_starter:
            self._end_list()
        elif kind == "out":
            self._rule_out()
        elif kind == "score":
            scored, conceded = map(int, re.findall(r"\d+", phrase))
            self.words.score = scored, conceded
        if kind in ("versus", "dotted", "hosting", "visiting", "at", "score", *RESULTS):
            self._start_opponent(kind)

    def take_names(self, phrase: TypedText) -> None:
        if self._listing is None and not self.words.has_versus:
            dash = SPACED_DASH.search(phrase.partition("\n")[0])
            if dash:
                self._take_club(phrase.part(0, dash.start()))
                self._start_opponent("versus")
                phrase = phrase.part(dash.end())
        if self._listing is None:
            phrase = self._take_club(phrase)
        if self._opener == "absentees" and (line := FULL_LINE.match(phrase)):
            self._take_list(phrase.part(0, line.end()))
            self._end_list()
            phrase = phrase.part(line.end())
        self._take_list(phrase)

    def _take_list(self, phrase: TypedText) -> None:
        self._latest = phrase.trimmed()
        for piece in phrase.pieces(LIST_BREAK):
            name = _name_in(piece)
            if name and not TEAM_SHEET_LABEL.fullmatch(piece.trimmed()):
                is_heading = bool(HEADING.search(piece.trimmed()))
                self._add(self._listing or ClauseKind.WITH, name, is_heading=is_heading)
                if is_heading:
                    self._end_list()

    @property
    def _is_after_starter(self) -> bool:
        return any(clause.kind is ClauseKind.WITH for clause in self.words.clauses[-1:])

    @property
    def lacks_name(self) -> bool:
        words = self.words
        if self._listing:
            return not words.clauses[self._list_start :]
        return not (words.opponent if words.has_versus else words.club)

    def _take_club(self, phrase: TypedText) -> TypedText:
        """Takes the club that is due, if one is, and returns the rest: perhaps a pasted XI."""
        side = "opponent" if self.words.has_versus else "club"
        phrase = phrase.trimmed()
        if getattr(self.words, side) or not phrase:
            return phrase
        if self._joiners & RESULTS and (link := AFTER_RESULT.match(phrase)):
            phrase = phrase.part(link.end())
        name = next(phrase.pieces(HEAD_BREAK))
        setattr(self.words, side, _name_in(name))
        return phrase.part(len(name))

    def _start_opponent(self, kind: str) -> None:
        if not self.words.opponent:
            self.words.has_versus = True
            self._end_list()
            self._joiners.add(kind)
        elif kind in ("visiting", "at"):
            raise UsageError("Say where it is with `home` or `away`, from the first club’s side.")
        elif kind in RESULTS:
            raise UsageError("Put the result between the clubs, as in `Everton 2-1 Arsenal`.")

    def _start_list(self, kind: str) -> None:
        self._listing = ClauseKind.WITHOUT if kind in ("without", "absentees") else ClauseKind.WITH
        self._opener, self._list_start = kind, len(self.words.clauses)
        self._bench = self._list_start + 1 if kind == "bench" else 0

    def _end_list(self) -> None:
        self._listing, self._opener, self._bench = None, "", 0
        self._list_start = len(self.words.clauses)

    def _rule_out(self) -> None:
        """Reads “Saka and Rice out”; in “with Rice, Saka out”, who is out would be a guess."""
        clauses, start = self.words.clauses, self._list_start
        if self._listing is None:
            start = sum(clause.subject.start < self._latest.start for clause in clauses)
            if not self._latest:
                start = len(clauses)
                self._add(ClauseKind.WITHOUT, TypedText())
            is_one_line = not re.search(r"[:;\n]", self._latest)
            is_clear = is_one_line and len(clauses) - start <= MAX_RULED_OUT
        else:
            is_clear = self._opener == "supposing" or len(clauses) - start == 1
        names = clauses[start:]
        are_players = names and all(
            each.kind in (ClauseKind.WITH, ClauseKind.WITHOUT) for each in names
        )
        if not is_clear or not are_players:
            raise UsageError("Put those who start after `with`, and the rest after `without`.")
        clauses[start:] = [replace(each, kind=ClauseKind.WITHOUT, bench=0) for each in names]
        self._end_list()

    def _set_venue(self, venue: Venue) -> None:
        if self.words.venue is venue.opposite:
            raise UsageError("That says both home and away. Which is it?")
        self.words.venue = venue

    def _add(self, kind: ClauseKind, subject: TypedText, *, is_heading: bool = False) -> None:
        is_early = not self.words.has_versus
        self.words.clauses.append(Clause(kind, subject, is_early, self._bench, is_heading))


def _as_result(score: tuple[int, int], joiners: set[str]) -> tuple[int, int]:
    """With the first club's goals first: whoever is “to lose 2-1” scores one."""
    if not joiners & RESULTS:
        return score
    low, high = sorted(score)
    if (low == high) != ("draw" in joiners):
        raise UsageError(f"{high}-{low} is {'a' if low == high else 'no'} draw. Which do you mean?")
    return (low, high) if "lose" in joiners else (high, low)
