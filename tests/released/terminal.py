"""Runs the `touchline` command in this process, and checks what it says."""

import json
from functools import cache
from importlib.metadata import entry_points

from typer.testing import CliRunner


@cache
def _command():
    return entry_points(group="console_scripts")["touchline"].load()


def touchline(*words, code=0, typed=None):
    """The result, which must have that exit code."""
    result = CliRunner().invoke(_command(), list(map(str, words)), typed, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def ask(message, *options, code=0):
    return json.loads(touchline("ask", message, "--json", *options, code=code).stdout)


def has(text, *fragments):
    assert [each for each in fragments if each not in text] == [], text
