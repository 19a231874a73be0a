"""`touchline doctor`."""

import typer

COLOURS = {"ok": "green", "warning": "yellow", "FAILED": "red"}
INDENT = 9


def doctor() -> None:
    """Check the set-up, say how to fix it, and print the invite link."""
    from bot.doctor.examination import examine
    from bot.doctor.finding import Mark

    failures = 0
    for finding in examine():
        mark = typer.style(finding.mark.ljust(INDENT), fg=COLOURS.get(finding.mark))
        typer.echo(f"{mark}{finding.subject}: {finding.text}")
        if finding.fix:
            typer.echo(" " * INDENT + finding.fix)
        failures += finding.mark is Mark.FAILED
    if failures:
        typer.echo(f"\n{failures} to fix before `touchline run`.")
        raise typer.Exit(1)
    typer.echo("\nNothing needs fixing.")
