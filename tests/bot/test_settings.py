"""Settings, from the environment and from `.env` as people save it."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from bot.settings import SettingsError, load_settings, variable_names

ROOT = Path(__file__).parents[2]
ENV = """# Café set-up
DISCORD_TOKEN = "not.a.token"
TOUCHLINE_CLUB=Nott’m Forest
TOUCHLINE_MIRROR=C:\\Users\\Zoë\\new
export TOUCHLINE_RETRAIN_SERVERS=11, 22;33
TOUCHLINE_OWNER=
touchline_premier_league_feed=off  # For now
SOMETHING_ELSE=1
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_env_file_reads_the_same_however_it_was_saved(encoding, newline):
    Path(".env").write_text(ENV, encoding, newline=newline)
    settings = load_settings()
    assert settings.token.get_secret_value() == "not.a.token"
    assert (settings.club, settings.mirror) == ("Nott’m Forest", "C:\\Users\\Zoë\\new")
    assert (settings.retrain_servers, settings.owner) == ({11, 22, 33}, None)
    assert not settings.premier_league_feed
    assert "not.a.token" not in repr(settings)


def test_the_environment_comes_before_the_file(monkeypatch):
    Path(".env").write_text("TOUCHLINE_CLUB=Fulham\nDISCORD_TOKEN=file")
    monkeypatch.setenv("TOUCHLINE_CLUB", "Leeds")
    monkeypatch.setenv("DISCORD_TOKEN", "environment")
    settings = load_settings()
    assert (settings.club, settings.token.get_secret_value()) == ("Leeds", "environment")


@pytest.mark.parametrize(
    "line",
    [
        "TOUCHLINE_OWNER=me",
        "TOUCHLINE_NOW=01/02/2027",
        "TOUCHLINE_RETRAIN_SERVERS=1,x",
        "TOUCHLINE_CULB=Leeds",
        'TOUCHLINE_MIRROR="C:\\touchline"',
    ],
)
def test_an_unusable_line_is_named(line):
    Path(".env").write_text(line)
    with pytest.raises(SettingsError, match=line.split("=")[0]):
        load_settings()


@pytest.mark.parametrize(
    "line",
    [
        "TOUCHLINE_RETRAIN_SERVERS: 111",
        "TOUCHLINE_RETRAIN_SERVERS 111",
        "TOUCHLINE_RETRAIN_SERVERS:=111",
        "TOUCHLINE_RETRAIN_SERVERS",
        'TOUCHLINE_RETRAIN_SERVERS="111',
        "TOUCHLINE-RETRAIN-SERVERS=111",
        "set TOUCHLINE_RETRAIN_SERVERS=111",
        "$env:TOUCHLINE_RETRAIN_SERVERS=111",
        "DISCORD_TOKEN: 111.secret",
        "111.secret",
    ],
)
def test_a_line_that_would_be_passed_over_stops_the_command(line):
    Path(".env").write_text(f"# Mine\nTOUCHLINE_CLUB=Leeds\n\n{line}\n")
    with pytest.raises(SettingsError, match=r"Line 4 of \.env") as refusal:
        load_settings()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "written", ["2026-08-22T12:00Z", "2026-08-22 12:00", "2026-08-22T13:00+01:00"]
)
def test_the_clock_starts_where_it_is_set(monkeypatch, written):
    monkeypatch.setenv("TOUCHLINE_NOW", written)
    now = load_settings().clock()()
    assert now.tzinfo is UTC
    assert timedelta() <= now - datetime(2026, 8, 22, 12, tzinfo=UTC) < timedelta(minutes=10)


@pytest.mark.parametrize("page", [".env.example", "docs/hosting.md"])
def test_every_setting_is_documented(page):
    text = (ROOT / page).read_text("utf-8")
    assert [name for name in variable_names() if name not in text] == []
