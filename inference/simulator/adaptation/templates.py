"""Classifies a host's commentary, and cuts it down to what could be said of another match."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from inference.commentary.actions import GOALS, Action
from inference.commentary.classifier import Classifier
from inference.simulator.adaptation.claims import ATTEMPTS, MISSES, claims_of
from inference.simulator.adaptation.naming import AFFILIATION, Glossary, Naming
from inference.simulator.incidents import Fact
from inference.simulator.phrases import SENTENCE_END, SLOT, Phrasebook, PhraseTemplate

MOST_READ = 200_000  # Characters in distinct lines.
MOST_TRIED = 12_000  # Characters in each action's lines, which is plenty for one match.
MOST_SHORTENINGS = 4
LONGEST_LINE = 600  # Characters.
LONGEST_PHRASE = 200
# Breaks are left to our own phrases, which know the score.
UNADAPTED = frozenset({Action.GAME_BREAK, Action.OTHER})
# A line that is only about a set piece implies that nothing came of it.
IMPLIED = {
    Action.SUBSTITUTE: [Fact.SINGLE],
    Action.CORNER_KICK: [Fact.HELD],
    Action.FREE_KICK: [Fact.HELD],
}
PROSE = re.compile(r"(?:[^\W_]|[ ,;:’–—-])+[.!?…]*")  # No links, mentions, markup or brackets.
HEADLINE = re.compile(r"(?i)go+a+l+\W*")
ADDED_MINUTES = re.compile(
    r"(?i)\b(?:\d\d?|one|two|three|four|five|six|seven|eight|nine) minutes?\b"
)
SHOOTING = re.compile(
    r"(?i)\b(?:sho[ot]|effort|attempt|strik|head|volley|finish|fire|drive|drill|blaz|blast|curl|hit"
    r"|miss|scor|convert|goal\b|net\b|home\b)"
)
# Stand-ins that let the classifier read a template as it would a real line.
STAND_INS = {"minutes": "4 minutes"}

FEWEST_WORDS = 3
STAND_IN = "Zyx"  # A name that is nobody's.
# Words that tie a line to its own match, and that it reads as well without.
PADDING = re.compile(
    r""",?\ (?:once\ again|once\ more|yet\ again|again|now|here|this\ time|already|today|tonight
        |this\ (?:afternoon|evening))\b(?!’)
    | (?<=!)!+
    | ^[A-Z ]+:\ (?=[A-Z])
    | (?<=\bthe)(?:\ [A-Z]\w+){1,2}(?=\ (?:penalty|box|area|defence|net|goal\b))
    | ,\ who\ [^,.]+,(?=\ (?:is|makes|comes)\b)""",
    re.VERBOSE,
)
ASIDE = re.compile(r", (?:with|as|after|who|which|before|though|\w+ing)\b| [-–—] | to make it ")
_SHOOTS = r"""(?=\ (?:\w+ly\ |then\ )?(?:
    shoots|fires|volleys|blazes|slots|finishes|lets\ fly|takes\ aim|tries\ his\ luck
    | (?:heads|nods|taps|pokes|stabs|drills|smashes|blasts)\ (?:it\ |the\ ball\ )?
        (?:home|wide|over|past|into\ the\ (?:net|roof|top|bottom))
    | \w+s\ (?:his|an?)\ (?:[\w-]+\ ){0,2}(?:shot|effort|strike|finish|volley|attempt)
    )\b)"""
_DESCRIBED = (
    r"[Tt]he(?:\ [A-Z][\w-]+){0,2}\ (?:[A-Z]\w+|striker|forward|winger|midfielder|substitute)"
)
DESCRIBED_SHOOTER = re.compile(rf"(?<=\ )(?=t){_DESCRIBED}{_SHOOTS}", re.VERBOSE)
SHOOTER = re.compile(rf"\b(?:{_DESCRIBED}|[Hh]e|who|[A-Z]\w+){_SHOOTS}", re.VERBOSE)


def adapt(lines: Sequence[str], classifier: Classifier) -> Phrasebook:
    """Phrases by action, with slots where the names were and without the original's scores."""
    distinct = [line for line in dict.fromkeys(lines) if len(line) <= LONGEST_LINE]
    tidied = [_tidy(line) for line in _first(distinct, MOST_READ)]
    by_action: dict[Action, list[str]] = defaultdict(list)
    for line, action in zip(tidied, classifier.classify(tidied), strict=True):
        by_action[action].append(line)
    glossary = Glossary.of(tidied)
    book = {}
    for action in sorted(by_action.keys() - UNADAPTED):
        tried = _first(by_action[action], MOST_TRIED)
        found = (_best_phrase(line, action, glossary) for line in tried)
        phrases = list(dict.fromkeys(filter(None, found)))
        # What is left of a line must still describe the same action.
        readings = classifier.classify([_as_read(phrase, action) for phrase in phrases])
        book[str(action)] = [
            phrase for phrase, reading in zip(phrases, readings, strict=True) if reading is action
        ]
    return book


def _first(lines: Sequence[str], characters: int) -> Sequence[str]:
    return lines[: bisect_right(list(accumulate(map(len, lines))), characters)]


def _best_phrase(line: str, action: Action, glossary: Glossary) -> PhraseTemplate | None:
    whole = _phrase(line, action, glossary)
    if whole or action not in ATTEMPTS:
        return whole
    shot = _from_the_shot(line)
    return _phrase(shot, action, glossary) if shot else None


def _phrase(line: str, action: Action, glossary: Glossary) -> PhraseTemplate | None:
    sentences: list[str] = []
    needs: set[Fact] = set()
    for sentence, claims in _usable_sentences(line, action, glossary):
        if len(" ".join([*sentences, sentence])) > LONGEST_PHRASE:
            break
        sentences.append(sentence)
        needs |= claims
    needs.update(IMPLIED.get(action, ()))
    if action is Action.RED_CARD and Fact.SECOND_YELLOW not in needs:
        needs.add(Fact.STRAIGHT)
    phrase = PhraseTemplate.of(" ".join(sentences), needs)
    return phrase if _says_enough(phrase, action) else None


def _usable_sentences(
    line: str, action: Action, glossary: Glossary
) -> Iterator[tuple[str, set[Fact]]]:
    """After a sentence is lost, only one that opens with a name can be understood."""
    naming = Naming(action, glossary)
    follows_gap = False
    bare = AFFILIATION.sub(r"\g<player>", line) if "(" in line else line
    for sentence in SENTENCE_END.split(bare):
        if sentence.isupper() or HEADLINE.fullmatch(sentence):
            continue
        for clauses in _shortenings(sentence):
            template = naming.template(clauses) if PROSE.fullmatch(clauses) else None
            if not template or (follows_gap and not template.startswith("{")):
                continue
            if action is Action.ADDED_TIME:
                template = ADDED_MINUTES.sub("{minutes}", template)
            if (claims := claims_of(template, action)) is not None:
                follows_gap = clauses != sentence
                yield (template if template[-1] in ".!?…" else f"{template}."), claims
                break
        else:
            follows_gap = True


def _says_enough(phrase: PhraseTemplate, action: Action) -> bool:
    """It must name who acted and, for a miss or a kick-off, say which kind."""
    if action in (Action.SHOT, Action.PENALTY_MISS) and len(phrase.needs & MISSES) != 1:
        return False
    if action in ATTEMPTS and not SHOOTING.search(phrase.template):
        return False
    if action in GOALS and phrase.needs & MISSES:
        return False
    if action is Action.KICK_OFF:
        return bool(phrase.needs & {Fact.FIRST_HALF, Fact.SECOND_HALF})
    required = {
        Action.ADDED_TIME: {"minutes"},
        Action.OWN_GOAL: {"rival"},
        Action.SUBSTITUTE: {"player", "mate"},
    }.get(action, {"player"})
    return required <= phrase.slots and len(phrase.template.split()) >= FEWEST_WORDS


def _as_read(phrase: PhraseTemplate, action: Action) -> str:
    """A finish may be a goal only by its headline, which our own line supplies again."""
    is_finish = action is Action.GOAL and phrase.needs & {Fact.FOOT, Fact.HEADER}
    text = SLOT.sub(lambda slot: STAND_INS.get(slot["name"], STAND_IN), phrase.template)
    return f"Goal! {text}" if is_finish else text


def _tidy(line: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", line).replace("'", "’").split())
    return DESCRIBED_SHOOTER.sub("he", PADDING.sub("", spaced))


def _from_the_shot(line: str) -> str:
    """The line without its build-up, whose many names are hard to place; or else nothing."""
    shooter = SHOOTER.search(line)
    return STAND_IN + line[shooter.end() :] if shooter else ""


def _shortenings(sentence: str) -> list[str]:
    """The sentence, then ever less of it, as its trailing asides are cut."""
    asides = reversed(list(ASIDE.finditer(sentence))[:MOST_SHORTENINGS])
    starts = (sentence[: aside.start()] for aside in asides)
    return [sentence, *(start for start in starts if len(start.split()) >= FEWEST_WORDS)]
