"""Reads which World Cup, and which team, a message asks about."""

import re
from dataclasses import dataclass

from bot.messages.errors import RefusalError, UsageError
from bot.messages.markup import listed
from bot.messages.reply import Choice
from inference.nations.ratings import Nations

YEAR = re.compile(r"['’]?(?<![0-9])([0-9]{4}|[0-9]{2})(?![0-9])")
FILLERS = re.compile(
    r"(?i)\b(?:in|at|for|the|world\s*cup|chances?|odds|favou?rites?|winners?|who\s+won|please)\b"
    r"|['’]s\b|[,:?!\[\]()]"
)
CENTURY = 2000


@dataclass(frozen=True, slots=True)
class Question:
    year: int
    team: str | None


def read_question(text: str, nations: Nations) -> Question:
    """With no year, it is the latest World Cup, or the latest that the team played in."""
    typed_years = set(YEAR.findall(text))
    if len(typed_years) > 1:
        raise UsageError("I can look at one World Cup at a time.")
    typed_team = " ".join(FILLERS.sub(" ", YEAR.sub(" ", text)).split())
    team = nations.find(typed_team) if typed_team else None
    years = nations.years_of(team)
    if not years:
        raise RefusalError(
            f"{team} played in none of the World Cups that I have: {_all_years(nations)}.",
            year_choices(list(nations.world_cups)),
        )
    if not typed_years:
        return Question(years[-1], team)
    typed_year = typed_years.pop()
    year = int(typed_year) + (CENTURY if len(typed_year) == 2 else 0)
    if year not in nations.world_cups:
        message = f"I have no World Cup for “{typed_year}”, only {_all_years(nations)}."
        raise RefusalError(message, year_choices(years, team))
    if year not in years:
        played = listed([str(each) for each in years])
        message = f"{team} weren’t at the {year} World Cup. I have them in {played}."
        raise RefusalError(message, year_choices(years, team))
    return Question(year, team)


def year_choices(years: list[int], team: str | None = None) -> list[Choice]:
    return [Choice(str(year), f"worldcup {year} {team or ''}".strip()) for year in years]


def _all_years(nations: Nations) -> str:
    return listed([str(year) for year in nations.world_cups])
