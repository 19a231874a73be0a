"""Takes a message to its command, and always comes back with a reply."""

import re
from dataclasses import dataclass

from bot.messages.command import Command, commands_by_word
from bot.messages.cooldowns import Cooldowns
from bot.messages.errors import RefusalError
from bot.messages.failures import explain, explain_for
from bot.messages.markup import printable
from bot.messages.reply import Choice, Reply
from bot.messages.request import Attachment, Origin, Request
from bot.services import Services
from inference.errors import TouchlineError
from inference.names import NameIndex

WORD_AND_TEXT = re.compile(r"\s*(\w+(?:-\w+)?)[:,.?!]*(?:\s+(.*))?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Call:
    command: Command
    text: str


def read_call(message: str) -> Call | None:
    """The command that a message without its prefix asks for, if it is one of ours."""
    found = WORD_AND_TEXT.fullmatch(message)
    command = found and commands_by_word().get(found[1].lower())
    if not found or not command:
        return None
    text = found[2] or ""
    if text.strip().lower() in ("help", "--help"):
        return Call(commands_by_word()["help"], command.name)
    return Call(command, text)


def not_a_command(message: str, prefix: str) -> Reply:
    """The answer to a message that was surely meant for us, but is no command."""
    word, _, text = " ".join(message.split()).partition(" ")
    choices = [Choice("Show the commands", "help")]
    try:
        meant = NameIndex({name: [name] for name in commands_by_word()}, "command").find(word)
    except TouchlineError:
        pass
    else:
        choices.insert(0, Choice(f"{prefix}{meant} {text}".strip(), f"{meant} {text}".strip()))
    advice = f"Try `{prefix}predict vs Everton`, or `{prefix}help` for all that I can do."
    return explain(RefusalError(f"I have no command called “{word}”. {advice}", choices))


class Router:
    def __init__(self, services: Services) -> None:
        self.services = services
        self._cooldowns = Cooldowns()

    def request(self, call: Call, origin: Origin, attachment: Attachment | None = None) -> Request:
        text, now = printable(call.text).strip(), self.services.clock()
        return Request(call.command.name, text, origin, self.services, now, attachment)

    def answer(self, call: Call, origin: Origin, attachment: Attachment | None = None) -> Reply:
        """Runs the command in this thread, which must not be the event loop's."""
        command, request = call.command, self.request(call, origin, attachment)
        try:
            request.require(command.rank)
            with self._cooldowns.using(command.cooldown, request):
                return command.run(request)
        except Exception as error:
            return explain_for(command, request, error)
