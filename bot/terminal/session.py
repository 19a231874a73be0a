"""A chat: reads lines until the input ends, and prints the duties' posts in between."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from anyio.from_thread import start_blocking_portal

from bot.messages.outlet import Address
from bot.messages.reply import Reply
from bot.messages.request import TERMINAL_ID
from bot.rota import Rota
from bot.terminal.conversation import Conversation

FAREWELLS = {"quit", "exit"}
GREETING = "Try !predict vs Everton, or !help. Type a number to pick a choice, or quit to leave."


class TerminalOutlet:
    owner = Address(TERMINAL_ID, is_member=True)

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    def serves(self, address: Address) -> bool:
        return address.id == TERMINAL_ID

    async def send(
        self, address: Address, reply: Reply, *, ping: Sequence[int] = (), nonce: str | None = None
    ) -> None:
        self._conversation.display.show(reply)
        self._conversation.choices = reply.choices or self._conversation.choices

    async def has_posted(self, address: Address, title: str, since: datetime) -> bool:
        return False  # What an earlier chat printed is gone.


def converse(conversation: Conversation) -> None:
    """The duties get an event loop in another thread, so that they tick while we wait for input."""
    is_live = sys.stdin.isatty() and not conversation.display.as_json
    if is_live:
        print(GREETING)
    rota = Rota(conversation.services, TerminalOutlet(conversation), in_chat=True)
    with start_blocking_portal() as loop:
        loop.call(rota.start)
        try:
            loop.call(rota.tick)
            for line in _lines("\n> " if is_live else ""):
                conversation.say(line)
                loop.call(rota.tick)
        finally:
            loop.call(rota.stop)


def _lines(prompt: str) -> Iterator[str]:
    with suppress(EOFError):
        while (line := input(prompt).strip()).lower().lstrip("!/") not in FAREWELLS:
            if line:
                yield line
