"""The parts that charts share: bars, legends, tables and axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.drawing import theme
from bot.drawing.canvas import ALIGNMENTS, Align, Box, Canvas
from bot.drawing.kits import Kit
from bot.drawing.stencils import MarkerShape, Point, letter
from bot.drawing.theme import Colour

RADIUS = 8
GAP = 4
PADDING = 10
LABEL_GAP = 5  # Between a dot and its label.
ROW_HEIGHT = 46
KEY_SIZE = 24
DRAWN = Kit(theme.SLATE, theme.SLATE)


class BarSegment(NamedTuple):
    share: float
    colour: Colour
    label: str = ""


class Key(NamedTuple):
    label: str
    colour: Colour
    shape: MarkerShape = MarkerShape.CIRCLE


class Column(NamedTuple):
    title: str
    width: float  # Relative to the other columns.
    align: Align = "centre"


class Cell(NamedTuple):
    text: str
    colour: Colour = theme.TEXT
    heat: float = 0  # From 0 to 1: how strongly the cell is filled with its colour.


def bar(canvas: Canvas, box: Box, share: float, colour: Colour) -> None:
    """A track, filled from the left."""
    canvas.rectangle(box, theme.RULE, RADIUS)
    filled = box.width * min(max(share, 0), 1)
    canvas.rectangle(box._replace(right=box.left + filled), colour, RADIUS)


def split_bar(
    canvas: Canvas, box: Box, segments: Sequence[BarSegment], size: int = theme.BODY
) -> None:
    """One bar shared out among the segments, each labelled if there is room."""
    room = box.width - GAP * (len(segments) - 1)
    total = sum(segment.share for segment in segments) or 1
    left = box.left
    for share, colour, label in segments:
        part = box._replace(left=left, right=left + room * share / total)
        canvas.rectangle(part, colour, RADIUS)
        if letter(label, size, bold=True).width + GAP <= part.width:
            canvas.text(part.centre, label, size, theme.ink_on(colour), bold=True, align="centre")
        left = part.right + GAP


def outcome_bar(canvas: Canvas, box: Box, chances: Sequence[float], kits: tuple[Kit, Kit]) -> None:
    """A home win, a draw and an away win, in the teams' colours; the trim shows up a dark shirt."""
    room, left = box.width - 2 * GAP, box.left
    for chance, (shirt, trim) in zip(chances, (kits[0], DRAWN, kits[1]), strict=True):
        part = box._replace(left=left, right=left + room * chance)
        canvas.rectangle(part, trim if theme.ink_on(shirt) == theme.TEXT else shirt, RADIUS)
        canvas.rectangle(part.inset(2, 2), shirt, RADIUS - 2)
        left = part.right + GAP


def legend(canvas: Canvas, at: Point, keys: Sequence[Key]) -> None:
    """A row of keys that starts at `at`."""
    left, middle = at
    for label, colour, shape in keys:
        canvas.marker((left + KEY_SIZE / 2, middle), KEY_SIZE, colour, shape)
        written = canvas.text((left + KEY_SIZE + PADDING, middle), label, theme.SMALL, theme.MUTED)
        left = written.right + KEY_SIZE


def table(
    canvas: Canvas, top: float, columns: Sequence[Column], rows: Sequence[Sequence[Cell | str]]
) -> list[list[Box]]:
    """A header and striped rows, each `ROW_HEIGHT` tall; gives every cell's box, to draw in."""
    header = Box(theme.MARGIN, top, canvas.width - theme.MARGIN, top + ROW_HEIGHT)
    for column, box in zip(columns, _divide(header, columns), strict=True):
        _write(canvas, box, Cell(column.title, theme.MUTED), column.align, theme.SMALL)
    boxes = []
    for number, row in enumerate(rows, start=1):
        band = header._replace(
            top=top + number * ROW_HEIGHT, bottom=top + (number + 1) * ROW_HEIGHT
        )
        if number % 2:
            canvas.rectangle(band, theme.PANEL)
        boxes.append(_divide(band, columns))
        for column, box, cell in zip(columns, boxes[-1], row, strict=True):
            _write(canvas, box, Cell(cell) if isinstance(cell, str) else cell, column.align)
    return boxes


def _divide(band: Box, columns: Sequence[Column]) -> list[Box]:
    scale = band.width / sum(column.width for column in columns)
    boxes, left = [], band.left
    for column in columns:
        boxes.append(band._replace(left=left, right=left + column.width * scale))
        left = boxes[-1].right
    return boxes


def _write(canvas: Canvas, box: Box, cell: Cell, align: Align, size: int = theme.BODY) -> None:
    ink = cell.colour
    if cell.heat:
        fill = theme.mix(theme.PANEL, cell.colour, min(cell.heat, 1))
        canvas.rectangle(box.inset(GAP, GAP), fill, RADIUS)
        ink = theme.ink_on(fill)
    room = box.inset(GAP if align == "centre" else PADDING, 0)
    canvas.text(
        room.at(ALIGNMENTS[align], 0.5), cell.text, size, ink, align=align, width=room.width
    )


@dataclass(frozen=True, slots=True)
class Axes:
    """Turns values into places in a box, with y rising upward."""

    box: Box
    x_range: tuple[float, float]
    y_range: tuple[float, float]

    def point(self, x: float, y: float) -> Point:
        return self.box.at(_share(x, *self.x_range), 1 - _share(y, *self.y_range))

    def draw(
        self, canvas: Canvas, x_ticks: Mapping[float, str], y_ticks: Mapping[float, str]
    ) -> None:
        """A panel with a rule at each tick. Labels go outside the box, below and to the left."""
        box = self.box
        canvas.rectangle(box, theme.PANEL)
        for value, label in x_ticks.items():
            x, _ = self.point(value, 0)
            canvas.rectangle(box._replace(left=x - 1, right=x + 1), theme.RULE)
            below = (x, box.bottom + theme.SMALL)
            canvas.text(below, label, theme.SMALL, theme.MUTED, align="centre")
        for value, label in y_ticks.items():
            _, y = self.point(0, value)
            canvas.rectangle(box._replace(top=y - 1, bottom=y + 1), theme.RULE)
            canvas.text((box.left - PADDING, y), label, theme.SMALL, theme.MUTED, align="right")


def interval(canvas: Canvas, axes: Axes, ends: tuple[float, float], estimate: float) -> None:
    """A dot on a level bar that shows its range, halfway up the axes."""
    (left, _), (right, _) = (axes.point(end, 0) for end in ends)
    middle = axes.box.centre[1]
    canvas.rectangle(Box(left, middle - 5, right, middle + 5), theme.SLATE, RADIUS)
    canvas.marker((axes.point(estimate, 0)[0], middle), 16, theme.MINT)


def _share(value: float, low: float, high: float) -> float:
    return (value - low) / (high - low) if high != low else 0.5


def place_label(
    size: tuple[float, float], dot: Box, panel: Box, labels: Sequence[Box], dots: Sequence[Box]
) -> Box | None:
    """The box of this size beside a dot that covers no label and the fewest dots, if any does."""
    (width, height), (x, y), around = size, dot.centre, dot.inset(-LABEL_GAP, -LABEL_GAP / 2)
    lefts = x - width / 2, around.right, around.left - width
    tops = y - height / 2, around.top - height, around.bottom
    boxes = (Box(left, top, left + width, top + height) for top in tops for left in lefts)
    free = [
        box
        for box in boxes
        if panel.left <= box.left
        and box.right <= panel.right
        and not any(map(box.overlaps, (dot, *labels)))
    ]
    return min(free, key=lambda box: sum(map(box.overlaps, dots)), default=None)
