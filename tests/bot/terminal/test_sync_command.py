import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.support.layouts import path_of
from tests.support.league import League
from tests.support.warehouse import LEAGUE_NOW
from training.sources import football_data


def run(*options):
    return CliRunner().invoke(app, ["sync", *options])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = League(seasons=range(2022, 2027), size=4).write(tmp_path / "mirror", LEAGUE_NOW)
    monkeypatch.setenv("TOUCHLINE_MIRROR", str(folder))
    monkeypatch.setenv("TOUCHLINE_NOW", LEAGUE_NOW.isoformat())
    return folder


def test_it_says_what_was_new_and_names_what_failed(folder):
    first = run()
    assert (first.exit_code, first.stdout.count("updated")) == (0, 7)
    path_of(folder, football_data.address(2026)).write_text("<html>")
    second = run()
    assert (second.exit_code, second.stdout.count("nothing new")) == (1, 6)
    assert "football-data.co.uk: " in second.stderr and "web page" in second.stderr


def test_live_without_the_feed_leaves_two_sources(folder, monkeypatch):
    monkeypatch.setenv("TOUCHLINE_PREMIER_LEAGUE_FEED", "0")
    assert run("--live").stdout.count("updated") == 2


def test_offline_it_says_so():
    result = run()
    assert result.exit_code == 1
    assert "TOUCHLINE_OFFLINE" in result.stderr
