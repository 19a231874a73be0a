"""The one error handler: each failure becomes one reply and one log line."""

import logging
import re

from bot.messages.command import Command
from bot.messages.errors import RefusalError, UsageError
from bot.messages.markup import clip, plain
from bot.messages.reply import Choice, Job, Progress, Reply
from bot.messages.request import Request
from inference.errors import AmbiguousNameError, TouchlineError

log = logging.getLogger(__name__)

QUOTED = re.compile(r"“(.*)”", re.DOTALL)
LONG_QUOTE = re.compile(r"(?<=“)[^”]{81,}")
QUOTE_LENGTH = 80
SURPRISE = "Something went wrong on my side, sorry. It is in the log for whoever runs me."


def explain(error: Exception) -> Reply:
    if not isinstance(error, TouchlineError):
        log.error("A request failed unexpectedly", exc_info=error)
        return Reply(SURPRISE, ok=False)
    log.debug("Declined a request: %r", error)
    buttons = error.choices if isinstance(error, RefusalError) else ()
    return Reply(_as_markdown(str(error)), buttons=buttons, ok=False)


def explain_for(command: Command, request: Request, error: Exception) -> Reply:
    """As `explain`, adding buttons to a question and the usage to a misunderstanding."""
    if isinstance(error, AmbiguousNameError):
        return explain(RefusalError(str(error), _candidates(request, error)))
    if isinstance(error, UsageError):
        lines = [_as_markdown(str(error)), f"Usage: `{command.syntax(request.prefix)}`"]
        lines += [f"For example: `{request.prefix}{each}`" for each in command.examples[:1]]
        return Reply("\n".join(lines), ok=False)
    return explain(error)


def finish(job: Job, progress: Progress) -> Reply:
    """Runs a long job, whose failure is explained like any other."""
    try:
        return job(progress)
    except Exception as error:
        return explain(error)


def _as_markdown(message: str) -> str:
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


def _candidates(request: Request, error: AmbiguousNameError) -> list[Choice]:
    found = re.search(rf"(?<!\w){re.escape(error.typed)}(?!\w)", request.text, re.IGNORECASE)
    if found is None:
        return []
    before, after = request.text[: found.start()], request.text[found.end() :]
    return [Choice(name, f"{request.command} {before}{name}{after}") for name in error.candidates]
