"""A chat: reads lines until the input ends, and prints the duties' posts in between."""

import asyncio
import sys
import threading
from concurrent.futures import Future
from datetime import datetime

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
        self, address: Address, reply: Reply, *, ping: int | None = None, nonce: str | None = None
    ) -> None:
        self._conversation.display.show(reply)
        self._conversation.choices = reply.choices or self._conversation.choices

    async def has_posted(self, address: Address, title: str, since: datetime) -> bool:
        return False  # What an earlier chat printed is gone.


async def converse(conversation: Conversation) -> None:
    is_live = sys.stdin.isatty() and not conversation.display.as_json
    if is_live:
        print(GREETING)
    rota = Rota(conversation.services, TerminalOutlet(conversation), in_chat=True)
    await rota.start()
    try:
        await rota.tick()
        while (line := await _next_line("\n> " if is_live else "")) is not None:
            if line.lower().lstrip("!/") in FAREWELLS:
                break
            if line:
                conversation.say(line)
                await rota.tick()
    finally:
        await rota.stop()


async def _next_line(prompt: str) -> str | None:
    """Reads in a daemon thread, because an executor's would keep Ctrl-C from ending the chat."""
    line: Future[str | None] = Future()
    line.set_running_or_notify_cancel()

    def read() -> None:
        try:
            line.set_result(input(prompt).strip())
        except EOFError:
            line.set_result(None)
        except Exception as error:
            line.set_exception(error)

    threading.Thread(target=read, daemon=True).start()
    return await asyncio.wrap_future(line)
