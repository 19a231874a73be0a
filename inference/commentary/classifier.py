"""Names the action in a line of commentary: first its group, then the action within it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from inference.commentary.actions import GOALS, GROUPS, Action, Group
from inference.commentary.features import Featuriser
from inference.data_folder import model_file
from inference.errors import BundleError

FORMAT = "1"
SHIPPED = Path(__file__).with_name("classifier.safetensors")
ACTIONS = tuple(Action)
TEMPERATURE = 3.5  # Softens the sum of two opinions into chances that fit held-out matches.
SURE = 0.8  # A lower chance is a doubt.
BATCH = 128  # Lines at a time, which bounds memory.

# The weights have a column for each action within its group, then one for each group, one for
# each action against all the rest, and one for each kind of goal against the other kinds.
ACTION_COLUMNS = {group: [ACTIONS.index(action) for action in GROUPS[group]] for group in Group}
GROUP_COLUMNS = [len(ACTIONS) + place for place in range(len(Group))]
MARGIN_COLUMNS = [GROUP_COLUMNS[-1] + 1 + place for place in range(len(ACTIONS))]
GOAL_COLUMNS = [place for place, action in enumerate(ACTIONS) if action in GOALS]
GOAL_KIND_COLUMNS = [MARGIN_COLUMNS[-1] + 1 + place for place in range(len(GOALS))]
IS_GOAL = np.array([action in GOALS for action in ACTIONS])


@dataclass(frozen=True, slots=True)
class Classification:
    action: Action
    chance: float
    runner_up: Action
    goal_chance: float  # Of a goal of any kind.
    if_no_goal: Action  # The likeliest of the rest.


@dataclass(frozen=True, eq=False)
class Classifier:
    """Softmax regressions in a hierarchy. Immutable, and safe to share between threads."""

    featuriser: Featuriser
    features: NDArray[np.uint32]  # Sorted hashes, one for each row of the weights.
    weights: NDArray[np.float16]
    bias: NDArray[np.float32]
    temperature: float = TEMPERATURE

    @classmethod
    def load(cls, folder: Path | None = None) -> "Classifier":
        """The refitted weights in a folder of models, or else the packaged ones."""
        return cls.read(model_file(SHIPPED, folder))

    @classmethod
    def read(cls, path: Path) -> "Classifier":
        try:
            with safe_open(path, framework="numpy") as stored:
                if (stored.metadata() or {}).get("format") != FORMAT:
                    raise BundleError(f"{path.name} was made by another version of Touchline.")
                featuriser = Featuriser(frozenset(stored.get_tensor("vocabulary").tolist()))
                return cls(featuriser, *map(stored.get_tensor, ("features", "weights", "bias")))
        except (OSError, SafetensorError) as error:
            remedy = "reinstall Touchline" if path == SHIPPED else f"delete it from {path.parent}"
            raise BundleError(f"{path.name} is missing or damaged: {remedy}.") from error

    def to_bytes(self) -> bytes:
        tensors: dict[str, NDArray[np.generic]] = {
            "vocabulary": np.array(sorted(self.featuriser.vocabulary), dtype=np.uint32),
            "features": self.features,
            "weights": self.weights,
            "bias": self.bias,
        }
        return save(tensors, metadata={"format": FORMAT})

    def classify(self, lines: Sequence[str]) -> list[Action]:
        """Each line's action, judged on that line alone."""
        return [verdict.action for verdict in self.verdicts(lines)]

    def verdicts(self, lines: Sequence[str]) -> list[Classification]:
        unique = list(dict.fromkeys(lines))
        verdicts: dict[str, Classification] = {}
        for start in range(0, len(unique), BATCH):
            batch = unique[start : start + BATCH]
            verdicts.update(zip(batch, _decide(self._chances(batch)), strict=True))
        return [verdicts[line] for line in lines]

    def _chances(self, lines: Sequence[str]) -> NDArray[np.float64]:
        """A row for each line and a column for each of `ACTIONS`.

        P(group) × P(action | group), tilted by each action's own margin, which can rescue a line
        that the top level sends down the wrong branch. The goals' total is then shared out anew.
        """
        scores = self._scores(lines)
        groups = _log_softmax(scores[:, GROUP_COLUMNS])
        evidence = scores[:, MARGIN_COLUMNS]
        for place, columns in enumerate(ACTION_COLUMNS.values()):
            evidence[:, columns] += groups[:, [place]] + _log_softmax(scores[:, columns])
        chances = np.exp(_log_softmax(evidence / self.temperature))
        kinds = np.exp(_log_softmax(scores[:, GOAL_KIND_COLUMNS]))
        chances[:, GOAL_COLUMNS] = kinds * chances[:, GOAL_COLUMNS].sum(axis=1, keepdims=True)
        return chances

    def _scores(self, lines: Sequence[str]) -> NDArray[np.float64]:
        found = self.featuriser(lines)
        # Lines share most of their features, so each is looked up and widened only once.
        hashes, places = np.unique(found.hashes, return_inverse=True)
        rows = np.searchsorted(self.features, hashes).clip(max=len(self.features) - 1)
        values = found.values * (self.features[rows] == hashes)[places]
        rows, row_places = np.unique(rows, return_inverse=True)
        weights, places = self.weights.take(rows, axis=0).astype(np.float32), row_places[places]
        spans = pairwise([0, *found.counts.cumsum().tolist()])
        sums = np.array([values[a:b] @ weights.take(places[a:b], axis=0) for a, b in spans])
        return np.asarray(sums + self.bias, dtype=np.float64)


def _decide(chances: NDArray[np.float64]) -> Iterator[Classification]:
    """A line is a goal only when that is likelier than all else together."""
    goal_chances = chances[:, GOAL_COLUMNS].sum(axis=1)
    is_allowed = np.equal.outer(goal_chances > 1 / 2, IS_GOAL)
    choices = (chances * is_allowed).argmax(axis=1).tolist()
    others = (chances * ~IS_GOAL).argmax(axis=1).tolist()
    likeliest = np.argsort(-chances, axis=1)[:, :2].tolist()
    for row, (choice, (first, second)) in enumerate(zip(choices, likeliest, strict=True)):
        runner_up = ACTIONS[second if choice == first else first]
        chance, goal_chance = float(chances[row, choice]), float(goal_chances[row])
        yield Classification(ACTIONS[choice], chance, runner_up, goal_chance, ACTIONS[others[row]])


def _log_softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
