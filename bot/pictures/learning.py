"""The learning curves of the paper's commentary classifier."""

import math
from collections.abc import Sequence

from bot.pictures import charts, theme
from bot.pictures.canvas import Box, Canvas
from bot.pictures.charts import Axes, Key
from bot.pictures.picture import Picture
from bot.pictures.shapes import Shape
from training.commentary.baseline import CurvePoint

HEIGHT = 700
LEFT = 100
KEYS = (
    Key("Training", theme.SKY),
    Key("Random folds", theme.AMBER, Shape.SQUARE),
    Key("Folds by match", theme.CORAL, Shape.DIAMOND),
)


def draw_learning(curve: Sequence[CurvePoint]) -> Picture:
    canvas = Canvas(HEIGHT)
    canvas.heading("Learning curves", "The paper’s classifier: error by number of balanced lines")
    charts.legend(canvas, (theme.MARGIN, theme.HEADING + 20), KEYS)
    sizes = [point.lines for point in curve]
    errors = [(point.training_error, point.random_error, point.match_error) for point in curve]
    tenths = math.floor(10 * max(map(max, errors))) + 1
    room = (sizes[-1] - sizes[0]) / 10
    box = Box(LEFT, theme.HEADING + 70, theme.WIDTH - theme.MARGIN, HEIGHT - 110)
    axes = Axes(box, (sizes[0] - room, sizes[-1] + room), (0, tenths / 10))
    levels = {tenth / 10: f"{tenth / 10:.0%}" for tenth in range(tenths + 1)}
    axes.draw(canvas, {size: f"{size:,}" for size in sizes}, levels)
    for key, series in zip(KEYS, zip(*errors, strict=True), strict=True):
        points = [axes.point(size, error) for size, error in zip(sizes, series, strict=True)]
        canvas.line(points, key.colour)
        for point in points:
            canvas.marker(point, 16, key.colour, key.shape)
    canvas.footer("Random folds put copies of a line on both sides.")
    return canvas.finish("learning", "Training and test error of the paper’s classifier.")
