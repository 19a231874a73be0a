"""`touchline run` ends in one clear sentence when it cannot start."""

import discord
import pytest
import simcord
from filelock import FileLock
from typer.testing import CliRunner

from bot.app import App
from bot.cli import app
from bot.discord.client import TouchlineBot
from bot.discord.launch import LOCK_FILE, LaunchError, explaining_failure
from bot.settings import load_settings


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


async def test_a_missing_intent_names_the_switch():
    bot = TouchlineBot(App(load_settings()))
    with pytest.raises(LaunchError, match="Message Content Intent"), explaining_failure():
        async with simcord.run(bot, shard_count=1, approved_intents=discord.Intents.default()):
            pass


def test_a_wrong_token_says_where_to_get_another():
    with pytest.raises(LaunchError, match="refused DISCORD_TOKEN"), explaining_failure():
        raise discord.LoginFailure
