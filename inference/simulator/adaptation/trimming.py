"""Cuts a reporter's line down to the parts that could be said of another match."""

import re
import unicodedata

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


def tidy(line: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", line).replace("'", "’").split())
    return DESCRIBED_SHOOTER.sub("he", PADDING.sub("", spaced))


def from_the_shot(line: str) -> str:
    """The line without its build-up, whose many names are hard to place; or else nothing."""
    shooter = SHOOTER.search(line)
    return STAND_IN + line[shooter.end() :] if shooter else ""


def shortenings(sentence: str) -> list[str]:
    """The sentence, then ever less of it, as its trailing asides are cut."""
    asides = reversed(list(ASIDE.finditer(sentence)))
    starts = (sentence[: aside.start()] for aside in asides)
    return [sentence, *(start for start in starts if len(start.split()) >= FEWEST_WORDS)]
