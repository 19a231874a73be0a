"""The `touchline` command line: each module here offers a function named after itself."""

import os
from collections.abc import Callable
from functools import wraps

import typer

from bot.discovery import modules_of
from inference.errors import TouchlineError

FAILURE = 1

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # Its tracebacks can show local variables, such as the token.
)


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


for _module in modules_of(__name__):
    _name = _module.__name__.rpartition(".")[2]
    app.command(_name)(_explaining_errors(getattr(_module, _name)))
