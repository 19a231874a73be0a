"""Phrases, the facts that each needs, and the choice of one that fits and has not been used."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from inference.simulator.incidents import Fact

BOOKS = Path(__file__).with_name("phrasebook")
SLOT = re.compile(r"\{(?P<name>\w+)\}(?P<possessive>’s)?")
SENTENCE_END = re.compile(r"(?<=[.!?]) ")
APTNESS = 4  # Each fact that a phrase needs makes it this many times likelier to be chosen.

# By topic: an action's name, or a part of a goal's line.
Phrasebook = Mapping[str, Sequence["PhraseTemplate"]]


@dataclass(frozen=True, slots=True)
class PhraseTemplate:
    template: str
    needs: frozenset[Fact]
    slots: frozenset[str]

    @staticmethod
    def of(template: str, needs: Iterable[Fact]) -> "PhraseTemplate":
        slots = frozenset(slot["name"] for slot in SLOT.finditer(template))
        return PhraseTemplate(template, frozenset(needs), slots)


@cache
def own_phrases() -> Phrasebook:
    """Each file has a table for each topic, whose keys are the facts that their phrases need."""
    return {
        topic: [
            PhraseTemplate.of(template, [Fact(word) for word in needs.split() if word != "any"])
            for needs, templates in groups.items()
            for template in templates
        ]
        for path in sorted(BOOKS.glob("*.toml"))
        for topic, groups in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


class Chooser:
    """Chooses from one book for one match."""

    def __init__(self, book: Phrasebook, rng: Random) -> None:
        self._book = book
        self._rng = rng
        self._used: set[str] = set()

    def fresh(
        self, topic: str, facts: frozenset[Fact], slots: Iterable[str], *, aptest: bool = False
    ) -> PhraseTemplate | None:
        """An unused phrase; with `aptest`, one of those that say most about the situation."""
        fitting = self._fitting(topic, facts, slots)
        fitting = [phrase for phrase in fitting if phrase.template not in self._used]
        if not fitting:
            return None
        if aptest:
            most = max(len(phrase.needs) for phrase in fitting)
            fitting = [phrase for phrase in fitting if len(phrase.needs) == most]
        (phrase,) = self._rng.choices(fitting, [APTNESS ** len(each.needs) for each in fitting])
        self._used.add(phrase.template)
        return phrase

    def stale(self, topic: str, facts: frozenset[Fact], slots: Iterable[str]) -> PhraseTemplate:
        """For what must be told even when every phrase for it is spent."""
        return self._rng.choice(self._fitting(topic, facts, slots))

    def _fitting(
        self, topic: str, facts: frozenset[Fact], slots: Iterable[str]
    ) -> list[PhraseTemplate]:
        filled = set(slots)
        phrases = self._book.get(topic, ())
        return [phrase for phrase in phrases if phrase.needs <= facts and phrase.slots <= filled]
