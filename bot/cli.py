"""The `touchline` command line. Each command imports what it needs, so that `--help` is instant."""

import codecs
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from anyascii import anyascii
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn

from bot.terminal.training_commands import evaluate, learn, paper, train
from inference.errors import TouchlineError

if TYPE_CHECKING:
    from bot.terminal.conversation import Conversation
    from training.warehouse.sync import SourceReport


FAILURE = 1

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # Its tracebacks can show local variables, such as the token.
)

AsJson = Annotated[bool, typer.Option("--json", help="Print each reply as one line of JSON.")]
Folder = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", help="Where to save pictures, if not in the data folder."),
]

DECLINED = 2

COLOURS = {"ok": "green", "warning": "yellow", "FAILED": "red"}
INDENT = 9


def _explaining_errors(subcommand: Callable[..., None]) -> Callable[..., None]:
    @wraps(subcommand)
    def explained(**options: object) -> None:
        try:
            subcommand(**options)
        except TouchlineError as error:
            typer.echo(str(error), err=True)
            raise typer.Exit(FAILURE) from None

    return explained


@app.callback()
def _group() -> None:
    """Premier League forecasts, in Discord or here."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # Our arrays are too small to share out.
    codecs.register_error("anyascii", _nearest_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="anyascii")


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    """For a console whose code page lacks a letter or a curly quote."""
    assert isinstance(error, UnicodeEncodeError)
    return anyascii(error.object[error.start : error.end]), error.end


@contextmanager
def open_conversation(
    as_json: bool, folder: Path | None, *, takes_choices: bool
) -> Iterator["Conversation"]:
    from bot.app import App
    from bot.settings import load_settings
    from bot.terminal.conversation import Conversation
    from bot.terminal.display import Display

    # A pipe on Windows would otherwise use a code page that lacks many players' letters.
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    settings = load_settings()
    with closing(App(settings)) as built:
        pictures = folder or settings.home / "pictures"
        yield Conversation(built, Display(built.clock, pictures, as_json, takes_choices))


def ask(
    message: Annotated[list[str], typer.Argument(help='Such as "!predict vs Everton".')],
    as_json: AsJson = False,
    folder: Folder = None,
    attach: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file to send with the message.")
    ] = None,
) -> None:
    """Answer one message, as in Discord. Exits with 2 for a refusal or a question back."""
    with open_conversation(as_json, folder, takes_choices=False) as conversation:
        reply = conversation.say(" ".join(message), attach)
    if not reply.ok:
        raise typer.Exit(DECLINED)


def chat(as_json: AsJson = False, folder: Folder = None) -> None:
    """Answer messages a line at a time, and print subscribed posts when they are due."""
    from bot.terminal.conversation import converse

    with open_conversation(as_json, folder, takes_choices=True) as conversation:
        converse(conversation)


def run() -> None:
    """Run the Discord bot."""
    # First, as a container's main process ignores any signal for which it has no handler.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        from bot.discord.launch import launch
        from bot.settings import load_settings

        launch(load_settings())


def doctor() -> None:
    """Check the set-up, say how to fix it, and print the invite link."""
    from bot.terminal.doctor import Health, examine

    failures = 0
    for finding in examine():
        mark = typer.style(finding.mark.ljust(INDENT), fg=COLOURS.get(finding.mark))
        typer.echo(f"{mark}{finding.subject}: {finding.text}")
        if finding.fix:
            typer.echo(" " * INDENT + finding.fix)
        failures += finding.mark is Health.FAILED
    if failures:
        typer.echo(f"\n{failures} to fix before `touchline run`.")
        raise typer.Exit(1)
    typer.echo("\nNothing needs fixing.")


def sync(
    live: Annotated[
        bool, typer.Option("--live", help="Fetch only what forecasts need, not what training does.")
    ] = False,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Also ask about old files that should not change.")
    ] = False,
) -> None:
    """Fetch the latest football data and live scores. Exits with 1 if any source failed."""
    from bot.features.live.poller import poll_once
    from bot.settings import load_settings
    from training.fetch import Fetcher
    from training.release.updates import update

    settings = load_settings()
    with Fetcher(settings.mirror, settings.offline) as fetcher, _Bars() as bars:
        done = update(
            settings.home,
            fetcher,
            settings.clock()(),
            feed=settings.premier_league_feed,
            with_history=not live,
            thorough=thorough,
            on_progress=bars.show,
        )
    mended = (f"Mended: {damage}" for damage in done.repairs)
    for line in (*mended, *_outcomes(done.sources)):
        typer.echo(line)
    if settings.premier_league_feed:
        for failure in poll_once(settings):
            typer.echo(failure, err=True)
    for problem in (*done.problems, *done.record.set_aside[1:]):  # A warning names the first.
        typer.echo(problem, err=True)
    if any(source.error for source in done.sources):
        raise typer.Exit(FAILURE)


class _Bars(Progress):
    """One bar for each source, on a terminal only."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()
        super().__init__(*columns, console=console, transient=True, disable=not console.is_terminal)
        self.by_source: dict[str, TaskID] = {}

    def show(self, source: str, share: float) -> None:
        if source not in self.by_source:
            self.by_source[source] = self.add_task(source, total=1)
        self.update(self.by_source[source], completed=share)


def _outcomes(sources: Sequence["SourceReport"]) -> list[str]:
    width = max(len(source.name) for source in sources)
    return [f"{source.name:{width}}  {_outcome(source)}" for source in sources]


def _outcome(source: "SourceReport") -> str:
    if source.error:
        return "partly updated" if source.changed else "failed"
    if not source.published:
        return "nothing published"
    return "updated" if source.changed else "nothing new"


for _command in (ask, chat, doctor, evaluate, learn, paper, run, sync, train):
    app.command()(_explaining_errors(_command))
