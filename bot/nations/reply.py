"""Words a World Cup's chances, beside how far each team really went."""

from bot.messages.reply import Choice, Field, Reply
from bot.nations.question import Question, year_choices
from bot.pictures.worldcup import STAGE_NAMES, chance_of, draw_world_cup, draw_world_cup_team
from inference.nations.formats import Stage
from inference.nations.ratings import Nations
from inference.nations.spellings import with_article
from inference.nations.worldcup import Prospect, WorldCup, simulate_world_cup

CONTENDERS = 10  # Nobody is called the 48th favourite.
ENDINGS = {1: "st", 2: "nd", 3: "rd"}
FINISHES = {
    Stage.GROUP: "Out in the groups",
    Stage.LAST_32: "Out in the last 32",
    Stage.LAST_16: "Out in the last 16",
    Stage.QUARTER_FINAL: "Out in the quarter-finals",
    Stage.SEMI_FINAL: "Out in the semi-finals",
    Stage.FINAL: "Runners-up",
    Stage.CHAMPION: "Champions",
}


def world_cup_reply(question: Question, nations: Nations) -> Reply:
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


def _about_team(cup: WorldCup, prospect: Prospect, other_years: list[Choice]) -> Reply:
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
        buttons=[Choice("Every team", f"worldcup {cup.year}"), *other_years],
    )


def _subject(prospect: Prospect) -> str:
    name = with_article(prospect.team)
    return name[0].upper() + name[1:]


def _title(prospect: Prospect) -> str:
    return chance_of(prospect, Stage.CHAMPION)


def _standing(cup: WorldCup, prospect: Prospect) -> str:
    rank = cup.rank(prospect)
    if rank > CONTENDERS:
        place = f"{_ordinal(rank)} of {len(cup.prospects)} on my list"
    else:
        place = "as my favourites" if rank == 1 else f"as my {_ordinal(rank)} favourites"
    return f"{place}, at {_title(prospect)} for the title"


def _ordinal(number: int) -> str:
    is_teen = 11 <= number % 100 <= 13
    return f"{number}{'th' if is_teen else ENDINGS.get(number % 10, 'th')}"


def _fate(prospect: Prospect) -> str:
    fates = {Stage.CHAMPION: "won it", Stage.FINAL: "lost the final"}
    return fates.get(prospect.reached, f"went {FINISHES[prospect.reached].lower()}")


def _verdict(cup: WorldCup, prospect: Prospect) -> str:
    if prospect.reached is Stage.CHAMPION:
        return ""
    if prospect.reached is Stage.GROUP:
        return f"Their chance of getting through was {chance_of(prospect, cup.stages[0])}."
    return f"Their chance of going at least that far was {chance_of(prospect, prospect.reached)}."


def _method(cup: WorldCup) -> str:
    return (
        f"From {cup.runs:,} simulations under that year’s rules, "
        "with ratings as they stood before the opening match."
    )


def _data(prospect: Prospect) -> dict[str, object]:
    return {
        "team": prospect.team,
        "group": prospect.group,
        "rating": prospect.rating,
        "chances": {stage.name.lower(): chance for stage, chance in prospect.chances.items()},
        "reached": prospect.reached.name.lower(),
    }
