"""The elbow curve of each position's K-means."""

from bot.pictures import theme
from bot.pictures.canvas import Box, Canvas
from bot.pictures.charts import Axes
from bot.pictures.picture import Picture
from inference.roles.segmenter import PositionSegmenter, Segment

COLUMNS = 4
CELL_HEIGHT = 270
LEFT = 80


def draw_elbows(segmenter: PositionSegmenter) -> Picture:
    rows = len(segmenter.segments) // COLUMNS
    canvas = Canvas(theme.HEADING + rows * CELL_HEIGHT + 56)
    canvas.heading(
        "Elbow curves", "Sum of squared errors by number of clusters, as a share of one’s"
    )
    width = (theme.WIDTH - LEFT - theme.MARGIN / 2) / COLUMNS
    for number, (position, segment) in enumerate(segmenter.segments.items()):
        row, column = divmod(number, COLUMNS)
        left, top = LEFT + column * width, theme.HEADING + row * CELL_HEIGHT
        canvas.text((left, top + 20), position, bold=True)
        box = Box(left, top + 44, left + width - theme.MARGIN / 2, top + CELL_HEIGHT - 50)
        _draw_curve(canvas, box, segment, is_first=column == 0)
    canvas.footer("The amber point is the two roles that are kept.")
    return canvas.finish("elbows", "The elbow curve of K-means for each of the eight positions.")


def _draw_curve(canvas: Canvas, box: Box, segment: Segment, is_first: bool) -> None:
    curve = dict(enumerate(segment.elbow, start=1))
    if not curve:
        return
    axes = Axes(box, (0.5, len(curve) + 0.5), (0, 1.1))
    shares = {share: f"{share:g}" if is_first else "" for share in (0, 0.5, 1)}
    axes.draw(canvas, {count: str(count) for count in curve}, shares)
    points = {count: axes.point(count, error / curve[1]) for count, error in curve.items()}
    canvas.line(list(points.values()), theme.SKY)
    canvas.marker(points[len(segment.roles)], 18, theme.AMBER)
