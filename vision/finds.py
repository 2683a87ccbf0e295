"""The tags found so far in one frame. Each is kept once, however many candidates lead to it."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from vision import matches
from vision.codebook import Codebook
from vision.geometry import BATCH, NO_QUADS, QUAD_MODULES, Grey, Points, module_px, polygons, rescaled
from vision.matches import Matches, joined

TAKEN_CELL_PX = 8


class Finds:
    """The tags that a search has found in one frame so far.

    Quadrilaterals are in the frame's pixels; `level` says in which image of the pyramid to read them.
    """

    def __init__(self, book: Codebook, levels: Sequence[Grey], known: Points) -> None:
        self.quads = known
        """Those known before, then those found."""
        self.foreign: list[str] = []
        self._unread = NO_QUADS
        self._book, self._levels = book, levels
        self._parts: list[Matches] = []
        self._doubtful: dict[int, list[Points]] = {}
        height, width = levels[0].shape
        self._taken = np.zeros((height // TAKEN_CELL_PX + 1, width // TAKEN_CELL_PX + 1), np.uint8)
        cv2.fillPoly(self._taken, list(polygons(rescaled(known, 1 / TAKEN_CELL_PX))), (1,))
        self._total_px = float(module_px(known).sum())

    @property
    def module_px(self) -> float:
        """The mean of `quads`, of which there must be some."""
        return self._total_px / len(self.quads)

    @property
    def matches(self) -> Matches:
        return joined(self._parts)

    @property
    def unread(self) -> Points:
        """QR codes in our frame that are too poor to read."""
        return _distinct(self._free(self._unread))

    @property
    def doubtful(self) -> int:
        return sum(len(quads) for parts in self._doubtful.values() for quads in parts)

    def match_quickly(self, quads: Points, level: int) -> None:
        """Keep the candidates that plainly are tags, and put the doubtful ones by."""
        for batch in _batches(self._free(quads), level):
            found, doubtful = matches.match_quickly(self._book, self._levels[level], batch)
            self._keep(found, level)
            if len(doubtful):
                self._doubtful.setdefault(level, []).append(rescaled(doubtful, 2**level))

    def settle(self) -> None:
        """Study the doubtful ones."""
        while self._doubtful:
            level, quads = self._doubtful.popitem()
            for batch in _batches(_distinct(self._free(np.concatenate(quads))), level):
                found, foreign, unread = matches.match_thoroughly(self._book, self._levels[level], batch)
                self._keep(found, level)
                self.foreign += foreign
                self._unread = np.concatenate([self._unread, rescaled(unread, 2**level)])

    def _keep(self, found: Matches, level: int) -> None:
        if not len(found.code):
            return
        found = found._replace(quads=rescaled(found.quads, 2**level))
        new = []
        outlines = polygons(rescaled(found.quads, 1 / TAKEN_CELL_PX))
        for row, cell in enumerate(zip(*(axis.tolist() for axis in self._cells(found.quads)), strict=True)):
            if not self._taken[cell]:
                cv2.fillConvexPoly(self._taken, outlines[row], (1,))
                new.append(row)
        self._parts.append(found if len(new) == len(outlines) else found.pick(new))
        self.quads = np.concatenate([self.quads, self._parts[-1].quads])
        self._total_px += float(module_px(self._parts[-1].quads).sum())

    def _cells(self, quads: Points) -> tuple[Any, Any]:
        centres = np.maximum(quads.sum(axis=1).view(np.float32) / (4 * TAKEN_CELL_PX), 0).reshape(-1, 2)
        x, y = np.minimum(centres, np.subtract(self._taken.shape[::-1], 1)).astype(np.intp).T
        return y, x

    def _free(self, quads: Points) -> Points:
        return quads[self._taken[self._cells(quads)] == 0] if len(quads) else quads


def _batches(quads: Points, level: int) -> list[Points]:
    return [rescaled(quads[start : start + BATCH], 0.5**level) for start in range(0, len(quads), BATCH)]


def _distinct(quads: Points) -> Points:
    """Without those that have come to rest on the same frame as an earlier one, to about two modules."""
    if len(quads) < 2:
        return quads
    steps = np.rint(12 * np.log(np.abs(quads[:, 0] - quads[:, 2]) + np.abs(quads[:, 1] - quads[:, 3]) + 1))
    cells = np.round(quads.sum(axis=1) / 4 / (np.exp(steps / 12) / (1.4 * QUAD_MODULES)))
    return quads[
        list({key: row for row, key in enumerate(zip(cells.tolist(), steps.tolist(), strict=True))}.values())
    ]
