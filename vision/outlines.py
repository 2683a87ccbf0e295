"""Finds outlines that may be a tag's frame, to within a module or two."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from vision.geometry import CORNERS, GRID_MODULES, NEXT, NO_QUADS, QUAD_MODULES, Grey, Points, cross, grown
from vision.tag import FRAMED_MODULES

OUTLINE_POINTS = 48
LEAST_ASPECT = 0.4
"""A square seen at about 65 degrees."""
CLEAN_STRAY = 0.045
"""How far, in sides, the points of an unbroken outline lie from its quadrilateral, on average."""
ROUGH_STRAIGHTNESS = 0.3
"""How much of a broken outline still runs in two directions at right angles."""


class Outlines(NamedTuple):
    clean: Points
    """Whole inner edges. Things that touch a frame from outside leave its inner edge alone."""
    rough: Points
    """Outer edges, and edges with a gap or a dent."""


def trace(binary: Grey, least_side_px: float, origin: tuple[int, int] = (0, 0)) -> list[Any]:
    """The borders of ink that are long enough to go round a tag."""
    contours, _ = cv2.findContours(binary, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE, offset=origin)
    least = int(least_side_px * 2.8)  # a diagonal side has 0.7 points a pixel
    return [contour for contour in contours if len(contour) >= least]


def outlines(contours: Sequence[Any], least_side_px: float) -> Outlines:
    if not contours:
        return Outlines(NO_QUADS, NO_QUADS)
    points = _evenly_spaced(contours)
    centres = points.mean(axis=1, keepdims=True)
    points -= centres
    corners = _corners(points)
    sides = corners[:, NEXT] - corners
    lengths = np.abs(sides)
    shortest = lengths.min(axis=1)
    large = np.flatnonzero(
        (shortest >= 0.7 * least_side_px) & (shortest > LEAST_ASPECT * lengths.max(axis=1))
    )
    if not len(large):
        return Outlines(NO_QUADS, NO_QUADS)
    points, centres, corners, sides, lengths = (a[large] for a in (points, centres, corners, sides, lengths))

    inside = cross((sides / lengths)[:, :, None], points[:, None, :] - corners[:, :, None]).min(axis=1)
    square = np.abs(inside).mean(axis=1) < CLEAN_STRAY * lengths.mean(axis=1)
    steps = np.roll(points, -1, axis=1) - points
    hole = cross(points, steps).sum(axis=1) > 0
    # Borders run through ink, half a pixel inside the frame's edge.
    side_px = lengths.mean(axis=1)
    growth = np.where(hole, QUAD_MODULES / GRID_MODULES * (1 - 0.5 / side_px), QUAD_MODULES / FRAMED_MODULES)
    growth = growth.astype(np.float32)[:, None]
    quads = grown(corners + centres, growth)

    heading = (steps / (np.abs(steps) + 1e-3)) ** 2
    heading = (heading * heading).mean(axis=1)
    broken = (np.abs(heading) > ROUGH_STRAIGHTNESS) & ~square
    boxes = grown(_boxes(points[broken], heading[broken]) + centres[broken], growth[broken])
    return Outlines(quads[square & hole], np.concatenate([quads[square & ~hole], boxes]))


def _evenly_spaced(contours: Sequence[Any]) -> Points:
    counts = np.fromiter(map(len, contours), np.intp, len(contours))[:, None]
    picks = counts.cumsum(axis=0) - counts + counts * np.arange(OUTLINE_POINTS) // OUTLINE_POINTS
    packed = np.concatenate(contours).view(np.int64).ravel()[picks]
    return np.asarray(packed.view(np.int32).astype(np.float32).view(np.complex64))


def _corners(points: Points) -> Points:
    """Clockwise: the ends of the longest diagonal, and the points farthest to either side of it."""
    rows = np.arange(len(points))
    first = points[rows, np.abs(points).argmax(axis=1)]
    third = points[rows, np.abs(points - first[:, None]).argmax(axis=1)]
    aside = cross((third - first)[:, None], points)
    return np.array([first, points[rows, aside.argmin(axis=1)], third, points[rows, aside.argmax(axis=1)]]).T


def _boxes(points: Points, heading: Points) -> Points:
    """The rectangles around outlines, which a missing corner does not change."""
    turn = np.exp(0.25j * np.angle(heading)).astype(np.complex64)[:, None]
    upright = points / turn
    x, y = upright.real, upright.imag
    left, right, top, foot = (
        a[:, None] for a in (x.min(axis=1), x.max(axis=1), y.min(axis=1), y.max(axis=1))
    )
    box = np.where(CORNERS.real < 0, left, right) + 1j * np.where(CORNERS.imag < 0, top, foot)
    return np.asarray(box * turn, np.complex64)
