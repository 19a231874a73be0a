"""The ways in which a command declines; users' text in their messages goes in “curly quotes”."""

from collections.abc import Sequence

from bot.messages.reply import Choice
from inference.errors import TouchlineError


class RefusalError(TouchlineError):
    """A request that is understood but declined, perhaps with buttons for what to ask instead."""

    def __init__(self, message: str, choices: Sequence[Choice] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


class UsageError(TouchlineError):
    """A request that is not understood; the reply adds the command's usage and an example."""
