"""Reads the lines written for Touchline in the voices of fans, radio and live blogs."""

import itertools
import re
from collections.abc import Iterator
from importlib.resources import files

from inference.commentary.actions import Action
from training.commentary.examples import Example, Split, split

CHOICES = re.compile(r"\{(.*?)\}")
STAND_IN = "Zorro"  # Any word that is not English or football reads as a name.


def read_split() -> Split:
    training = [*_read("phrases.txt"), *_read("report_phrases.txt")]
    return split(training, list(_read("unseen_phrases.txt")))


def _read(name: str) -> Iterator[Example]:
    action = Action.OTHER
    for line in files(__package__).joinpath(name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            action = Action(line.strip("[]"))
        elif line and not line.startswith("#"):
            for text in _expand(line.replace("Name", STAND_IN)):
                # The pattern stands for the match, so that its variants share a fold.
                yield Example(line, text, text.lower(), action)


def _expand(pattern: str) -> Iterator[str]:
    parts = [part.split("|") for part in CHOICES.split(pattern)]
    return ("".join(choice) for choice in itertools.product(*parts))
