from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from bot.drawing import kits, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.stencils import MarkerShape, sprite

CLOTHS = sorted({colour for kit in kits.WEARERS for colour in kit} | set(kits.CHANGE_SHIRTS))


def seen(canvas):
    return np.asarray(Image.open(BytesIO(canvas.finish("test", "").data)).convert("RGB"), int)


def test_every_kit_and_theme_colour_is_drawn_exactly():
    colours = [*CLOTHS, *theme.SERIES, theme.TURF, theme.MOWN_TURF, theme.CHALK, theme.SLATE]
    canvas = Canvas(1, len(colours))
    for left, colour in enumerate(colours):
        canvas.rectangle(Box(left, 0, left + 1, 1), colour)
    assert seen(canvas)[0].tolist() == list(map(list, colours))


@pytest.mark.parametrize("ground", [theme.BACKGROUND, theme.TURF, theme.TEXT])
def test_an_edge_is_blended_nearly_as_in_full_colour(ground):
    for ink in (*CLOTHS, *theme.SERIES):
        canvas, exact = Canvas(48, 48), Image.new("RGB", (48, 48), ground)
        canvas.rectangle(Box(0, 0, 48, 48), ground)
        canvas.marker((24, 24), 48, ink)
        exact.paste(ink, (0, 0), Image.fromarray(sprite(MarkerShape.CIRCLE, 48)))
        assert np.abs(seen(canvas) - exact).max() < 24


@pytest.mark.parametrize("x", [-30, -5, 20, 45, 70])
@pytest.mark.parametrize("y", [-30, -5, 20, 45, 70])
def test_what_runs_off_the_picture_is_cut_at_its_edge(x, y):
    small, large = Canvas(40, 40), Canvas(240, 240)
    for canvas, (across, down) in ((small, (x, y)), (large, (x + 100, y + 100))):
        canvas.rectangle(Box(across, down, across, down).inset(-25, -9), theme.SKY, 8)
        canvas.marker((across, down), 48, theme.AMBER, stroke=4)
    assert np.array_equal(seen(small), seen(large)[100:140, 100:140])
