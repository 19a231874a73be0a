"""Answers typed lines, remembering the choices last offered; a chat also prints posts when due."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from anyio.from_thread import start_blocking_portal

from bot.app import App
from bot.core.command import REMARK
from bot.core.errors import RefusalError, explain
from bot.core.outlet import Address
from bot.core.reply import Call, Form, Reply
from bot.core.request import TERMINAL, TERMINAL_ID, Attachment, check_attachment_size
from bot.jobs.scheduler import Scheduler
from bot.terminal.display import ALL_CHOICES, Display, numbered_choices

FAREWELLS = {"quit", "exit"}
GREETING = "Ask “who wins Arsenal v Chelsea?”, or try !help. A number picks a choice; quit leaves."


class Conversation:
    def __init__(self, app: App, display: Display) -> None:
        self.app = app
        self.display = display
        self.offer = Reply()  # The last reply that had choices.
        self._earlier: Call | None = None  # What a line that names no command follows on from.
        self._form: Form | None = None  # The next line fills it in, unless it is a command.

    def say(self, line: str, file: Path | None = None) -> Reply:
        """Shows the answer to a message, or to the number of one of the last reply's choices."""
        try:
            reply = self._answer(line.strip(), file)
        except RefusalError as error:
            reply = explain(error)
        reply = self.display.play(reply)
        self.offer, self._form = reply if reply.choices else self.offer, reply.form
        self._earlier = reply.follow_up if reply.ok else self._earlier
        return reply

    def _answer(self, line: str, file: Path | None) -> Reply:
        prefix = self.app.preferences.of_server(TERMINAL_ID).prefix
        commands = self.app.commands
        call = self._chosen(line) if line.isdecimal() else commands.read_addressed(line, prefix)
        if call.command == REMARK and self._form:
            call = _filled_in(self._form, line)
        if file and (call.command == REMARK or not commands[call.command].takes_file):
            raise RefusalError(f"`{prefix}{call.command or line.split()[0]}` does not read a file.")
        earlier = self._earlier if call.command == REMARK else None
        return self.app.router.answer(call, TERMINAL, _attach(file) if file else None, earlier)

    def _chosen(self, number: str) -> Call:
        calls = {str(place): choice.call for place, choice in enumerate(self.offer.choices, 1)}
        if number not in calls:
            raise RefusalError(f"There is no choice “{number}” to pick.")
        return calls[number]


def _filled_in(form: Form, line: str) -> Call:
    """Commas part the boxes."""
    entries = line.split(",", len(form.boxes) - 1)
    typed = {box.option: entry for box, entry in zip(form.boxes, entries, strict=False)}
    return replace(form.call, options={**form.call.options, **typed})


def _attach(file: Path) -> Attachment:
    try:
        check_attachment_size(file.name, file.stat().st_size)
        return Attachment(file.name, file.read_bytes())
    except OSError as error:
        raise RefusalError(f"I could not read “{file}”: {error.strerror}.") from error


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
        if reply.choices:
            self._conversation.offer = reply

    async def edit(
        self, address: Address, message: int, reply: Reply, *, keeps_picture: bool = False
    ) -> None:
        await self.send(address, reply)

    async def start_thread(self, address: Address, message: int, name: str) -> int:
        return address.id

    async def find(self, address: Address, title: str, since: datetime) -> list[int]:
        return []  # What an earlier chat printed is gone.


def converse(conversation: Conversation) -> None:
    """The jobs get an event loop in another thread, so that they run while we wait for input."""
    is_live = sys.stdin.isatty() and not conversation.display.as_json
    if is_live:
        print(GREETING)
    scheduler = Scheduler(conversation.app.matchday_jobs(TerminalOutlet(conversation)))
    with start_blocking_portal() as loop:
        loop.call(scheduler.start)
        try:
            loop.call(scheduler.run_now)
            for line in _lines("\n> " if is_live else ""):
                if line == ALL_CHOICES and not conversation.display.as_json:
                    print(numbered_choices(conversation.offer, is_whole=True), flush=True)
                    continue
                conversation.say(line)
                loop.call(scheduler.run_now)
        finally:
            loop.call(scheduler.stop)


def _lines(prompt: str) -> Iterator[str]:
    with suppress(EOFError):
        while (line := input(prompt).strip()).lower().lstrip("!/") not in FAREWELLS:
            if line:
                yield line
