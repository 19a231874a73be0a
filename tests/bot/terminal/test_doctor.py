"""`touchline doctor` finds each fault and says how to fix it."""

import base64
import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import discord
import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.support.cups import Tie, write_feed_ties
from tests.support.league import League

APPLICATION = 123456789012345678
TOKEN = base64.b64encode(str(APPLICATION).encode()).decode() + ".invented.secret"
USER = {"id": APPLICATION, "username": "Touchline", "discriminator": "0", "avatar": None}
CONTENT_INTENT = 1 << 19


class Discord(BaseHTTPRequestHandler):
    """The two addresses that logging in asks for."""

    def do_GET(self):
        is_known = self.headers["Authorization"] == f"Bot {TOKEN}"
        application = dict.fromkeys(["icon", "description", "verify_key", "bot_public"])
        application |= {"id": APPLICATION, "name": "Touchline", "owner": USER}
        application |= {"bot_require_code_grant": False, "flags": self.server.flags}
        body = json.dumps(USER if "users" in self.path else application).encode()
        self.send_response(200 if is_known else 401)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def portal(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Discord) as server:
        server.flags = CONTENT_INTENT
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("TOUCHLINE_MIRROR", str(tmp_path))
        monkeypatch.delenv("TOUCHLINE_OFFLINE")
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def token(isolated, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)


def doctor(code):
    result = CliRunner().invoke(app, ["doctor"], catch_exceptions=False)
    assert result.exit_code == code, result.output
    assert "secret" not in result.output.replace("client secret", "")
    return " ".join(result.output.split())


def test_offline_it_skips_with_a_reason_and_still_gives_the_link():
    report = doctor(0)
    assert "skipped Sources: Touchline is offline" in report
    assert "skipped Intent: TOUCHLINE_OFFLINE is set" in report
    assert f"client_id={APPLICATION}&scope=bot+applications.commands&permissions=" in report


def test_the_token_the_intent_and_the_sources(portal, monkeypatch, tmp_path):
    results = tmp_path / "www.football-data.co.uk/mmz4281/2526/E0.csv"
    results.parent.mkdir(parents=True)
    results.write_text("Div,Date\n")
    monkeypatch.setenv("TOUCHLINE_NOW", "2026-09-01")
    report = doctor(1)
    assert "ok Token: Discord knows it as Touchline. ok Intent" in report
    assert "ok football-data.co.uk" in report
    assert "FAILED FPL-Core-Insights" in report
    assert "was not found. Check TOUCHLINE_MIRROR" in report
    portal.flags = 0
    assert "warning Intent: Message Content Intent is off, so only slash" in doctor(1)
    monkeypatch.setenv("DISCORD_TOKEN", "wrong")
    assert "FAILED Token: Discord refused DISCORD_TOKEN" in doctor(1)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("DISCORD_TOKEN", "", "Put DISCORD_TOKEN in .env"),
        ("DISCORD_TOKEN", "abcdefgh", "not a bot’s token"),
        ("TOUCHLINE_CLUB", "Qwerty", "Change TOUCHLINE_CLUB"),
        ("TOUCHLINE_OWNER", "me", "TOUCHLINE_OWNER cannot be “me”"),
        ("TOUCHLINE_MIRROR", "nowhere", "which is not a folder"),
        ("TOUCHLINE_HOME", "file/home", "Set TOUCHLINE_HOME"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, tmp_path, name, value, words):
    (tmp_path / "file").touch()
    monkeypatch.setenv(name, value)
    assert words in doctor(1)


@pytest.mark.parametrize(
    ("name", "content", "code", "words"),
    [
        ("users.db", "rubbish" * 99, 1, "Restore it from a backup"),
        ("warehouse.db", "rubbish" * 99, 0, "is damaged"),
        ("current.json", "{", 1, "Run `touchline sync`"),
        (
            "current.json",
            '{"format_version": 2, "content": {"present": "a\\u0000.json.gz"}}',
            1,
            "Run `touchline sync`",
        ),
        ("current.json", '{"format_version": 99, "content": 1}', 1, "Upgrade Touchline"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(tmp_path, name, content, code, words):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / name).write_text(content)
    assert words in doctor(code)
    assert (tmp_path / "home" / name).read_text() == content


def test_the_feeds_cups_are_read_and_a_surprise_is_only_a_warning(portal, tmp_path, monkeypatch):
    monkeypatch.setenv("TOUCHLINE_NOW", "2027-01-02T09:00Z")
    league = League(seasons=[2025], size=4)
    league.write(tmp_path)
    game = league.top_flight(2025)[0]
    tie = Tie("fa-cup", game.home.club, "Barnet", game.kickoff, sides=game.sides)
    odd = replace(tie, competition="league-cup", feed={"kickoff": "soon"})
    write_feed_ties(tmp_path, 2025, [tie, odd])
    report = doctor(0)
    assert "warning The feed’s cups: League Cup: the feed is not as expected" in report
    assert "Europa League: the feed lists no ties." in report
    assert "Ties read for 2025-26: FA Cup 1." in report


def test_a_console_without_curly_quotes_gets_plain_ones():
    result = CliRunner(charset="cp437").invoke(app, ["doctor"])
    assert "Users' data: users.db is sound." in result.output
