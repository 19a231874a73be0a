"""`!table`: the standings, and where each club is heading."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache

from numpy.random import default_rng

from bot.core.command import Command, Option, Section, complete_club
from bot.core.markup import counted, percent
from bot.core.reply import Picture, Reply, choice
from bot.core.request import Request
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import ROW_HEIGHT, Axes, Cell, Column
from inference.analysis.season import (
    SEASONS,
    SeasonProspect,
    simulate_seasons,
)
from inference.football.clubs import club_named
from inference.football.seasons import season_name
from inference.predictor import Predictor

SEED = 0  # The same data always gives the same table.
LEAGUE = re.compile(r"\b(the\s+)?(premier|prem|e?pl|league|top\s*(4|four))\b", re.IGNORECASE)

CONTENDERS = 3
WORTH_NAMING = 0.03
FAINTEST = 0.005  # The least chance that keeps a club in a race.
NAME_WIDTH = 12

FOOT = 64
LEAST_HEAT = 0.12  # So that a small chance still shows.
CLUB_COLUMNS = (Column("", 5, "right"), Column("", 21, "left"))
STANDING_COLUMNS = (Column("P", 6), Column("GD", 7), Column("Pts", 7))
POINTS_COLUMNS = (Column("End", 7), Column("Range", 12))
BAR_COLUMNS = (Column("", 20),)
CHANCE_COLUMNS = (Column("Title", 9), Column("Top 4", 9), Column("Down", 9))


def table(request: Request) -> Reply:
    predictor = request.predictor
    club = request.club_to_mark(LEAGUE.sub("", request.text_of("club")))
    prospects = _prospects(predictor)
    paragraphs = [
        _missing_results(predictor, request.now),
        summary(prospects, club),
        text_table(prospects),
    ]
    return Reply(
        "\n\n".join(filter(None, paragraphs)),
        title=f"Premier League {season_name(predictor.season)}",
        footer=f"End is the expected final points. {_deductions(prospects)}".strip(),
        picture=draw_table(prospects, predictor.season, club),
        data={"season": season_name(predictor.season), "table": [*map(_data, prospects)]},
        buttons=[choice(f"Scout {club}", "scout", club=club)] if club else [],
        rests_on_results=True,
    )


@lru_cache(maxsize=1)
def _prospects(predictor: Predictor) -> list[SeasonProspect]:
    strength = predictor.state.ratings.strength
    return simulate_seasons(
        strength,
        predictor.clubs,
        predictor.fixtures,
        default_rng(SEED),
        deductions=predictor.deductions,
    )


def _deductions(prospects: Sequence[SeasonProspect]) -> str:
    standings = (prospect.standing for prospect in prospects)
    lost = [f"{club_named(row.club).label} {row.deducted}" for row in standings if row.deducted]
    return f"Points deducted: {', '.join(lost)}." if lost else ""


def _missing_results(predictor: Predictor, now: datetime) -> str:
    if not predictor.fixtures:
        return (
            f"I have no {season_name(predictor.season)} standings until my owner runs "
            "`touchline sync`, so I played the whole season from the opening day."
        )
    kickoffs = [fixture.kickoff for fixture in predictor.fixtures if fixture.score is None]
    if overdue := sum(kickoff < now for kickoff in kickoffs if kickoff):
        return f"I am missing {counted(overdue, 'result')}, which I simulated with the rest."
    return ""


def _data(prospect: SeasonProspect) -> dict[str, object]:
    standing = prospect.standing
    return {
        "club": standing.club,
        "played": standing.played,
        "points": standing.points,
        "deducted": standing.deducted,
        "goal_difference": standing.goal_difference,
        "expected_points": prospect.expected_points,
        "likely_points": prospect.likely_points,
        "title": prospect.title,
        "top_four": prospect.top_four,
        "relegation": prospect.relegation,
    }


def odds(chance: float, is_over: bool) -> str:
    """Until the season is over, what every simulation agreed on may still not be certain."""
    if chance == 0:
        return "–"
    return percent(chance if is_over else min(chance, 1 - 1 / SEASONS))


def goal_difference(prospect: SeasonProspect) -> str:
    goals = prospect.standing.goal_difference
    return f"{goals:+}".replace("-", "−") if goals else "0"


def summary(prospects: Sequence[SeasonProspect], club: str | None) -> str:
    if is_over(prospects):
        champions = prospects[0].standing
        return f"**The season is over: {champions.club} won it with {champions.points} points.**"
    lines = [
        f"**Title:** {_race(prospects, lambda prospect: prospect.title)}",
        f"**Relegation:** {_race(prospects, lambda prospect: prospect.relegation)}",
    ]
    lines += [_outlook(prospect) for prospect in prospects if prospect.standing.club == club]
    return "\n".join(lines)


def is_over(prospects: Sequence[SeasonProspect]) -> bool:
    return all(prospect.standing.played == 2 * (len(prospects) - 1) for prospect in prospects)


def text_table(prospects: Sequence[SeasonProspect]) -> str:
    """The picture's figures, for the terminal and for anyone who cannot see it."""
    layout = f"{{:>2}} {{:<{NAME_WIDTH}.{NAME_WIDTH}}}{{:>3}}{{:>4}}{{:>4}}{{:>6}}{{:>5}}{{:>5}}"
    lines = [layout.format("", "", "P", "Pts", "End", "Title", "Top4", "Down")]
    for place, prospect in enumerate(prospects, start=1):
        standing = prospect.standing
        chances = (prospect.title, prospect.top_four, prospect.relegation)
        figures = (standing.played, standing.points, round(prospect.expected_points))
        races = (odds(chance, is_over(prospects)) for chance in chances)
        lines.append(layout.format(place, club_named(standing.club).label, *figures, *races))
    return "```\n{}\n```".format("\n".join(lines))


def _race(prospects: Sequence[SeasonProspect], chance: Callable[[SeasonProspect], float]) -> str:
    leaders = sorted(prospects, key=chance, reverse=True)[:CONTENDERS]
    return ", ".join(
        f"{prospect.standing.club} {odds(chance(prospect), is_over=False)}"
        for prospect in leaders
        if chance(prospect) >= WORTH_NAMING
    )


def _outlook(prospect: SeasonProspect) -> str:
    low, high = prospect.likely_points
    races = {
        "title": prospect.title,
        "top four": prospect.top_four,
        "relegation": prospect.relegation,
    }
    live = [
        f"{race} {odds(chance, is_over=False)}"
        for race, chance in races.items()
        if chance >= FAINTEST
    ]
    chances = f" Their chances: {', '.join(live)}." if live else ""
    spread = f" (most likely {low} to {high})" if low < high else ""
    points = f"{prospect.expected_points:.0f} points{spread}"
    return f"**{prospect.standing.club}** are heading for {points}.{chances}"


def draw_table(prospects: Sequence[SeasonProspect], season: int, club: str | None) -> Picture:
    """`club` is picked out. Before a ball is kicked, bars take the standings' place."""
    has_begun = any(prospect.standing.played for prospect in prospects)
    canvas = Canvas(theme.HEADING + (len(prospects) + 1) * ROW_HEIGHT + FOOT)
    title = f"Premier League {season_name(season)}"
    start = "the standings so far" if has_begun else "the opening day"
    canvas.heading(title, f"{SEASONS:,} simulated seasons, played from {start}")
    columns = [*CLUB_COLUMNS, *(STANDING_COLUMNS if has_begun else ()), *POINTS_COLUMNS]
    columns += [*(() if has_begun else BAR_COLUMNS), *CHANCE_COLUMNS]
    rows = [
        [*_cells(place, prospect, club, has_begun), *_chances(prospect, is_over(prospects))]
        for place, prospect in enumerate(prospects, 1)
    ]
    boxes = charts.table(canvas, theme.HEADING, columns, rows)
    if not has_begun:
        _draw_ranges(canvas, [cells[-len(CHANCE_COLUMNS) - 1] for cells in boxes], prospects)
    top, foot = (
        prospects[0].league.places(name, len(prospects)) for name in ("top four", "relegation")
    )
    for place, colour in ((top.stop, theme.SKY), (foot.start, theme.CORAL)):
        line = theme.HEADING + (place + 1) * ROW_HEIGHT
        canvas.rectangle(Box(theme.MARGIN, line - 1, theme.WIDTH - theme.MARGIN, line + 1), colour)
    canvas.footer(_deductions(prospects) or "End: expected final points. Range: the middle 80%.")
    return canvas.finish("table", _describe(title, prospects))


def _cells(
    place: int, prospect: SeasonProspect, club: str | None, has_begun: bool
) -> list[Cell | str]:
    standing = prospect.standing
    ink = theme.MINT if standing.club == club else theme.TEXT
    cells: list[Cell | str] = [
        Cell(str(place), theme.MUTED),
        Cell(club_named(standing.club).label, ink),
    ]
    if has_begun:
        cells += [
            Cell(str(standing.played), theme.MUTED),
            Cell(goal_difference(prospect), theme.MUTED),
            Cell(str(standing.points).replace("-", "−"), ink),
        ]
    return [
        *cells,
        Cell(f"{prospect.expected_points:.0f}", theme.MINT),
        Cell("{}–{}".format(*prospect.likely_points), theme.MUTED),
        *([] if has_begun else [""]),
    ]


def _chances(prospect: SeasonProspect, is_final: bool) -> list[Cell]:
    chances = (prospect.title, prospect.top_four, prospect.relegation)
    return [
        Cell(odds(chance, is_final), colour, max(chance, LEAST_HEAT))
        if chance >= FAINTEST
        else Cell(odds(chance, is_final), theme.MUTED)
        for chance, colour in zip(chances, (theme.AMBER, theme.SKY, theme.CORAL), strict=True)
    ]


def _draw_ranges(canvas: Canvas, boxes: Sequence[Box], prospects: Sequence[SeasonProspect]) -> None:
    ends = [points for prospect in prospects for points in prospect.likely_points]
    for box, prospect in zip(boxes, prospects, strict=True):
        axes = Axes(box.inset(12, 0), (min(ends), max(ends)), (0, 1))
        charts.interval(canvas, axes, prospect.likely_points, prospect.expected_points)


def _describe(title: str, prospects: Sequence[SeasonProspect]) -> str:
    clubs = "; ".join(
        f"{each.standing.club} {each.standing.points}, {each.expected_points:.0f}"
        for each in prospects
    )
    return f"{title}, with each club’s points now and expected at the end: {clubs}."


TABLE = Command(
    "table",
    table,
    Section.TACTICS,
    "The standings, and each club’s chances of the title, top four and relegation.",
    usage="[club]",
    examples=["table", "table Everton"],
    details=(
        "I play the rest of the season 10,000 times. Each time, every club is a little better or "
        "worse than I rate it, because my ratings can be wrong. Name a club to pick it out."
    ),
    aliases=["standings"],
    options=[Option("club", "The club to pick out; yours by default", complete=complete_club)],
)
