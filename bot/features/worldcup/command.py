"""`!worldcup`: each team's chances before a World Cup, beside how far it really went."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bot.core.command import Command, Option, Section
from bot.core.errors import RefusalError, UsageError
from bot.core.markup import listed, ordinal
from bot.core.reply import Choice, Field, Reply, choice
from bot.core.request import Request
from bot.features.worldcup.picture import (
    STAGE_NAMES,
    chance_of,
    draw_world_cup,
    draw_world_cup_team,
)
from inference.nations.ratings import Nations
from inference.nations.rules import FORMATS, Stage
from inference.nations.spellings import with_article
from inference.nations.worldcup import WorldCup, WorldCupProspect, simulate_world_cup

YEARS = [str(year) for year in FORMATS]

YEAR = re.compile(r"['’]?(?<![0-9])([0-9]{4}|[0-9]{2})(?![0-9])")
FILLERS = re.compile(
    r"(?i)\b(?:in|at|for|the|world\s*cup|chances?|odds|favou?rites?|winners?|who\s+won|please)\b"
    r"|['’]s\b|[,:?!\[\]()]"
)
CENTURY = 2000

CONTENDERS = 10  # Nobody is called the 48th favourite.
FINISHES = {
    Stage.GROUP: "Out in the groups",
    Stage.LAST_32: "Out in the last 32",
    Stage.LAST_16: "Out in the last 16",
    Stage.QUARTER_FINAL: "Out in the quarter-finals",
    Stage.SEMI_FINAL: "Out in the semi-finals",
    Stage.FINAL: "Runners-up",
    Stage.CHAMPION: "Champions",
}


@dataclass(frozen=True, slots=True)
class WorldCupQuestion:
    year: int
    team: str | None


def world_cup(learned: Path, request: Request) -> Reply:
    nations = Nations.load(learned)
    return world_cup_reply(read_question(request, nations), nations)


def _complete_team(learned: Path, request: Request, options: Mapping[str, str]) -> list[str]:
    nations = Nations.load(learned)
    entrants = {
        entrant.team
        for year, field in nations.world_cups.items()
        if options.get("year") in (None, "", str(year))
        for entrant in field
    }
    return [team for team in nations.names.suggest(request.text) if team in entrants]


def read_question(request: Request, nations: Nations) -> WorldCupQuestion:
    """With no year, it is the latest World Cup, or the latest that the team played in."""
    if request.options:
        typed_years, typed_team = {request.text_of("year")} - {""}, request.text_of("team")
    else:
        typed_years = set(YEAR.findall(request.text))
        typed_team = " ".join(FILLERS.sub(" ", YEAR.sub(" ", request.text)).split())
    if len(typed_years) > 1:
        raise UsageError("I can look at one World Cup at a time.")
    team = nations.find(typed_team) if typed_team else None
    years = nations.years_of(team)
    if not years:
        raise RefusalError(
            f"{team} played in none of the World Cups that I have: {_all_years(nations)}.",
            year_choices(list(nations.world_cups)),
        )
    if not typed_years:
        return WorldCupQuestion(years[-1], team)
    typed_year = typed_years.pop()
    year = int(typed_year) + (CENTURY if len(typed_year) == 2 else 0)
    if year not in nations.world_cups:
        message = f"I have no World Cup for “{typed_year}”, only {_all_years(nations)}."
        raise RefusalError(message, year_choices(years, team))
    if year not in years:
        played = listed([str(each) for each in years])
        message = f"{team} weren’t at the {year} World Cup. I have them in {played}."
        raise RefusalError(message, year_choices(years, team))
    return WorldCupQuestion(year, team)


def year_choices(years: list[int], team: str | None = None) -> list[Choice]:
    return [choice(str(year), "worldcup", year=year, team=team) for year in years]


def _all_years(nations: Nations) -> str:
    return listed([str(year) for year in nations.world_cups])


def world_cup_reply(question: WorldCupQuestion, nations: Nations) -> Reply:
    cup = simulate_world_cup(nations, question.year)
    years = nations.years_of(question.team)
    others = year_choices([year for year in years if year != cup.year], question.team)
    if question.team:
        return _about_team(cup, cup.prospect(question.team), others)
    return _about_field(cup, others)


def _about_field(cup: WorldCup, other_years: list[Choice]) -> Reply:
    favourite, champion = cup.prospects[0], cup.champion
    chance, fate = _title(favourite), _fate(favourite)
    text = f"**{_subject(favourite)}** were my favourites at **{chance}**, and {fate}."
    if champion is not favourite:
        text += f" **{_subject(champion)}** won it, having started {_standing(cup, champion)}."
    fields = [
        Field(FINISHES[stage], " · ".join(f"{each.team} {_title(each)}" for each in finishers))
        for stage in reversed(Stage)
        if (finishers := [each for each in cup.prospects if each.reached is stage])
    ]
    return Reply(
        f"{text}\nHere is every team’s chance of the title, by how far it really went.",
        title=f"World Cup {cup.year}",
        fields=fields,
        footer=_method(cup),
        picture=draw_world_cup(cup),
        data={"year": cup.year, "runs": cup.runs, "teams": list(map(_data, cup.prospects))},
        buttons=other_years,
    )


def _about_team(cup: WorldCup, prospect: WorldCupProspect, other_years: list[Choice]) -> Reply:
    text = (
        f"**{_subject(prospect)}** started {_standing(cup, prospect)}, and **{_fate(prospect)}**. "
        f"{_verdict(cup, prospect)}"
    )
    road = [
        Field(STAGE_NAMES[stage].long, chance_of(prospect, stage), inline=True)
        for stage in cup.stages
    ]
    return Reply(
        text.strip(),
        title=f"{_subject(prospect)} at the {cup.year} World Cup",
        fields=road,
        footer=f"Rated {prospect.rating:.0f}, in group {prospect.group}. {_method(cup)}",
        picture=draw_world_cup_team(cup, prospect.team),
        data={"year": cup.year, "runs": cup.runs, **_data(prospect)},
        buttons=[choice("Every team", "worldcup", year=cup.year), *other_years],
    )


def _subject(prospect: WorldCupProspect) -> str:
    name = with_article(prospect.team)
    return name[0].upper() + name[1:]


def _title(prospect: WorldCupProspect) -> str:
    return chance_of(prospect, Stage.CHAMPION)


def _standing(cup: WorldCup, prospect: WorldCupProspect) -> str:
    rank = cup.rank(prospect)
    if rank > CONTENDERS:
        place = f"{ordinal(rank)} of {len(cup.prospects)} on my list"
    else:
        place = "as my favourites" if rank == 1 else f"as my {ordinal(rank)} favourites"
    return f"{place}, at {_title(prospect)} for the title"


def _fate(prospect: WorldCupProspect) -> str:
    fates = {Stage.CHAMPION: "won it", Stage.FINAL: "lost the final"}
    return fates.get(prospect.reached, f"went {FINISHES[prospect.reached].lower()}")


def _verdict(cup: WorldCup, prospect: WorldCupProspect) -> str:
    if prospect.reached is Stage.CHAMPION:
        return ""
    if prospect.reached is Stage.GROUP:
        return f"Their chance of getting through was {chance_of(prospect, cup.stages[0])}."
    return f"Their chance of going at least that far was {chance_of(prospect, prospect.reached)}."


def _method(cup: WorldCup) -> str:
    return (
        f"From {cup.runs:,} simulated group stages and every path through the knockouts, under "
        "that year’s rules and with ratings as they stood before the opening match."
    )


def _data(prospect: WorldCupProspect) -> dict[str, object]:
    return {
        "team": prospect.team,
        "group": prospect.group,
        "rating": prospect.rating,
        "chances": {stage.name.lower(): chance for stage, chance in prospect.chances.items()},
        "reached": prospect.reached.name.lower(),
    }


def world_cup_command(learned: Path) -> Command:
    return Command(
        "worldcup",
        partial(world_cup, learned),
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
            Option("team", "One national team", complete=partial(_complete_team, learned)),
        ],
    )
