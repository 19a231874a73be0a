"""How often each head's top choice came true, against how sure it was."""

from bot.pictures import charts, theme
from bot.pictures.canvas import Box, Canvas
from bot.pictures.charts import Axes, Key
from bot.pictures.picture import Picture
from bot.pictures.shapes import Shape
from inference.backtest import Backtest

HEADS = {
    "Outcome": Key("Outcome", theme.MINT, Shape.CIRCLE),
    "Formation": Key("Formation", theme.AMBER, Shape.SQUARE),
    "Style": Key("Style", theme.SKY, Shape.DIAMOND),
}
LEAST_COUNT = 20  # A bin with fewer forecasts is mostly noise.
TICKS = {share / 10: f"{share * 10}%" for share in range(2, 11, 2)}


def draw_calibration(backtest: Backtest) -> Picture:
    canvas = Canvas(height=860)
    canvas.heading(
        "When we say 70%, is it 70%?", "Up: how often it happened. Across: what we said."
    )
    axes = Axes(Box(115, 210, theme.WIDTH - 60, 740), (0.2, 1), (0.2, 1))
    axes.draw(canvas, TICKS, TICKS)
    canvas.line([axes.point(0.2, 0.2), axes.point(1, 1)], theme.SLATE, stroke=3)
    charts.legend(canvas, (115, 165), list(HEADS.values()))
    shown = [head for head in backtest.calibrations if head.head in HEADS]
    for head in shown:
        key = HEADS[head.head]
        for each in head.bins:
            if each.count >= LEAST_COUNT:
                point = axes.point(max(each.confidence, 0.2), max(each.accuracy, 0.2))
                canvas.marker(point, 13, key.colour, key.shape)
    canvas.footer(f"{backtest.matches:,} matches. On the line is perfect.")
    errors = ", ".join(f"{head.head.lower()} {100 * head.error:.1f}" for head in shown)
    alt = f"Calibration chart. Average gap between confidence and hit rate, in points: {errors}."
    return canvas.finish("calibration", alt)
