"""Remembers the print that has been searched, so that only new print is.

Arms, shadows and a change of exposure bring no new print, and neither does an arm that uncovers old print.
"""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from vision.busy import CELL_PX, DARK_LEVELS, WIPED, Window, cells_of, depth_of
from vision.geometry import Grey, Points, grown, polygons, rescaled

GAIN = 1.5
"""Old print may look this many times as deep, with noise, or when a shadow has left it."""
NOISE_LEVELS = 2
NEW_SHARE = 0.15
"""Of how busy a tag is. One laid on other print has half of its ink in new places, and a far one is faint."""
LEARNT_SHARE = 0.3
"""At each search. So new print is searched in two or three frames, and a passing arm wipes little out."""
LEAST_PATCH = np.ones((2, 2), np.uint8)
"""In cells. The edge of an arm is narrower."""
ALIGNED_PX = 0.2


class KnownInk:
    def __init__(self, levels: Sequence[Grey], level: int, sway: complex) -> None:
        """`sway` is always how far the camera has moved the picture, as `Tracks` tells it."""
        self._level, self._sway = level, sway
        self._depth = depth_of(levels[level])
        self.cell_px = CELL_PX << level

    def new_cells(
        self, levels: Sequence[Grey], windows: Iterable[Window], usual: float, known: Points, sway: complex
    ) -> Grey:
        """1 where the windows hold new print, outside the `known` tags. `usual` is how busy a tag is."""
        image, shift = levels[self._level], (self._sway - sway) / 2**self._level
        new = np.zeros([side // CELL_PX for side in image.shape], np.uint8)
        light = levels[self._level + 3]
        for window in windows:
            left, top, right, bottom = (edge // self.cell_px for edge in window)
            cells = np.s_[top:bottom, left:right]
            if not new[cells].size:
                continue
            now = depth_of(image[top * CELL_PX : bottom * CELL_PX, left * CELL_PX : right * CELL_PX])
            before = _part(self._depth, CELL_PX * complex(left, top) + shift, now.shape)
            fresh = cells_of(np.asarray(cv2.addWeighted(now, 1, before, -GAIN, -NOISE_LEVELS, dst=now)))
            share = NEW_SHARE * usual / 2
            least = cv2.convertScaleAbs(light[cells], alpha=share, beta=share * DARK_LEVELS)
            new[cells] |= fresh > least
        if cv2.countNonZero(cv2.erode(new, LEAST_PATCH, borderValue=(0,))):
            cv2.fillPoly(new, list(polygons(rescaled(grown(known, WIPED), 1 / self.cell_px))), (0,))
        return np.asarray(cv2.erode(new, LEAST_PATCH, borderValue=(0,)), np.uint8)

    def learn(self, levels: Sequence[Grey], windows: Iterable[Window], sway: complex) -> None:
        shift = (self._sway - sway) / 2**self._level
        for window in windows:
            left, top, right, bottom = (edge >> self._level for edge in window)
            known = self._depth[top:bottom, left:right]
            now = depth_of(_part(levels[self._level], complex(left, top) - shift, known.shape))
            known[:] = cv2.addWeighted(known, 1 - LEARNT_SHARE, now, LEARNT_SHARE, 0)

    def forget(self, quads: Points, sway: complex) -> None:
        for outline in polygons(rescaled(quads + self._sway - sway, 0.5**self._level)):
            cv2.fillConvexPoly(self._depth, outline, (0,))


def _part(image: Grey, corner: complex, shape: tuple[int, ...]) -> Grey:
    left, top = round(corner.real), round(corner.imag)
    part = image[max(top, 0) : top + shape[0], max(left, 0) : left + shape[1]]
    if abs(corner - complex(left, top)) < ALIGNED_PX and part.shape == shape:
        return part
    middle = corner + complex(shape[1] - 1, shape[0] - 1) / 2
    return np.asarray(cv2.getRectSubPix(image, (shape[1], shape[0]), (middle.real, middle.imag)), np.uint8)
