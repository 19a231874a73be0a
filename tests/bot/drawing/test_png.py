from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from bot.drawing.png import indexed_png


@pytest.mark.parametrize(("height", "width", "colours"), [(1, 1, 1), (3, 700, 17), (90, 5, 256)])
def test_pillow_reads_back_every_pixel(height, width, colours):
    rng = np.random.default_rng(colours)
    palette = rng.integers(256, size=(colours, 3), dtype=np.uint8)
    pixels = rng.integers(colours, size=(height, width), dtype=np.uint8)
    data = indexed_png(pixels, palette)
    Image.open(BytesIO(data)).verify()
    assert np.array_equal(Image.open(BytesIO(data)).convert("RGB"), palette[pixels])
