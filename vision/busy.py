"""Where a picture is as busy as a tag. Nothing dearer is done anywhere else."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.geometry import Floats, Grey, Points, grown, halved, polygons, rescaled

Window = tuple[int, int, int, int]
"""Left, top, right, bottom, as slices take them."""

CELL_PX = 8
MEAN_PX = 5
"""Just wider than the frame of the smallest tags; larger ones are found in a halved image."""
DARK_LEVELS = 14
"""Added to the light that contrast is measured against, so that noise in the dark is not busy."""
GLARE_LEVELS = 65
"""The least that it is measured against near white, so that noise on bright paper is not busy."""
INK_DEPTH = 0.6
"""Ink lies this far below its surroundings, as a share of the mean depth in the busiest cell nearby."""
WIPED = 1.2
"""A known tag is left out this far, in sizes of its quadrilateral."""
PATCH_COST_CELLS = 500
"""Taking up one more patch costs as much as scanning this many cells."""
NEIGHBOURS = np.ones((3, 3), np.uint8)


class SearchArea:
    """One window at one level of the pyramid."""

    def __init__(self, image: Grey, level: int, window: Window, cells: Grey | None = None) -> None:
        """`cells` is the image halved three times, if that is at hand."""
        self.level = level
        self.corners = np.array([complex(x, y) for x in window[::2] for y in window[1::2]], np.complex64)
        """Of the window, in the frame."""
        left, top, right, bottom = (edge >> level for edge in window)
        self._left, self._top = left - left % CELL_PX, top - top % CELL_PX
        grey = image[self._top : bottom + -bottom % CELL_PX, self._left : right + -right % CELL_PX]
        if grey.shape[0] % CELL_PX or grey.shape[1] % CELL_PX:
            pad = [-side % CELL_PX for side in grey.shape]
            grey = np.asarray(cv2.copyMakeBorder(grey, 0, pad[0], 0, pad[1], cv2.BORDER_REPLICATE), np.uint8)
        self._depth = depth_of(grey)
        self._cell_depth = cells_of(self._depth)
        rows, columns = self._cell_depth.shape
        if cells is not None:
            cells = cells[self._top // CELL_PX :, self._left // CELL_PX :][:rows, :columns]
        light = _with_neighbours(cells_of(grey) if cells is None or cells.shape != (rows, columns) else cells)
        self._plain = 2 / (light + DARK_LEVELS)
        # Glare squeezes contrast against white, as shadow does against black.
        self._scale = np.maximum(self._plain, 2 / np.maximum(1.3 * (255 - light) + DARK_LEVELS, GLARE_LEVELS))
        self._mean_depth = _with_neighbours(self._cell_depth)
        self.busy: Floats = self._mean_depth * self._scale
        """The contrast around each cell, known tags apart: about 0.3 on a sharp tag, under 0.1 on cloth."""
        self._wiped = 0

    def at(self, quads: Points, *, plain: bool = False) -> Floats:
        """How busy those of the quadrilaterals are that lie in it. `plain` makes up for no glare."""
        cells = self._in_cells(quads.sum(axis=1) / 4) + (0.5 + 0.5j)
        rows, columns = self.busy.shape
        cells = cells[(cells.real >= 0) & (cells.real < columns) & (cells.imag >= 0) & (cells.imag < rows)]
        at = cells.imag.astype(np.intp), cells.real.astype(np.intp)
        return np.asarray(self._mean_depth[at] * (self._plain if plain else self._scale)[at])

    def favour(self, gains_at: Callable[[Points], Floats]) -> None:
        """From now on, count contrast so many times at each place of the frame."""
        rows, columns = (np.arange(count, dtype=np.float32) for count in self.busy.shape)
        gains = gains_at(self._in_frame(columns + 1j * rows[:, None]))
        self._scale, self._plain, self.busy = (
            self._scale * gains,
            self._plain * gains,
            self.busy * gains,
        )

    def leave_out(self, known: Points) -> None:
        """`known` only ever grows at its end."""
        if len(known) == self._wiped:
            return
        cells, self._wiped = self._in_cells(grown(known[self._wiped :], WIPED)), len(known)
        cv2.fillPoly(self._cell_depth, list(polygons(cells)), (0,))
        self.busy = _with_neighbours(self._cell_depth) * self._scale

    def patches(self, least_busy: float, least_cells: int = 2) -> list[Window]:
        """The cells around each busy area that is so many cells wide; all of them, if there are many."""
        chosen = cv2.erode((self.busy >= least_busy).view(np.uint8), np.ones((least_cells,) * 2, np.uint8))
        if not chosen.any():
            return []
        reach = np.ones((2 * least_cells + 1,) * 2, np.uint8)
        areas = cv2.findContours(cv2.dilate(chosen, reach), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes = [(x, y, x + width, y + height) for x, y, width, height in map(cv2.boundingRect, areas)]
        cost = sum((right - left) * (bottom - top) + PATCH_COST_CELLS for left, top, right, bottom in boxes)
        return boxes if cost <= self.busy.size else [(0, 0, self.busy.shape[1], self.busy.shape[0])]

    def ink(self, least_busy: float, cells: Window) -> tuple[Grey, tuple[int, int]]:
        """1 where there is ink in and around busy cells, and where that image lies at this level."""
        left, top, right, bottom = cells
        part = np.s_[top:bottom, left:right]
        chosen = cv2.dilate((self.busy[part] >= least_busy).view(np.uint8), NEIGHBOURS)
        limits = np.where(chosen, INK_DEPTH * cv2.dilate(self._mean_depth[part], NEIGHBOURS) + 1, 255).astype(
            np.uint8
        )
        depth = self._depth[top * CELL_PX : bottom * CELL_PX, left * CELL_PX : right * CELL_PX]
        binary = depth.reshape(len(limits), CELL_PX, -1) > limits.repeat(CELL_PX, axis=1)[:, None]
        return binary.view(np.uint8).reshape(depth.shape), (
            self._left + left * CELL_PX,
            self._top + top * CELL_PX,
        )

    def around(self, spot: complex, reach_px: int) -> Window:
        """The cells near a spot of the frame, for `ink`."""
        cell, reach = complex(self._in_cells(np.array(spot))), reach_px // CELL_PX
        column, row, (rows, columns) = round(cell.real), round(cell.imag), self.busy.shape
        return (
            max(column - reach, 0),
            max(row - reach, 0),
            min(column + reach + 1, columns),
            min(row + reach + 1, rows),
        )

    def peaks(self, least_busy: float, side_px: float) -> tuple[Points, Floats]:
        """Where in the frame busy patches of about this size lie, and how busy each is."""
        if self.busy.max() < least_busy:
            return np.zeros(0, np.complex64), np.zeros(0, np.float32)
        excess = np.maximum(self.busy - 0.8 * least_busy, 0)
        smooth = np.asarray(cv2.GaussianBlur(excess, (7, 7), side_px / CELL_PX / 4), np.float32)
        tops = (smooth >= cv2.dilate(smooth, NEIGHBOURS)) & (self.busy >= least_busy)
        rows, columns = np.divmod(np.flatnonzero(tops), smooth.shape[1])
        flat, at = smooth.ravel(), rows * smooth.shape[1] + columns
        steps = np.array([[1], [smooth.shape[1]]])
        before, after = flat.take(at - steps, mode="clip"), flat.take(at + steps, mode="clip")
        x, y = np.clip((after - before) / np.maximum(4 * flat[at] - 2 * (before + after), 1e-6), -0.5, 0.5)
        return self._in_frame(columns + x + 1j * (rows + y)), smooth[rows, columns]

    def _in_frame(self, cells: Points) -> Points:
        return rescaled(rescaled(cells, CELL_PX) + complex(self._left, self._top), 2**self.level)

    def _in_cells(self, points: Points) -> Points:
        return rescaled(points - complex(self._left, self._top) * 2**self.level, 1 / (CELL_PX << self.level))


def depth_of(grey: Grey) -> Grey:
    """How far each pixel lies below its surroundings."""
    mean = cv2.blur(grey, (MEAN_PX, MEAN_PX))
    return np.asarray(cv2.subtract(mean, grey, dst=mean), np.uint8)


def cells_of(image: Grey) -> Grey:
    return halved(halved(halved(image)))


def _with_neighbours(cells: Grey) -> Floats:
    return np.asarray(cv2.boxFilter(cells, cv2.CV_32F, NEIGHBOURS.shape), np.float32)
