"""`!worldcup`: each team's chances before a World Cup, beside how far it really went."""

from collections.abc import Mapping

from bot.messages.command import Command, Option, Section
from bot.messages.reply import Reply
from bot.messages.request import Request
from inference.nations.formats import FORMATS

YEARS = [str(year) for year in FORMATS]


def world_cup(request: Request) -> Reply:
    from bot.nations.question import read_question
    from bot.nations.reply import world_cup_reply
    from inference.nations.ratings import Nations

    nations = Nations.load()
    return world_cup_reply(read_question(request.text, nations), nations)


def _complete_team(request: Request, options: Mapping[str, str]) -> list[str]:
    from inference.nations.ratings import Nations

    nations = Nations.load()
    entrants = {
        entrant.team
        for year, field in nations.world_cups.items()
        if options.get("year") in (None, "", str(year))
        for entrant in field
    }
    return [team for team in nations.names.suggest(request.text) if team in entrants]


COMMAND = Command(
    "worldcup",
    world_cup,
    Section.SIMULATIONS,
    "Each team’s chances before a World Cup, beside how far it really went.",
    usage="[year] [team]",
    examples=["worldcup 2022", "worldcup 2018 England", "worldcup"],
    details=f"I play any World Cup from {YEARS[0]} to {YEARS[-1]} many times over, under that "
    "year’s rules and with ratings as they stood before it. With no year, you get the latest "
    "one, or the latest that your team played in.",
    aliases=["wc"],
    options=[
        Option("year", "Which World Cup", choices=YEARS),
        Option("team", "One national team", complete=_complete_team),
    ],
)
