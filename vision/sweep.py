"""Searches one part of the frame at a time again, harder and with less noise, so that no tag stays missed."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.busy import Window
from vision.codebook import Codebook
from vision.geometry import NO_QUADS, Grey, Points
from vision.matches import NO_MATCHES, Matches
from vision.search import Search, best_level, pyramid

COLUMNS, ROWS = 4, 3
AVERAGED_FRAMES = 4
"""Their mean has half the noise."""
EVERY_FRAMES = 2
IDLE_EVERY_FRAMES = 6
"""When every part has been swept since it last changed."""
RESTING_EVERY_FRAMES = 18
"""When a whole round of such sweeps has found nothing."""


@dataclass
class _Exposure:
    """The sum of the frames so far, in one part."""

    part: int
    owed: bool
    """Whether the part is swept because it has changed; then only for tags of the known size."""
    window: Window
    total: np.ndarray
    frames: int = 0


class Sweep:
    def __init__(self, book: Codebook, size: tuple[int, int]) -> None:
        self._book, self._size = book, size
        self._exposures: list[_Exposure] = []
        self._count = 0
        self._fruitless = 0
        self._changed_at = np.zeros(ROWS * COLUMNS, int)
        self._swept_at = np.zeros(ROWS * COLUMNS, int)
        self._left: dict[int, tuple[Points, list[str]]] = {}

    @property
    def unread(self) -> Points:
        return np.concatenate([NO_QUADS, *(quads for quads, _ in self._left.values())])

    @property
    def foreign(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text for _, texts in self._left.values() for text in texts))

    def step(self, grey: Grey, changed: Grey, known: Points, usual: float, margin_px: int) -> Matches:
        """Take in a frame. What this gives was found in the mean of the last few, and may have left since."""
        self._count += 1
        if changed.any():
            stirred = cv2.resize(changed.astype(np.float32), (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)
            self._changed_at[stirred.ravel() > 0] = self._count
            self._exposures = [
                each for each in self._exposures if not each.owed or self._changed_at[each.part] < self._count
            ]
        self._begin(margin_px)
        for each in self._exposures:
            left, top, right, bottom = each.window
            each.total += grey[top:bottom, left:right]
            each.frames += 1
        if not self._exposures or self._exposures[0].frames < AVERAGED_FRAMES:
            return NO_MATCHES
        return self._search(self._exposures.pop(0), known, usual)

    def _begin(self, margin_px: int) -> None:
        if self._count % EVERY_FRAMES:
            return
        owed = np.flatnonzero((self._swept_at <= self._changed_at) & (self._changed_at < self._count))
        every = IDLE_EVERY_FRAMES if self._fruitless < ROWS * COLUMNS else RESTING_EVERY_FRAMES
        if not len(owed) and self._count % every:
            return
        part = int(owed[self._swept_at[owed].argmin()] if len(owed) else self._swept_at.argmin())
        self._swept_at[part] = self._count
        (row, column), (width, height) = divmod(part, COLUMNS), self._size
        tile = (
            column * width // COLUMNS,
            row * height // ROWS,
            (column + 1) * width // COLUMNS,
            (row + 1) * height // ROWS,
        )
        window = left, top, right, bottom = widened(tile, margin_px, self._size)
        total = np.zeros((bottom - top, right - left), np.uint16)
        self._exposures.append(_Exposure(part, bool(len(owed)), window, total))

    def _search(self, exposure: _Exposure, known: Points, usual: float) -> Matches:
        left, top, right, bottom = exposure.window
        levels = pyramid(np.asarray(cv2.convertScaleAbs(exposure.total, alpha=1 / exposure.frames), np.uint8))
        origin = complex(left, top)
        search = Search(self._book, levels, known - origin, usual)
        tried: Sequence[int] = range(len(levels))
        if exposure.owed and len(known):
            tried = [best_level(search.finds.module_px, tried)]
        search.scan([(0, 0, right - left, bottom - top)], tried, thorough=True)
        self._left[exposure.part] = (search.finds.unread + origin, search.finds.foreign)
        found = search.finds.matches
        if len(found.code):
            self._changed_at[exposure.part] = self._count  # There may be more where those came from.
        if not exposure.owed:
            self._fruitless = 0 if len(found.code) else self._fruitless + 1
        return found._replace(quads=found.quads + origin)


def widened(window: Window, margin: int, size: tuple[int, int]) -> Window:
    left, top, right, bottom = window
    return (
        max(left - margin, 0),
        max(top - margin, 0),
        min(right + margin, size[0]),
        min(bottom + margin, size[1]),
    )
