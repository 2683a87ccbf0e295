"""QR's own error correction, through pyzbar, on grids that have already been found and straightened."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.geometry import GRID_MODULES, Floats
from vision.tag import GAP_MODULES, code_modules, data_modules

PX_PER_MODULE = 3
SHARPENING = 1.0


@cache
def _decoder() -> Callable[[bytes, int], list[bytes]] | None:
    try:
        from pyzbar.pyzbar import ZBarSymbol, decode
    except (ImportError, OSError):
        return None
    return lambda pixels, side: [code.data for code in decode((pixels, side, side), [ZBarSymbol.QRCODE])]


def available() -> bool:
    """Without libzbar, tags are still read; foreign codes go unnamed."""
    return _decoder() is not None


@cache
def _patterns() -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The modules of a grid that every QR code has alike, and which of them are light."""
    varies = data_modules().copy()
    varies[8, :] = varies[:, 8] = True
    return ~np.pad(varies, GAP_MODULES), ~np.pad(code_modules("0"), GAP_MODULES)


def decode_grid(even: Floats) -> str | None:
    """The text of an upright, evenly lit grid. ZBar needs whole finder patterns, so they are redrawn."""
    decoder = _decoder()
    if decoder is None:
        return None
    square = even.reshape(GRID_MODULES, GRID_MODULES)
    sharp = square + SHARPENING * (square - cv2.blur(square, (3, 3)))
    light = np.where(*_patterns(), sharp > 0)
    image = np.pad(light, GAP_MODULES, constant_values=True).astype(np.uint8) * 255
    image = image.repeat(PX_PER_MODULE, axis=0).repeat(PX_PER_MODULE, axis=1)
    texts = decoder(image.tobytes(), len(image))
    return texts[0].decode(errors="replace") if texts else None
