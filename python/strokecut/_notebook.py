"""Pictures for notebooks. They are encoded here, since the package depends on no image library."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

_LONGEST_SIDE = 1024


def thumbnail(rgb: NDArray[np.uint8]) -> bytes:
    """A PNG file of the picture, thinned out if it is large."""
    step = -(-max(rgb.shape[:2]) // _LONGEST_SIDE)
    rgb = rgb[::step, ::step]
    rows, columns = rgb.shape[:2]
    lines = np.pad(rgb.reshape(rows, -1), ((0, 0), (1, 0)))  # Each begins with filter type 0.
    return (
        b"\x89PNG\r\n\x1a\n"
        + _chunk(b"IHDR", struct.pack(">IIBBBBB", columns, rows, 8, 2, 0, 0, 0))  # 8-bit RGB.
        + _chunk(b"IDAT", zlib.compress(lines.tobytes(), 1))
        + _chunk(b"IEND", b"")
    )


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
