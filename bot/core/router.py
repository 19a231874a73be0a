"""Takes a message to its command, and always comes back with a reply."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from cachetools import LRUCache

from bot.core.command import Command, Cooldown, commands_by_word
from bot.core.errors import RefusalError, UsageError, error_markdown, explain
from bot.core.markup import duration, printable
from bot.core.reply import Choice, Reply
from bot.core.request import Attachment, Origin, Rank, Request
from bot.services import Services
from inference.errors import AmbiguousNameError, TouchlineError
from inference.football.names import NameIndex

WORD_AND_TEXT = re.compile(r"\s*(\w+(?:-\w+)?)[:,.?!]*(?:\s+(.*))?", re.DOTALL)

REMEMBERED = 10_000  # Pairs of member and command.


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


class Cooldowns:
    def __init__(self) -> None:
        self._expiries: LRUCache[tuple[int, str], list[datetime]] = LRUCache(REMEMBERED)
        self._lock = threading.Lock()

    @contextmanager
    def using(self, cooldown: Cooldown | None, request: Request) -> Iterator[None]:
        """Takes one use, and gives it back if the command raises."""
        if cooldown is None or request.origin.rank is Rank.OWNER:
            yield
            return
        with self._lock:
            expiries = self._expiries.setdefault((request.origin.member, request.command), [])
            expiries[:] = [expiry for expiry in expiries if expiry > request.now]
            if len(expiries) >= cooldown.uses:
                wait = duration(expiries[0] - request.now)
                raise RefusalError(f"That one is hard work. Ask me again in {wait}.")
            expiries.append(request.now + timedelta(seconds=cooldown.seconds))
        try:
            yield
        except Exception:
            with self._lock:
                del expiries[-1:]
            raise


def explain_for(command: Command, request: Request, error: Exception) -> Reply:
    """As `explain`, adding buttons to a question and the usage to a misunderstanding."""
    if isinstance(error, AmbiguousNameError):
        return explain(RefusalError(str(error), _candidates(request, error)))
    if isinstance(error, UsageError):
        lines = [error_markdown(str(error)), f"Usage: `{command.syntax(request.prefix)}`"]
        lines += [f"For example: `{request.prefix}{each}`" for each in command.examples[:1]]
        return Reply("\n".join(lines), ok=False)
    return explain(error)


def _candidates(request: Request, error: AmbiguousNameError) -> list[Choice]:
    found = re.search(rf"(?<!\w){re.escape(error.typed)}(?!\w)", request.text, re.IGNORECASE)
    if found is None:
        return []
    before, after = request.text[: found.start()], request.text[found.end() :]
    return [Choice(name, f"{request.command} {before}{name}{after}") for name in error.candidates]
