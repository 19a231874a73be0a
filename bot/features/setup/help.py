"""`!help`: teaches by example."""

from collections.abc import Mapping
from functools import partial

from bot.core.command import Command, CommandTable, Option, Section
from bot.core.errors import RefusalError
from bot.core.markup import listed
from bot.core.reply import Call, Choice, Field, Menu, Reply, choice
from bot.core.request import NO_PREFIX, RANK_NAMES, Rank, Request

OPENING = "predict vs Everton"
MENU_LENGTH = 25


def show_help(commands: CommandTable, request: Request) -> Reply:
    typed = request.text_of("command")
    if typed.lower() in ("", "me", "all"):
        return _overview(commands, request)
    word = typed.split()[0].removeprefix(request.prefix).lstrip("!/").lower()
    if known := commands.word_in(word):
        return _about(commands.command_for(known), request.prefix)
    if " " in typed:  # As in “help me out”.
        return _overview(commands, request)
    raise RefusalError(f"I have no command called “{word}”.", [choice("Show the commands", "help")])


def _overview(commands: CommandTable, request: Request) -> Reply:
    prefix = request.prefix
    usable = [command for command in commands if command.rank <= request.origin.rank]
    usable.sort(key=lambda command: (list(Section).index(command.section), _is_minor(command)))
    fields = [
        Field(section, "\n".join(lines))
        for section in Section
        if (lines := [_line(each, prefix) for each in usable if each.section is section])
    ]
    choices = [choice(f"{prefix}{each.name}", "help", command=each.name) for each in usable]
    return Reply(
        "I forecast Premier League matches: who starts, how they play and who wins. "
        f"Start with `{prefix}{OPENING}`, and type as you would to a friend: "
        "nicknames and slips are fine.",
        title="Touchline",
        fields=fields,
        footer=f"{prefix}help predict tells you more, as for any command. "
        + (
            NO_PREFIX
            if request.origin.mention
            else "All work as slash commands, and after a mention."
        ),
        data={"commands": [command.name for command in usable]},
        buttons=[
            Choice("Try a forecast", Call("predict", options={"opponent": "Everton"}), "vs Everton")
        ],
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


def _complete(commands: CommandTable, request: Request, options: Mapping[str, str]) -> list[str]:
    return [command.name for command in commands if request.text.lower() in command.name]


def help_command(commands: CommandTable) -> Command:
    return Command(
        "help",
        partial(show_help, commands),
        Section.SETUP,
        "What I can do, or more about one command.",
        usage="[command]",
        examples=["help predict", "help"],
        aliases=["commands"],
        options=[
            Option("command", "The command to explain", complete=partial(_complete, commands))
        ],
        private=True,
    )
