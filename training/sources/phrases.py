"""Draws messages from `phrases.txt`, roughened as people type them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from random import Random

from inference.intents.model import CLITIC, UNKNOWN, Intent

DRAWS = 40  # From a phrase with no choices in it.
DRAWS_PER_CHOICE = 8
MOST_DRAWS = 220

# The share of messages that get each.
OPENER, CLOSER, ASIDE, STRAY, COMMAND = 0.2, 0.25, 0.06, 0.2, 0.1
LOST_WORD, LOST_APOSTROPHE, RESPELT = 0.2, 0.4, 0.15
MOST_STRAYS = 3  # Words; a message gets at most one for every two of its own.
TERSE = 0.25  # Such a message leaves out all that its phrase allows it to.
SHORTEST_TO_SPARE = 5  # Words; a shorter phrase may need them all.
CHATTER = 4000  # Messages of everyday words in no order, which ask for nothing.
LONGEST_CHATTER = 7

ANY_WORD = "~"
GROUP = re.compile(r"\(([^()]*)\)")
MACRO = re.compile(r"<(\w+)>")
WORD = re.compile(r"\{\w+\}|[a-z0-9_]+")
# Any message may follow `!predict`, which is all that many people know. These would change.
NOT_AFTER_PREDICT = {Intent.NAMES, Intent.SCORES, Intent.OTHER, Intent.GREETING, Intent.THANKS}
NOT_AFTER_PREDICT |= {Intent.NEXT_FIXTURE, Intent.FIXTURES, Intent.HELP, Intent.PICK, Intent.PICKS}


@dataclass(frozen=True, slots=True)
class LabelledMessage:
    words: tuple[str, ...]
    intent: Intent


@dataclass(frozen=True, slots=True)
class Phrases:
    by_intent: Mapping[Intent, Sequence[str]]
    macros: Mapping[str, str]
    respellings: Mapping[str, str]
    everyday: Sequence[str]  # Words that are in no phrase, but are no names either.

    @property
    def words(self) -> frozenset[str]:
        lines = [line for each in self.by_intent.values() for line in each]
        lines += [*self.macros.values(), *self.respellings.values(), *self.everyday]
        text = MACRO.sub(" ", " ".join(lines))
        found = (*_words(text, has_apostrophes=True), *_words(text, has_apostrophes=False))
        return frozenset(word for word in found if word.isalnum())

    def messages(self, seed: int = 0) -> list[LabelledMessage]:
        random = Random(seed)
        drawn = [
            LabelledMessage(self._roughened(phrase, intent, random), intent)
            for intent, phrases in self.by_intent.items()
            for phrase in phrases
            for _ in range(min(DRAWS + DRAWS_PER_CHOICE * phrase.count("|"), MOST_DRAWS))
        ]
        pool = [*self.everyday, *[UNKNOWN] * (len(self.everyday) // 3)]
        for _ in range(CHATTER):
            words = random.choices(pool, k=random.randint(1, LONGEST_CHATTER))
            drawn.append(LabelledMessage(tuple(words), Intent.OTHER))
        return [message for message in drawn if message.words]

    def draw(self, phrase: str, random: Random) -> list[str]:
        """One of the things that a phrase can say."""
        is_terse = random.random() < TERSE

        def choose(group: re.Match[str]) -> str:
            choices = group[1].split("|")
            return "" if is_terse and "" in choices else random.choice(choices)

        while MACRO.search(phrase):
            phrase = MACRO.sub(lambda found: f"({self.macros[found[1]]})", phrase)
        while GROUP.search(phrase):
            phrase = GROUP.sub(choose, phrase)
        phrase = re.sub(ANY_WORD, lambda _: random.choice(self.everyday), phrase)
        return _words(phrase, has_apostrophes=random.random() > LOST_APOSTROPHE)

    def _roughened(self, phrase: str, intent: Intent, random: Random) -> tuple[str, ...]:
        words = self.draw(phrase, random)
        small = [at for at, word in enumerate(words) if word in self.macros["small"].split("|")]
        if small and len(words) >= SHORTEST_TO_SPARE and random.random() < LOST_WORD:
            del words[random.choice(small)]
        if len(words) > 1 and intent is not Intent.NAMES and random.random() < STRAY:
            for _ in range(random.randint(1, min(len(words) // 2, MOST_STRAYS))):
                stray = random.choice(["<stray>", "<filler>", ANY_WORD])
                place = random.randint(1, len(words))
                words[place:place] = self.draw(stray, random)
        if intent is not Intent.NAMES and random.random() < ASIDE:
            place = random.choice([0, len(words)])
            words[place:place] = self.draw("<aside>", random)
        if random.random() < RESPELT:
            words = [random.choice(self.respellings.get(each, each).split("|")) for each in words]
        if random.random() < OPENER:
            words = self.draw("<opener>", random) + words
        if random.random() < CLOSER:
            words += self.draw("<closer>", random)
        if intent not in NOT_AFTER_PREDICT and random.random() < COMMAND:
            words.insert(0, "predict")
        return tuple(words)


def _words(text: str, *, has_apostrophes: bool) -> list[str]:
    return WORD.findall((CLITIC.sub("", text) if has_apostrophes else text).replace("'", ""))


def read_phrases() -> Phrases:
    sections: dict[str, list[str]] = defaultdict(list)
    heading = ""
    for line in files(__package__).joinpath("phrases.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            sections[heading].append(line)
    macros = dict(line.split(" = ") for line in sections.pop("macros"))
    respellings = dict(line.split(" = ") for line in sections.pop("respellings"))
    everyday = " ".join(sections.pop("everyday")).split()
    by_intent = {Intent(name): lines for name, lines in sections.items()}
    return Phrases(by_intent, macros, respellings, everyday)
