"""The manual keeps up with the code: its commands, links, paths and Python."""

import re
from pathlib import Path

import pytest

from docs.command_reference import PAGE, current_page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
LINK = re.compile(r'(?:\]\(|src=")(?!https:)([^)"#]*)#?([^)"]*)')
CODE_PATH = re.compile(r"`((?:bot|inference|training|tests|deploy|\.ci)/[\w/.-]*)`")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_the_command_reference_is_current(talk):
    written = PAGE.read_text("utf-8")
    assert [each.name for each in talk.app.commands if f"# `!{each.name}`" not in written] == []
    assert written == current_page(talk.app.commands), "Run `python -m docs.command_reference`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_path_leads_somewhere(page):
    text = page.read_text("utf-8")
    for path, anchor in LINK.findall(text):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
    assert [path for path in CODE_PATH.findall(text) if not (ROOT / path).exists()] == []


def test_the_model_cards_python_runs(capsys):
    card = (ROOT / "docs" / "model.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", card, re.DOTALL)[1], {})
    printed = capsys.readouterr().out
    assert printed.count("Outcome(win=") == 4
    assert "YELLOW_CARD" in printed
