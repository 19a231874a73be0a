"""Quick, small PNGs. One fixed palette holds the theme's colours and the blends between them."""

from functools import cache
from io import BytesIO

from PIL import Image

from bot.pictures import theme

# A ground, the inks that are drawn on it, and how many steps of blending each pair gets.
BLENDS = (
    (theme.PANEL, (theme.TEXT, *theme.SERIES), 16),
    (theme.BACKGROUND, (theme.TEXT, *theme.SERIES), 10),
    (theme.TURF, (theme.TEXT,), 14),
    (theme.TURF, (theme.AMBER, theme.SKY, theme.CHALK, theme.BACKGROUND), 6),
    (theme.TEXT, theme.SERIES, 4),
)
FLATS = (theme.BACKGROUND, theme.PANEL, theme.RULE, theme.SLATE, theme.MUTED, theme.TEXT)
TURFS = (theme.TURF, theme.MOWN_TURF)


def encode(image: Image.Image) -> bytes:
    """A byte a pixel compresses several times faster than three, and looks the same."""
    indexed = image.quantize(palette=_palette(), dither=Image.Dither.NONE)
    buffer = BytesIO()
    indexed.save(buffer, "PNG", compress_level=2)
    return buffer.getvalue()


@cache
def _palette() -> Image.Image:
    blends = [
        theme.mix(ground, ink, step / steps)
        for ground, inks, steps in BLENDS
        for ink in inks
        for step in range(1, steps + 1)
    ]
    colours = dict.fromkeys([*FLATS, *TURFS, *blends])
    holder = Image.new("P", (1, 1))
    holder.putpalette([channel for colour in colours for channel in colour])
    return holder
