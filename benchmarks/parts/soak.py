"""The real bot through a month of an invented league: syncs, picks, live matches and retrains.

The worker's tasks share one process, or the run would be spent on imports, but each week's first
gets its own as usual. The clock jumps to each noon, and by ten minutes through each match.
"""

import asyncio
import copy
import gc
import os
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import psutil
from aiolimiter import AsyncLimiter

from benchmarks.simulated import PATIENCE_SECONDS, simulated_guild
from benchmarks.stage import SEED, Stage
from benchmarks.tables import LIMIT_COLUMNS, MEGABYTE, Table, met, noted
from bot.features.admin.upkeep import UpkeepJob
from bot.features.live import job
from bot.jobs import worker_process
from bot.jobs.tasks import Task
from bot.jobs.worker import Worker
from inference.football.records import Fixture
from tests.support.feed import Incident, Script, ScriptedFeed
from tests.support.folder import Folder
from tests.support.guild import Guild, words_of
from tests.support.league import Game, League
from tests.support.matchday import DAY, MINUTE
from tests.support.seasons import trainable_league
from tests.support.server import MirrorServer
from training import fetch
from training.warehouse.store import WAREHOUSE

SEASON, START = 2026, datetime(2026, 8, 19, 12, tzinfo=UTC)  # The Wednesday before it starts.
WEEK = timedelta(weeks=1)
WEEKS = 5
SETTLED_BY = 4  # Weeks. By then the three models that are kept have all been trained here.
MEMBERS = 20
MATCH_STEPS = (-55, *range(1, 125, 10))  # Minutes after kick-off.
QUESTIONS = ("predict {}", "lineup {}", "table", "leaderboard", "scout {}", "record", "status")


class Usage(NamedTuple):
    memory: float
    tasks: int
    threads: int
    files: int
    ledger_rows: int
    other_files: float
    warehouse: float
    users: float


COLUMNS = (
    *("Resident MB", "Tasks", "Threads", "Open files", "Ledger rows"),
    *("Models and state, MB", "Warehouse, MB", "`users.db`, MB"),
)
# How far each may rise by luck: a week has more or fewer goals, and pools start threads on demand.
# The last two columns grow with the season's matches and the members' picks.
LEEWAY = {"memory": 3, "tasks": 0, "threads": 2, "files": 2, "ledger_rows": 20, "other_files": 0.1}


class CodedScript(Script):
    """Its incidents name their players by code."""

    def code(self, name: str) -> str:
        return name


def measure(stage: Stage) -> list[Table]:
    folder = Folder(_weekly(trainable_league()), stage.home).move_to(START)
    folder.leave_the_starter(
        seasons=tuple(range(2020, SEASON)), matches=326, trained_through=START - 7 * WEEK
    )
    folder.league = _only_this_season(folder.league)  # The past is written, and cannot change.
    folder.update()
    del os.environ["TOUCHLINE_OFFLINE"]
    os.environ |= {"TOUCHLINE_HOME": str(folder.home), "TOUCHLINE_NOW": START.isoformat()}
    with (
        MirrorServer(folder.mirror) as server,
        _shared_worker() as tasks,
        patch.dict(os.environ, TOUCHLINE_MIRROR=server.url),
        patch.object(AsyncLimiter, "acquire", lambda _: asyncio.sleep(0)),
        patch.object(job, "PATIENCE_SECONDS", PATIENCE_SECONDS),
    ):
        weeks, events = asyncio.run(_soak(folder, server))
    return _tables(weeks, events, tasks, folder.registry.current().name)


def _weekly(league: League) -> League:
    """A small league would play only every other week."""
    for game in league.top_flight(SEASON):
        game.kickoff -= (game.gameweek - 1) * WEEK
    return league


def _only_this_season(league: League) -> League:
    present = copy.copy(league)
    present.seasons = [SEASON]
    present.games = [game for game in league.games if game.season == SEASON]
    return present


@contextmanager
def _shared_worker() -> Iterator[Counter[Task]]:
    counts, run_alone, weeks_begun = Counter(), Worker.run, set()

    def run(worker: Worker, task: Task, *, fixtures=(), **options):
        counts[task] += 1
        order = worker._order(task, fixtures, 0)
        if (week := (order.now - START) // WEEK) not in weeks_begun:
            weeks_begun.add(week)
            return run_alone(worker, task, fixtures=fixtures, **options)
        return pool.submit(worker_process.run, order, len).result()

    with (
        ProcessPoolExecutor(1, get_context("spawn"), _unpaced) as pool,
        patch.object(Worker, "run", run),
    ):
        yield counts


def _unpaced() -> None:
    fetch.LEAST_GAP_SECONDS.clear()


async def _soak(folder: Folder, server: MirrorServer) -> tuple[list[Usage], Counter]:
    async with simulated_guild() as guild:
        month = _Month(guild, folder, server)
        await month.begin()
        return [await month.play_week(START + week * WEEK) for week in range(WEEKS)], month.events


class _Month:
    def __init__(self, guild: Guild, folder: Folder, server: MirrorServer) -> None:
        self.guild, self.folder, self.server = guild, folder, server
        self.random, self.events = Random(SEED), Counter()
        self.games = folder.league.top_flight(SEASON)
        self.members = [guild.member(f"fan{number}") for number in range(MEMBERS)]
        self.upkeep = next(job for job in guild.bot.scheduler._turns if isinstance(job, UpkeepJob))
        self.feed = ScriptedFeed(guild.clock)
        self.feed.play(*map(self._script, self.games))
        server.fail("/matches/", self._answer)

    async def begin(self) -> None:
        await self.upkeep.finished()
        await self.guild.say("!subscribe all live", by=self.guild.manager)

    async def play_week(self, start: datetime) -> Usage:
        games = [game for game in self.games if start <= game.kickoff < start + WEEK]
        noons = {start + day * DAY for day in range(WEEK.days)}
        steps = {game.kickoff + minute * MINUTE for game in games for minute in MATCH_STEPS}
        for moment in sorted(noons | steps):
            await self._move_to(moment)
            if moment == start + DAY:
                await self._pick(games)
            if moment in noons:
                question = QUESTIONS[moment.weekday()].format(games[0].home.club.name)
                await self.guild.say(f"!{question}")
        self._forget_messages()
        return self._usage()

    async def _move_to(self, moment: datetime) -> None:
        guild = self.guild
        self.folder.move_to(moment)
        guild.clock.now = moment
        guild.env.backend.clock.advance((moment - guild.env.now()).total_seconds())
        await self.upkeep.run()
        await self.upkeep.finished()
        await guild.bot.scheduler.run_now()
        await self.upkeep.finished()
        await guild.env.settle()

    async def _pick(self, games: list[Game]) -> None:
        for member in self.members:
            goals = self.random.randrange
            picks = (f"{g.home.club.name} {goals(4)}-{goals(4)} {g.away.club.name}" for g in games)
            answer = await self.guild.say("!pick " + "\n".join(picks), by=member)
            self.events["picks"] += len(games) * ("✅" in words_of(answer))

    def _script(self, game: Game) -> Script:
        clubs = (side.club.name for side in game.sides)
        minutes = iter(self.random.sample(range(1, 90), game.home.goals + game.away.goals))
        goals = [
            Incident("Goal", place, next(minutes), str(outing.player.code))
            for place, side in enumerate(game.sides)
            for outing in side.outings
            for _ in range(int(outing.statistics["goals"]))
        ]
        return CodedScript(Fixture(SEASON, *clubs, game.kickoff, feed_id=str(game.id)), goals)

    def _answer(self, handler, content: bytes) -> None:
        """The mirror has the XIs, and the scripts all else of a match."""
        if content:
            handler.answer(200, content)
        else:
            self.feed.answer(handler, content)

    def _forget_messages(self) -> None:
        """They would be Discord's to keep, but simcord keeps them in our process."""
        backend = self.guild.env.backend
        history = self.guild.channel.history()
        self.events["messages"] += sum(message.author.bot for message in history)
        self.events["goal posts"] += sum("Goal!" in words_of(message) for message in history)
        records = backend.http_requests, backend.transcript, backend.cdn._blobs
        for record in (*records, *backend.messages.values(), self.server.requests):
            record.clear()

    def _usage(self) -> Usage:
        gc.collect()
        app, this = self.guild.bot.app, psutil.Process()
        self.events["failures"] = len(app.failures.latest())
        app.store.scrub()
        with app.store.reading() as db:
            rows = db.table("deliveries").count + db.table("live_posts").count
        sizes = Counter()
        for path in self.folder.home.rglob("*"):
            sizes[path.name] += path.is_file() * path.stat().st_size / MEGABYTE
        stored = sizes.pop(WAREHOUSE), sizes.pop(app.store.path.name)
        return Usage(
            this.memory_info().rss / MEGABYTE,
            len(asyncio.all_tasks()),
            threading.active_count(),
            this.num_fds() if psutil.POSIX else this.num_handles(),
            rows,
            sizes.total(),
            *stored,
        )


def _tables(weeks: list[Usage], events: Counter, tasks: Counter[Task], model: str) -> list[Table]:
    def shown(figure: float) -> str:
        return f"{figure:.1f}" if isinstance(figure, float) else str(figure)

    settled, last = weeks[SETTLED_BY - 1], weeks[-1]
    rises = {name: getattr(last, name) - getattr(settled, name) for name in LEEWAY}
    failures = events.pop("failures")
    counts = events | Counter({f"{task}s": count for task, count in tasks.items()})
    rows = [
        noted("What happened", ", ".join(f"{count} {name}" for name, count in counts.items())),
        noted("The model serving at the end", model),
        ("Areas that failed", str(failures), "none", met(not failures)),
        *(
            (
                f"{column}: rise since week {SETTLED_BY}",
                shown(rises[name]),
                f"at most {leeway:g}",
                met(rises[name] <= leeway),
            )
            for column, (name, leeway) in zip(COLUMNS, LEEWAY.items(), strict=False)
        ),
    ]
    by_week = [(str(number), *map(shown, week)) for number, week in enumerate(weeks, 1)]
    return [
        Table("A simulated month", LIMIT_COLUMNS, rows),
        Table("At the end of each week", ("Week", *COLUMNS), by_week),
    ]
