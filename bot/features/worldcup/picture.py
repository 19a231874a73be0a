"""A World Cup's chances beside what really happened: for the field, or for one team."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.core.markup import percent
from bot.core.reply import Picture
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import Cell, Column, Key
from bot.drawing.stencils import MarkerShape
from inference.nations.rules import Stage
from inference.nations.spellings import short_name
from inference.nations.worldcup import WorldCup, WorldCupProspect

FAVOURITES = 16
LEGEND_HEIGHT = 50
FOOTER_HEIGHT = 66
BAR_ROW = 56
BAR_LEFT, BAR_RIGHT = 240, 770
KEYS = (
    Key("Really got there", theme.AMBER, MarkerShape.SQUARE),
    Key("Did not", theme.SLATE, MarkerShape.SQUARE),
)


class StageName(NamedTuple):
    short: str
    long: str


STAGE_NAMES = {
    Stage.GROUP: StageName("Group", "Group stage"),
    Stage.LAST_32: StageName("R32", "Last 32"),
    Stage.LAST_16: StageName("R16", "Last 16"),
    Stage.QUARTER_FINAL: StageName("QF", "Quarter-finals"),
    Stage.SEMI_FINAL: StageName("SF", "Semi-finals"),
    Stage.FINAL: StageName("Final", "Final"),
    Stage.CHAMPION: StageName("Won", "Champions"),
}


def chance_of(prospect: WorldCupProspect, stage: Stage) -> str:
    """Never "0%": what no simulation showed could still happen."""
    return percent(prospect.chances[stage]) if prospect.chances[stage] else "<1%"


@lru_cache(maxsize=8)
def draw_world_cup(cup: WorldCup) -> Picture:
    """The favourites, and any outsider that really reached the quarter-finals."""
    outsiders = [each for each in cup.prospects[FAVOURITES:] if each.reached >= Stage.QUARTER_FINAL]
    shown = [*cup.prospects[:FAVOURITES], *outsiders]
    canvas = _open(cup, f"World Cup {cup.year}", _table_height(shown))
    _table(canvas, theme.HEADING + LEGEND_HEIGHT, "Team", cup, shown)
    entries = "; ".join(
        f"{each.team} {chance_of(each, Stage.CHAMPION)} ({STAGE_NAMES[each.reached].long})"
        for each in shown
    )
    alt = f"Title chances at the {cup.year} World Cup, and how far each really went: {entries}."
    return canvas.finish("worldcup", alt)


@lru_cache(maxsize=32)
def draw_world_cup_team(cup: WorldCup, team: str) -> Picture:
    """One team's road to the title, above the rest of its group."""
    prospect = cup.prospect(team)
    group = cup.group(prospect.group)
    road_height = BAR_ROW * len(cup.stages) + theme.MARGIN
    canvas = _open(cup, f"{team}, World Cup {cup.year}", road_height + _table_height(group))
    top = theme.HEADING + LEGEND_HEIGHT
    for row, stage in enumerate(cup.stages):
        _stage_bar(canvas, top + row * BAR_ROW, prospect, stage)
    _table(canvas, top + road_height, f"Group {prospect.group}", cup, group)
    road = ", ".join(
        f"{STAGE_NAMES[stage].long} {chance_of(prospect, stage)}" for stage in cup.stages
    )
    alt = f"{team}’s chances in {cup.year}: {road}. Really: {STAGE_NAMES[prospect.reached].long}."
    return canvas.finish("worldcup-team", alt)


def _open(cup: WorldCup, title: str, body_height: int) -> Canvas:
    canvas = Canvas(theme.HEADING + LEGEND_HEIGHT + body_height + FOOTER_HEIGHT)
    canvas.heading(title, "The chance of reaching each stage, as things stood before kick-off")
    charts.legend(canvas, (theme.MARGIN, theme.HEADING + LEGEND_HEIGHT / 3), KEYS)
    canvas.footer(f"From {cup.runs:,} simulated group stages")
    return canvas


def _stage_bar(canvas: Canvas, top: float, prospect: WorldCupProspect, stage: Stage) -> None:
    middle = top + BAR_ROW / 2
    colour = theme.AMBER if prospect.reached >= stage else theme.SLATE
    canvas.text((theme.MARGIN, middle), STAGE_NAMES[stage].long)
    track = Box(BAR_LEFT, top, BAR_RIGHT, top + BAR_ROW).inset(0, charts.PADDING)
    charts.bar(canvas, track, prospect.chances[stage], colour)
    right = (theme.WIDTH - theme.MARGIN, middle)
    ink = theme.AMBER if prospect.reached >= stage else theme.TEXT
    canvas.text(right, chance_of(prospect, stage), colour=ink, bold=True, align="right")


def _table_height(prospects: Sequence[WorldCupProspect]) -> int:
    return (len(prospects) + 1) * charts.ROW_HEIGHT


def _table(
    canvas: Canvas, top: float, heading: str, cup: WorldCup, prospects: Sequence[WorldCupProspect]
) -> None:
    stages = [Column(STAGE_NAMES[stage].short, 1) for stage in cup.stages]
    columns = [Column(heading, 2.8, "left"), *stages, Column("Really", 1.2)]
    rows: list[list[Cell | str]] = [
        [
            short_name(each.team),
            *(_cell(each, stage) for stage in cup.stages),
            STAGE_NAMES[each.reached].short,
        ]
        for each in prospects
    ]
    charts.table(canvas, top, columns, rows)


def _cell(prospect: WorldCupProspect, stage: Stage) -> Cell:
    if prospect.reached >= stage:
        return Cell(chance_of(prospect, stage), theme.AMBER, heat=1)
    return Cell(chance_of(prospect, stage), theme.MUTED)
