"""The real bot through an invented league's syncs, picks, live matches and retrains.

It warms up until all that is kept has begun to be replaced, and must then stay flat for a month.
The worker's tasks share one process, or the run would be spent on imports, but each week's first
gets its own as usual. The clock jumps to each noon, and by ten minutes through each match.
"""

import asyncio
import copy
import gc
import math
import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache
from multiprocessing import Value, get_context
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import psutil
from aiolimiter import AsyncLimiter
from cachetools import Cache
from simcord.backend import Backend

from benchmarks.simulated import PATIENCE_SECONDS, simulated_guild
from benchmarks.stage import SEED, Stage
from benchmarks.tables import LIMIT_COLUMNS, MEGABYTE, Table, met, noted
from bot.features.admin.upkeep import UpkeepJob
from bot.features.live import job
from bot.features.matchday import ledger
from bot.jobs import worker_process
from bot.jobs.tasks import Task
from bot.jobs.worker import Worker
from inference.bundles.registry import BUNDLES_KEPT
from inference.football.records import Fixture
from tests.support.faults import FINISHED, in_process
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
# In weeks. The ledger keeps a fortnight; the models that are kept come weekly, from the second.
WARM_UP = max(math.ceil(ledger.KEPT / WEEK) + 1, 1 + BUNDLES_KEPT)
MONTH = 4
MEMBERS = 20
CACHED_FUNCTION = type(cache(print))
MATCH_STEPS = (-55, *range(1, 125, 10))  # Minutes after kick-off.
QUESTIONS = ("predict {}", "lineup {}", "table", "leaderboard", "scout {}", "record", "status")


class Usage(NamedTuple):
    memory: float
    held: int
    tasks: int
    threads: int
    files: int
    ledger_rows: int
    other_files: float
    warehouse: float
    users: float


COLUMNS = (
    *("Resident MB", "Held outside caches, KB", "Tasks", "Threads", "Open files", "Ledger rows"),
    *("Models and state, MB", "Warehouse, MB", "`users.db`, MB"),
)
# The last two columns grow with the season's matches, their forecasts and the members' picks.
LEEWAY = {
    # Caches are still filling, by under 1 MB a week, and the heap steps up by about 5 MB when more
    # threads than ever before are busy at once. The next figure is the fine test for a leak.
    "memory": 10,
    "held": 50,  # A week has more or fewer goals. One picture is as large.
    "tasks": 0,
    "threads": 2,  # Pools start them on demand.
    "files": 2,
    "ledger_rows": 20,
    "other_files": 0.1,
}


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
        starts = (START + week * WEEK for week in range(WARM_UP + MONTH))
        return [await month.play_week(start) for start in starts], month.events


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

    def _kilobytes_held(self) -> int:
        """Apart from the season's record. A fork adds it up, as that takes memory of its own."""
        roots = [sys.modules, self.guild, *asyncio.all_tasks()]
        predictor, size = self.guild.bot.app.models.predictor(), Value("i")

        def tally() -> None:
            size.value = bytes_held(roots, apart_from=predictor) // 1000

        assert in_process(tally) == FINISHED
        return size.value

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
            self._kilobytes_held(),
            len(asyncio.all_tasks()),
            threading.active_count(),
            this.num_fds(),
            rows,
            sizes.total(),
            *stored,
        )


def bytes_held(roots: Iterable[object], apart_from: object = None) -> int:
    """The size of all that can be reached other than through a cache that has a bound.

    A leak shows here at once; in resident memory, only when the heap's free room is used up.
    """
    seen: set[int] = set()
    _walk([apart_from], seen, callable)  # Its classes and functions would lead everywhere.
    return _walk(list(roots), seen, is_excused)


def _walk(waiting: list[object], seen: set[int], is_left_out: Callable[[object], bool]) -> int:
    size = 0
    while waiting:
        if id(held := waiting.pop()) not in seen and not is_left_out(held):
            seen.add(id(held))
            size += sys.getsizeof(held)
            waiting += gc.get_referents(held)
    return size


def is_excused(held: object) -> bool:
    """A cache that has a bound, or simcord's stand-in for Discord's own records."""
    if type(held) is CACHED_FUNCTION:
        return held.cache_info().maxsize is not None
    return Cache in type(held).__mro__ or type(held) is Backend  # `isinstance` would allocate.


def _tables(weeks: list[Usage], events: Counter, tasks: Counter[Task], model: str) -> list[Table]:
    def shown(figure: float) -> str:
        return f"{figure:.1f}" if isinstance(figure, float) else str(figure)

    warm, month = weeks[WARM_UP - 1], weeks[WARM_UP:]
    rises = {
        name: max(getattr(week, name) for week in month) - getattr(warm, name) for name in LEEWAY
    }
    expected = f"{len(weeks):04d}"  # The first was there at the start.
    failures = events.pop("failures")
    counts = events | Counter({f"{task}s": count for task, count in tasks.items()})
    rows = [
        noted("What happened", ", ".join(f"{count} {name}" for name, count in counts.items())),
        ("The model serving at the end", model, expected, met(model == expected)),
        ("Areas that failed", str(failures), "none", met(not failures)),
        *(
            (
                f"{column}: most above week {WARM_UP}",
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
