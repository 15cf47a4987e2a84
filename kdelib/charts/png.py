"""A picture in sixteen shades of one colour, as a PNG. A browser's Python has no image library."""

import base64
import struct
import zlib

import numpy as np

from kdelib.samples import Array


def ink_as_png(ink: Array, color: str) -> str:
    """The data address of a picture whose rows, from the top, hold this much ink (0 to 1)."""
    height, width = ink.shape
    shades = np.ceil(15 * np.clip(np.nan_to_num(ink), 0, 1)).astype(np.uint8)
    shades = np.pad(shades, [(0, 0), (2, width % 2)])  # each row opens with a byte of 0
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, height, 4, 3, 0, 0, 0),  # 4 bits into a palette
        b"PLTE": bytes.fromhex(color[1:]) * 16,
        b"tRNS": bytes(range(0, 256, 17)),
        b"IDAT": zlib.compress((16 * shades[:, ::2] + shades[:, 1::2]).tobytes()),
        b"IEND": b"",
    }
    file = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in chunks.items()
    )
    return "data:image/png;base64," + base64.b64encode(file).decode()
