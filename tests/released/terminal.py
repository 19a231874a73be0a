"""Runs the `touchline` command in this process, and checks what it says."""

import json
from importlib.metadata import entry_points

from typer.testing import CliRunner


def touchline(*words, code=0, typed=None):
    """The result, which must have that exit code."""
    app = entry_points(group="console_scripts")["touchline"].load()
    result = CliRunner().invoke(app, list(map(str, words)), typed, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def ask(message, *options, code=0):
    return json.loads(touchline("ask", message, "--json", *options, code=code).stdout)


def has(text, *fragments):
    assert [each for each in fragments if each not in text] == [], text
