"""Text as stencils: measured, fitted to a width and rendered once.

Pillow holds the interpreter's lock while FreeType works, so threads can share the fonts.
"""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

FONT_FOLDER = files("font_source_sans_pro") / "files"
CAP_HEIGHT = 0.66  # Of the type size.
LEAST_SHRINK = 0.8  # Text that must be smaller than this to fit is cut short instead.
LONGEST_TEXT = 160  # Characters; more than fit across any picture.


@dataclass(frozen=True, slots=True)
class Lettering:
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


@lru_cache(maxsize=512)
def stencil(lettering: Lettering) -> tuple[Image.Image, int, int]:
    """The text's mask, and its offset from the left end of the baseline."""
    font = _font(lettering.size, lettering.bold)
    left, top, right, bottom = map(int, font.getbbox(lettering.text, anchor="ls"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), lettering.text, 255, font, anchor="ls")
    return mask, left, top


@lru_cache(maxsize=2048)
def _width(lettering: Lettering) -> float:
    return _font(lettering.size, lettering.bold).getlength(lettering.text)


@lru_cache(maxsize=64)
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    path = FONT_FOLDER / f"SourceSansPro-{'Bold' if bold else 'Semibold'}.otf"
    # The basic layout engine is the one that every platform has.
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)
