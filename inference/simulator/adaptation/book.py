"""Classifies a host's commentary, and keeps what can be retold about other players."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from inference.commentary.actions import Action
from inference.commentary.classifier import Classifier
from inference.simulator.adaptation.claims import MISSES, claims_of
from inference.simulator.adaptation.naming import AFFILIATION, Glossary, Naming
from inference.simulator.incidents import Fact
from inference.simulator.phrases import SENTENCE_END, SLOT, Book, Phrase

MOST_TRIED = 120  # Lines of each action, which is plenty for one match.
LONGEST_LINE = 600  # Characters.
LONGEST_PHRASE = 200
FEWEST_WORDS = 3
# Breaks are left to our own phrases, which know the score.
UNADAPTED = frozenset({Action.GAME_BREAK, Action.OTHER})
PROSE = re.compile(r"(?:[^\W_]|[ ,;:’–—-])+[.!?…]*")  # No links, mentions, markup or brackets.
HEADLINE = re.compile(r"(?i)go+a+l+\W*")
ADDED_MINUTES = re.compile(
    r"(?i)\b(?:\d\d?|one|two|three|four|five|six|seven|eight|nine) minutes?\b"
)
LEANS_BACK = re.compile(r"(?i)(?:he|his|it|they|but|and|that|this|assisted)\b")
# Stand-ins that let the classifier read a template as it would a real line.
STAND_INS = {"minutes": "4 minutes"}
STAND_IN = "Zyx"


def adapt(lines: Sequence[str], classifier: Classifier) -> Book:
    """Phrases by action, with slots where the names were and without the original's scores."""
    tidied = dict.fromkeys(_tidy(line) for line in lines if len(line) <= LONGEST_LINE)
    by_action: dict[Action, list[str]] = defaultdict(list)
    for line, action in zip(tidied, classifier.classify(list(tidied)), strict=True):
        by_action[action].append(line)
    glossary = Glossary.of(tidied)
    book = {}
    for action in sorted(by_action.keys() - UNADAPTED):
        found = (_phrase(line, action, glossary) for line in by_action[action][:MOST_TRIED])
        phrases = list(dict.fromkeys(filter(None, found)))
        # What is left of a line must still describe the same action.
        readings = classifier.classify([_as_read(phrase) for phrase in phrases])
        book[str(action)] = [
            phrase for phrase, reading in zip(phrases, readings, strict=True) if reading is action
        ]
    return book


def _tidy(line: str) -> str:
    return " ".join(unicodedata.normalize("NFC", line).replace("'", "’").split())


def _phrase(line: str, action: Action, glossary: Glossary) -> Phrase | None:
    sentences, needs = [], set()
    for sentence, claims in _usable_sentences(line, action, glossary):
        if len(" ".join([*sentences, sentence])) > LONGEST_PHRASE:
            break
        sentences.append(sentence)
        needs |= claims
    if action is Action.SUBSTITUTE:
        needs.add(Fact.SINGLE)
    if action is Action.RED_CARD and Fact.SECOND_YELLOW not in needs:
        needs.add(Fact.STRAIGHT)
    phrase = Phrase.of(" ".join(sentences), needs)
    return phrase if _says_enough(phrase, action) else None


def _usable_sentences(
    line: str, action: Action, glossary: Glossary
) -> Iterator[tuple[str, set[Fact]]]:
    naming = Naming(action, glossary)
    follows_gap = False
    for sentence in SENTENCE_END.split(AFFILIATION.sub(r"\g<player>", line)):
        if sentence.isupper() or HEADLINE.fullmatch(sentence):
            continue
        is_orphan = follows_gap and LEANS_BACK.match(sentence)
        template = naming.template(sentence) if PROSE.fullmatch(sentence) else None
        if template and action is Action.ADDED_TIME:
            template = ADDED_MINUTES.sub("{minutes}", template)
        claims = claims_of(template, action) if template and not is_orphan else None
        follows_gap = claims is None
        if template and claims is not None:
            yield (template if template[-1] in ".!?…" else f"{template}."), claims


def _says_enough(phrase: Phrase, action: Action) -> bool:
    """It must name who acted and, for a miss or a kick-off, say which kind."""
    if action in (Action.SHOT, Action.PENALTY_MISS) and len(phrase.needs & MISSES) != 1:
        return False
    if action is Action.KICK_OFF:
        return bool(phrase.needs & {Fact.FIRST_HALF, Fact.SECOND_HALF})
    required = {
        Action.ADDED_TIME: {"minutes"},
        Action.OWN_GOAL: {"rival"},
        Action.SUBSTITUTE: {"player", "mate"},
    }.get(action, {"player"})
    return required <= phrase.slots and len(phrase.template.split()) >= FEWEST_WORDS


def _as_read(phrase: Phrase) -> str:
    return SLOT.sub(lambda slot: STAND_INS.get(slot["name"], STAND_IN), phrase.template)
