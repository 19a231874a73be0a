"""Names the action in a line of commentary: first its group, then the action within it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from inference.commentary.actions import GROUPS, Action, Group
from inference.commentary.features import Featuriser
from inference.errors import BundleError

FORMAT = "1"
SHIPPED = Path(__file__).with_name("classifier.safetensors")
ACTIONS = tuple(Action)
TEMPERATURE = 3.5  # Softens the sum of two opinions into chances that fit held-out matches.
BATCH = 512  # Lines at a time, which bounds memory.

# The weights have a column for each action within its group, then one for each group, and then
# one for each action against all the rest.
ACTION_COLUMNS = {group: [ACTIONS.index(action) for action in GROUPS[group]] for group in Group}
GROUP_COLUMNS = [len(ACTIONS) + place for place in range(len(Group))]
MARGIN_COLUMNS = [GROUP_COLUMNS[-1] + 1 + place for place in range(len(ACTIONS))]


@dataclass(frozen=True, slots=True)
class Verdict:
    action: Action
    chance: float
    runner_up: Action


@dataclass(frozen=True, eq=False)
class Classifier:
    """Softmax regressions in two levels. Immutable, and safe to share between threads."""

    featuriser: Featuriser
    features: NDArray[np.uint32]  # Sorted hashes, one for each row of the weights.
    weights: NDArray[np.float16]
    bias: NDArray[np.float32]

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Classifier":
        try:
            with safe_open(path, framework="numpy") as stored:
                if (stored.metadata() or {}).get("format") != FORMAT:
                    raise BundleError(f"{path.name} was made by another version of Touchline.")
                featuriser = Featuriser(frozenset(stored.get_tensor("vocabulary").tolist()))
                return cls(featuriser, *map(stored.get_tensor, ("features", "weights", "bias")))
        except (OSError, SafetensorError) as error:
            raise BundleError(f"{path.name} is missing or damaged: reinstall Touchline.") from error

    def to_bytes(self) -> bytes:
        tensors: dict[str, NDArray[np.generic]] = {
            "vocabulary": np.array(sorted(self.featuriser.vocabulary), dtype=np.uint32),
            "features": self.features,
            "weights": self.weights,
            "bias": self.bias,
        }
        return save(tensors, metadata={"format": FORMAT})

    def classify(self, lines: Sequence[str]) -> list[Action]:
        """Each line's likeliest action, judged on that line alone."""
        return [verdict.action for verdict in self.verdicts(lines)]

    def verdicts(self, lines: Sequence[str]) -> list[Verdict]:
        unique = list(dict.fromkeys(lines))
        verdicts: dict[str, Verdict] = {}
        for start in range(0, len(unique), BATCH):
            batch = unique[start : start + BATCH]
            chances = self._chances(batch)
            ranks = np.argsort(-chances, axis=1)[:, :2].tolist()
            for line, chance, (first, second) in zip(batch, chances.max(1), ranks, strict=True):
                verdicts[line] = Verdict(ACTIONS[first], float(chance), ACTIONS[second])
        return [verdicts[line] for line in lines]

    def _chances(self, lines: Sequence[str]) -> NDArray[np.float64]:
        """A row for each line and a column for each of `ACTIONS`.

        P(group) × P(action | group), tilted by each action's own margin, which can rescue a line
        that the top level sends down the wrong branch.
        """
        scores = self._scores(lines)
        groups = _log_softmax(scores[:, GROUP_COLUMNS])
        evidence = scores[:, MARGIN_COLUMNS]
        for place, columns in enumerate(ACTION_COLUMNS.values()):
            evidence[:, columns] += groups[:, [place]] + _log_softmax(scores[:, columns])
        return np.exp(_log_softmax(evidence / TEMPERATURE))

    def _scores(self, lines: Sequence[str]) -> NDArray[np.float64]:
        found = self.featuriser(lines)
        rows = np.searchsorted(self.features, found.hashes).clip(max=len(self.features) - 1)
        values = np.where(self.features[rows] == found.hashes, found.values, 0)
        starts = found.counts.cumsum() - found.counts
        sums = np.add.reduceat(self.weights[rows] * values[:, None], starts)
        return np.asarray(sums + self.bias, dtype=np.float64)


def _log_softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
