"""Text and smooth-edged shapes as stencils, each rendered once.

Pillow's own edges are jagged, so a shape is drawn large and reduced. Pillow holds the interpreter's
lock while FreeType works, so threads can share the fonts.
"""

import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

FONT_FOLDER = files("font_source_sans_pro") / "files"
CAP_HEIGHT = 0.66  # Of the type size.
LEAST_SHRINK = 0.8  # Text that must be smaller than this to fit is cut short instead.
LONGEST_TEXT = 160  # Characters; more than fit across any picture.

Point = tuple[float, float]
Mask = NDArray[np.uint8]  # How much of each pixel is covered, from 0 to 255.

SPRITE_SCALE = 4
PATH_SCALE = 3  # Paths can be as large as the picture, and are not cached.


class Lettering(NamedTuple):
    """One line of text at one size."""

    text: str
    size: int
    bold: bool = False

    @property
    def width(self) -> float:
        return _width(self)

    def fitted(self, width: float) -> "Lettering":
        """Shrunk a little and then, if it must be, cut short, so that it is no wider than this."""
        if self.width <= width:
            return self
        least = round(self.size * LEAST_SHRINK)
        size = max(least, int(self.size * width / self.width))
        fitted = Lettering(self.text, size, self.bold)
        while fitted.width > width and fitted.size > least:
            fitted = Lettering(self.text, fitted.size - 1, self.bold)
        kept = self.text
        while fitted.width > width and kept:
            kept = kept[:-1].rstrip()
            fitted = Lettering(f"{kept}…", least, self.bold)
        return fitted


def letter(text: str, size: int, bold: bool = False) -> Lettering:
    """Any text as one line, with its accents joined to their letters."""
    line = " ".join(unicodedata.normalize("NFC", text[:LONGEST_TEXT]).split())
    return Lettering(line, size, bold)


@lru_cache(maxsize=2048)
def stencil(lettering: Lettering) -> tuple[Mask, int, int]:
    """The text's mask, and its offset from the left end of the baseline.

    A line is put together from its words, which come again far more often than it does.
    """
    if " " not in lettering.text:
        return _word_stencil(lettering)
    pen, placed = 0.0, []
    for word in _words(lettering):
        mask, across, down = stencil(word)
        placed.append((mask, round(pen) + across, down))
        pen += word.width + _space(lettering)
    left, top = min(x for _, x, _ in placed), min(y for _, _, y in placed)
    bottom, right = np.max([(y + mask.shape[0], x + mask.shape[1]) for mask, x, y in placed], 0)
    line = np.zeros((bottom - top, right - left), np.uint8)
    for mask, x, y in placed:
        part = line[y - top :, x - left :][: mask.shape[0], : mask.shape[1]]
        np.maximum(part, mask, out=part)
    return line, left, top


def _word_stencil(word: Lettering) -> tuple[Mask, int, int]:
    font = _font(word.size, word.bold)
    left, top, right, bottom = map(int, font.getbbox(word.text, anchor="ls"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), word.text, 255, font, anchor="ls")
    return np.asarray(mask), left, top


@lru_cache(maxsize=4096)
def _width(lettering: Lettering) -> float:
    if " " not in lettering.text.strip():
        return _font(lettering.size, lettering.bold).getlength(lettering.text)
    words = _words(lettering)
    return sum(word.width for word in words) + (len(words) - 1) * _space(lettering)


def _words(line: Lettering) -> list[Lettering]:
    return [Lettering(word, line.size, line.bold) for word in line.text.split(" ")]


def _space(line: Lettering) -> float:
    return Lettering(" ", line.size, line.bold).width


@lru_cache(maxsize=64)
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    path = FONT_FOLDER / f"SourceSansPro-{'Bold' if bold else 'Semibold'}.otf"
    # The basic layout engine is the one that every platform has.
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)


class MarkerShape(Enum):
    CIRCLE = auto()
    SQUARE = auto()
    DIAMOND = auto()


@lru_cache(maxsize=128)
def sprite(shape: MarkerShape, size: int, stroke: int = 0) -> Mask:
    """A shape `size` across: filled, or just its outline if it has a stroke."""
    side = size * SPRITE_SCALE
    mask = Image.new("L", (side, side))
    pen = ImageDraw.Draw(mask)
    fill, width = (None, stroke * SPRITE_SCALE) if stroke else (255, 1)
    last = side - 1
    if shape is MarkerShape.CIRCLE:
        pen.ellipse((0, 0, last, last), fill, 255, width)
    elif shape is MarkerShape.SQUARE:
        inset = side // 20  # So that it looks no larger than the circle.
        corners = (inset, inset, last - inset, last - inset)
        pen.rounded_rectangle(corners, side // 6, fill, 255, width)
    else:
        half = last / 2
        pen.polygon([(half, 0), (last, half), (half, last), (0, half)], fill, 255, width)
    return np.asarray(mask.reduce(SPRITE_SCALE))


@lru_cache(maxsize=64)
def corners(radius: int) -> dict[tuple[bool, bool], Mask]:
    """The quarters of a circle, by whether each is on the right and whether it is low."""
    circle = sprite(MarkerShape.CIRCLE, 2 * radius)
    return {
        (is_right, is_low): circle[top : top + radius, left : left + radius]
        for is_right, left in ((False, 0), (True, radius))
        for is_low, top in ((False, 0), (True, radius))
    }


def path(points: Sequence[Point], stroke: float) -> tuple[Mask, int, int]:
    """A line through the points, and the top left of its stencil."""
    across, down = zip(*points, strict=True)
    left, top = int(min(across) - stroke) - 1, int(min(down) - stroke) - 1
    width, height = int(max(across) + stroke) + 2 - left, int(max(down) + stroke) + 2 - top
    mask = Image.new("L", (width * PATH_SCALE, height * PATH_SCALE))
    scaled = [((x - left) * PATH_SCALE, (y - top) * PATH_SCALE) for x, y in points]
    ImageDraw.Draw(mask).line(scaled, 255, round(stroke * PATH_SCALE), joint="curve")
    return np.asarray(mask.reduce(PATH_SCALE)), left, top
