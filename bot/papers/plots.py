"""The papers' plots: elbow curves, learning curves and the map of Euro 2024."""

import math
from collections.abc import Sequence

from bot.core.reply import Picture
from bot.drawing import charts, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.charts import Axes, Key
from bot.drawing.stencils import MarkerShape, letter
from inference.roles.segmenter import PositionSegment, PositionSegmenter
from training.papers.commentary.baseline import CurvePoint
from training.papers.commentary.findings import CHAMPIONS, Component, EuroMap

COLUMNS = 4
CELL_HEIGHT = 270
ELBOWS_LEFT = 80

CURVES_HEIGHT = 700
CURVES_LEFT = 100
KEYS = (
    Key("Training", theme.SKY),
    Key("Random folds", theme.AMBER, MarkerShape.SQUARE),
    Key("Folds by match", theme.CORAL, MarkerShape.DIAMOND),
)

PANEL_HEIGHT = 440
LEGEND_HEIGHT = 40
CAPTION_HEIGHT = 50
EDGE = 0.7  # Room beyond the outermost matches, in the components' units.
MARK = 22
DOT = 14


def draw_elbows(segmenter: PositionSegmenter) -> Picture:
    rows = len(segmenter.segments) // COLUMNS
    canvas = Canvas(theme.HEADING + rows * CELL_HEIGHT + 56)
    canvas.heading(
        "Elbow curves", "Sum of squared errors by number of clusters, as a share of one’s"
    )
    width = (theme.WIDTH - ELBOWS_LEFT - theme.MARGIN / 2) / COLUMNS
    for number, (position, segment) in enumerate(segmenter.segments.items()):
        row, column = divmod(number, COLUMNS)
        left, top = ELBOWS_LEFT + column * width, theme.HEADING + row * CELL_HEIGHT
        canvas.text((left, top + 20), position, bold=True)
        box = Box(left, top + 44, left + width - theme.MARGIN / 2, top + CELL_HEIGHT - 50)
        _draw_curve(canvas, box, segment, is_first=column == 0)
    canvas.footer("The amber point is the two roles that are kept.")
    return canvas.finish("elbows", "The elbow curve of K-means for each of the eight positions.")


def _draw_curve(canvas: Canvas, box: Box, segment: PositionSegment, is_first: bool) -> None:
    curve = dict(enumerate(segment.elbow, start=1))
    if not curve:
        return
    axes = Axes(box, (0.5, len(curve) + 0.5), (0, 1.1))
    shares = {share: f"{share:g}" if is_first else "" for share in (0, 0.5, 1)}
    axes.draw(canvas, {count: str(count) for count in curve}, shares)
    points = {count: axes.point(count, error / curve[1]) for count, error in curve.items()}
    canvas.line(list(points.values()), theme.SKY)
    canvas.marker(points[len(segment.roles)], 18, theme.AMBER)


def draw_learning(curve: Sequence[CurvePoint]) -> Picture:
    canvas = Canvas(CURVES_HEIGHT)
    canvas.heading("Learning curves", "The paper’s classifier: error by number of balanced lines")
    charts.legend(canvas, (theme.MARGIN, theme.HEADING + 20), KEYS)
    sizes = [point.lines for point in curve]
    errors = [(point.training_error, point.random_error, point.match_error) for point in curve]
    tenths = math.floor(10 * max(map(max, errors))) + 1
    room = (sizes[-1] - sizes[0]) / 10
    box = Box(CURVES_LEFT, theme.HEADING + 70, theme.WIDTH - theme.MARGIN, CURVES_HEIGHT - 110)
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


def draw_euro(euro: EuroMap) -> Picture:
    """The first component runs across both panels; the second and third run up one each."""
    top = theme.HEADING + LEGEND_HEIGHT
    step = CAPTION_HEIGHT + PANEL_HEIGHT
    canvas = Canvas(top + 2 * step + CAPTION_HEIGHT + 56)
    canvas.heading("Euro 2024 in actions", "Principal components of each match’s commentary")
    keys = [
        Key(f"{CHAMPIONS} against…", theme.AMBER, MarkerShape.DIAMOND),
        Key("Other matches", theme.SLATE),
    ]
    charts.legend(canvas, (theme.MARGIN, top - LEGEND_HEIGHT / 2), keys)
    for upward in (1, 2):
        caption = (theme.MARGIN, top + CAPTION_HEIGHT / 2)
        canvas.text(caption, f"↑ {_named(euro.components[upward])}", theme.SMALL, theme.MUTED)
        box = Box(theme.MARGIN, top + CAPTION_HEIGHT, theme.WIDTH - theme.MARGIN, top + step)
        _draw_panel(canvas, box, euro, upward)
        top += step
    across = (theme.WIDTH - theme.MARGIN, top + CAPTION_HEIGHT / 2)
    canvas.text(across, f"{_named(euro.components[0])} →", theme.SMALL, theme.MUTED, align="right")
    canvas.footer(f"Do {CHAMPIONS}’s matches stand apart? p = {euro.p_value:.2f}")
    alt = f"Scatter plots of Euro 2024’s {len(euro.matches)} matches, with {CHAMPIONS}’s marked."
    return canvas.finish("euro", alt)


def _named(component: Component) -> str:
    actions = ", ".join(component.leading_actions).capitalize()
    return f"{actions} ({component.variance:.0%} of variance)"


def _draw_panel(canvas: Canvas, box: Box, euro: EuroMap, upward: int) -> None:
    axes = Axes(box, _span(euro, 0), _span(euro, upward))
    axes.draw(canvas, {0: ""}, {0: ""})
    marked = {}
    dots = []
    for match in euro.matches:
        point = axes.point(match.place[0], match.place[upward])
        if match.champions_opponent:
            marked[match.champions_opponent] = point
        else:
            dots.append(_around(point, DOT, DOT))
            canvas.marker(point, DOT, theme.SLATE)
    taken = [_around(point, MARK, MARK) for point in marked.values()]
    for opponent, point in marked.items():
        canvas.marker(point, MARK, theme.AMBER, MarkerShape.DIAMOND)
        size = letter(opponent, theme.SMALL, False).width, theme.SMALL
        if label := charts.place_label(size, _around(point, MARK, MARK), box, taken, dots):
            canvas.text(label.centre, opponent, theme.SMALL, theme.AMBER, align="centre")
            taken.append(label)


def _span(euro: EuroMap, component: int) -> tuple[float, float]:
    places = [match.place[component] for match in euro.matches]
    return min(places) - EDGE, max(places) + EDGE


def _around(centre: tuple[float, float], width: float, height: float) -> Box:
    x, y = centre
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
