"""A goal, sent to 2,000 channels while ten matches are polled and their edits are waiting."""

import asyncio
import gc
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest.mock import patch

from aiolimiter import AsyncLimiter

from benchmarks.parts.load import ACKNOWLEDGE_SECONDS, STALL_SECONDS, Heartbeat, slash_event
from benchmarks.parts.subscriptions import CHANNELS, DISCORD_LIMIT, PATIENCE_SECONDS, subscribe
from benchmarks.questions import Fan
from benchmarks.simulated import simulated_guild
from benchmarks.stage import SEED, Stage
from benchmarks.tables import LIMIT_COLUMNS, Table, met, noted, seconds
from bot.app import App
from bot.features.live import job, posts
from bot.features.matchday.ledger import PostKind
from tests.support.feed import Idle, Incident, Script, ScriptedFeed, fixture_of
from tests.support.guild import Guild
from tests.support.matchday import KICKOFF, MATCH, MINUTE, confirm_fixtures, publish
from tests.support.server import MirrorServer
from tests.support.starter import starter

POLL_SECONDS = job.POLL_EVERY.total_seconds()  # Read before the simulated guild stops its timer.
GOAL = Incident("Goal", 0, 23, "Ashby")
FEED_LIMIT = 300  # Requests a minute.
FIRST_SECONDS, LAST_SECONDS = 1, 60
ASK_EVERY_SECONDS = 1
WATCH_SECONDS = 0.01


@dataclass
class Arrivals:
    """Seconds from the start of the poll that sees the goal."""

    goals: dict[str, float] = field(default_factory=dict)  # By channel.
    edits: list[float] = field(default_factory=list)
    asked: list[float] = field(default_factory=list)
    acknowledged: list[float] = field(default_factory=list)


def measure(stage: Stage) -> list[Table]:
    others = [club for club in starter().clubs if club not in (MATCH.home, MATCH.away)]
    pairs = zip(others[::2], others[1::2], strict=True)
    scripts = [Script(fixture_of(*pair, number)) for number, pair in enumerate(pairs, 2)]
    scripts.append(Script(fixture_of(MATCH.home, MATCH.away), [GOAL]))
    publish(*(script.fixture for script in scripts))
    with MirrorServer(stage.folder / "no-mirror") as server, online(server):
        return [asyncio.run(_measure(stage.repeats(CHANNELS), scripts, server))]


@contextmanager
def online(server: MirrorServer) -> Iterator[None]:
    """The bot polls, but its only source is this server, and it starts no sync."""
    settings = {"TOUCHLINE_MIRROR": server.url, "TOUCHLINE_OFFLINE": "0"}
    with patch.dict(os.environ, settings), patch.object(App, "upkeep_job", lambda *_: Idle()):
        yield


async def _measure(count: int, scripts: list[Script], server: MirrorServer) -> Table:
    async with simulated_guild() as guild:
        feed, requests = ScriptedFeed(guild.clock), guild.env.http_requests
        feed.play(*scripts)
        server.fail("/matches/", feed.answer)
        await subscribe(guild, count, kinds=(PostKind.FULL_TIME,), live_since=guild.clock.now)
        guild.clock.now = KICKOFF + 20 * MINUTE
        confirm_fixtures(guild.clock.now)
        with (
            patch.object(AsyncLimiter, "acquire", lambda _: asyncio.sleep(0)),
            patch.object(job, "PATIENCE_SECONDS", PATIENCE_SECONDS),
        ):
            await guild.bot.scheduler.run_now()  # Each channel gets the message that is edited.
        gc.freeze()  # simcord keeps all those channels and messages in our process.
        guild.clock.now += 2 * MINUTE
        with patch.object(job, "PATIENCE_SECONDS", 0):
            await guild.bot.scheduler.run_now()  # And now each is owed an edit.
        requests.clear()
        server.requests.clear()
        heartbeat = Heartbeat()
        listening = asyncio.create_task(heartbeat.listen())
        with (
            patch.object(posts, "draw_momentum", wraps=posts.draw_momentum) as painter,
            patch.object(
                posts.LiveWriter, "write", autospec=True, side_effect=posts.LiveWriter.write
            ) as writer,
        ):
            arrivals, polls = await _watch(guild, count)
        listening.cancel()
    a_minute = len(server.requests) / polls * 60 / POLL_SECONDS
    work = writer.call_count / polls, painter.call_count
    return _table(count, arrivals, work, a_minute, heartbeat.worst)


async def _watch(guild: Guild, count: int) -> tuple[Arrivals, int]:
    """Polls and asks as time passes, until every channel has the goal."""
    backend, arrivals, polls = guild.env.backend, Arrivals(), []
    fan = Fan(guild.bot.app.models.predictor(), SEED)
    started, scored_at = time.perf_counter(), KICKOFF + (GOAL.minute - 0.4) * MINUTE
    while len(arrivals.goals) < count and (now := time.perf_counter() - started) < PATIENCE_SECONDS:
        if now >= len(polls) * POLL_SECONDS:
            guild.clock.now = scored_at + now / 60 * MINUTE
            polls.append(asyncio.create_task(guild.bot.scheduler.run_now()))
        if now >= len(arrivals.asked) * ASK_EVERY_SECONDS:
            arrivals.asked.append(now)
            backend.emit(
                "INTERACTION_CREATE", slash_event(guild, guild.fan, "predict", fan.match())
            )
        await asyncio.sleep(WATCH_SECONDS)
        _note(guild, arrivals, time.perf_counter() - started)
    await asyncio.gather(*polls)
    await asyncio.sleep(ASK_EVERY_SECONDS)
    _note(guild, arrivals, time.perf_counter() - started)
    return arrivals, len(polls)


def _note(guild: Guild, arrivals: Arrivals, now: float) -> None:
    backend = guild.env.backend
    for request in backend.http_requests:
        if request.path.endswith("/callback"):
            arrivals.acknowledged.append(now)
        elif request.path.startswith("/channels") and request.method == "PATCH":
            arrivals.edits.append(now)
        elif request.path.startswith("/channels") and "Goal!" in request.json.get("content", ""):
            arrivals.goals[request.path] = now
    backend.http_requests.clear()
    backend.transcript.clear()


def _table(
    count: int, arrivals: Arrivals, work: tuple[float, int], a_minute: float, stall: float
) -> Table:
    first, last = min(arrivals.goals.values()), max(arrivals.goals.values())
    between = sum(first + FIRST_SECONDS < each < last - FIRST_SECONDS for each in arrivals.edits)
    waits = [b - a for a, b in zip(arrivals.asked, arrivals.acknowledged, strict=False)]
    is_prompt = len(waits) == len(arrivals.asked) and max(waits) < ACKNOWLEDGE_SECONDS
    rate, reached = count / (last - first), len(arrivals.goals)
    rows = [
        (
            "From the poll to the first post",
            seconds(first),
            "under 1 s",
            met(first < FIRST_SECONDS),
        ),
        ("To the last", seconds(last), "under 60 s", met(last < LAST_SECONDS)),
        ("Channels reached", f"{reached:,}", "all", met(reached == count)),
        ("Posts a second", f"{rate:.1f}", f"at most {DISCORD_LIMIT}", met(rate <= DISCORD_LIMIT)),
        ("Computations a poll; pictures", "{:g}; {}".format(*work), "1; 1", met(work == (1, 1))),
        ("Edits that went before the goal", str(between), "none", met(not between)),
        ("Slowest acknowledgement", seconds(max(waits)), "under 3 s", met(is_prompt)),
        noted("Commands asked meanwhile", str(len(arrivals.asked))),
        ("Feed requests a minute", f"{a_minute:.0f}", "under 300", met(a_minute < FEED_LIMIT)),
        (
            "Worst stall of the event loop",
            seconds(stall),
            "under 100 ms",
            met(stall < STALL_SECONDS),
        ),
    ]
    return Table(f"A goal in {count:,} channels, with ten matches on", LIMIT_COLUMNS, rows)
