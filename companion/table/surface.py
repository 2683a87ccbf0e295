"""A mat as the picture shows it, seen from straight above, and whether two such pictures agree.

Pictures are compared by their pattern: how far each cell stands out from those around it, as a share of
their light. A shadow or another exposure leaves that as it is, and whatever covers the mat replaces it.
"""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np

from companion.table.layout import Rect, Spot
from companion.table.places import Outline
from companion.table.poses import Pose
from vision.reading import Shades

# About as fine as the reader's coarse picture.
CELL_MM = 3.0
# This much of the table is looked at round a mat and its zones.
MARGIN_MM = 24.0
# Added to the light before dividing by it, since noise is a large share of a dark cell's level.
DARK_LEVELS = 16.0
# Mats are printed faintly. Stronger print counts as this much, so that it does not drown them.
STRONGEST = 0.04
# A pattern is compared in squares of this many cells: as large as a tag.
SQUARE = (7, 7)
TAG_RADIUS_MM = 9.0
# Two patterns agree when they correlate this well, and neither is this many times the other.
CORRELATION, STRONGER = 0.7, 2.2
# Root mean squares: a fainter pattern is noise, and a stronger one is a piece's print or a finger.
FAINTEST, PRINT = 0.003, 0.018
# Where no pattern tells, what is this many times darker or lighter than usual is something else.
OTHER_LIGHT = 1.35

Cells = Any
"""An array with a value for each cell. A mask has 255 and 0."""
Window = tuple[slice, slice]


class Grid:
    """The cells that one mat and its surroundings are divided into."""

    def __init__(self, extent: Rect) -> None:
        x, y, width, height = extent
        self._left, self._top = x - MARGIN_MM, y - MARGIN_MM
        self.size = int((width + 2 * MARGIN_MM) / CELL_MM), int((height + 2 * MARGIN_MM) / CELL_MM)
        self.to_mm = np.array([(CELL_MM, 0, self._left), (0, CELL_MM, self._top), (0, 0, 1)])

    def cell(self, spot: Spot) -> tuple[int, int]:
        """Its column and row."""
        return round((spot[0] - self._left) / CELL_MM), round((spot[1] - self._top) / CELL_MM)

    def spots(self, mask: Cells) -> list[Spot]:
        return [(self._left + x * CELL_MM, self._top + y * CELL_MM) for y, x in np.argwhere(mask).tolist()]

    def holds(self, spot: Spot) -> bool:
        """With room for a tag round it."""
        margin = TAG_RADIUS_MM / CELL_MM
        return all(margin <= at < end - margin for at, end in zip(self.cell(spot), self.size, strict=True))

    def around(self, spot: Spot, radius_mm: float) -> Window:
        """It is empty far from the mat."""
        (x, y), cells = self.cell(spot), round(radius_mm / CELL_MM)
        return np.s_[max(y - cells, 0) : max(y + cells + 1, 0), max(x - cells, 0) : max(x + cells + 1, 0)]

    def within(self, box: Rect) -> Window:
        (left, top), (right, bottom) = self.cell(box[:2]), self.cell((box.x + box.width, box.y + box.height))
        return np.s_[top:bottom, left:right]

    def mask(self, outlines: Iterable[Outline] = (), grown_mm: float = 0.0) -> Cells:
        """The cells under some pieces."""
        mask = np.zeros(self.size[::-1], np.uint8)
        for centre, _, cos, sin, shape in outlines:
            across, down = ((side / 2 + grown_mm) / CELL_MM for side in (shape.width_mm, shape.height_mm))
            x, y = (centre[0] - self._left) / CELL_MM + 0.5, (centre[1] - self._top) / CELL_MM + 0.5
            if shape.disc:
                cv2.circle(mask, (int(x), int(y)), round(across), (255,), cv2.FILLED)
                continue
            a, b, c, d = across * cos, across * sin, -down * sin, down * cos
            corners = (
                (x + a + c, y + b + d),
                (x + a - c, y + b - d),
                (x - a - c, y - b - d),
                (x - a + c, y - b + d),
            )
            cv2.fillConvexPoly(mask, np.array(corners, np.int32), (255,))
        return mask


class MatPicture:
    """One mat in one frame. Nothing is worked out until it is asked for."""

    def __init__(self, shades: Shades, pose: Pose, grid: Grid) -> None:
        self._shades, self.pose, self.grid = shades, pose, grid

    @cached_property
    def _grey(self) -> Cells:
        return self._shades.warped(self.pose.to_px.matrix @ self.grid.to_mm, self.grid.size)

    @cached_property
    def light(self) -> Cells:
        """The grey level without fine print. A median keeps edges, so a shadow's is in here too."""
        return cv2.add(cv2.medianBlur(self._grey, 5), DARK_LEVELS, dtype=cv2.CV_32F)

    @cached_property
    def pattern(self) -> Cells:
        ratio = cv2.divide(cv2.add(self._grey, DARK_LEVELS, dtype=cv2.CV_32F), self.light)
        soft = cv2.GaussianBlur(ratio, (3, 3), 0) - 1
        return cv2.max(cv2.min(soft, STRONGEST), -STRONGEST)

    def patch(self, spot: Spot) -> "Patch":
        """Rows go on past their zones, so it may lie off the grid."""
        picture = (
            self if self.grid.holds(spot) else MatPicture(self._shades, self.pose, Grid(Rect(*spot, 0, 0)))
        )
        window = picture.grid.around(spot, TAG_RADIUS_MM)
        pattern = picture.pattern[window].ravel()
        pattern = pattern - pattern.sum() / pattern.size
        return Patch(
            pattern,
            float(pattern @ pattern) / pattern.size,
            float(picture.light[picture.grid.cell(spot)[::-1]]),
        )


class Patch(NamedTuple):
    """A place as large as a tag."""

    pattern: Cells
    power: float
    light: float

    @property
    def has_print(self) -> bool:
        return self.power > PRINT**2

    def is_like(self, other: "Patch") -> bool:
        powers = self.power, other.power
        least = max(CORRELATION * math.sqrt(math.prod(powers)), max(powers) / STRONGER, FAINTEST**2)
        return float(self.pattern @ other.pattern) > least * len(self.pattern)

    def is_as_plain_as(self, other: "Patch") -> bool:
        return (
            not (self.has_print or other.has_print)
            and 1 / OTHER_LIGHT < self.light / other.light < OTHER_LIGHT
        )


class Comparison(NamedTuple):
    """Mean products of a pattern that is seen and one that is expected, in the square round each cell."""

    seen: Cells
    both: Cells
    expected: Cells

    @classmethod
    def of(cls, seen: Cells, expected: Cells, mask: Cells) -> "Comparison":
        """Outside the mask, both count as blank."""
        seen, expected = cv2.copyTo(seen, mask), cv2.copyTo(expected, mask)
        return cls(
            *(cv2.blur(a * b, SQUARE) for a, b in ((seen, seen), (seen, expected), (expected, expected)))
        )

    def agree(self) -> Cells:
        """Where the expected pattern shows."""
        seen, both, expected = self
        least = np.maximum(
            CORRELATION * np.sqrt(np.abs(seen * expected)), np.maximum(seen, expected) / STRONGER
        )
        return mask_of((both > least) & (both > FAINTEST**2))


def mask_of(truths: Cells) -> Cells:
    return truths.view(np.uint8) * 255
