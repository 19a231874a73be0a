"""Smooth-edged stencils. Pillow's own edges are jagged, so each is drawn large and reduced."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from PIL import Image, ImageDraw

Point = tuple[float, float]

SPRITE_SCALE = 4
PATH_SCALE = 3  # Paths can be as large as the picture, and are not cached.


class Shape(Enum):
    CIRCLE = auto()
    SQUARE = auto()
    DIAMOND = auto()


@lru_cache(maxsize=128)
def sprite(shape: Shape, size: int, stroke: int = 0) -> Image.Image:
    """A shape `size` across: filled, or just its outline if it has a stroke."""
    side = size * SPRITE_SCALE
    mask = Image.new("L", (side, side))
    pen = ImageDraw.Draw(mask)
    fill, width = (None, stroke * SPRITE_SCALE) if stroke else (255, 1)
    last = side - 1
    if shape is Shape.CIRCLE:
        pen.ellipse((0, 0, last, last), fill, 255, width)
    elif shape is Shape.SQUARE:
        inset = side // 20  # So that it looks no larger than the circle.
        corners = (inset, inset, last - inset, last - inset)
        pen.rounded_rectangle(corners, side // 6, fill, 255, width)
    else:
        half = last / 2
        pen.polygon([(half, 0), (last, half), (half, last), (0, half)], fill, 255, width)
    return mask.reduce(SPRITE_SCALE)


def rounded(width: int, height: int, radius: int) -> Image.Image:
    """A rectangle whose corners are the quarters of a circle."""
    mask = Image.new("L", (width, height), 255)
    radius = min(radius, width // 2, height // 2)
    if radius:
        circle = sprite(Shape.CIRCLE, 2 * radius)
        for right, low in ((0, 0), (1, 0), (0, 1), (1, 1)):
            left, top = right * radius, low * radius
            quarter = circle.crop((left, top, left + radius, top + radius))
            mask.paste(quarter, (right * (width - radius), low * (height - radius)))
    return mask


def path(points: Sequence[Point], stroke: float) -> tuple[Image.Image, int, int]:
    """A line through the points, and the top left of its stencil."""
    across, down = zip(*points, strict=True)
    left, top = int(min(across) - stroke) - 1, int(min(down) - stroke) - 1
    width, height = int(max(across) + stroke) + 2 - left, int(max(down) + stroke) + 2 - top
    mask = Image.new("L", (width * PATH_SCALE, height * PATH_SCALE))
    scaled = [((x - left) * PATH_SCALE, (y - top) * PATH_SCALE) for x, y in points]
    ImageDraw.Draw(mask).line(scaled, 255, round(stroke * PATH_SCALE), joint="curve")
    return mask.reduce(PATH_SCALE), left, top
