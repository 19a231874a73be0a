"""The terminal's commands and options, the settings and the Makefile, as 0.1.0's docs show them."""

import json
import os
import re
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.released.terminal import ask, has, touchline
from tests.support.guild import Guild, words_of
from tests.support.server import MirrorServer
from tests.support.warehouse import LEAGUE_NOW

ROOT = Path(__file__).parents[2]
PNG = b"\x89PNG"
NEEDS_HISTORY, NEEDS_SOURCES = "touchline sync", "TOUCHLINE_OFFLINE"

# These take minutes, and have tests of their own. With no data, a line that is understood ends with
# code 1 and says what it lacks; one that is not ends with code 2.
LONG_JOBS = [
    ("train", NEEDS_HISTORY),
    ("train --seed 1", NEEDS_HISTORY),
    ("train --backtest --starter", NEEDS_HISTORY),
    ("evaluate --predictions forecasts.csv --plot calibration.png", NEEDS_HISTORY),
    ("evaluate --season 2021 --season 2022", NEEDS_HISTORY),
    ("paper", NEEDS_HISTORY),
    ("paper roles --out pictures", NEEDS_HISTORY),
    ("paper tactics --epochs 5", NEEDS_HISTORY),
    ("paper commentary", NEEDS_SOURCES),
    ("paper match", NEEDS_SOURCES),
    ("paper nations", NEEDS_SOURCES),
    ("learn", NEEDS_SOURCES),
    ("learn classifier", NEEDS_SOURCES),
    ("learn nations", NEEDS_SOURCES),
    ("learn match --out models", NEEDS_SOURCES),
    ("learn classifier nations match", NEEDS_SOURCES),
]


@pytest.mark.parametrize(("line", "lack"), LONG_JOBS)
def test_a_long_job_understands_its_documented_options(line, lack):
    has(touchline(*line.split(), code=1).output, lack)


def test_each_command_explains_itself():
    for command in ("ask", "chat", "run", "doctor", "sync", "train", "evaluate", "paper", "learn"):
        has(touchline(command, "--help").output, "Usage", command)


def test_the_demo_prints_a_forecast_and_saves_its_picture():
    has(touchline("ask", "!predict vs Everton", "--out", "out").stdout, "Tottenham", "Everton win")
    assert Path("out/forecast.png").read_bytes().startswith(PNG)


def test_pictures_go_to_the_data_folder_unless_told_otherwise():
    folder = Path(os.environ["TOUCHLINE_HOME"], "pictures")
    assert Path(ask("!predict vs Everton")["picture"]).parent == folder
    lines = touchline("chat", "--json", "--out", "out", typed="club\ntable\n").stdout.splitlines()
    club, table = map(json.loads, lines)
    assert (club["picture"], Path(table["picture"]).parent.name) == (None, "out")


def test_run_and_doctor_read_the_token(monkeypatch):
    has(touchline("run", code=1).output, "DISCORD_TOKEN")
    Path(".env").write_text("DISCORD_TOKEN=MTIzNDU2Nzg5MDEyMzQ1Njc4.not.real\n")
    has(touchline("run", code=1).output, "TOUCHLINE_OFFLINE")
    has(touchline("doctor").output, "client_id=123456789012345678")


def test_sync_reads_a_mirror_folder_or_address_with_or_without_the_feed(
    invented_mirror, monkeypatch
):
    monkeypatch.setenv("TOUCHLINE_NOW", LEAGUE_NOW.isoformat())
    monkeypatch.setenv("TOUCHLINE_PREMIER_LEAGUE_FEED", "0")
    with MirrorServer(invented_mirror) as server:
        monkeypatch.setenv("TOUCHLINE_MIRROR", server.url)
        has(touchline("sync", "--live", code=1).output, "TOUCHLINE_OFFLINE")
        assert not server.requests
        monkeypatch.setenv("TOUCHLINE_OFFLINE", "false")
        live = touchline("sync", "--live").stdout
    assert ("football-data" in live, "Understat" in live) == (True, False)
    assert not any("pulselive" in request.path for request in server.requests)

    monkeypatch.setenv("TOUCHLINE_OFFLINE", "1")
    monkeypatch.setenv("TOUCHLINE_MIRROR", str(invented_mirror))
    monkeypatch.delenv("TOUCHLINE_PREMIER_LEAGUE_FEED")
    has(touchline("sync").stdout, "Understat", "Premier League feed")
    has(touchline("sync", "--thorough").stdout, "nothing new")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_env_file_may_hold_every_setting(encoding, tmp_path, monkeypatch):
    monkeypatch.delenv("TOUCHLINE_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "default"))
    lines = [
        "DISCORD_TOKEN=",
        "TOUCHLINE_CLUB=Arsenal",
        "TOUCHLINE_HOME='données'",
        "TOUCHLINE_OWNER=42",
        "TOUCHLINE_RETRAIN_SERVERS=1, 2",
        "TOUCHLINE_PREMIER_LEAGUE_FEED=true",
        "TOUCHLINE_MIRROR=",
        "TOUCHLINE_OFFLINE=true",
        "TOUCHLINE_NOW=2026-08-25T12:00Z",
    ]
    Path(".env").write_bytes("\r\n".join(lines).encode(encoding))
    has(ask("!predict vs Everton more")["text"], "Arsenal vs Everton", "3 days")
    assert Path("données/users.db").is_file()


@pytest.mark.parametrize("word", ["true", "1", "yes", "on", "", "false", "0", "no", "off"])
def test_a_switch_takes_each_documented_word(word, monkeypatch):
    monkeypatch.setenv("TOUCHLINE_PREMIER_LEAGUE_FEED", word)
    assert ("switched off" in ask("!status")["text"]) == (word in ("false", "0", "no", "off"))


@pytest.mark.parametrize("line", ["TOUCHLINE_OWNER=me", "TOUCHLINE_CLUBS=Arsenal"])
def test_a_setting_that_cannot_be_used_is_named(line):
    Path(".env").write_text(line)
    has(touchline("ask", "!club", code=1).output, line.partition("=")[0])


@pytest.mark.skipif(sys.platform != "linux", reason="the folder differs by system")
def test_the_default_data_folder_has_not_moved(tmp_path, monkeypatch):
    monkeypatch.delenv("TOUCHLINE_HOME")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    ask("!club Arsenal")
    assert (tmp_path / ".local/share/touchline/users.db").is_file()


@pytest.mark.parametrize(("is_listed", "answer"), [(False, "not allowed"), (True, "history")])
async def test_the_host_names_the_owner_and_the_servers_that_may_retrain(
    guild, is_listed, answer, monkeypatch
):
    async def ends_with(words, message, member):
        await guild.say(message, by=member)
        await guild.until(lambda: words in words_of(guild.channel.last_message))

    monkeypatch.setenv("TOUCHLINE_OWNER", str(guild.fan.id))
    monkeypatch.setenv("TOUCHLINE_RETRAIN_SERVERS", f"1,{guild.server.id if is_listed else 2}")
    await guild.stop()
    guild.bot = Guild().bot  # `restart` would put the tests' usual owner back.
    await guild.env.restart_bot(guild.bot)
    await ends_with("only for", "!rollback", guild.owner)
    await ends_with("starter", "!rollback", guild.fan)
    await ends_with(answer, "!retrain", guild.admin)


def test_the_makefile_has_the_documented_targets():
    makefile = (ROOT / "Makefile").read_text()
    assert {"demo", "test", "run", "bench", "starter"} <= set(re.findall(r"(?m)^(\w+):", makefile))
    assert "$(PARTS)" in makefile


def run_module(name, *arguments, monkeypatch):
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    monkeypatch.delitem(sys.modules, name, raising=False)
    with pytest.raises(SystemExit) as ending:
        runpy.run_module(name, run_name="__main__")
    assert ending.value.code == 0


def test_the_check_of_simulated_seasons_runs_as_a_module(invented_warehouse, monkeypatch, capsys):
    run_module("training.evaluation.seasons", invented_warehouse, monkeypatch=monkeypatch)
    has(capsys.readouterr().out, "Opening day", "Halfway")


def test_the_benchmarks_are_where_they_were(monkeypatch, capsys):
    run_module("benchmarks", "--help", monkeypatch=monkeypatch)
    has(capsys.readouterr().out, "forecasts", "start", "quick")
    assert find_spec("benchmarks.peer_boruta")  # Running it takes an optional package.
