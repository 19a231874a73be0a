"""Resident memory over 10,000 varied requests, with a retrain among the last of them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import cycle, islice

from benchmarks.asking import ask
from benchmarks.measuring import PeakMemory, resident
from benchmarks.questions import Fan, Question
from benchmarks.stage import NO_MIRROR, SEED, Stage
from benchmarks.tables import LIMIT_COLUMNS, MEGABYTE, Row, Table, megabytes, met, noted
from bot.app import App
from bot.core.request import TERMINAL
from bot.discord.client import TouchlineBot
from bot.discord.launch import warm_up
from bot.discord.queue import WORKERS
from bot.settings import load_settings

REQUESTS = 10_000
SERVING_LIMIT, TOTAL_LIMIT = 450 * MEGABYTE, 950 * MEGABYTE
FLAT = 0.05  # The growth, once the caches are full, that counts as none.


class Crowd:
    """Asks every kind of question in turn, each time as a new member, on the bot's two threads."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._workers = ThreadPoolExecutor(WORKERS)
        self._kinds = cycle(Fan(app.models.predictor(), SEED).repertoire(app.commands).values())
        self.asked = self.declined = 0

    def ask_until(self, count: int) -> None:
        for kind in islice(self._kinds, count - self.asked):
            self.asked += 1
            origin = replace(TERMINAL, member=TERMINAL.member + self.asked)
            reply = self._workers.submit(ask, self._app, kind(), origin).result()
            self.declined += not reply.ok


def measure(stage: Stage) -> list[Table]:
    stage.sync()
    app = App(load_settings())
    warm_up(app)
    TouchlineBot(app)  # Never connected, but it is loaded as it would be.
    total = stage.repeats(REQUESTS)
    rows = [noted("Ready to serve", megabytes(resident()))]
    crowd = Crowd(app)
    crowd.ask_until(total // 5)
    early = resident()
    rows.append(noted(f"After {crowd.asked:,} requests", megabytes(early)))
    crowd.ask_until(total // 2)
    rows.append(noted(f"After {crowd.asked:,}", megabytes(resident())))
    if stage.mirror:
        rows.append(_retrain_while_serving(app, crowd, total))
    else:
        crowd.ask_until(total)
        rows.append(noted("During a retrain", f"skipped: {NO_MIRROR}"))
    late = resident()
    growth = late / early - 1
    rows += [
        _under(f"After {total:,}", late, SERVING_LIMIT),
        (f"Growth after the first {total // 5:,}", f"{growth:+.1%}", "flat", met(growth < FLAT)),
        noted("Requests declined", f"{crowd.declined:,}"),
    ]
    return [Table("Memory", LIMIT_COLUMNS, rows)]


def _retrain_while_serving(app: App, crowd: Crowd, total: int) -> Row:
    with PeakMemory() as memory, ThreadPoolExecutor(1) as jobs:
        retraining = jobs.submit(ask(app, Question("retrain")).job, lambda progress: None)
        crowd.ask_until(total)
        retraining.result()
    return _under("Both processes, at the peak of a retrain", memory.peak, TOTAL_LIMIT)


def _under(measure: str, size: int, limit: int) -> Row:
    return measure, megabytes(size), f"under {megabytes(limit)}", met(size < limit)
