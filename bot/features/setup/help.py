"""`!help`: teaches by example."""

from collections.abc import Mapping

from bot.core.command import Command, Option, Section, all_commands, commands_by_word
from bot.core.markup import listed
from bot.core.reply import Choice, Field, Menu, Reply
from bot.core.request import RANK_NAMES, Rank, Request
from bot.core.router import not_a_command

OPENING = "predict vs Everton"
MENU_LENGTH = 25


def show_help(request: Request) -> Reply:
    if request.text.lower() in ("", "me", "all"):
        return _overview(request)
    word = request.text.split()[0].removeprefix(request.prefix).lstrip("!/").lower()
    if word not in commands_by_word():
        return not_a_command(word, request.prefix)
    return _about(commands_by_word()[word], request.prefix)


def _overview(request: Request) -> Reply:
    prefix = request.prefix
    usable = [command for command in all_commands() if command.rank <= request.origin.rank]
    usable.sort(key=lambda command: (list(Section).index(command.section), _is_minor(command)))
    fields = [
        Field(section, "\n".join(lines))
        for section in Section
        if (lines := [_line(each, prefix) for each in usable if each.section is section])
    ]
    choices = [Choice(f"{prefix}{each.name}", f"help {each.name}") for each in usable]
    return Reply(
        "I forecast Premier League matches: who starts, how they play and who wins. "
        f"Start with `{prefix}{OPENING}`, and type as you would to a friend: "
        "nicknames and slips are fine.",
        title="Touchline",
        fields=fields,
        footer=f"{prefix}help predict tells you more, as for any command. "
        "All work as slash commands, and after a mention.",
        data={"commands": [command.name for command in usable]},
        buttons=[Choice("Try a forecast", OPENING)],
        menus=[
            Menu("More about", choices[start : start + MENU_LENGTH])
            for start in range(0, len(choices), MENU_LENGTH)
        ],
    )


def _is_minor(command: Command) -> bool:
    return command.name != OPENING.split()[0]


def _line(command: Command, prefix: str) -> str:
    example = command.examples[0] if command.examples else command.name
    return f"`{prefix}{example}` – {command.summary}"


def _about(command: Command, prefix: str) -> Reply:
    examples = "\n".join(f"`{prefix}{example}`" for example in command.examples)
    notes = []
    if command.aliases:
        notes.append(f"Also {listed([prefix + alias for alias in command.aliases])}.")
    if command.rank > Rank.ANYONE:
        notes.append(f"Only for {RANK_NAMES[command.rank]}.")
    if command.cooldown:
        notes.append(f"At most {command.cooldown.uses} in {command.cooldown.seconds:g} seconds.")
    details = command.details.replace("`!", f"`{prefix}")
    return Reply(
        f"{command.summary}\n`{command.syntax(prefix)}`\n\n{details}".strip(),
        title=f"{prefix}{command.name}",
        fields=[Field("Examples", examples)] if examples else [],
        footer=" ".join(notes),
        data={"command": command.name, "examples": list(command.examples)},
    )


def _complete(request: Request, options: Mapping[str, str]) -> list[str]:
    return [command.name for command in all_commands() if request.text.lower() in command.name]


HELP = Command(
    "help",
    show_help,
    Section.SETUP,
    "What I can do, or more about one command.",
    usage="[command]",
    examples=["help predict", "help"],
    aliases=["commands"],
    options=[Option("command", "The command to explain", complete=_complete)],
    private=True,
)
