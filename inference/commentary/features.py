"""Turns lines of commentary into terms, and those into hashed features, for training and serving.

Case, accents, numbers and scorelines leave no trace.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise, product, takewhile
from zlib import crc32

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from inference.commentary.lexicon import EVENTS, OTHER_KINDS, UNSTEMMED

MAX_CHARACTERS = 1000  # Longer than any line in the sources.
_DIGIT = r"(?:\d+|nil|one|two|three|four|five|six)"
SCORELINE = re.compile(rf"\b(?!one-two){_DIGIT}(?: ?[-:–] ?{_DIGIT})+\b")
NOT_ASCII = re.compile(r"[^\0-\x7f]+")
TOKEN = re.compile(r"[a-z]+|\d+|[.!?,:(+]")
STRETCHED = re.compile(r"(.)(?=\1)")
DOUBLE_F = re.compile("ff+")
ENDING = re.compile(r"(?<=...)(?:ing|ed|es|(?<!s)s|e)$")


NAME = "_"
NAME_PARTICLES = frozenset({"al", "bin", "da", "de", "del", "den", "der", "di", "dos", "el", "van"})
SENTENCE_ENDS = frozenset(".!?")
CLAUSE_ENDS = SENTENCE_ENDS | {",", "<but>"}
DOUBTS = frozenset({"<not>", "<almost>", "<would>", "<tries>"})
TURNS = frozenset(f"<{kind}>" for kind in (*EVENTS, "but"))
# What each kind of term, as it is marked, says became of an attempt.
OUTCOMES = {
    **dict.fromkeys(("is:<scores>", "is:<netted>", "is:<beaten>", "is:<tally>"), "in"),
    **dict.fromkeys(("isnt:<scores>", "isnt:<netted>", "isnt:<beaten>", "isnt:<tally>"), "unmet"),
    **dict.fromkeys(("is:<save>", "is:<block>", "is:<miss>", "is:<woodwork>"), "out"),
    **dict.fromkeys(("is:<annul>", "is:<offside>"), "void"),
    "is:<clear>": "clear",
    "is:<goal>": "goal",
    "is:<but>": "but",
}
MOST_IN, MOST_OUT = 3, 2  # Any more signs of a goal, or of a miss, add nothing.
OPENING_TERMS, ENDING_TERMS = 3, 7


def tokens(text: str) -> list[str]:
    """The words, numbers and punctuation that are read in a line."""
    plain = NOT_ASCII.sub(lambda found: anyascii(found[0]), text[:MAX_CHARACTERS])
    plain = plain[:MAX_CHARACTERS].lower().replace("it's", "its").replace("'s ", " ")
    return TOKEN.findall(SCORELINE.sub(" ", plain.replace("'", "")))


@lru_cache(maxsize=20_000)
def _spelling_and_stem(token: str) -> tuple[str, str]:
    word = "ten" if token.isdigit() else token
    return _squeeze(word), _squeeze(word if word in UNSTEMMED else ENDING.sub("", word))


def _squeeze(word: str) -> str:
    """Spells "goooaaall" as "goal", but keeps "off" apart from "of"."""
    return STRETCHED.sub("", DOUBLE_F.sub("F", word))


def _kinds_by_stems() -> dict[tuple[str, ...], str]:
    kinds = {}
    for kind, terms in (EVENTS | OTHER_KINDS).items():
        for term in terms.split(", "):
            for words in product(*(choice.split("/") for choice in term.split())):
                kinds[tuple(_spelling_and_stem(word)[1] for word in words)] = f"<{kind}>"
    return kinds


KINDS = _kinds_by_stems()
_OPENINGS = frozenset(stems[:length] for stems in KINDS for length in range(1, len(stems) + 1))


def _terms(text: str) -> Iterator[tuple[str, str]]:
    """Each term's spelling and sense. The sense is its kind in the lexicon, or else its stem."""
    read = [_spelling_and_stem(token) for token in tokens(text)]
    spellings, stems = zip(*read, strict=True) if read else ((), ())
    start, count = 0, len(read)
    while start < count:
        term, after, end = read[start], start + 1, start + 1
        while end <= count and (opening := stems[start:end]) in _OPENINGS:
            if opening in KINDS:
                term, after = ("-".join(spellings[start:end]), KINDS[opening]), end
            end += 1
        yield term
        start = after


@dataclass(frozen=True, eq=False)
class Features:
    """Some lines' features, one line after another."""

    counts: NDArray[np.int64]  # How many each line has; never none.
    hashes: NDArray[np.uint32]
    values: NDArray[np.float32]


@dataclass(frozen=True)
class Featuriser:
    """Reads any word outside its vocabulary, a set of hashed senses, as a name."""

    vocabulary: frozenset[int]

    @classmethod
    def learn(cls, texts: Iterable[str]) -> "Featuriser":
        """The vocabulary is the lexicon, and whatever the texts write without a capital."""
        words = set(re.findall(r"\b[a-z]+\b", " ".join(texts).replace("'", ""))) - NAME_PARTICLES
        senses = {_spelling_and_stem(word)[1] for word in words} | {*KINDS.values(), *".!?,:(+"}
        return cls(frozenset(crc32(sense.encode()) for sense in senses))

    def __call__(self, lines: Sequence[str]) -> Features:
        """Each view of a line has a set length, so that a long story cannot drown its headline."""
        hashes: list[int] = []
        weights: list[float] = []
        sizes: list[int] = []
        ends = [0]
        for line in lines:
            for name, weight, features in _views(*self._read(line)):
                salt = crc32(name.encode())
                found = {crc32(feature.encode(), salt) for feature in features} or {salt}
                hashes += found
                weights.append(weight)
                sizes.append(len(found))
            ends.append(len(hashes))
        values = (weights / np.sqrt(sizes)).astype(np.float32).repeat(sizes)
        return Features(np.diff(ends), np.array(hashes, np.uint32), values)

    def _read(self, text: str) -> tuple[list[str], list[str]]:
        words: list[str] = []
        senses: list[str] = []
        for word, sense in _terms(text):
            if crc32(sense.encode()) not in self.vocabulary:
                word = sense = NAME
            if not words or word != words[-1]:
                words.append(word)
                senses.append(sense)
        return words, senses


def _views(words: list[str], senses: list[str]) -> Iterator[tuple[str, float, list[str]]]:
    """The ways of looking at a line: each one's name, weight and features."""
    marked = list(_in_context(senses))
    ends = [place + 1 for place, sense in enumerate(senses[:-1]) if sense in SENTENCE_ENDS]
    # Reporters put the event in a headline, and what came of it in the last sentence.
    headline = ends[0] if ends else len(senses)
    tone = "!" if "!" in senses[:headline] else "."
    shout = senses[:headline] if tone == "!" else []
    events = [mark for mark, sense in zip(marked, senses, strict=True) if sense in TURNS]
    headline_events = sum(sense in TURNS for sense in senses[:headline])
    yield "word", 1.0, words
    yield "sense", 1.0, marked
    yield "pair", 1.2, _pairs(senses)
    yield "word pair", 0.7, _pairs(words)
    yield "next but one", 0.6, list(map(" ".join, zip(senses, senses[2:], strict=False)))
    yield "first clause", 0.4, list(takewhile(lambda sense: sense not in CLAUSE_ENDS, senses))
    yield f"length{tone}", 0.3, [str(len(senses).bit_length())]
    yield "opening", 0.3, senses[:OPENING_TERMS]
    yield f"headline{tone}", 0.5, marked[:headline]
    yield "shout", 0.5, _pairs(shout)
    yield "last sentence", 0.5, senses[ends[-1] :] if ends else []
    yield "ending", 0.4, senses[-ENDING_TERMS:]
    yield "event", 0.7, events
    yield "event pair", 0.5, _pairs(events)
    yield "event order", 0.6, list(map(" ".join, combinations(dict.fromkeys(events), 2)))
    yield f"headline event{tone}", 0.4, events[:headline_events]
    yield f"last event{tone}", 0.3, events[-1:]
    outcomes = [OUTCOMES[mark] for mark in marked if mark in OUTCOMES]
    scored, missed = outcomes.count("in"), outcomes.count("out")
    yield "outcome", 0.5, [" ".join(outcomes[-2:]), *outcomes[-1:]]
    yield "in and out", 0.5, [f"{min(scored, MOST_IN)} {min(missed, MOST_OUT)}"]


def _pairs(senses: list[str]) -> list[str]:
    return list(map(" ".join, pairwise(["^", *senses, "$"])))


def _in_context(senses: list[str]) -> Iterator[str]:
    """Marks what follows "not", "almost", "if" or "tries to" in its clause: it did not happen."""
    mark = "is"
    for sense in senses:
        if sense in CLAUSE_ENDS:
            mark = "is"
        yield f"{mark}:{sense}"
        if sense in DOUBTS:
            mark = "isnt"
