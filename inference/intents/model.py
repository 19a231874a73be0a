"""A linear model with a margin for each intent, which is unsure when no margin stands out."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from inference.data_folder import model_file
from inference.errors import BundleError

FORMAT = "1"
SHIPPED = Path(__file__).with_name("intents.safetensors")

CLITIC = re.compile(r"(?<=\w)['’](?:s|ll|re|ve|d|m)\b", re.IGNORECASE)  # Dropped from a word.
UNKNOWN = "_"  # Stands for any word that the model has not met.
START, END = "^", "$"
FRAGMENT = 4  # Letters.
FRAGMENT_WEIGHT = 0.7  # Of all a word's fragments together, beside the word itself.
PAIR_WEIGHT = 0.6
SKIP_WEIGHT = 0.3  # Of two words with one between them.
LONGEST_RUN = 3  # Of one mask; a list of eleven players says no more than one of three.
WEIGHT_UNIT = 1 / 32  # Weights are stored as whole numbers of this.

# A margin is 1 for a phrase like those of its intent, and -1 for the others'.
SURE_MARGIN = -0.2
SURE_LEAD = 0.3  # Over the next intent; a lower margin needs as much more as it falls short.
POSSIBLE_MARGIN = -0.6


class Intent(StrEnum):
    NAMES = auto()  # Nothing but names, as in “and Chelsea?”.
    FORECAST = auto()
    ROUND = auto()
    BOTH_SCORE = auto()
    OVER = auto()
    UNDER = auto()
    CLEAN_SHEET = auto()
    SCORER = auto()
    FIRST_SCORER = auto()
    WHY = auto()
    MORE = auto()
    LINEUP = auto()
    LAST_LINEUP = auto()
    INJURIES = auto()
    PLAYER = auto()
    TOP_SCORERS = auto()
    MEETINGS = auto()
    FIXTURES = auto()
    NEXT_FIXTURE = auto()
    SCORES = auto()
    TABLE = auto()
    TITLE = auto()
    TOP_FOUR = auto()
    RELEGATION = auto()
    SCOUT = auto()
    FORM = auto()
    TACTICS = auto()
    SIMULATE = auto()
    WORLD_CUP = auto()
    PICK = auto()
    PICKS = auto()
    NAME_XI = auto()
    LEADERBOARD = auto()
    CLUB = auto()
    HELP = auto()
    ACCURACY = auto()
    SUBSCRIPTIONS = auto()
    # Those that no command answers as asked.
    SUBSCRIBE = auto()
    UNSUBSCRIBE = auto()
    FORGET = auto()
    GREETING = auto()
    THANKS = auto()
    FANTASY = auto()
    BETTING = auto()
    NEWS = auto()
    WATCHING = auto()
    HISTORY = auto()
    UNMODELLED = auto()
    OTHER = auto()


INTENTS = tuple(Intent)


@dataclass(frozen=True, slots=True)
class IntentGuess:
    margins: Mapping[Intent, float]  # The highest first.

    @property
    def intent(self) -> Intent:
        return next(iter(self.margins))

    @property
    def margin(self) -> float:
        return self.margins[self.intent]

    @property
    def is_sure(self) -> bool:
        first, second, *_ = self.margins.values()
        shortfall = max(SURE_MARGIN - first, 0)
        return first >= POSSIBLE_MARGIN and first - second >= SURE_LEAD + shortfall

    @property
    def possible(self) -> list[Intent]:
        return [intent for intent, margin in self.margins.items() if margin >= POSSIBLE_MARGIN]


def features_of(words: Sequence[str], known: Collection[str]) -> dict[str, float]:
    """Words, pairs of words and fragments of words; a mask is written as in `{club}`."""
    kept = [
        word
        for place, word in enumerate(words)
        if place < LONGEST_RUN or set(words[place - LONGEST_RUN : place]) != {word}
    ]
    marked = [START, *(word if word in known or word[0] == "{" else UNKNOWN for word in kept), END]
    features = dict.fromkeys(marked[1:-1], 1.0)
    features |= {f"{first} {second}": PAIR_WEIGHT for first, second in pairwise(marked)}
    features |= {f"{a} * {b}": SKIP_WEIGHT for a, b in zip(marked, marked[2:], strict=False)}
    for word in kept:
        if word.isalpha():
            padded = f"<{word}>"
            fragments = [padded[at : at + FRAGMENT] for at in range(len(padded) - FRAGMENT + 1)]
            features |= {f"#{each}": FRAGMENT_WEIGHT / len(fragments) ** 0.5 for each in fragments}
    size = sum(value**2 for value in features.values()) ** 0.5
    return {feature: value / size for feature, value in features.items()}


@dataclass(frozen=True, eq=False)
class IntentModel:
    """Immutable, and safe to share between threads."""

    words: frozenset[str]
    rows: Mapping[str, int]  # Of the weights, by feature.
    weights: NDArray[np.int8]  # A column for each of `INTENTS`.
    bias: NDArray[np.float32]

    @staticmethod
    def load(folder: Path | None = None) -> "IntentModel":
        """The refitted weights in a folder of models, or else the packaged ones."""
        return IntentModel.read(model_file(SHIPPED, folder))

    @staticmethod
    @cache
    def read(path: Path) -> "IntentModel":
        remedy = "reinstall Touchline" if path == SHIPPED else f"delete it from {path.parent}"
        try:
            with safe_open(path, framework="numpy") as stored:
                facts = stored.metadata() or {}
                if (facts.get("format"), facts.get("intents")) != (FORMAT, " ".join(INTENTS)):
                    raise BundleError(f"{path.name} is another version’s: {remedy}.")
                rows = {feature: row for row, feature in enumerate(facts["features"].split("\n"))}
                tensors = map(stored.get_tensor, ("weights", "bias"))
                return IntentModel(frozenset(facts["words"].split()), rows, *tensors)
        except (OSError, SafetensorError) as error:
            raise BundleError(f"{path.name} is missing or damaged: {remedy}.") from error

    def to_bytes(self) -> bytes:
        facts = {
            "format": FORMAT,
            "intents": " ".join(INTENTS),
            "words": " ".join(sorted(self.words)),
            "features": "\n".join(self.rows),
        }
        tensors: dict[str, NDArray[np.generic]] = {"weights": self.weights, "bias": self.bias}
        return save(tensors, metadata=facts)

    def guess(self, words: Sequence[str]) -> IntentGuess:
        features = features_of(words, self.words)
        met = {self.rows[name]: value for name, value in features.items() if name in self.rows}
        margins = WEIGHT_UNIT * np.array([*met.values()]) @ self.weights[[*met]] + self.bias
        ranked = sorted(zip(INTENTS, margins.tolist(), strict=True), key=lambda each: -each[1])
        return IntentGuess(dict(ranked))

    def expects(self, words: Sequence[str], place: int) -> bool:
        """Whether it has met this word after the one before it, and before the one after."""
        around = [START, *words, END][place : place + 3]
        return all(f"{first} {second}" in self.rows for first, second in pairwise(around))


def everyday_words() -> frozenset[str]:
    return IntentModel.read(SHIPPED).words
