"""A retrain from the warehouse, and its fit, beside BorutaPy and the paper's training schedule."""

import time
from collections.abc import Callable
from unittest.mock import patch

import numpy as np
import torch
from boruta import BorutaPy
from sklearn.ensemble import RandomForestRegressor
from sklearn.preprocessing import minmax_scale
from torch.nn import functional

from benchmarks.measuring import timed
from benchmarks.stage import SEED, Stage
from benchmarks.tables import RATIO_COLUMNS, Table, faster
from inference.football.formations import Position
from inference.football.records import History
from inference.forecast.features import MatchInputs
from inference.forecast.mos import MOSSizes
from inference.forecast.networks import MOS_SIZES
from training.fit import model
from training.fit.examples import Labels
from training.fit.networks import MOS
from training.history import stored_history
from training.papers.tactics.networks import BATCH, LEARNING_RATE
from training.release import retraining
from training.roles import BORUTA_DEPTH, candidates, collect_samples, estimates, in_position

ROUNDS = 100
EPOCHS = 100
TIMED_EPOCHS = 5  # Every epoch costs the same, so the rest are not run.
PEER = "BorutaPy, then 100 epochs"


class Stopwatch:
    """Stands in for a function, and keeps the time and arguments of its first call."""

    def __init__(self, function: Callable) -> None:
        self._function = function
        self.arguments = ()

    def __call__(self, *arguments, **options):
        started = time.perf_counter()
        result = self._function(*arguments, **options)
        if not self.arguments:
            self.arguments, self.seconds = arguments, time.perf_counter() - started
        return result


def measure(stage: Stage) -> list[Table]:
    """The whole also takes the model through the gate, and replays Europe to publish."""
    stage.sync()
    load, fit = Stopwatch(stored_history), Stopwatch(model.fit_model)
    segmenter, mos = Stopwatch(model.fit_segmenter), Stopwatch(model.fit_mos)
    with (
        patch.multiple(model, fit_segmenter=segmenter, fit_mos=mos),
        patch.object(retraining, "fit_model", fit),
    ):
        whole = timed(lambda: retraining.retrain(stage.home, load(stage.home), lambda _: None))
    selecting = _boruta_seconds(segmenter.arguments[0])
    descending = EPOCHS * _epoch_seconds(*mos.arguments[1:3], stage.repeats(TIMED_EPOCHS))
    peer = selecting + descending
    rows = [
        faster("A whole retrain: the fit, the gate, and publishing", whole, PEER, peer, 3),
        faster("One fit, from the warehouse", load.seconds + fit.seconds, PEER, peer, 3),
        faster("The segmenter alone", segmenter.seconds, "BorutaPy", selecting),
        faster("MOS alone", mos.seconds, "100 epochs at batch 24", descending),
    ]
    return [Table("Fitting", RATIO_COLUMNS, rows)]


def _boruta_seconds(history: History) -> float:
    """On our tables, with trees like ours; it stops early once every column is decided."""
    everyone, total = collect_samples(history), 0.0
    for position in Position:
        samples = in_position(everyone, position)
        scaled = minmax_scale(estimates(samples)[1])
        possession = np.array([sample.possession for sample in samples])
        forest = RandomForestRegressor(max_depth=BORUTA_DEPTH, max_features="sqrt")
        selector = BorutaPy(forest, n_estimators="auto", max_iter=ROUNDS, random_state=SEED)
        total += timed(selector.fit, scaled[:, candidates(position, scaled)], possession)
    return total


def _epoch_seconds(inputs: MatchInputs, labels: Labels, epochs: int) -> float:
    """One network where we fit seven, on as many rows as there are sides; we have two for each."""
    rows = len(inputs.binary) // 2
    features = [torch.from_numpy(each) for each in inputs[:3]]
    answers = labels.formations.argmax(1), labels.offensive, labels.outcome.argmax(1)
    classes = [torch.from_numpy(each).long() for each in answers]
    sizes = MOS_SIZES.vocabularies, MOS_SIZES.binary, MOS_SIZES.continuous, MOS_SIZES.formations
    network = MOS(MOSSizes(*sizes, embedding=MOS_SIZES.embedding, width=MOS_SIZES.width))
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True)

    def epoch() -> None:
        for batch in torch.randperm(rows).split(BATCH):
            optimiser.zero_grad()
            heads = network(*(each[None, batch] for each in features))
            pairs = zip(heads, classes, strict=True)
            sum(functional.cross_entropy(head[0], right[batch]) for head, right in pairs).backward()
            optimiser.step()

    return min(timed(epoch) for _ in range(epochs))
