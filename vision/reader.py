"""Reads one image, with no hint of size or place and nothing remembered."""

from collections.abc import Iterable, Sequence

import numpy as np

from vision import matches
from vision.codebook import codebook
from vision.flaws import flaws
from vision.geometry import Grey, Points, module_px
from vision.reading import Reading
from vision.search import Search, pyramid
from vision.shades import CellShades

__all__ = ["TagReader", "checked", "shades"]

LONGEST_SIDE_PX = 32_000
"""OpenCV samples with 16-bit coordinates."""
SHADE_CELL_MODULES = 3.2
"""To the nearest level. Coarser cells lose the faint print on the far mats of a table seen from the side."""
FINEST_SHADE_LEVEL = 2


class TagReader:
    def __init__(self, texts: Iterable[str]) -> None:
        self._book = codebook(texts)

    def read(self, grey: Grey) -> Reading:
        levels = pyramid(checked(grey))
        height, width = grey.shape
        search = Search(self._book, levels)
        search.scan([(0, 0, width, height)], range(len(levels)))
        found = search.finds.matches
        quality = matches.quality_of(self._book, found)
        coarse = shades(levels, found.quads)
        return Reading(
            (width, height),
            tuple(matches.tags(self._book, found.quads, found.code, quality.white)),
            coarse,
            flaws=flaws(coarse, found.quads, quality, search.finds.unread, levels[0]),
            foreign=tuple(dict.fromkeys(search.finds.foreign)),
        )


def checked(grey: Grey) -> Grey:
    if grey.ndim != 2 or grey.dtype != np.uint8:
        raise ValueError(f"The reader takes 8-bit grey images, not {grey.dtype} of shape {grey.shape}.")
    if not grey.size or max(grey.shape) > LONGEST_SIDE_PX:
        raise ValueError(f"An image's sides must have 1 to {LONGEST_SIDE_PX} pixels, not {grey.shape}.")
    return np.ascontiguousarray(grey)


def shades(levels: Sequence[Grey], quads: Points) -> CellShades:
    cell_px = SHADE_CELL_MODULES * float(module_px(quads).mean()) if len(quads) else 1.0
    level = min(max(round(np.log2(cell_px)), FINEST_SHADE_LEVEL), len(levels) - 1)
    return CellShades(levels[level], 2**level)
