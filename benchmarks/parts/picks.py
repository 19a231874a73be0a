"""The prediction league: the last minute before kick-off, and a million picks."""

import asyncio
import os
import shutil
import time
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from itertools import count
from random import Random
from statistics import median

import discord
import numpy as np
from simcord import interactions

from benchmarks.asking import ask
from benchmarks.measuring import side_by_side, timed
from benchmarks.parts.load import ACKNOWLEDGE_SECONDS, BEAT_SECONDS, PATIENCE_SECONDS
from benchmarks.questions import Question
from benchmarks.simulated import simulated_guild
from benchmarks.stage import SEED, Stage
from benchmarks.tables import LIMIT_COLUMNS, Row, Table, met, seconds
from bot.app import App
from bot.discord.messages import FORM, write_tokens
from bot.features.picks.cards import ENTRIES, Game, League
from bot.features.picks.pick import BOX
from bot.settings import load_settings
from tests.support.guild import Guild
from tests.support.matchday import DAY, KICKOFF, MATCH, publish
from tests.support.picks import fan, schedule
from tests.support.starter import starter
from tests.support.talk import SetClock

CROWD, LATECOMERS = 5000, 100
RUSH_SECONDS = 60
MEMBERS, PICKS_EACH = 20_000, 50
TABLE_SECONDS = 0.2
NOISE = 1.1  # Two medians of the same work differ by up to this.


def measure(stage: Stage) -> list[Table]:
    rows = []
    del os.environ["TOUCHLINE_NOW"]  # Or it would overrule the times that Discord gives.
    for work in (_last_minute, _million):
        os.environ["TOUCHLINE_HOME"] = str(stage.folder / f"picks{work.__name__}")
        rows += work(stage)
    return [Table("The prediction league", LIMIT_COLUMNS, rows)]


def _last_minute(stage: Stage) -> list[Row]:
    later = [each for each in schedule(starter().clubs)[10:] if each.id != MATCH.id]
    publish(MATCH, *later)
    return asyncio.run(_rush(stage.repeats(CROWD), stage.repeats(RUSH_SECONDS)))


async def _rush(crowd: int, span: int) -> list[Row]:
    """Forms come ever faster, the last at twice the mean rate; then some come just too late.

    They go straight to discord.py's parser: simcord's own gateway notes every timer that follows
    in a list, and would spend the minute searching it.
    """
    async with simulated_guild() as guild:
        backend, random = guild.env.backend, Random(SEED)
        members = [guild.member(f"fan{number}").id for number in range(crowd + LATECOMERS)]
        await guild.env.settle()
        scores = {member: [random.randrange(5), random.randrange(5)] for member in members}
        times = [span * (place / crowd) ** 0.5 for place in range(len(members))]
        opening = KICKOFF - timedelta(seconds=span)
        guild.clock.now = opening
        app, waiting, waits, saved = guild.bot.app, {}, [], set()
        form = ask(app, Question(f"pick {MATCH.home} vs {MATCH.away}"))
        name = FORM + write_tokens(form, app.store)[form.form.call]
        backend.http_requests.clear()
        queue, started = list(zip(times, members, strict=True))[::-1], time.perf_counter()
        while (queue or waiting) and (now := time.perf_counter() - started) < PATIENCE_SECONDS:
            guild.clock.now = opening + timedelta(seconds=now)
            while queue and queue[-1][0] <= now:
                due, member = queue.pop()
                moment = opening + timedelta(milliseconds=int(1000 * due))
                backend.clock.elapsed += (moment - backend.clock.now()).total_seconds()
                payload = _submission(guild, member, name, scores[member])
                waiting[payload["token"]] = due, member
                guild.bot._connection.parse_interaction_create(payload)
            await asyncio.sleep(BEAT_SECONDS)
            for request in backend.http_requests:
                sent = request.json or {}
                if content := (sent.get("data") or sent).get("content"):
                    due, member = waiting.pop(next(filter(waiting.get, request.path.split("/"))))
                    waits.append(time.perf_counter() - started - due)
                    saved |= {member} if content.startswith("✅") else set()
            for records in (backend.http_requests, backend.transcript):
                records.clear()
        picks = app.league.cards.picks(League(guild.server.id), Game.SCORE, [MATCH])
    stored = dict(
        zip((picks.members[each] for each in picks.who), picks.answer.tolist(), strict=True)
    )
    kept = sum(
        stored.get(member) == scores[member] for member in members[:crowd] if member in saved
    )
    let_in = len({*saved, *stored} - {*members[:crowd]})
    is_prompt = len(waits) == len(members) and max(waits) < ACKNOWLEDGE_SECONDS
    return [
        (
            f"{crowd:,} picks in the last {span} s: slowest confirmation",
            f"{seconds(max(waits))} (median {seconds(median(waits))})",
            "under 3 s",
            met(is_prompt),
        ),
        ("Confirmed and stored as picked", f"{kept:,} of {crowd:,}", "all", met(kept == crowd)),
        ("Let in after kick-off", f"{let_in} of {LATECOMERS}", "none", met(not let_in)),
    ]


def _submission(guild: Guild, member: int, form: str, score: list[int]) -> dict:
    kinds = discord.ComponentType
    box = {"type": kinds.text_input.value, "custom_id": BOX + MATCH.id}
    box["value"] = "{}-{}".format(*score)
    _, payload = interactions.base_payload(
        guild.env.backend,
        type=discord.InteractionType.modal_submit.value,
        channel_id=guild.channel.id,
        guild_id=guild.server.id,
        user_id=member,
        data={"custom_id": form, "components": [{"type": kinds.label.value, "component": box}]},
    )
    return payload


def _million(stage: Stage) -> list[Row]:
    """One server holds every pick, over a season whose last round is still to be played."""
    season, random = schedule(starter().clubs), np.random.default_rng(SEED)
    clock, members = SetClock(KICKOFF - DAY), stage.repeats(MEMBERS)
    publish(*season)
    with closing(App(load_settings(), clock)) as app:
        for fixture in season:  # So that Touchline has picked each match too.
            app.league.opponent.play(app.models.predictor(), fixture, clock.now)
        app.league.cards.add(fan(2), Game.SCORE, dict.fromkeys(season, (1, 0)), clock.now)
        _fill(app, members, len(season), random)
    played = [replace(each, score=tuple(random.poisson(1.4, 2).tolist())) for each in season[:-10]]
    publish(*played, *season[-10:])
    empty_home = stage.folder / "no picks"
    shutil.copytree(stage.home, empty_home, ignore=shutil.ignore_patterns("users.db*"))
    clock.now, last = season[-10].kickoff - DAY, season[-1]
    with (
        closing(App(load_settings(), clock)) as app,
        closing(App(load_settings().model_copy(update={"home": empty_home}), clock)) as empty,
    ):
        question, askers = Question(f"pick {last.home} 2-1 {last.away}"), count(1000)
        full, none = side_by_side(
            [next(askers) for _ in range(stage.repeats(300))],
            *(lambda member, at=at: ask(at, question, fan(member)) for at in (app, empty)),
        )
        table = Question("leaderboard")
        first, *later = (timed(ask, app, table, fan(next(askers))) for _ in range(10))
        size = ask(app, table, fan(2)).data["members"]
    return [
        (
            f"`!leaderboard` of {size:,} members and {members * PICKS_EACH:,} picks",
            f"{seconds(median(later))} (the first, {seconds(first)})",
            "under 200 ms",
            met(median(later) < TABLE_SECONDS),
        ),
        (
            "A pick among them, and with none stored",
            f"{seconds(full)}; {seconds(none)}",
            "no slower",
            met(full <= NOISE * none),
        ),
    ]


def _fill(app: App, members: int, matches: int, random: np.random.Generator) -> None:
    cards = np.zeros((members, PICKS_EACH), ENTRIES[Game.SCORE])
    cards["match"] = np.sort(random.random((members, matches)).argsort()[:, :PICKS_EACH]) + 1
    cards["answer"] = random.poisson(1.3, (members, PICKS_EACH, 2))
    with app.store.writing() as db:
        for member, card in enumerate(cards, 1000):
            app.league.cards.enter(fan(member))
            row = member, MATCH.season, Game.SCORE.value, card.tobytes()
            db.execute("insert into pick_cards values (?, ?, ?, ?)", row)
