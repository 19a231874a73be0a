"""Files of awkward shapes, each as large as an attachment may be, with the answer that is due."""

import random
from collections.abc import Callable
from itertools import count, islice
from string import ascii_lowercase

from bot.core.request import MAX_ATTACHMENT_BYTES as SIZE
from inference.commentary.limits import MOST_LINES, MOST_RECORDS, MOST_WORDS
from tests.support.commentary import MATCH

GOAL = "Okoro scores!"
SHORT_ROWS = "minute,text\n" + f"12,{GOAL}\n" * 198
TERMS = "goal shot save wide foul corner red yellow pass cross own penalty not but Okoro , ! ."
NAME = "Zyx"


def filled(unit, start="", end="", encoding="utf-8"):
    room = SIZE - len(f"{start}{end}".encode(encoding))
    width = len((unit * 2).encode(encoding)) - len(unit.encode(encoding))
    return f"{start}{unit * (room // width)}{end}".encode(encoding)


def word(number):
    return "".join(ascii_lowercase[int(digit)] for digit in str(number))


def numbered(*layouts, lines=MOST_LINES):
    """Lines that all differ, so that none is spared a reading."""
    rows = (layout.format(word(number)) for number in count() for layout in layouts)
    return "\n".join(islice(rows, lines)).encode()[:SIZE].rpartition(b"\n")[0]


def jumbled(words, per_line):
    pick = random.Random(0).choices
    rows = (" ".join(pick(words, k=per_line)) for _ in range(MOST_WORDS // per_line))
    return "\n".join(rows).encode()


def crowded(part, lines):
    """Every kind of action, told with many names and asides."""
    return numbered(*(f"{text} {NAME}{{}}{part}" for _, text, _ in MATCH), lines=lines)


# For each shape: how to make it, and words of the reply to `!classify`.
SHAPES: dict[str, tuple[Callable[[], bytes], str]] = {
    "short rows, then one of commas": (lambda: filled(",", SHORT_ROWS), "In 198 lines"),
    "short rows, then a wide one": (lambda: filled(",", SHORT_ROWS, "x"), "250 columns"),
    "short rows, then one of numbers": (lambda: filled("1,", SHORT_ROWS), "250 columns"),
    "a wide heading": (lambda: filled("a,", "minute,text,", f"\n1,{GOAL}"), "250 columns"),
    "rows of every delimiter": (lambda: filled("1\t1;1|1," * 240 + "\n"), "no commentary"),
    "a full table": (lambda: filled("1," * 248 + f"{GOAL}\n"), "I found"),
    "tiny rows": (lambda: filled("a\n"), "100,000 rows"),
    "empty rows": (lambda: filled("\n", GOAL), "100,000 rows"),
    "many rows of dashes": (lambda: filled("- - - - - -\n"), "5,000 lines"),
    "a long table": (lambda: filled(f"12,{GOAL}\n", "minute,text\n"), "5,000 lines"),
    "one word": (lambda: filled("a"), "10,000 characters"),
    "one number": (lambda: filled("1"), "10,000 characters"),
    "one line": (lambda: filled("ab "), "10,000 characters"),
    "one line of minutes": (lambda: filled("1' a "), "5,000 lines"),
    "one line of bullets": (lambda: filled("- "), "10,000 characters"),
    "spaces": (lambda: filled(" ", "1' Okoro", "scores!"), "Goal"),
    "tabs": (lambda: filled("\t", "Okoro", "scores!"), "Goal"),
    "brackets": (lambda: filled("GOAL! " + "(" * 9000 + "1\n"), "100,000 words"),
    "headlines": (lambda: filled("GOAL! " + "a 1 " * 6 + "1" * 120 + " (\n")[:700_000], "I found"),
    "scorelines": (lambda: filled("GOAL " + "1-" * 4000 + "1a\n"), "I found"),
    "long rows of dots": (lambda: filled("GOAL" + "." * 9000 + "a\n"), "100,000 words"),
    "wrapped without end": (
        lambda: f"Aa{' aaaa' * 25}\naa{' aaaa' * 25}\n".encode() * 2400,
        "10,000 characters",
    ),
    "an unclosed quote": (lambda: filled("a,", 'minute,text\n1,"'), "10,000 characters"),
    "quotes": (lambda: filled('"'), "10,000 characters"),
    "unclosed tags": (lambda: filled("<p ", "<p>"), "10,000 characters"),
    "unclosed scripts": (lambda: filled("<script>", f"<p>{GOAL}"), "Goal"),
    "empty tags": (lambda: filled("<p>", end=GOAL), "Goal"),
    "tiny paragraphs": (lambda: filled("<p>a"), "5,000 lines"),
    "a huge entity": (lambda: filled("9", f"<p>{GOAL}&#", ";"), "Goal"),
    "unknown entities": (lambda: filled("&zz", "<p>"), "10,000 characters"),
    "unclosed JSON": (lambda: b"[" * MOST_RECORDS, "damaged"),
    "deep JSON": (lambda: filled('"a",', "[" * 200, '"a"' + '],"a"' * 199 + "]"), "30 levels"),
    "JSON of tiny strings": (lambda: filled('"a",', "[", '"a"]'), "5,000 lines"),
    "JSON of empty lists": (lambda: filled("[[[[]]]],", "[", f'"{GOAL}"]'), "50,000 lists"),
    "JSON of empty pairs": (lambda: filled('[1,""],'.ljust(22), "[", f'"{GOAL}"]'), "Goal"),
    "JSON of numbers": (lambda: filled("1,", f'["{GOAL}",', "1]"), "Goal"),
    "UTF-16": (lambda: filled(f"{GOAL} é\n", encoding="utf-16"), "5,000 lines"),
    "UTF-16, unmarked": (lambda: filled(f"{GOAL}\n", encoding="utf-16-le"), "5,000 lines"),
    "Windows-1252": (lambda: filled("André’s goal\n", encoding="cp1252"), "5,000 lines"),
    "Chinese": (lambda: jumbled([chr(0x4E00 + at) for at in range(20_000)], 50), "I found"),
    "emoji": (lambda: numbered("{} " + "🤦" * 48), "100,000 words"),
    "accents without letters": (lambda: numbered("{}" + "\u0301\u0316" * 250), "I found"),
    "random bytes": (lambda: random.Random(0).randbytes(SIZE), "not look like a text"),
    "zero bytes": (lambda: bytes(SIZE), "10,000 characters"),
    "most lines": (lambda: jumbled(TERMS.split(), MOST_WORDS // MOST_LINES), "I found"),
    "longest lines": (lambda: jumbled(TERMS.split(), 200), "In 500 lines"),
    "words that all differ": (lambda: jumbled([word(at) for at in range(10**5)], 20), "I found"),
    "long words": (lambda: numbered("Ab{}" + "ab" * 290), "I found"),
    "many names": (lambda: crowded(f" shoots past {NAME}" * 30, 900), "I found"),
    "many asides": (lambda: crowded(f", as {NAME} fires" * 32, 650), "I found"),
    "many sentences": (lambda: crowded(f". {NAME} fires" * 45, 600), "I found"),
}
