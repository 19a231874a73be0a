"""Splits a line into words and terms, each with its spelling and its sense.

Case, accents, numbers and scorelines leave no trace.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from anyascii import anyascii

from inference.commentary.lexicon import EVENTS, OTHER_KINDS, UNSTEMMED

MAX_CHARACTERS = 1000  # Longer than any line in the sources.
_DIGIT = r"(?:\d+|nil|one|two|three|four|five|six)"
SCORELINE = re.compile(rf"\b(?!one-two){_DIGIT}(?: ?[-:–] ?{_DIGIT})+\b")
TOKEN = re.compile(r"[a-z]+|\d+|[.!?,:(+]")
STRETCHED = re.compile(r"(.)\1+")
ENDING = re.compile(r"(?<=...)(?:ing|ed|es|(?<!s)s|e)$")


def tokens(text: str) -> list[str]:
    plain = anyascii(text[:MAX_CHARACTERS]).lower().replace("it's", "its").replace("'s ", " ")
    return TOKEN.findall(SCORELINE.sub(" ", plain.replace("'", "")))


@lru_cache(maxsize=20_000)
def spelling_and_stem(token: str) -> tuple[str, str]:
    word = "ten" if token.isdigit() else token
    return _squeeze(word), _squeeze(word if word in UNSTEMMED else ENDING.sub("", word))


def _squeeze(word: str) -> str:
    """Spells "goooaaall" as "goal", but keeps "off" apart from "of"."""
    return STRETCHED.sub(r"\1", re.sub("ff+", "F", word))


def _kinds_by_stems() -> dict[tuple[str, ...], str]:
    kinds = {}
    for kind, terms in (EVENTS | OTHER_KINDS).items():
        for term in terms.split(", "):
            for words in product(*(choice.split("/") for choice in term.split())):
                kinds[tuple(spelling_and_stem(word)[1] for word in words)] = f"<{kind}>"
    return kinds


KINDS = _kinds_by_stems()
_OPENINGS = frozenset(stems[:length] for stems in KINDS for length in range(1, len(stems) + 1))


def terms(text: str) -> Iterator[tuple[str, str]]:
    """Each term's spelling and sense. The sense is its kind in the lexicon, or else its stem."""
    read = [spelling_and_stem(token) for token in tokens(text)]
    stems = tuple(stem for _, stem in read)
    start = 0
    while start < len(stems):
        term, length, reach = read[start], 1, 1
        while (
            start + reach <= len(stems) and (opening := stems[start : start + reach]) in _OPENINGS
        ):
            if opening in KINDS:
                spelling = "-".join(word for word, _ in read[start : start + reach])
                term, length = (spelling, KINDS[opening]), reach
            reach += 1
        yield term
        start += length
