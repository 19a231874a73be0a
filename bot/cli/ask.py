"""`touchline ask`."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bot.terminal.opening import AsJson, Folder, open_conversation

DECLINED = 2


def ask(
    message: Annotated[list[str], typer.Argument(help='Such as "!predict vs Everton".')],
    as_json: AsJson = False,
    folder: Folder = None,
    attach: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file to send with the message.")
    ] = None,
) -> None:
    """Answer one message, as in Discord. Exits with 2 for a refusal or a question back."""
    with _uncollected(), open_conversation(as_json, folder, takes_choices=False) as conversation:
        reply = conversation.say(" ".join(message), attach)
    if not reply.ok:
        raise typer.Exit(DECLINED)


@contextmanager
def _uncollected() -> Iterator[None]:
    """One answer leaves little garbage, and hunting for it in torch takes a quarter of the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Spares the hunt at exit too.
        gc.enable()
