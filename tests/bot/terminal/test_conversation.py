"""`touchline ask` and `touchline chat`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.core.outlet import Address
from bot.core.reply import Reply
from bot.core.request import MAX_ATTACHMENT_BYTES, TERMINAL_ID

pytestmark = pytest.mark.usefixtures("drills")


def touchline(*arguments, typed=None):
    return CliRunner().invoke(app, arguments, input=typed)


@pytest.mark.parametrize(
    ("message", "code"), [("!echo a", 0), ("/echo a", 0), ("echo refuse", 2), ("!nonsense", 2)]
)
def test_exit_codes(message, code):
    result = touchline("ask", message, "--json")
    assert (result.exit_code, json.loads(result.stdout)["ok"]) == (code, code == 0)


def test_a_fault_in_the_set_up_is_one_sentence(monkeypatch):
    monkeypatch.setenv("TOUCHLINE_OWNER", "me")
    result = touchline("ask", "!help")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_a_picture_is_saved_where_asked():
    result = touchline("ask", "!card", "--out", "new/folder")
    assert Path("new/folder/card.png").read_bytes() == b"png"
    assert "card.png" in result.stdout


def test_an_attached_file_is_read_unless_it_is_missing_too_big_or_not_text():
    Path("a.txt").write_text("Groß *scores*", "utf-8-sig")
    Path("big.txt").write_bytes(b"a" * (MAX_ATTACHMENT_BYTES + 1))
    Path("a.png").write_bytes(bytes(range(256)) * 9 + b"\x89")
    assert touchline("ask", "!echo", "--attach", "a.txt").stdout == "Groß *scores*\n"
    for name, cause in {"big.txt": "too big", "no.txt": "not read", "a.png": "text file"}.items():
        result = touchline("ask", "!echo", "--attach", name)
        assert (result.exit_code, cause in result.stdout) == (2, True)


def test_chat_prints_due_posts_and_takes_numbered_choices(drills):
    drills.gate.set()
    drills.due.append((Address(TERMINAL_ID), Reply("A preview")))
    result = touchline(
        "chat", "--json", typed="\ufeff!offer x\r\n\n2\n9\n!film\n!job\nquit\n!echo y\n"
    )
    texts = [json.loads(line)["text"] for line in result.stdout.splitlines()]
    assert texts == [
        "A preview",
        "Pick",
        "x",
        "There is no choice “9” to pick.",
        "full time",
        "done",
    ]
    assert result.stderr == "starting\nhalfway\n"
    assert (drills.events[0], drills.events[-1]) == ("run", "stop")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"torch", "numpy", "discord"}),
        (["ask", "!predict vs Everton"], {"torch", "sklearn", "matplotlib", "discord", "httpx"}),
    ],
)
def test_nothing_heavy_is_imported_without_need(arguments, unwanted):
    script = (
        "import sys; from bot.cli import app; "
        f"assert not app({arguments}, standalone_mode=False); print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert unwanted & set(run.stdout.decode().splitlines()[-1].split()) == set()


def test_a_line_that_names_no_command_follows_on_from_the_last_answer():
    typed = "who wins arsenal v chelsea\nand without rice?\nhi\n!predict vs Everton\n"
    replies = list(map(json.loads, touchline("chat", "--json", typed=typed).stdout.splitlines()))
    assert [each["command"] for each in replies] == ["predict", "predict", None, "predict"]
    assert "Arsenal without Rice" in replies[1]["text"]
    assert replies[1]["data"]["opponent"] == "Chelsea"
    assert replies[3]["data"]["club"] == "Tottenham"


def test_chat_shows_a_few_choices_until_asked_for_all():
    brief, whole = (touchline("chat", typed=f"!help all\n{more}").stdout for more in ("", "?\n"))
    assert "[2] " in brief
    assert ("[9] " in brief, "[9] " in whole) == (False, True)
