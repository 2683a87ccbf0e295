"""Many quadrilaterals at once. A point is a complex number, x + iy.

A tag's quadrilateral runs along the middle of its dark frame, which blur and ink spread leave in place.
A place on a tag is in modules from its centre.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.tag import CODE_MODULES, FRAME_MODULES, FRAMED_MODULES, GAP_MODULES

Grey = NDArray[np.uint8]
Floats = NDArray[np.float32]
Points = NDArray[np.complex64]
Indices = NDArray[np.intp]

QUAD_MODULES = FRAMED_MODULES - FRAME_MODULES
GRID_MODULES = CODE_MODULES + 2 * GAP_MODULES
"""A grid is all that lies inside the frame, one sample a module."""
CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j], np.complex64)
NEXT = [1, 2, 3, 0]
NO_QUADS: Points = np.zeros((0, 4), np.complex64)
BATCH = 256
"""Quadrilaterals worked on together: their arrays stay in the cache, so that time grows in step with tags."""


def places(points: NDArray[np.complexfloating]) -> Floats:
    """Places on a tag, as homogeneous coordinates in which its quadrilateral is the unit square."""
    unit = points.ravel() / QUAD_MODULES + (0.5 + 0.5j)
    return np.stack([unit.real, unit.imag, np.ones(len(unit))]).astype(np.float32)


_STEPS = np.arange(GRID_MODULES) - GRID_MODULES // 2
GRID = places(_STEPS[None, :] + 1j * _STEPS[:, None])


def cross(a: Points, b: Points) -> Floats:
    return np.asarray((a.conj() * b).imag)


def homographies(quads: Points) -> Floats:
    """From the unit square to each quadrilateral, as (row, quadrilateral, column)."""
    a, b, c, d = quads.T
    bulge, right, foot = a - b + c - d, b - c, d - c
    area = cross(right, foot)
    area[area == 0] = 1
    g, h = cross(bulge, foot) / area, cross(right, bulge) / area
    matrices = np.ones((3, len(quads), 3), np.float32)
    top = np.array([b - a + g * b, d - a + h * d, a]).T
    matrices[0], matrices[1], matrices[2, :, 0], matrices[2, :, 1] = top.real, top.imag, g, h
    return matrices


def project(quads: Points, at: Floats) -> tuple[Floats, Floats]:
    """The x and y of the same places on every tag."""
    x, y, depth = (homographies(quads).reshape(-1, 3) @ at).reshape(3, len(quads), at.shape[1])
    np.maximum(depth, 0.05, out=depth)  # a wild candidate may have its horizon inside it
    return np.divide(x, depth, out=x), np.divide(y, depth, out=y)


def project_each(quads: Points, points: Points) -> Points:
    """Where each tag's own row of places lies."""
    unit = points / QUAD_MODULES + (0.5 + 0.5j)
    m = homographies(quads)
    x, y, depth = m[..., :1] * unit.real + m[..., 1:2] * unit.imag + m[..., 2:]
    return np.asarray((x + 1j * y) / np.maximum(depth, 0.05), np.complex64)


def look_up(grey: Grey, x: Floats, y: Floats) -> Floats:
    if not len(x):
        return np.zeros(x.shape, np.float32)
    return cv2.remap(grey, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)


def sample(grey: Grey, quads: Points, at: Floats = GRID) -> Floats:
    return look_up(grey, *project(quads, at))


def grown(quads: Points, factor: float | Floats) -> Points:
    centres = quads.sum(axis=1, keepdims=True) / 4
    return np.asarray(centres + (quads - centres) * factor, np.complex64)


def rescaled(quads: Points, factor: float) -> Points:
    """The same quadrilaterals in an image `factor` times the size."""
    if factor == 1:
        return np.asarray(quads, np.complex64)
    return np.asarray(quads * factor + (factor - 1) * (0.5 + 0.5j), np.complex64)


def module_px(quads: Points) -> Floats:
    return np.asarray(np.abs(quads - quads[:, NEXT]).sum(axis=1) / (4 * QUAD_MODULES))


def polygons(quads: Points) -> NDArray[np.int32]:
    """As OpenCV draws them."""
    return np.rint(np.ascontiguousarray(quads).view(np.float32)).astype(np.int32).reshape(-1, 4, 2)


def halved(grey: Grey) -> Grey:
    height, width = grey.shape[0] // 2, grey.shape[1] // 2
    even = grey[: 2 * height, : 2 * width]
    return np.asarray(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def standardised(rows: Floats) -> Floats:
    """With zero mean and unit length along the last axis, so that a dot product is a correlation."""
    rows = rows - (rows @ np.full(rows.shape[-1], 1 / rows.shape[-1], np.float32))[..., None]
    rows /= np.sqrt(np.einsum("...i,...i->...", rows, rows))[..., None] + 1e-3
    return rows


def blur_matrix(size: int, sigma: float) -> Floats:
    """`m @ square @ m.T` blurs a stack of small squares faster than a filter called on each."""
    steps = np.arange(size)
    weights = np.exp(-0.5 * ((steps[:, None] - steps) / sigma) ** 2)
    weights[weights < 1e-4] = 0  # denormal numbers are slow
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
