"""The 256 colours in which every picture is drawn, as a byte a pixel is several times quicker."""

from functools import cache, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from bot.drawing import theme
from bot.drawing.kits import CLOTHS, WEARERS
from bot.drawing.theme import Colour

Pixels = NDArray[np.uint8]  # Places in the palette, by row and column.

SIZE = 256
STEPS = 16  # From a ground to an ink.
COVERS = 32  # The steps in which a pixel's cover is told apart.
GREYS = (theme.BACKGROUND, theme.PANEL, theme.RULE, theme.SLATE, theme.MUTED, theme.TEXT)
PITCH = (theme.TURF, theme.MOWN_TURF, theme.CHALK)
BRIGHTS = (*theme.SERIES, *CLOTHS)
WASHES = [theme.mix(*pair, theme.TINT) for pair in product(PITCH, [theme.AMBER, theme.SKY])]
FLATS = (*GREYS, *PITCH, *WASHES, *BRIGHTS, *map(theme.faded, BRIGHTS))
# Grounds and inks. Heated cells and most lettering get every step; other edges share the rest.
RAMPS = (
    *product([theme.PANEL], theme.SERIES),
    *product([theme.BACKGROUND, theme.TURF], [theme.TEXT]),
)
EDGES = (
    *product([theme.BACKGROUND, theme.TEXT, theme.TURF], [theme.CHALK, *BRIGHTS]),
    *WEARERS,
)


@cache
def colours() -> NDArray[np.uint8]:
    """Each spare place goes to the shade of an edge that is furthest from all chosen so far."""
    chosen = list(dict.fromkeys([*FLATS, *_shades(RAMPS)]))
    shades = _shades(EDGES)
    wanted = np.array(shades)
    gaps = ((wanted[:, None] - chosen) ** 2).sum(axis=2).min(axis=1)
    while len(chosen) < SIZE:
        chosen.append(shades[gaps.argmax()])
        gaps = np.minimum(gaps, ((wanted - chosen[-1]) ** 2).sum(axis=1))
    return np.array(chosen, np.uint8)


@lru_cache(maxsize=4 * SIZE)
def place_of(colour: Colour) -> int:
    """That of the nearest colour."""
    return int(_nearest(np.array(colour)))


def blend(ground: Pixels, ink: Colour, cover: NDArray[np.uint8]) -> Pixels:
    """`cover` is how much of each pixel the ink takes, from 0 to 255."""
    cells = np.left_shift(ground, 8, dtype=np.uint16)
    cells |= cover
    return _blends(place_of(ink)).take(cells)


@lru_cache(maxsize=SIZE)
def _blends(ink: int) -> NDArray[np.uint8]:
    """By ground and cover."""
    grounds, shares = colours()[:, None], np.linspace(0, 1, COVERS + 1)[:, None]
    by_step = _nearest((1 - shares) * grounds + shares * colours()[ink])
    return by_step.take(np.linspace(0, COVERS, 256).round().astype(int), axis=1)


def _nearest(wanted: np.ndarray) -> NDArray[np.uint8]:
    known = colours().astype(np.float32)
    nearness = wanted.astype(np.float32) @ known.T
    nearness -= (known**2).sum(axis=1) / 2
    return np.asarray(nearness.argmax(axis=-1), np.uint8)


def _shades(pairs: tuple[tuple[Colour, Colour], ...]) -> list[Colour]:
    return [theme.mix(*pair, step / STEPS) for pair in pairs for step in range(1, STEPS)]
