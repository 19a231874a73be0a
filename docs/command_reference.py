"""Writes the reference in commands.md from the commands: `python -m docs.command_reference`."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.app import App
from bot.core.command import Command, Section
from bot.core.markup import listed
from bot.core.request import RANK_NAMES, Rank
from bot.settings import Settings

PAGE = Path(__file__).with_name("commands.md")
MARKER = "<!-- The rest is written by `python -m docs.command_reference`. -->\n"
PREFIX = "!"
SECTION_LEADERS = {"predict", "lineup", "simulate", "subscribe", "pick", "help", "status"}
MOST_EXAMPLES = 2
# The message that drew each command's picture, which is images/<command>.png.
GALLERY = {
    "predict": "predict Arsenal vs Chelsea",
    "lineup": "lineup Arsenal",
    "player": "player Saka",
    "scout": "scout Everton",
    "table": "table",
    "tactics": "tactics Liverpool at Man City",
    "simulate": "simulate Tottenham vs Everton seed 1 at once",
    "worldcup": "worldcup 2022",
}
PICTURE_WIDTH = 420


def current_page(commands: Iterable[Command]) -> str:
    """The page's own opening, and then every command."""
    opening = PAGE.read_text("utf-8").partition(MARKER)[0]
    ordered = sorted(commands, key=lambda command: command.name not in SECTION_LEADERS)
    paragraphs = [opening + MARKER.strip()]
    for section in Section:
        paragraphs.append(f"## {section}")
        for command in ordered:
            if command.section is section:
                paragraphs.extend(_entry(command))
    return "\n\n".join(paragraphs) + "\n"


def _entry(command: Command) -> Iterator[str]:
    name = PREFIX + command.name
    yield f"### `{name}`"
    yield " ".join(_opening_sentences(command))
    if command.usage:
        examples = [PREFIX + each for each in command.examples if each != command.name]
        yield "\n".join(["```", command.syntax(PREFIX), *examples[:MOST_EXAMPLES], "```"])
    yield from command.details.splitlines()
    if message := GALLERY.get(command.name):
        source = f"images/{command.name}.png"
        yield f'<img src="{source}" width="{PICTURE_WIDTH}" alt="{PREFIX}{message}">'


def _opening_sentences(command: Command) -> Iterator[str]:
    yield command.summary
    if command.rank > Rank.ANYONE:
        yield f"For {RANK_NAMES[command.rank]}."
    if command.aliases:
        yield f"Also {listed([f'`{PREFIX}{alias}`' for alias in command.aliases])}."


if __name__ == "__main__":
    with TemporaryDirectory() as home, closing(App(Settings(home=Path(home)))) as app:
        PAGE.write_text(current_page(app.commands), "utf-8")
