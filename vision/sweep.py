"""Searches one part of the frame at a time again, harder and with less noise, so that no tag stays missed."""

from collections import deque

import cv2
import numpy as np

from vision.busy import Window
from vision.codebook import Codebook
from vision.geometry import NO_QUADS, Grey, Points
from vision.matches import NO_MATCHES, Matches
from vision.search import Search, pyramid

COLUMNS, ROWS = 4, 3
AVERAGED_FRAMES = 4
"""Their mean has half the noise."""
EVERY_FRAMES = 2
IDLE_EVERY_FRAMES = 6
"""When every part has been swept since it last changed."""


class Sweep:
    def __init__(self, book: Codebook, size: tuple[int, int]) -> None:
        self._book, self._size = book, size
        self._recent: deque[Grey] = deque(maxlen=AVERAGED_FRAMES)
        self._count = 0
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
        self._recent.append(grey.copy())
        self._count += 1
        stirred = (
            cv2.resize(changed.astype(np.float32), (COLUMNS, ROWS), interpolation=cv2.INTER_AREA).ravel() > 0
        )
        self._changed_at[stirred] = self._count
        part = self._due()
        if part is None:
            return NO_MATCHES
        self._swept_at[part] = self._count
        (row, column), (width, height) = divmod(part, COLUMNS), self._size
        tile = (
            column * width // COLUMNS,
            row * height // ROWS,
            (column + 1) * width // COLUMNS,
            (row + 1) * height // ROWS,
        )
        left, top, right, bottom = widened(tile, margin_px, self._size)
        total = np.zeros((bottom - top, right - left), np.uint16)
        for frame in self._recent:
            total += frame[top:bottom, left:right]
        levels = pyramid(np.asarray(cv2.convertScaleAbs(total, alpha=1 / len(self._recent)), np.uint8))
        origin = complex(left, top)
        search = Search(self._book, levels, known - origin, usual)
        search.scan([(0, 0, right - left, bottom - top)], range(len(levels)), thorough=True)
        self._left[part] = (search.finds.unread + origin, search.finds.foreign)
        found = search.finds.matches
        if len(found.code):
            self._changed_at[part] = self._count - 1  # There may be more where those came from.
        return found._replace(quads=found.quads + origin)

    def _due(self) -> int | None:
        if self._count % EVERY_FRAMES:
            return None
        calm_at = self._changed_at + AVERAGED_FRAMES - 1
        owed = np.flatnonzero((self._swept_at < calm_at) & (calm_at <= self._count))
        if len(owed):
            return int(owed[self._swept_at[owed].argmin()])
        return None if self._count % IDLE_EVERY_FRAMES else int(self._swept_at.argmin())


def widened(window: Window, margin: int, size: tuple[int, int]) -> Window:
    left, top, right, bottom = window
    return (
        max(left - margin, 0),
        max(top - margin, 0),
        min(right + margin, size[0]),
        min(bottom + margin, size[1]),
    )
