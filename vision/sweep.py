"""Searches again, harder and with less noise, so that no tag stays missed.

New print comes first, as soon as nothing moves near it. Otherwise the parts of the frame take turns.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.busy import Window
from vision.codebook import Codebook
from vision.geometry import NO_QUADS, Grey, Points
from vision.matches import NO_MATCHES, Matches
from vision.motion import TILE_PX, windows_around
from vision.search import Search, pyramid

COLUMNS, ROWS = 4, 3
AVERAGED_FRAMES = 4
"""Their mean has half the noise."""
EVERY_FRAMES = 2
IDLE_EVERY_FRAMES = 6
"""When every part has been swept, and none gave a tag."""
RESTING_EVERY_FRAMES = 24
"""When a whole round of such sweeps has found nothing."""


@dataclass
class _Exposure:
    """The sum of the frames so far, in one window."""

    part: int | None
    """None for a window that is swept because it has new print."""
    window: Window
    total: np.ndarray
    frames: int = 0


class Sweep:
    def __init__(self, book: Codebook, size: tuple[int, int]) -> None:
        self._book, self._size = book, size
        self._exposures: list[_Exposure] = []
        self._count = 0
        self._fruitless = -ROWS * COLUMNS  # The first round does not count.
        self._swept_at = np.zeros(ROWS * COLUMNS, int)
        self._owed = np.zeros([-(-side // TILE_PX) for side in size[::-1]], np.uint8)
        self._left: dict[int, tuple[Points, list[str]]] = {}

    @property
    def unread(self) -> Points:
        return np.concatenate([NO_QUADS, *(quads for quads, _ in self._left.values())])

    @property
    def foreign(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text for _, texts in self._left.values() for text in texts))

    def step(
        self, grey: Grey, changed: Grey, searched: list[Window], known: Points, usual: float, margin_px: int
    ) -> Matches:
        """Take in a frame. What this gives was found in the mean of the last few, and may have left since."""
        self._count += 1
        for window in searched:
            if window == (0, 0, *self._size):
                self._swept_at[:] = 0
            else:
                self._owed[_tiles(window)] = 1
        if self._count % EVERY_FRAMES == 0:
            self._begin(changed, margin_px)
        for each in self._exposures:
            left, top, right, bottom = each.window
            each.total += grey[top:bottom, left:right]
            each.frames += 1
        if not self._exposures or self._exposures[0].frames < AVERAGED_FRAMES:
            return NO_MATCHES
        return self._search(self._exposures.pop(0), known, usual)

    def _begin(self, changed: Grey, margin_px: int) -> None:
        owed = windows_around(self._owed, TILE_PX, 0, self._size)
        if still := [window for window in owed if not changed[_tiles(window)].any()]:
            window = still[self._count // EVERY_FRAMES % len(still)]
            self._owed[_tiles(window)] = 0
            self._expose(None, window)
            return
        every = IDLE_EVERY_FRAMES if self._fruitless < ROWS * COLUMNS else RESTING_EVERY_FRAMES
        if self._swept_at.all() and self._count % every:
            return
        part = int(self._swept_at.argmin())
        self._swept_at[part] = self._count
        (row, column), (width, height) = divmod(part, COLUMNS), self._size
        tile = (
            column * width // COLUMNS,
            row * height // ROWS,
            (column + 1) * width // COLUMNS,
            (row + 1) * height // ROWS,
        )
        self._expose(part, widened(tile, margin_px, self._size))

    def _expose(self, part: int | None, window: Window) -> None:
        left, top, right, bottom = window
        self._exposures.append(_Exposure(part, window, np.zeros((bottom - top, right - left), np.uint16)))

    def _search(self, exposure: _Exposure, known: Points, usual: float) -> Matches:
        left, top, right, bottom = exposure.window
        levels = pyramid(np.asarray(cv2.convertScaleAbs(exposure.total, alpha=1 / exposure.frames), np.uint8))
        origin = complex(left, top)
        search = Search(self._book, levels, known - origin, usual)
        search.scan([(0, 0, right - left, bottom - top)], range(len(levels)), thorough=True)
        found = search.finds.matches
        if exposure.part is not None:
            self._left[exposure.part] = (search.finds.unread + origin, search.finds.foreign)
            self._fruitless = min(self._fruitless, 0) if len(found.code) else self._fruitless + 1
        if len(found.code):
            self._owed[_tiles(exposure.window)] = 1  # There may be more where those came from.
        return found._replace(quads=found.quads + origin)


def _tiles(window: Window) -> tuple[slice, slice]:
    left, top, right, bottom = window
    return np.s_[top // TILE_PX : -(-bottom // TILE_PX), left // TILE_PX : -(-right // TILE_PX)]


def widened(window: Window, margin: int, size: tuple[int, int]) -> Window:
    left, top, right, bottom = window
    return (
        max(left - margin, 0),
        max(top - margin, 0),
        min(right + margin, size[0]),
        min(bottom + margin, size[1]),
    )
