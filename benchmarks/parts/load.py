"""Crowds of 200 members asking at once, all through a real retrain."""

import asyncio
import time
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import cycle

import discord
from simcord import MemberActor, interactions

from benchmarks.questions import Fan
from benchmarks.simulated import simulated_guild
from benchmarks.stage import SEED, Stage
from benchmarks.tables import LIMIT_COLUMNS, Table, met, noted, seconds
from bot.language.matchup import Matchup
from inference.bundles.registry import ModelRegistry
from tests.support.guild import Guild

MEMBERS = 200
ACKNOWLEDGE_SECONDS, STALL_SECONDS = 3, 0.1
BEAT_SECONDS = 0.002
REST_SECONDS = 5  # Between crowds.
PATIENCE_SECONDS = 120
# Of every ten members: `!tactics` and `!simulate` are heavier than `!predict`.
COMMANDS = 8 * ["predict"] + ["tactics", "simulate"]


@dataclass
class Crowd:
    """Seconds from the moment at which everybody asked."""

    acknowledged: list[float] = field(default_factory=list)
    answered: list[float] = field(default_factory=list)


class Heartbeat:
    """The longest that the event loop has left a short sleep waiting."""

    worst = 0.0

    async def listen(self) -> None:
        while True:
            slept = time.perf_counter()
            await asyncio.sleep(BEAT_SECONDS)
            self.worst = max(self.worst, time.perf_counter() - slept - BEAT_SECONDS)


def measure(stage: Stage) -> list[Table]:
    stage.sync()
    return [asyncio.run(_measure(stage))]


async def _measure(stage: Stage) -> Table:
    async with simulated_guild() as guild:
        app, registry = guild.bot.app, ModelRegistry(stage.home)
        members = [guild.member(f"fan{number}") for number in range(MEMBERS)]
        fan, heartbeat, crowds = Fan(app.models.predictor(), SEED), Heartbeat(), []
        retraining, serving = app.retraining, registry.current().name
        await guild.say("!retrain", by=guild.owner)
        await guild.until(lambda: retraining.is_running)
        started, listening = time.perf_counter(), asyncio.create_task(heartbeat.listen())
        while retraining.is_running:
            crowds.append(await _ask_at_once(guild, members, fan))
            guild.clock.now += timedelta(minutes=1)  # Past every cooldown.
            await asyncio.sleep(REST_SECONDS)
        took = time.perf_counter() - started
        listening.cancel()
        if registry.current().name == serving:
            raise RuntimeError("The retrain put no new model into service.")
        started = time.perf_counter()
        await guild.say("!rollback", by=guild.owner)
        await guild.until(lambda: registry.current().name == serving)
        rollback = time.perf_counter() - started
    return _table(crowds, heartbeat.worst, took, rollback)


async def _ask_at_once(guild: Guild, members: list[MemberActor], fan: Fan) -> Crowd:
    """simcord's members ask one at a time, so these events go straight to its gateway."""
    backend, crowd = guild.env.backend, Crowd()
    asking = list(zip(members, cycle(COMMANDS)))
    started = time.perf_counter()
    while len(crowd.answered) < len(members) and time.perf_counter() < started + PATIENCE_SECONDS:
        await asyncio.sleep(0 if asking else BEAT_SECONDS)
        if asking:
            backend.emit("INTERACTION_CREATE", slash_event(guild, *asking.pop(), fan.match()))
        for request in backend.http_requests:
            if request.path.endswith("/callback"):
                crowd.acknowledged.append(time.perf_counter() - started)
            elif request.path.startswith("/webhooks") and request.json.get("attachments"):
                crowd.answered.append(time.perf_counter() - started)
        _discard_records(guild)
    return crowd


def _discard_records(guild: Guild) -> None:
    """simcord keeps every message in our process, where the garbage collector would walk them."""
    backend = guild.env.backend
    backend.transcript.clear()
    backend.http_requests.clear()
    for message in list(backend.messages[guild.channel.id].values()):
        if message.attachments:
            del backend.messages[guild.channel.id][message.id]


def slash_event(guild: Guild, member: MemberActor, name: str, match: Matchup) -> dict:
    options = {"club": match.club, "opponent": match.opponent}
    if name == "simulate":
        options["pace"] = "at once"
    text = discord.AppCommandOptionType.string.value
    given = [{"name": key, "type": text, "value": value} for key, value in options.items()]
    _, payload = interactions.base_payload(
        guild.env.backend,
        type=discord.InteractionType.application_command.value,
        channel_id=guild.channel.id,
        guild_id=guild.server.id,
        user_id=member.id,
        data={
            "id": "1",
            "name": name,
            "type": discord.AppCommandType.chat_input.value,
            "options": given,
        },
    )
    return payload


def _table(crowds: list[Crowd], stall: float, took: float, rollback: float) -> Table:
    asked = MEMBERS * len(crowds)
    acknowledged = [wait for crowd in crowds for wait in crowd.acknowledged]
    answered = [wait for crowd in crowds for wait in crowd.answered]
    is_prompt = len(acknowledged) == asked and max(acknowledged) < ACKNOWLEDGE_SECONDS
    rows = [
        noted(f"`!retrain`, beside {len(crowds)} crowds of {MEMBERS}", seconds(took)),
        ("Slowest acknowledgement", seconds(max(acknowledged)), "under 3 s", met(is_prompt)),
        (
            "Answered, with a picture",
            f"{len(answered):,} of {asked:,}",
            "all",
            met(len(answered) == asked),
        ),
        noted("Slowest answer", seconds(max(answered))),
        (
            "Worst stall of the event loop",
            seconds(stall),
            "under 100 ms",
            met(stall < STALL_SECONDS),
        ),
        noted("`!rollback`, afterwards", seconds(rollback)),
    ]
    return Table("Load", LIMIT_COLUMNS, rows)
