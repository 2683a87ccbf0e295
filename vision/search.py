"""Looks for tags of any size in a frame, or in parts of it: the large ones first, in halved images."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from vision import matches
from vision.codebook import Codebook
from vision.geometry import BATCH, NO_QUADS, QUAD_MODULES, Grey, Points, grown, halved, polygons, rescaled
from vision.matches import Matches, joined
from vision.outlines import ink, outlines, trace

Window = tuple[int, int, int, int]
"""Left, top, right, bottom, as slices take them."""

LEAST_SIDE_PX = 19
"""A frame's inner edge at 0.75 pixels a module, where reading ends."""
LEAST_HALVED_SIDE_PX = 30
"""Smaller tags are found more surely one level finer."""
TAKEN_CELL_PX = 4
BLANKED = 1.1
"""A found tag is wiped from the ink this far out, in sizes of its quadrilateral, so it is not traced again."""


def pyramid(grey: Grey) -> list[Grey]:
    levels = [grey]
    while min(levels[-1].shape) >= 4 * LEAST_HALVED_SIDE_PX or (
        len(levels) < 3 and min(levels[-1].shape) > 1
    ):
        levels.append(halved(levels[-1]))
    return levels


class Search:
    """The search of one frame. It gathers each tag once, however many outlines lead to it."""

    def __init__(self, book: Codebook, levels: Sequence[Grey], known: Points = NO_QUADS) -> None:
        self.foreign: list[str] = []
        self.unread: Points = NO_QUADS
        """QR codes in our frame that are too poor to read."""
        self._book, self._levels = book, levels
        self._parts: list[Matches] = []
        self._quads = NO_QUADS
        height, width = levels[0].shape
        self._taken = np.zeros((height // TAKEN_CELL_PX + 1, width // TAKEN_CELL_PX + 1), np.uint8)
        self._take(known)

    @property
    def found(self) -> Matches:
        return joined(self._parts)

    def scan(self, windows: Sequence[Window], levels: Sequence[int], hints: Points = NO_QUADS) -> None:
        """Search these parts of the frame at these levels of the pyramid, and places where tags just were."""
        later: dict[int, list[Points]] = {0: [hints]}
        for level in sorted(levels, reverse=True):
            least = LEAST_HALVED_SIDE_PX if level else LEAST_SIDE_PX
            contours = [c for window in windows for c in self._trace(window, level, least)]
            clean, rough = (rescaled(quads, 2**level) for quads in outlines(contours, least))
            finer = max(level - 1, 0)
            later.setdefault(finer, []).extend([self._glance(clean, finer), rough])
        for level, quads in sorted(later.items(), reverse=True):
            self.examine(np.concatenate(quads), level)

    def examine(self, quads: Points, level: int = 0) -> None:
        """Try hard to read tags at about these places."""
        doubtful = self._distinct(self._free(self._glance(quads, level)))
        for start in range(0, len(doubtful), BATCH):
            batch = rescaled(doubtful[start : start + BATCH], 0.5**level)
            found, foreign, unread = matches.study(self._book, self._levels[level], batch)
            self._keep(found, level)
            self.foreign += foreign
            self.unread = np.concatenate([self.unread, rescaled(unread, 2**level)])
        self.unread = self._free(self.unread)

    def _trace(self, window: Window, level: int, least_side_px: int) -> list[Any]:
        left, top, right, bottom = (edge >> level for edge in window)
        if min(right - left, bottom - top) < least_side_px:
            return []
        binary = ink(self._levels[level][top:bottom, left:right])
        if len(self._quads):
            x, y = self._quads.real, self._quads.imag
            near = (x.max(axis=1) > window[0]) & (x.min(axis=1) < window[2])
            near &= (y.max(axis=1) > window[1]) & (y.min(axis=1) < window[3])
            for polygon in polygons(rescaled(self._quads[near], 0.5**level) - complex(left, top)):
                cv2.fillConvexPoly(binary, polygon, (0,))
        return trace(binary, least_side_px, (left, top))

    def _glance(self, quads: Points, level: int) -> Points:
        quads = self._free(quads)
        doubtful = [NO_QUADS]
        for start in range(0, len(quads), BATCH):
            batch = rescaled(quads[start : start + BATCH], 0.5**level)
            found, rest = matches.glance(self._book, self._levels[level], batch)
            self._keep(found, level)
            doubtful.append(rescaled(rest, 2**level))
        return np.concatenate(doubtful)

    def _keep(self, found: Matches, level: int) -> None:
        if not len(found.code):
            return
        found = found._replace(quads=rescaled(found.quads, 2**level))
        new = []
        cells = polygons(found.quads / TAKEN_CELL_PX)
        for row, cell in enumerate(zip(*self._cells(found.quads), strict=True)):
            if not self._taken[cell]:
                cv2.fillConvexPoly(self._taken, cells[row], (1,))
                new.append(row)
        self._parts.append(found.pick(new))
        self._quads = np.concatenate([self._quads, grown(found.quads[new], BLANKED)])

    def _take(self, quads: Points) -> None:
        for polygon in polygons(quads / TAKEN_CELL_PX):
            cv2.fillConvexPoly(self._taken, polygon, (1,))
        self._quads = np.concatenate([self._quads, grown(quads, BLANKED)])

    def _cells(self, quads: Points) -> tuple[Any, Any]:
        centres = quads.sum(axis=1) / (4 * TAKEN_CELL_PX)
        rows, columns = self._taken.shape
        return centres.imag.clip(0, rows - 1).astype(np.intp), centres.real.clip(0, columns - 1).astype(
            np.intp
        )

    def _free(self, quads: Points) -> Points:
        return quads[self._taken[self._cells(quads)] == 0] if len(quads) else quads

    @staticmethod
    def _distinct(quads: Points) -> Points:
        """Without those that have come to rest on the same frame as an earlier one."""
        if len(quads) < 2:
            return quads
        size = np.abs(quads[:, 0] - quads[:, 2]) + np.abs(quads[:, 1] - quads[:, 3]) + 1
        scale = np.rint(np.log(size) * 12)
        cells = np.round(quads.mean(axis=1) / (np.exp(scale / 12) / (2 * QUAD_MODULES)))
        return quads[np.unique(np.stack([cells.real, cells.imag, scale]), axis=1, return_index=True)[1]]
