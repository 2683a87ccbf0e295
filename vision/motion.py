"""Where a picture changed, apart from noise, flicker and steps in exposure."""

import cv2
import numpy as np

from vision.busy import Window
from vision.geometry import Grey

LEAST_CHANGE = 12
"""In steps of LOG_LEVELS: about a tenth of the brightness."""
DARK_LEVELS = 24
"""Added before the logarithm, since noise is a large share of a dark cell's level."""
LOG_LEVELS = np.rint(np.log1p(np.arange(256) / DARK_LEVELS) * 100).astype(np.uint8)
NOISE_FACTOR = 7
"""A change must be this many times the typical one."""
LEAST_SWAY_CELLS = 0.06
"""Less than this changes no cell by LEAST_CHANGE."""
LEVEL = 3
"""Of the pyramid: its pixels are the cells."""
TILE_CELLS = 4
TILE_PX = TILE_CELLS << LEVEL
BAND_TILES = 4
"""A slanting arm is boxed in bands of this height, which fit it much better than one box."""
MOST_BOXES = 24
FLICKER_SWING = 8
"""Bands that move by more than this between frames are worth a word of advice."""


class Motion:
    def __init__(self) -> None:
        self._before: np.ndarray | None = None
        self.flickers = False

    def changed(self, cells: Grey, swayed_cells: float = 0) -> Grey:
        """Which cells differ from the frame before, by more than the camera's sway explains: 0 or 1."""
        now = cv2.LUT(cells, LOG_LEVELS).astype(np.int16)
        before, self._before = self._before, now
        if before is None:
            return np.zeros_like(cells)
        change = now - before
        # Flicker scales whole rows. An arm may fill most of a row too, so a cell has changed only if
        # neither its row's gain nor the frame's explains it.
        some = np.sort(change[:, ::5].astype(np.int32), axis=1)  # NumPy sorts 32 bits the fastest.
        rows = some[:, some.shape[1] // 2, None].astype(np.int16)
        overall = np.sort(rows, axis=0)[len(rows) // 2]
        self.flickers = bool(np.sort(np.abs(rows - overall), axis=0)[len(rows) // 2, 0] * 2 > FLICKER_SWING)
        spread = np.sort(some[:, some.shape[1] * 3 // 4] - some[:, some.shape[1] // 4])[len(some) // 4] / 2
        limit = max(LEAST_CHANGE, min(NOISE_FACTOR * spread, 2 * LEAST_CHANGE))
        # A gain moves dark and burnt-out cells less than the others, or not at all.
        high, low = np.maximum(np.maximum(rows, overall), 0), np.minimum(np.minimum(rows, overall), 0)
        if swayed_cells > LEAST_SWAY_CELLS:
            slopes = cv2.morphologyEx(now, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
            explained = cv2.convertScaleAbs(slopes, alpha=swayed_cells).astype(np.int16)
            change -= np.clip(change - overall, -explained, explained)
        moved = (change > high + int(limit) + high // 2) | (change < low - int(limit) + low // 2)
        return np.asarray(moved.view(np.uint8))


def tiled(changed: Grey) -> Grey:
    """Which tiles hold a changed cell."""
    spread = cv2.dilate(changed, np.ones((TILE_CELLS, TILE_CELLS), np.uint8), anchor=(0, 0))
    return np.ascontiguousarray(spread[::TILE_CELLS, ::TILE_CELLS], np.uint8)


def patches(mask: Grey) -> list[Window]:
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [(x, y, x + width, y + height) for x, y, width, height in map(cv2.boundingRect, contours)]


def windows_around(mask: Grey, cell_px: int, reach_px: int, size: tuple[int, int]) -> list[Window]:
    """In a frame of this size: one for each group of a mask's cells, with this much room around it."""
    if not cv2.countNonZero(mask):
        return []
    reach = np.ones((2 * -(-reach_px // cell_px) + 1,) * 2, np.uint8)
    return [
        (left * cell_px, top * cell_px, min(right * cell_px, size[0]), min(bottom * cell_px, size[1]))
        for left, top, right, bottom in patches(np.asarray(cv2.dilate(mask, reach), np.uint8))
    ]


def boxes(changed: Grey, tiles: Grey) -> list[Window]:
    """A handful of tight boxes around the changed cells, in cells."""
    whole = patches(tiles)
    if len(whole) > MOST_BOXES:
        whole = patches(np.asarray(cv2.dilate(tiles, np.ones((5, 5), np.uint8)), np.uint8))
    parts = [
        (left, band, right, min(band + BAND_TILES, bottom))
        for left, top, right, bottom in whole
        for band in range(top, bottom, BAND_TILES)
    ]
    tight = []
    for part in parts if len(parts) <= MOST_BOXES else whole:
        left, top, right, bottom = (edge * TILE_CELLS for edge in part)
        x, y, width, height = cv2.boundingRect(changed[top:bottom, left:right])
        if width:
            tight.append((left + x, top + y, left + x + width, top + y + height))
    return tight
