"""The picture of tactical advice: the options compared, above the best of them on a pitch."""

from bot.pictures import charts, theme
from bot.pictures.canvas import Box, Canvas
from bot.pictures.charts import ROW_HEIGHT, Axes, Cell, Column
from bot.pictures.picture import Picture
from bot.pictures.pitch import HALF_HEIGHT, describe_lineup, draw_half
from bot.tactics.advice import headline, points_gain, set_up_name
from inference.tactics.search import Advice, SetUp

CAPTION = 64
LEAST_RANGE = 0.15  # Points either way, so that a small gain looks small.
COLUMNS = (
    Column("Set-up", 34, "left"),
    Column("Ball", 8),
    Column("Points", 10),
    Column("", 10, "right"),
    Column("Gain, with its range", 28),
)


def draw_advice(advice: Advice) -> Picture:
    set_ups, best = (advice.expected, *advice.options), advice.best
    table_bottom = theme.HEADING + (len(set_ups) + 1) * ROW_HEIGHT
    canvas = Canvas(table_bottom + CAPTION + HALF_HEIGHT)
    title = f"{advice.forecast.club.club} against {advice.forecast.opponent.club}"
    canvas.heading(title, headline(advice))
    rows = [_cells(set_up, advice) for set_up in set_ups]
    boxes = charts.table(canvas, theme.HEADING, COLUMNS, rows)
    reach = max(LEAST_RANGE, *(abs(set_up.gain) + set_up.margin for set_up in set_ups))
    for set_up, cells in zip(set_ups, boxes, strict=True):
        _draw_gain(canvas, cells[-1], set_up, reach)
    verdict = "No need to change" if best is advice.expected else "Worth a try"
    caption = f"{verdict}: {set_up_name(best, advice)}"
    canvas.text((theme.MARGIN, table_bottom + CAPTION / 2), caption, colour=theme.MINT, bold=True)
    notes = [
        "▲ comes in" if pick in best.incoming else "moves" if pick in best.moved else ""
        for pick in best.lineup.picks
    ]
    draw_half(canvas, best.lineup, notes)
    points = "; ".join(f"{set_up_name(each, advice)}: {each.points:.2f}" for each in set_ups)
    alt = f"{title}. {headline(advice)} Expected points: {points}. {caption}: "
    return canvas.finish("tactics", f"{alt}{describe_lineup(best.lineup)}.")


def _cells(set_up: SetUp, advice: Advice) -> list[Cell | str]:
    ink = theme.MINT if set_up is advice.best else theme.TEXT
    return [
        Cell(set_up_name(set_up, advice), ink),
        f"{set_up.possession:.0f}%",
        Cell(f"{set_up.points:.2f}", ink),
        Cell("" if set_up is advice.expected else points_gain(set_up, advice), theme.MUTED),
        "",
    ]


def _draw_gain(canvas: Canvas, box: Box, set_up: SetUp, reach: float) -> None:
    axes = Axes(box.inset(16, 0), (-reach, reach), (0, 1))
    zero = box.centre[0]
    canvas.rectangle(box._replace(left=zero - 1, right=zero + 1), theme.MUTED)
    ends = (set_up.gain - set_up.margin, set_up.gain + set_up.margin)
    charts.interval(canvas, axes, ends, set_up.gain)
