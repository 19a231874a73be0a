"""`touchline run` ends in one clear sentence when it cannot start."""

import asyncio
import os
import signal
import subprocess
import sys
from datetime import timedelta

import discord
import pytest
import simcord
from filelock import FileLock
from typer.testing import CliRunner

from bot.app import App
from bot.cli import app
from bot.discord.client import TouchlineBot
from bot.discord.launch import LOCK_FILE, LaunchError, explaining_failure, serve
from bot.discord.network import LOGINS, wait_for_turn_to_log_in
from bot.jobs.scheduler import Job
from bot.settings import load_settings
from tests.support.guild import words_of
from tests.support.server import MirrorServer


def refusal():
    result = CliRunner().invoke(app, ["run"])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    return result.stderr


def test_no_token_a_second_bot_and_being_offline(monkeypatch):
    assert "DISCORD_TOKEN" in refusal()
    monkeypatch.setenv("DISCORD_TOKEN", "not.a.token")
    assert "TOUCHLINE_OFFLINE" in refusal()
    with FileLock(load_settings().home / LOCK_FILE):
        assert "already running" in refusal()


async def test_without_the_intent_it_carries_on_and_says_how_to_get_it_back(monkeypatch, caplog):
    answers = {}

    async def start(bot, token):
        async with simcord.run(
            bot, shard_count=1, approved_intents=discord.Intents.default()
        ) as env:
            server = env.create_guild()
            channel, fan = (
                server.create_text_channel("general"),
                server.add_member(env.create_user("f")),
            )
            asked = await fan.send(channel, "!help")
            assert channel.last_message.id == asked.id
            await fan.send(channel, f"{bot.user.mention} help")
            answers["mention"] = words_of(channel.last_message)
            answers["slash"] = words_of(
                (await fan.slash(channel, "predict", opponent="Leeds")).response
            )
            await fan.send_dm("!predict vs Leeds")
            answers["dm"] = words_of(fan.user.dm_channel.last_message)
            answers["name"] = bot.user.name

    monkeypatch.setattr(TouchlineBot, "start", start)
    monkeypatch.setattr(Job, "every", timedelta(weeks=1))
    await serve(App(load_settings()), "not.a.token")
    assert "switch on Message Content Intent" in caplog.text
    assert "switches on Message Content Intent" in answers["mention"]
    assert f"`@{answers['name']} predict vs Everton`" in answers["mention"]
    assert "Tottenham vs Leeds" in answers["slash"]
    assert "Tottenham vs Leeds" in answers["dm"]


def test_a_wrong_token_says_where_to_get_another():
    with pytest.raises(LaunchError, match="refused DISCORD_TOKEN"), explaining_failure():
        raise discord.LoginFailure


def test_a_stop_signal_ends_it_cleanly_even_before_it_has_connected(tmp_path):
    """It is held at the wait that follows five quick starts."""
    home = load_settings().home
    home.mkdir(exist_ok=True)
    for _ in range(LOGINS):
        wait_for_turn_to_log_in(home)
    with MirrorServer(tmp_path) as server:
        settings = {"TOUCHLINE_MIRROR": server.url, "HTTPS_PROXY": server.url, "NO_PROXY": ""}
        settings |= {"DISCORD_TOKEN": "not.a.token", "TOUCHLINE_OFFLINE": "0"}
        command = [sys.executable, "-c", "from bot.cli import app; app()", "run"]
        with subprocess.Popen(
            command, env=os.environ | settings, stderr=subprocess.PIPE, text=True
        ) as bot:
            first = bot.stderr.readline()
            bot.terminate()
            assert (bot.stderr.read(), bot.wait()) == ("", 0)
    assert "Started 5 times in 10 minutes" in first


async def test_a_stop_signal_closes_a_running_bot(monkeypatch):
    bots = []

    async def start(bot, token):
        async with simcord.run(bot, shard_count=1):
            bots.append(bot)
            os.kill(os.getpid(), signal.SIGTERM)
            await asyncio.sleep(30)

    monkeypatch.setattr(TouchlineBot, "start", start)
    monkeypatch.setattr(Job, "every", timedelta(weeks=1))
    with pytest.raises(asyncio.CancelledError):
        await asyncio.create_task(serve(App(load_settings()), "not.a.token"))
    assert bots[0].is_closed()
