"""The ways in which a command declines, and the one handler that turns a failure into a reply.

Users' text in an error's message goes in “curly quotes”, which keep it from being read as Markdown.
"""

import logging
import re
from collections.abc import Sequence

from bot.core.markup import clip, plain
from bot.core.reply import Choice, LongTask, Progress, Reply
from inference.errors import BundleError, TouchlineError

log = logging.getLogger(__name__)

QUOTED = re.compile(r"“(.*)”", re.DOTALL)
LONG_QUOTE = re.compile(r"(?<=“)[^”]{81,}")
QUOTE_LENGTH = 80
MODEL_FILES = "My model files need attention. Whoever runs me can see why with `touchline doctor`."
SURPRISE = "Something went wrong on my side, sorry. It is in the log for whoever runs me."


class RefusalError(TouchlineError):
    """A request that is understood but declined, perhaps with buttons for what to ask instead."""

    def __init__(self, message: str, choices: Sequence[Choice] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


class UsageError(TouchlineError):
    """A request that is not understood; the reply adds the command's usage and an example."""


def explain(error: Exception) -> Reply:
    if not isinstance(error, TouchlineError):
        log.error("A request failed unexpectedly", exc_info=error)
        return Reply(SURPRISE, ok=False)
    if isinstance(error, BundleError):  # Its message names the host's files.
        log.error("%s", error)
        return Reply(MODEL_FILES, ok=False)
    log.debug("Declined a request: %r", error)
    buttons = error.choices if isinstance(error, RefusalError) else ()
    return Reply(error_markdown(str(error)), buttons=buttons, ok=False)


def finish(job: LongTask, progress: Progress) -> Reply:
    """Runs a long job, whose failure is explained like any other."""
    try:
        return job(progress)
    except Exception as error:
        return explain(error)


def error_markdown(message: str) -> str:
    """Our own `code` is kept; from the first quotation mark to the last, nothing is."""
    message = LONG_QUOTE.sub(lambda quote: clip(quote[0], QUOTE_LENGTH), message)
    before, *rest = QUOTED.split(message)
    if not rest:
        return _keeping_code(before)
    quoted, after = rest
    return f"{_keeping_code(before)}“{plain(quoted)}”{_keeping_code(after)}"


def _keeping_code(text: str) -> str:
    parts = re.split(r"(`[^`\n]+`)", text)
    return "".join(part if place % 2 else plain(part) for place, part in enumerate(parts))
