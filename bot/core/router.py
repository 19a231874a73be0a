"""Takes a call to its command, and always comes back with a reply."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Protocol

from cachetools import LRUCache

from bot.core.command import Command, CommandTable, Cooldown
from bot.core.errors import RefusalError, UsageError, error_markdown, explain
from bot.core.live import LiveScores
from bot.core.markup import duration, printable
from bot.core.reply import Call, Choice, Reply
from bot.core.request import Attachment, Origin, Rank, Request, TypedText
from bot.core.serving import ServingModel, staleness_warning
from bot.settings import Clock
from bot.store.preferences import Preferences
from inference.errors import AmbiguousNameError, TouchlineError

REMEMBERED = 10_000  # Pairs of member and command, for cooldowns.


class Understood(Protocol):
    """A message whose command is known, though a name in it may yet be in doubt."""

    @property
    def command(self) -> str: ...

    def call(self) -> Call: ...


class Router:
    def __init__(
        self,
        commands: CommandTable,
        understand: Callable[[Request], Understood],
        models: ServingModel,
        live: LiveScores,
        preferences: Preferences,
        clock: Clock,
        default_club: str,
    ) -> None:
        self.commands = commands
        self.understand = understand
        self._models = models
        self._live = live
        self._preferences = preferences
        self._clock = clock
        self._default_club = default_club
        self._cooldowns = Cooldowns()

    def request(self, call: Call, origin: Origin, attachment: Attachment | None = None) -> Request:
        options = {
            name: printable(value).strip() if isinstance(value, str) else value
            for name, value in call.options.items()
        }
        return Request(
            call.command and self.commands[call.command].name,
            printable(call.text).strip(),
            {name: value for name, value in options.items() if value != ""},
            origin,
            self._clock(),
            attachment,
            self._models,
            self._live,
            self._preferences,
            self._default_club,
        )

    def answer(
        self,
        call: Call,
        origin: Origin,
        attachment: Attachment | None = None,
        earlier: Call | None = None,
    ) -> Reply:
        """Runs the command in this thread, which must not be the event loop's.

        A remark that no command answers gets a reply that names no command.
        """
        request = replace(self.request(call, origin, attachment), earlier=earlier)
        try:
            meaning = self.understand(request)
            command = self.commands[meaning.command]
        except Exception as error:
            return replace(explain(error), command=request.command)
        try:
            request.require(command.rank)
            request = self.request(meaning.call(), origin, attachment)
            reply = self._run(command, request)
        except Exception as error:
            reply = self._explain(command, request, error)
        return replace(reply, command=command.name, subject={**request.options, **reply.subject})

    def _run(self, command: Command, request: Request) -> Reply:
        with self._cooldowns.using(command.cooldown, request):
            reply = command.run(request)
        buttons = [each for each in reply.buttons if self._is_offered(each, request)]
        if len(buttons) < len(reply.buttons):
            reply = replace(reply, buttons=buttons)
        if reply.rests_on_results and (
            warning := staleness_warning(request.predictor, request.now)
        ):
            return replace(reply, text=f"{warning}\n{reply.text}".strip())
        return reply

    def _explain(self, command: Command, request: Request, error: Exception) -> Reply:
        """As `explain`, adding buttons to a question and an example to a misunderstanding."""
        if isinstance(error, AmbiguousNameError):
            choices = [self._typed(each, request) for each in _candidates(request, error)]
            return explain(RefusalError(str(error), choices))
        if isinstance(error, UsageError):
            lines = [error_markdown(str(error)), f"Usage: `{command.syntax(request.prefix)}`"]
            lines += [f"For example: `{request.prefix}{each}`" for each in command.examples[:1]]
            return Reply("\n".join(lines), ok=False)
        return explain(error)

    def _typed(self, choice: Choice, request: Request) -> Choice:
        """With its words turned into values, unless they hold another doubt."""
        words = choice.call
        asked = replace(request, text=words.text, options=words.options)
        with suppress(TouchlineError):
            return replace(choice, call=self.understand(asked).call(), words=words.text)
        return choice

    def _is_offered(self, button: Choice, request: Request) -> bool:
        name = button.call.command
        return name in self.commands and self.commands[name].is_offered(request)


class Cooldowns:
    """Limits how often one member can have a heavy command run."""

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


def _candidates(request: Request, error: AmbiguousNameError) -> list[Choice]:
    """The request again for each candidate, with just the words that were in doubt changed."""
    for option, text in (request.options or {"": request.text}).items():
        if isinstance(text, str) and (span := _place_of(error.typed, text)):
            calls = {
                name: Call(request.command, options={**request.options, option: changed})
                if option
                else Call(request.command, changed)
                for name in error.candidates
                for changed in [text[: span[0]] + name + text[span[1] :]]
            }
            return [Choice(name, call) for name, call in calls.items()]
    return []


def _place_of(doubt: str, text: str) -> tuple[int, int] | None:
    if isinstance(doubt, TypedText) and text.startswith(doubt, doubt.start):
        return doubt.start, doubt.start + len(doubt)
    found = re.search(rf"(?<!\w){re.escape(doubt)}(?!\w)", text, re.IGNORECASE)
    return found.span() if found else None
