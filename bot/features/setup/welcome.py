"""What the bot says on joining a server."""

from collections.abc import Iterable

from bot.core.reply import Menu, Reply, choice


def welcome(clubs: Iterable[str], prefix: str) -> Reply:
    choices = [choice(club, "club", whose="server", club=club) for club in sorted(clubs)]
    lines = (
        "I forecast football matches, follow them live, and run a prediction league.",
        f"Try `{prefix}predict vs Everton` or `{prefix}help`, or mention me and just ask.",
        "",
        "**Managers:** choose this server’s club below, then press once more to have its matches "
        f"posted here. For a club in another league, type `{prefix}club server Barcelona`.",
    )
    return Reply(
        "\n".join(lines),
        title="Hello, I’m Touchline",
        menus=[Menu("This server’s club", choices)],
    )
