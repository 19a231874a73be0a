"""One fixture's preview, sent to 2,000 channels."""

import asyncio
import time
from unittest.mock import patch

from benchmarks.parts.load import STALL_SECONDS, Heartbeat
from benchmarks.simulated import simulated_guild
from benchmarks.stage import Stage
from benchmarks.tables import LIMIT_COLUMNS, Table, met, noted, seconds
from bot.core.request import Origin, Rank
from bot.features.matchday.subscriptions import Subscription, Subscriptions
from inference.predictor import Predictor
from tests.support.guild import Guild
from tests.support.matchday import DAY, KICKOFF, MATCH, confirm_fixtures, publish

CHANNELS = 2000
DISCORD_LIMIT = 50  # Requests a second.
NEAR = 0.8  # The share of the limit that counts as keeping up with it.
PATIENCE_SECONDS = 600


def measure(stage: Stage) -> list[Table]:
    publish(MATCH)
    return [asyncio.run(_measure(stage.repeats(CHANNELS)))]


async def _measure(count: int) -> Table:
    async with simulated_guild() as guild:
        await subscribe(guild, count)
        guild.clock.now = KICKOFF - DAY
        confirm_fixtures(guild.clock.now)
        requests, heartbeat = guild.env.http_requests, Heartbeat()
        before, listening = len(requests), asyncio.create_task(heartbeat.listen())
        with patch.object(
            Predictor, "forecast", autospec=True, side_effect=Predictor.forecast
        ) as model:
            started = time.perf_counter()
            await guild.bot.scheduler.run_now()
            await guild.until(lambda: len(requests) >= before + count, PATIENCE_SECONDS)
            took = time.perf_counter() - started
        listening.cancel()
    reached, rate, stall = (
        len({each.path for each in requests[before:]}),
        count / took,
        heartbeat.worst,
    )
    keeps_up = NEAR * DISCORD_LIMIT <= rate <= DISCORD_LIMIT
    rows = [
        ("Channels reached", f"{reached:,}", "all", met(reached == count)),
        ("Forecasts made", str(model.call_count), "1", met(model.call_count == 1)),
        noted("Time to send them all", seconds(took)),
        ("Posts a second", f"{rate:.1f}", "40 to 50", met(keeps_up)),
        (
            "Worst stall of the event loop",
            seconds(stall),
            "under 100 ms",
            met(stall < STALL_SECONDS),
        ),
    ]
    return Table(f"{count:,} subscriptions", LIMIT_COLUMNS, rows)


async def subscribe(guild: Guild, count: int, club: str = MATCH.home, **terms: object) -> None:
    store, server = guild.bot.app.store, guild.server.id
    with store.writing():
        for number in range(count):
            channel = guild.env.backend.create_channel(server, f"fans-{number}").id
            origin = Origin(guild.manager.id, channel, server, Rank.MANAGER)
            Subscriptions(store).save(
                origin, [Subscription(channel, club, guild.clock.now, **terms)]
            )
    await guild.env.settle()
