"""What `ask` and `chat` share: their options, and how a conversation is opened."""

import io
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bot.terminal.conversation import Conversation

AsJson = Annotated[bool, typer.Option("--json", help="Print each reply as one line of JSON.")]
Folder = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", help="Where to save pictures, if not in the data folder."),
]


@contextmanager
def open_conversation(
    as_json: bool, folder: Path | None, *, takes_choices: bool
) -> Iterator["Conversation"]:
    from bot.services import Services
    from bot.settings import load_settings
    from bot.terminal.conversation import Conversation
    from bot.terminal.display import Display

    # A pipe on Windows would otherwise use a code page that lacks many players' letters.
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    settings = load_settings()
    with closing(Services(settings)) as services:
        pictures = folder or settings.home / "pictures"
        yield Conversation(services, Display(services.clock, pictures, as_json, takes_choices))
