"""Answers typed lines, remembering the choices that were last offered."""

from collections.abc import Sequence
from pathlib import Path

from bot.messages.errors import RefusalError
from bot.messages.failures import explain
from bot.messages.reply import Choice, Reply
from bot.messages.request import TERMINAL, TERMINAL_ID, Attachment, check_attachment_size
from bot.messages.router import Router, not_a_command, read_call
from bot.services import Services
from bot.terminal.display import Display


class Conversation:
    def __init__(self, services: Services, display: Display) -> None:
        self.services = services
        self.display = display
        self.choices: Sequence[Choice] = ()
        self._router = Router(services)

    def say(self, line: str, file: Path | None = None) -> Reply:
        """Shows the answer to a message, or to the number of one of the last reply's choices."""
        try:
            reply = self._answer(line.strip(), file)
        except RefusalError as error:
            reply = explain(error)
        reply = self.display.play(reply)
        self.choices = reply.choices or self.choices
        return reply

    def _answer(self, line: str, file: Path | None) -> Reply:
        prefix = self.services.preferences.of_server(TERMINAL_ID).prefix
        message = self._chosen(line) if line.isdecimal() else line
        call = read_call(message.removeprefix(prefix)) or read_call(message.lstrip("!/") or "help")
        if call is None:
            return not_a_command(message.removeprefix(prefix), prefix)
        if file and not call.command.takes_file:
            raise RefusalError(f"`{prefix}{call.command.name}` does not read a file.")
        return self._router.answer(call, TERMINAL, _attach(file) if file else None)

    def _chosen(self, number: str) -> str:
        messages = {str(place): choice.message for place, choice in enumerate(self.choices, 1)}
        if number not in messages:
            raise RefusalError(f"There is no choice “{number}” to pick.")
        return messages[number]


def _attach(file: Path) -> Attachment:
    try:
        check_attachment_size(file.name, file.stat().st_size)
        return Attachment(file.name, file.read_bytes())
    except OSError as error:
        raise RefusalError(f"I could not read “{file}”: {error.strerror}.") from error
