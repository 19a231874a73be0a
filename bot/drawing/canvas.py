"""The surface on which every picture is drawn. Positions are pixels from the top left."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from PIL import Image

from bot.core.reply import ALT_LIMIT, Picture
from bot.drawing import stencils, theme
from bot.drawing.kits import Kit
from bot.drawing.png import indexed_png
from bot.drawing.stencils import CAP_HEIGHT, MarkerShape, Point, letter, stencil
from bot.drawing.theme import Colour

Align = Literal["left", "centre", "right"]
ALIGNMENTS: dict[Align, float] = {"left": 0, "centre": 0.5, "right": 1}

# A ground, the inks that are drawn on it, and how many steps of blending each pair gets.
BLENDS = (
    (theme.PANEL, (theme.TEXT, *theme.SERIES), 16),
    (theme.BACKGROUND, (theme.TEXT, *theme.SERIES), 10),
    (theme.TURF, (theme.TEXT,), 14),
    (theme.TURF, (theme.AMBER, theme.SKY, theme.CHALK, theme.BACKGROUND), 6),
    (theme.TEXT, theme.SERIES, 4),
)
FLATS = (theme.BACKGROUND, theme.PANEL, theme.RULE, theme.SLATE, theme.MUTED, theme.TEXT)
PALETTES = 24  # Kept, at half a megabyte each: enough for a round and its live charts.
TURFS = (theme.TURF, theme.MOWN_TURF)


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

    def __init__(self, height: int, width: int = theme.WIDTH, kits: tuple[Kit, ...] = ()) -> None:
        """`kits` adds up to two teams' colours to the palette."""
        self._kits = kits
        self.image = Image.new("RGB", (width, height), theme.BACKGROUND)

    def heading(self, title: str, subtitle: str = "") -> None:
        """The title block, which takes the top `theme.HEADING` pixels."""
        room = self.image.width - 2 * theme.MARGIN
        self.text((theme.MARGIN, 46), title, theme.TITLE, bold=True, width=room)
        self.text((theme.MARGIN, 92), subtitle, theme.SMALL, theme.MUTED, width=room)

    def footer(self, note: str = "") -> None:
        """Our name and a note, in the bottom 56 pixels."""
        right, middle = self.image.width - theme.MARGIN, self.image.height - 30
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
        self.image.paste(colour, (left, top + radius, right, bottom - radius))
        if radius:
            self.image.paste(colour, (left + radius, top, right - radius, bottom))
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

    def finish(self, name: str, alt: str) -> Picture:
        if len(alt) > ALT_LIMIT:
            alt = f"{alt[: ALT_LIMIT - 1]}…"
        return Picture(encode(self.image, self._kits), f"{name}.png", alt)

    def _stamp(self, mask: Image.Image, left: float, top: float, colour: Colour) -> None:
        self.image.paste(colour, (round(left), round(top)), mask)


def encode(image: Image.Image, kits: tuple[Kit, ...] = ()) -> bytes:
    """A byte a pixel compresses several times faster than three, and looks the same."""
    return indexed_png(image.quantize(palette=_palette(kits), dither=Image.Dither.NONE))


@lru_cache(maxsize=PALETTES)
def _palette(kits: tuple[Kit, ...]) -> Image.Image:
    """One palette holds the theme's colours, the kits', and the blends at their edges."""
    edges = [
        edge
        for shirt, trim in kits
        for edge in (
            (theme.ink_on(shirt), (shirt,), 6),
            (shirt, (trim,), 3),
            (theme.TURF, (trim, shirt), 3),
        )
    ]
    colours = dict.fromkeys([*FLATS, *TURFS, *_blended(BLENDS), *_blended(tuple(edges))])
    holder = Image.new("P", (1, 1))
    holder.putpalette([channel for colour in colours for channel in colour])
    return holder


@lru_cache(maxsize=PALETTES)
def _blended(blends: tuple[tuple[Colour, tuple[Colour, ...], int], ...]) -> list[Colour]:
    return [
        theme.mix(ground, ink, step / steps)
        for ground, inks, steps in blends
        for ink in inks
        for step in range(1, steps + 1)
    ]
