"""`!help`: teaches by example."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from bot.core.command import Command, CommandTable, Option, Section
from bot.core.errors import RefusalError
from bot.core.limits import CHOICES
from bot.core.markup import listed
from bot.core.reply import Call, Choice, Field, Menu, Reply, choice
from bot.core.request import NO_PREFIX, RANK_NAMES, Rank, Request

EVERYTHING = "all"
# What most people come for.
FIRST_THINGS = {
    "predict vs Everton": "who wins, and the likely score",
    "lineup": "who starts, and who is out",
    "scores": "matches in play, and results",
    "table": "the table, with title and relegation chances",
    "pick 2-1": "call a score, and beat the bot",
}


def show_help(commands: CommandTable, request: Request) -> Reply:
    typed = request.text_of("command").lower()
    word = "".join(typed.split()[:1]).removeprefix(request.prefix).lstrip("!/")
    usable = [command for command in commands if command.rank <= request.origin.rank]
    usable.sort(key=lambda command: list(Section).index(command.section))
    if word == EVERYTHING:
        return _everything(usable, request.prefix)
    if known := commands.word_in(word):
        return _about(commands.command_for(known), request.prefix)
    if word in ("", "me", "please") or " " in typed:
        return _overview(usable, request)
    raise RefusalError(f"I have no command called “{word}”.", [_all_commands()])


def _all_commands() -> Choice:
    return replace(choice("All commands", "help", command=EVERYTHING), private=True)


def _overview(usable: Sequence[Command], request: Request) -> Reply:
    prefix, offered = request.prefix, {each.name for each in usable if each.is_offered(request)}
    lines = [
        f"`{prefix}{example}` – {gives}"
        for example, gives in FIRST_THINGS.items()
        if example.split()[0] in offered
    ]
    lines += [
        "",
        "Or mention me and just ask: “is Saka fit?”, “who do we play next?”",
        f"`{prefix}club Arsenal` tells me who “we” are.",
    ]
    if request.origin.rank >= Rank.MANAGER:
        lines.append(f"`{prefix}subscribe Arsenal` posts their matches here.")
    forecast = Call("predict", options={"opponent": "Everton"})
    return Reply(
        "\n".join(lines),
        title="Touchline",
        footer=NO_PREFIX if request.origin.mention else f"{prefix}help all lists every command.",
        data={"commands": [command.name for command in usable]},
        buttons=[Choice("Try a forecast", forecast, "vs Everton"), _all_commands()],
    )


def _everything(usable: Sequence[Command], prefix: str) -> Reply:
    fields = [
        Field(section, "\n".join(f"`{prefix}{each.name}` – {each.summary}" for each in members))
        for section, members in groupby(usable, key=lambda command: command.section)
    ]
    choices = [choice(f"{prefix}{each.name}", "help", command=each.name) for each in usable]
    return Reply(
        title="All commands",
        fields=fields,
        footer=f"{prefix}help predict tells you more, as for any command.",
        data={"commands": [command.name for command in usable]},
        menus=[
            Menu("More about", choices[start : start + CHOICES])
            for start in range(0, len(choices), CHOICES)
        ],
    )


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
        usage="[command|all]",
        examples=["help predict", "help all", "help"],
        aliases=["commands"],
        options=[
            Option("command", "The command to explain", complete=partial(_complete, commands))
        ],
        private=True,
    )
