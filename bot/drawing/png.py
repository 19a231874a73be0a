"""Writes a paletted picture as a PNG with ISA-L, which packs as well as zlib and far quicker."""

import struct
from io import BytesIO

from isal import isal_zlib
from PIL import Image
from PIL.PngImagePlugin import putchunk

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BIT_DEPTH, INDEXED_COLOUR = 8, 3


def indexed_png(image: Image.Image) -> bytes:
    # Cropping beyond the edge starts each row with a nought, which says that it has no filter.
    rows = image.crop((-1, 0, *image.size)).tobytes()
    file = BytesIO()
    file.write(SIGNATURE)
    putchunk(file, b"IHDR", struct.pack(">IIBBxxx", *image.size, BIT_DEPTH, INDEXED_COLOUR))
    putchunk(file, b"PLTE", bytes(image.getpalette() or ()))
    putchunk(file, b"IDAT", isal_zlib.compress(rows))
    putchunk(file, b"IEND")
    return file.getvalue()
