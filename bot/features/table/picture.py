"""Shows a league's table, as a picture or as text."""

from collections.abc import Collection, Sequence

from bot.core.reply import Picture
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import ROW_HEIGHT, Axes, Cell, Column
from bot.features.table.league_table import FAINTEST, HEADINGS, LeagueTable
from inference.analysis.season import SEASONS
from inference.football.clubs import club_named
from inference.football.standings import LeagueStanding

NAME_WIDTH = 12
FOOT = 64
LEAST_HEAT = 0.12  # So that a small chance still shows.
MOST_ZONES_BESIDE_RANGES = 3
CLUB_COLUMNS = (Column("", 5, "right"), Column("", 21, "left"))
STANDING_COLUMNS = (Column("P", 6), Column("GD", 7), Column("Pts", 7))
END, RANGE, BARS = Column("End", 7), Column("Range", 12), Column("", 20)
ZONE_WIDTH = 9
COLOURS = {
    "title": theme.AMBER,
    "top four": theme.SKY,
    "promotion": theme.SKY,
    "play-offs": theme.MINT,
    "relegation play-off": theme.ORCHID,
    "relegation": theme.CORAL,
}


def write_table(table: LeagueTable) -> str:
    """The picture's figures, for the terminal and for anyone who cannot see it."""
    headings = ["P", "GD", "Pts", *["End"] * bool(table.prospects)]
    headings += [HEADINGS[zone].replace(" ", "") for zone in table.zones]
    widths = [max(len(heading), 3) + 1 for heading in headings]

    def line(place: object, name: str, cells: Sequence[object]) -> str:
        figures = (f"{cell:>{width}}" for cell, width in zip(cells, widths, strict=True))
        return f"{place:>2} {name:<{NAME_WIDTH}.{NAME_WIDTH}}{''.join(figures)}"

    lines = [line("", "", headings)]
    for place, row in enumerate(table.rows, start=1):
        cells: list[object] = [row.played, _goal_difference(row), row.points]
        if table.prospects:
            cells.append(round(table.prospects[row.club].expected_points))
        cells += [table.odds(row.club, zone) for zone in table.zones]
        lines.append(line(place, club_named(row.club).label, cells))
    return "```\n{}\n```".format("\n".join(lines))


def draw_table(table: LeagueTable, marked: Collection[str], supposing: str = "") -> Picture:
    """The `marked` clubs are picked out. Before a ball is kicked, bars replace the standings."""
    canvas = Canvas(theme.HEADING + (len(table.rows) + 1) * ROW_HEIGHT + FOOT)
    canvas.heading(table.name, supposing or _subtitle(table))
    columns = _columns(table)
    rows = [
        [cells.get(column, "") for column in columns] + _chances(table, row.club)
        for place, row in enumerate(table.rows, 1)
        for cells in [_cells(table, place, row, marked)]
    ]
    zones = [
        Column(HEADINGS[zone], max(ZONE_WIDTH, len(HEADINGS[zone]) + 4)) for zone in table.zones
    ]
    boxes = charts.table(canvas, theme.HEADING, [*columns, *zones], rows)
    if BARS in columns:
        _draw_ranges(canvas, [cells[columns.index(BARS)] for cells in boxes], table)
    for zone in table.zones[1:]:
        places = table.season.competition.places(zone, len(table.rows))
        border = places.start if zone.startswith("relegation") else places.stop
        line = theme.HEADING + (border + 1) * ROW_HEIGHT
        rule = Box(theme.MARGIN, line - 1, theme.WIDTH - theme.MARGIN, line + 1)
        canvas.rectangle(rule, COLOURS[zone])
    key = "End: expected final points." * (END in columns)
    canvas.footer(table.deductions or key + " Range: the middle 80%." * (RANGE in columns))
    return canvas.finish("table", _describe(table))


def _subtitle(table: LeagueTable) -> str:
    if not table.prospects:
        return f"The {len(table.rows)} clubs known so far, of {table.season.competition.size}"
    if table.is_over:
        return "The final table"
    if table.in_play:
        return "As it stands, with matches in play"
    start = "the standings so far" if table.has_begun else "the opening day"
    return f"{SEASONS:,} simulated seasons, played from {start}"


def _columns(table: LeagueTable) -> list[Column]:
    """All but the zones'."""
    if not table.prospects or table.is_over:
        return [*CLUB_COLUMNS, *STANDING_COLUMNS]
    ends = [END, RANGE] if len(table.zones) <= MOST_ZONES_BESIDE_RANGES else [END]
    return [*CLUB_COLUMNS, *([*STANDING_COLUMNS, *ends] if table.has_begun else [*ends, BARS])]


def _cells(
    table: LeagueTable, place: int, row: LeagueStanding, marked: Collection[str]
) -> dict[Column, Cell]:
    ink = theme.MINT if row.club in marked else theme.TEXT
    standing = (
        Cell(str(place), theme.MUTED),
        Cell(club_named(row.club).label, ink),
        Cell(str(row.played), theme.MUTED),
        Cell(_goal_difference(row), theme.MUTED),
        Cell(str(row.points).replace("-", "−"), ink),
    )
    cells = dict(zip((*CLUB_COLUMNS, *STANDING_COLUMNS), standing, strict=True))
    if prospect := table.prospects.get(row.club):
        cells[END] = Cell(f"{prospect.expected_points:z.0f}".replace("-", "−"), theme.MINT)
        cells[RANGE] = Cell("{}–{}".format(*prospect.likely_points), theme.MUTED)
    return cells


def _goal_difference(row: LeagueStanding) -> str:
    return f"{row.goal_difference:+}".replace("-", "−") if row.goal_difference else "0"


def _chances(table: LeagueTable, club: str) -> list[Cell | str]:
    return [
        Cell(table.odds(club, zone), COLOURS[zone], max(chance, LEAST_HEAT))
        if (chance := table.chance(club, zone)) >= FAINTEST
        else Cell(table.odds(club, zone), theme.MUTED)
        for zone in table.zones
    ]


def _draw_ranges(canvas: Canvas, boxes: Sequence[Box], table: LeagueTable) -> None:
    prospects = [table.prospects[row.club] for row in table.rows]
    ends = [points for prospect in prospects for points in prospect.likely_points]
    for box, prospect in zip(boxes, prospects, strict=True):
        axes = Axes(box.inset(12, 0), (min(ends), max(ends)), (0, 1))
        charts.interval(canvas, axes, prospect.likely_points, prospect.expected_points)


def _describe(table: LeagueTable) -> str:
    ends = {club: f", {each.expected_points:z.0f}" for club, each in table.prospects.items()}
    clubs = "; ".join(f"{row.club} {row.points}{ends.get(row.club, '')}" for row in table.rows)
    expected = " and expected at the end" if ends else ""
    return f"{table.name}, with each club’s points now{expected}: {clubs}."
