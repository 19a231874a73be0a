"""Writes a paletted picture as a PNG with ISA-L, which packs as well as zlib and far quicker."""

import struct
from io import BytesIO

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray
from PIL.PngImagePlugin import putchunk

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BIT_DEPTH, INDEXED_COLOUR, NO_FILTER = 8, 3, 0


def indexed_png(pixels: NDArray[np.uint8], palette: NDArray[np.uint8]) -> bytes:
    height, width = pixels.shape
    rows = np.hstack([np.full((height, 1), NO_FILTER, np.uint8), pixels])
    file = BytesIO()
    file.write(SIGNATURE)
    putchunk(file, b"IHDR", struct.pack(">IIBBxxx", width, height, BIT_DEPTH, INDEXED_COLOUR))
    putchunk(file, b"PLTE", palette.tobytes())
    putchunk(file, b"IDAT", isal_zlib.compress(rows.data))
    putchunk(file, b"IEND")
    return file.getvalue()
