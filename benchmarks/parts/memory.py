"""Resident memory, under every kind of question: through ten live matches, and through a retrain.

The matchday's figures include the simulated Discord and feed, which share the bot's process.
"""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import cycle, islice
from random import Random
from unittest.mock import patch

from aiolimiter import AsyncLimiter

from benchmarks.asking import ask
from benchmarks.measuring import PeakMemory, in_new_process, resident
from benchmarks.parts.live import online
from benchmarks.parts.subscriptions import PATIENCE_SECONDS, subscribe
from benchmarks.questions import Fan, Question
from benchmarks.simulated import simulated_guild
from benchmarks.stage import NO_MIRROR, SEED, Stage
from benchmarks.tables import LIMIT_COLUMNS, MEGABYTE, Row, Table, megabytes, met, noted
from bot.app import App
from bot.core.request import TERMINAL
from bot.discord.client import TouchlineBot
from bot.discord.launch import warm_up
from bot.discord.queue import WORKERS
from bot.features.live import job
from bot.features.matchday.subscriptions import EVERY_CLUB
from bot.settings import load_settings
from inference.bundles.registry import ModelRegistry
from inference.football.leagues import playing_order
from inference.football.records import Fixture, MatchStatus
from tests.support.feed import ScriptedFeed, invented_script
from tests.support.matchday import KICKOFF, MINUTE, confirm_fixtures
from tests.support.picks import schedule
from tests.support.server import MirrorServer
from tests.support.starter import starter

REQUESTS = 1500  # Enough to fill every cache.
POLLS = range(2, 123, 5)  # Minutes after kick-off.
CHANNELS = 3
BESIDE_RETRAIN = 300  # Requests before it starts; they then go on, at a rest apart, until it ends.
REST_SECONDS = 0.25
SERVING_LIMIT, TOTAL_LIMIT = 450 * MEGABYTE, 950 * MEGABYTE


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
    retrain = noted("During a retrain", f"skipped: {NO_MIRROR}")
    if stage.mirror:
        retrain = in_new_process(_retrain_while_serving, stage)
    with MirrorServer(stage.folder / "no-mirror") as server, online(server):
        rows = asyncio.run(_matchday(stage, _publish_round(stage), server))
    return [Table("Memory", LIMIT_COLUMNS, [*rows, retrain])]


def _publish_round(stage: Stage) -> list[Fixture]:
    """Moves a whole round to one kick-off, in the data folder as it stands."""
    registry = ModelRegistry(stage.home)
    snapshot = registry.snapshot(registry.pointer())
    listed = snapshot.fixtures or schedule(starter().clubs)
    together = {
        each.id: replace(each, kickoff=KICKOFF, feed_id=str(number))
        for number, each in enumerate(listed, 1)
        if each.is_league and each.gameweek == 2
    }
    fixtures = sorted((together.get(each.id, each) for each in listed), key=playing_order)
    registry.publish(registry.current(), replace(snapshot, fixtures=tuple(fixtures)))
    return list(together.values())


async def _matchday(stage: Stage, fixtures: list[Fixture], server: MirrorServer) -> list[Row]:
    async with simulated_guild() as guild:
        app, feed, random = guild.bot.app, ScriptedFeed(guild.clock), Random(SEED)
        ready, crowd, most_live = resident(), Crowd(app), 0
        feed.play(*(invented_script(fixture, random) for fixture in fixtures))
        server.fail("/matches/", feed.answer)
        await subscribe(guild, CHANNELS, EVERY_CLUB, live_since=guild.clock.now)
        with (
            PeakMemory() as memory,
            patch.object(AsyncLimiter, "acquire", lambda _: asyncio.sleep(0)),
            patch.object(job, "PATIENCE_SECONDS", PATIENCE_SECONDS),
        ):
            for done, minute in enumerate(POLLS, 1):
                guild.clock.now = KICKOFF + minute * MINUTE
                confirm_fixtures(guild.clock.now)
                wanted = stage.repeats(REQUESTS) * done // len(POLLS)
                await asyncio.gather(
                    guild.bot.scheduler.run_now(), asyncio.to_thread(crowd.ask_until, wanted)
                )
                live = (app.live.of(fixture) for fixture in fixtures)
                in_play = sum(each.status is MatchStatus.IN_PLAY for each in live if each)
                most_live = max(most_live, in_play)
        sent = len(guild.env.http_requests)
    return [
        noted("Ready to serve", megabytes(ready)),
        _under(
            f"At the peak of a matchday of {most_live} live matches", memory.peak, SERVING_LIMIT
        ),
        noted("Its posts and edits", f"{sent:,}"),
        noted("Its requests; those declined", f"{crowd.asked:,}; {crowd.declined:,}"),
    ]


def _retrain_while_serving(stage: Stage) -> Row:
    app = App(load_settings())
    warm_up(app)
    TouchlineBot(app)  # Never connected, but it is loaded as it would be.
    crowd, before = Crowd(app), app.models.predictor().bundle
    crowd.ask_until(stage.repeats(BESIDE_RETRAIN))
    with PeakMemory() as memory, ThreadPoolExecutor(1) as jobs:
        retraining = jobs.submit(ask(app, Question("retrain")).job, lambda progress: None)
        while not wait([retraining], REST_SECONDS).done:
            crowd.ask_until(crowd.asked + 1)
    measure = "Both processes, at the peak of a retrain"
    if app.models.predictor().bundle == before:  # It may have stopped short of its peak.
        print(retraining.result().text, file=sys.stderr)
        return noted(f"{measure} that changed nothing", megabytes(memory.peak))
    return _under(measure, memory.peak, TOTAL_LIMIT)


def _under(measure: str, size: int, limit: int) -> Row:
    return measure, megabytes(size), f"under {megabytes(limit)}", met(size < limit)
