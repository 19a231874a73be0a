"""The picture of the league table, with where each club is heading."""

from collections.abc import Sequence

from bot.pictures import charts, theme
from bot.pictures.canvas import Box, Canvas
from bot.pictures.charts import ROW_HEIGHT, Axes, Cell, Column
from bot.pictures.picture import Picture
from bot.tactics.prospects import FAINTEST, goal_difference, is_over, odds
from inference.clubs import club_named
from inference.seasons import season_name
from inference.tactics.season import RELEGATED, SEASONS, TOP_PLACES, Prospect

FOOT = 64
LEAST_HEAT = 0.12  # So that a small chance still shows.
CLUB_COLUMNS = (Column("", 5, "right"), Column("", 21, "left"))
STANDING_COLUMNS = (Column("P", 6), Column("GD", 7), Column("Pts", 7))
POINTS_COLUMNS = (Column("End", 7), Column("Range", 12))
BAR_COLUMNS = (Column("", 20),)
CHANCE_COLUMNS = (Column("Title", 9), Column("Top 4", 9), Column("Down", 9))


def draw_table(prospects: Sequence[Prospect], season: int, club: str) -> Picture:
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
    for place, colour in ((TOP_PLACES, theme.SKY), (len(prospects) - RELEGATED, theme.CORAL)):
        line = theme.HEADING + (place + 1) * ROW_HEIGHT
        canvas.rectangle(Box(theme.MARGIN, line - 1, theme.WIDTH - theme.MARGIN, line + 1), colour)
    canvas.footer("End: expected final points. Range: the middle 80%.")
    return canvas.finish("table", _describe(title, prospects))


def _cells(place: int, prospect: Prospect, club: str, has_begun: bool) -> list[Cell | str]:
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
            Cell(str(standing.points), ink),
        ]
    return [
        *cells,
        Cell(f"{prospect.expected_points:.0f}", theme.MINT),
        Cell("{}–{}".format(*prospect.likely_points), theme.MUTED),
        *([] if has_begun else [""]),
    ]


def _chances(prospect: Prospect, is_final: bool) -> list[Cell]:
    chances = (prospect.title, prospect.top_four, prospect.relegation)
    return [
        Cell(odds(chance, is_final), colour, max(chance, LEAST_HEAT))
        if chance >= FAINTEST
        else Cell(odds(chance, is_final), theme.MUTED)
        for chance, colour in zip(chances, (theme.AMBER, theme.SKY, theme.CORAL), strict=True)
    ]


def _draw_ranges(canvas: Canvas, boxes: Sequence[Box], prospects: Sequence[Prospect]) -> None:
    ends = [points for prospect in prospects for points in prospect.likely_points]
    for box, prospect in zip(boxes, prospects, strict=True):
        axes = Axes(box.inset(12, 0), (min(ends), max(ends)), (0, 1))
        charts.interval(canvas, axes, prospect.likely_points, prospect.expected_points)


def _describe(title: str, prospects: Sequence[Prospect]) -> str:
    clubs = "; ".join(
        f"{each.standing.club} {each.standing.points}, {each.expected_points:.0f}"
        for each in prospects
    )
    return f"{title}, with each club’s points now and expected at the end: {clubs}."
