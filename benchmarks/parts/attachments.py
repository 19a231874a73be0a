"""The time and memory that the most awkward attachments take, against their limits."""

import tracemalloc
from random import Random

from benchmarks.asking import ask
from benchmarks.measuring import timed
from benchmarks.questions import Question
from benchmarks.stage import SEED, Stage
from benchmarks.tables import LIMIT_COLUMNS, MEGABYTE, Row, Table, megabytes, met, seconds
from bot.app import App
from bot.cli import open_conversation
from bot.core.request import Attachment
from tests.support.attachments import SHAPES

MOST_SECONDS = 2
MOST_BYTES = 100 * MEGABYTE
COMMANDS = ("classify", "simulate Spain vs Brazil at once")


def measure(stage: Stage) -> list[Table]:
    shapes = Random(SEED).sample(list(SHAPES), stage.repeats(len(SHAPES)))
    with open_conversation(False, None, takes_choices=True) as conversation:
        rows = [row for command in COMMANDS for row in _worst(conversation.app, command, shapes)]
    return [Table(f"The worst of {len(shapes)} awkward attachments", LIMIT_COLUMNS, rows)]


def _worst(app: App, command: str, shapes: list[str]) -> list[Row]:
    ask(app, Question(command))  # Loads the models.
    times, peaks = {}, {}
    for shape in shapes:
        make, _ = SHAPES[shape]
        question = Question(command, Attachment("match.txt", make()))
        times[shape] = timed(ask, app, question)
        tracemalloc.start()
        ask(app, question)
        _, peaks[shape] = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    name = command.split()[0]
    return [
        (f"`!{name}`: {shape}", written(figures[shape]), written(most), met(figures[shape] <= most))
        for figures, most, written in (
            (times, MOST_SECONDS, seconds),
            (peaks, MOST_BYTES, megabytes),
        )
        for shape in [max(figures, key=figures.__getitem__)]
    ]
