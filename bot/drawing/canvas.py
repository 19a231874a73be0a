"""The surface on which every picture is drawn. Positions are pixels from the top left."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from bot.core.reply import ALT_LIMIT, Picture
from bot.drawing import palette, stencils, theme
from bot.drawing.palette import Pixels
from bot.drawing.png import indexed_png
from bot.drawing.stencils import CAP_HEIGHT, MarkerShape, Mask, Point, letter, stencil
from bot.drawing.theme import Colour

Align = Literal["left", "centre", "right"]
ALIGNMENTS: dict[Align, float] = {"left": 0, "centre": 0.5, "right": 1}


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def at(self, across: float, down: float) -> Point:
        """The point that lies these shares of the way across and down."""
        return self.left + across * self.width, self.top + down * self.height

    def inset(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.right - across, self.bottom - down)

    def overlaps(self, other: "Box") -> bool:
        side_by_side = self.right <= other.left or other.right <= self.left
        return not (side_by_side or self.bottom <= other.top or other.bottom <= self.top)


class Canvas:
    """One picture in the making. Each thread draws on its own."""

    def __init__(self, height: int, width: int = theme.WIDTH) -> None:
        self.height, self.width = height, width
        self.pixels: Pixels = np.full((height, width), palette.place_of(theme.BACKGROUND), np.uint8)

    def heading(self, title: str, subtitle: str = "") -> None:
        """The title block, which takes the top `theme.HEADING` pixels."""
        room = self.width - 2 * theme.MARGIN
        self.text((theme.MARGIN, 46), title, theme.TITLE, bold=True, width=room)
        self.text((theme.MARGIN, 92), subtitle, theme.SMALL, theme.MUTED, width=room)

    def footer(self, note: str = "") -> None:
        """Our name and a note, in the bottom 56 pixels."""
        right, middle = self.width - theme.MARGIN, self.height - 30
        name = self.text(
            (right, middle), "Touchline", theme.SMALL, theme.MINT, bold=True, align="right"
        )
        room = name.left - 2 * theme.MARGIN
        self.text((theme.MARGIN, middle), note, theme.SMALL, theme.MUTED, width=room)

    def text(
        self,
        at: Point,
        text: str,
        size: int = theme.BODY,
        colour: Colour = theme.TEXT,
        *,
        bold: bool = False,
        align: Align = "left",
        width: float | None = None,
    ) -> Box:
        """One line, centred vertically on `at` and fitted to `width`; gives the room it took."""
        lettering = letter(text, size, bold)
        if width is not None:
            lettering = lettering.fitted(width)
        left, middle = at[0] - lettering.width * ALIGNMENTS[align], at[1]
        baseline = middle + size * CAP_HEIGHT / 2
        mask, across, down = stencil(lettering)
        self._stamp(mask, left + across, baseline + down, colour)
        return Box(left, middle - size / 2, left + lettering.width, middle + size / 2)

    def rectangle(self, box: Box, colour: Colour, radius: int = 0) -> None:
        left, top, right, bottom = (round(edge) for edge in box)
        if right <= left or bottom <= top:
            return
        radius = min(radius, (right - left) // 2, (bottom - top) // 2)
        self._part(left, top + radius, right, bottom - radius).fill(palette.place_of(colour))
        if radius:
            self._part(left + radius, top, right - radius, bottom).fill(palette.place_of(colour))
            for (is_right, is_low), corner in stencils.corners(radius).items():
                at = right - radius if is_right else left, bottom - radius if is_low else top
                self._stamp(corner, *at, colour)

    def marker(
        self,
        at: Point,
        size: int,
        colour: Colour,
        shape: MarkerShape = MarkerShape.CIRCLE,
        stroke: int = 0,
    ) -> None:
        """A shape `size` across, centred on `at`; with a stroke, only its outline."""
        self._stamp(
            stencils.sprite(shape, size, stroke), at[0] - size / 2, at[1] - size / 2, colour
        )

    def line(self, points: Sequence[Point], colour: Colour, stroke: float = 4) -> None:
        """A smooth line. A level or upright one is quicker as a `rectangle`."""
        self._stamp(*stencils.path(points, stroke), colour)

    def tint(self, box: Box, colour: Colour) -> None:
        """A wash, through which what is already drawn still shows."""
        part = self._part(*map(round, box))
        part[:] = palette.blend(part, colour, np.array(255 * theme.TINT, np.uint8))

    def paste(self, pixels: Pixels, left: float, top: float) -> None:
        """They must lie wholly within the picture."""
        (height, width), left, top = pixels.shape, round(left), round(top)
        self._part(left, top, left + width, top + height)[:] = pixels

    def clear(self, box: Box) -> None:
        """Fills each of the box's rows with the colour at the picture's left edge."""
        left, top, right, bottom = map(round, box)
        self._part(left, top, right, bottom)[:] = self._part(0, top, 1, bottom)

    def finish(self, name: str, alt: str) -> Picture:
        if len(alt) > ALT_LIMIT:
            alt = f"{alt[: ALT_LIMIT - 1]}…"
        return Picture(indexed_png(self.pixels, palette.colours()), f"{name}.png", alt)

    def _stamp(self, mask: Mask, left: float, top: float, colour: Colour) -> None:
        (height, width), left, top = mask.shape, round(left), round(top)
        part = self._part(left, top, left + width, top + height)
        if part.shape != mask.shape:  # It runs off the picture.
            mask = mask[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]]
        part[:] = palette.blend(part, colour, mask)

    def _part(self, left: int, top: int, right: int, bottom: int) -> Pixels:
        """A view of as much of this as is in the picture."""
        return self.pixels[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
