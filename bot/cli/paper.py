"""`touchline paper`: reproduce the two papers, and print our figures beside theirs."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Part(StrEnum):
    ROLES = "roles"
    TACTICS = "tactics"
    COMMENTARY = "commentary"
    MATCH = "match"
    NATIONS = "nations"


def paper(
    parts: Annotated[
        list[Part] | None,
        typer.Argument(
            help="Lee & Jung's roles and tactics; the simulator paper's commentary, match and "
            "nations. By default, all five.",
            case_sensitive=False,
            show_default=False,
        ),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="For tactics; the paper has 100.")] = 100,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For roles and tactics.")] = 0,
    out: Annotated[Path, typer.Option(file_okay=False, help="Where to save pictures.")] = Path(),
) -> None:
    """Reproduce the two papers, and print our figures beside theirs."""
    from bot.settings import load_settings
    from bot.terminal.papers import Reproduction

    reproduction = Reproduction(load_settings(), epochs, seed, out)
    runs = {
        Part.ROLES: reproduction.roles,
        Part.TACTICS: reproduction.tactics,
        Part.COMMENTARY: reproduction.commentary,
        Part.MATCH: reproduction.match,
        Part.NATIONS: reproduction.nations,
    }
    for part in dict.fromkeys(parts or Part):
        runs[part]()
