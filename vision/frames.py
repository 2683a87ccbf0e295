"""Fits quadrilaterals to the middle of the dark frame, to a fraction of a pixel."""

from itertools import combinations

import numpy as np

from vision.geometry import CORNERS, QUAD_MODULES, Floats, Grey, Points, places, project_each, sample

HALF = QUAD_MODULES / 2
ALONG = np.linspace(-10.5, 10.5, 7, dtype=np.float32)
"""Where each side is crossed, in modules from its middle."""
STEP_MODULES = 0.75
ACROSS = np.arange(-6, 7) * STEP_MODULES
OFFSETS = np.arange(-3, 4) * STEP_MODULES
"""How far outwards the frame is looked for."""
ON_LINE_MODULES = 0.6
OUTWARDS = np.array([-1j, 1, 1j, -1])
"""Top, right, foot, left. Along a side is clockwise."""
CROSSINGS = places(OUTWARDS[:, None, None] * (HALF + ACROSS + 1j * ALONG[:, None]))
LEAST_DEPTH = 0.03
"""Of the frame, as a share of the light around it."""
DARK_LEVELS = 10
FAINT_SHARE = 0.3
"""A valley with less than this share of the tag's typical depth is not its frame."""


def _valley_filter() -> Floats:
    """For each offset: the paper two modules to either side, less the ink between."""

    def near(offset: float) -> Floats:
        weights = np.exp(-0.5 * ((ACROSS[:, None] - OFFSETS - offset) / 0.55) ** 2)
        return np.asarray(weights / weights.sum(axis=0), np.float32)

    return (near(-2) + near(2)) / 2 - near(0)


def _line_misses() -> Floats:
    """Takes a side's offsets to their distances from the line through each pair of them."""
    misses = []
    for a, b in combinations(range(len(ALONG)), 2):
        if b - a >= 2:
            line = np.zeros((len(ALONG), len(ALONG)), np.float32)
            line[:, b] = (ALONG - ALONG[a]) / (ALONG[b] - ALONG[a])
            line[:, a] = 1 - line[:, b]
            misses.append(np.eye(len(ALONG), dtype=np.float32) - line)
    return np.concatenate(misses)


VALLEY = _valley_filter()
LINE_MISSES = _line_misses()
POWERS = np.stack([ALONG**0, ALONG, ALONG**2])


def fit(grey: Grey, quads: Points) -> tuple[Points, Floats]:
    """Better quadrilaterals, and the share of each one's way round on which a straight frame was seen."""
    offsets, depths = _valleys(grey, quads)
    typical = np.maximum(depths.reshape(len(ALONG), -1, 4).mean(axis=(0, 2)), LEAST_DEPTH)
    weights = np.clip((depths / np.repeat(typical, 4) - FAINT_SHARE) / (1 - FAINT_SHARE), 0, 1)

    # A fingertip misleads some crossings, so each side takes the line that most of them agree on.
    misses = (LINE_MISSES @ offsets).reshape(-1, *offsets.shape)
    agreement = np.maximum(1 - misses * misses / ON_LINE_MODULES**2, 0) * weights
    best = agreement.sum(axis=1).argmax(axis=0)
    weights = agreement[best, :, np.arange(len(best))].T

    # A side that was not seen stays where it is.
    total, lever, inertia = POWERS @ weights + np.array([[0.02], [0], [2]], np.float32)
    shift, twist = POWERS[:2] @ (weights * offsets)
    scale = total * inertia - lever * lever
    middle = ((shift * inertia - twist * lever) / scale).reshape(-1, 4)
    slope = ((twist * total - shift * lever) / scale).reshape(-1, 4)
    starts, ends = (middle - HALF * slope) * OUTWARDS, (middle + HALF * slope) * OUTWARDS
    corners = CORNERS * HALF + starts + ends[:, [3, 0, 1, 2]]
    return project_each(quads, corners), total.reshape(-1, 4).mean(axis=1) / len(ALONG)


def _valleys(grey: Grey, quads: Points) -> tuple[Floats, Floats]:
    """The frame's offset and depth, as (crossing, side)."""
    profiles = sample(grey, quads, CROSSINGS).reshape(-1, len(ACROSS))
    response = profiles @ VALLEY
    peak = np.clip(response.argmax(axis=1), 1, len(OFFSETS) - 2)
    flat, at = response.ravel(), np.arange(len(peak)) * len(OFFSETS) + peak
    before, depth, after = flat[at - 1], flat[at], flat[at + 1]
    between = np.clip((after - before) / np.maximum(4 * depth - 2 * (before + after), 1e-3), -1, 1)
    offsets = ((peak + between) * STEP_MODULES + OFFSETS[0]).astype(np.float32)
    depth /= profiles @ np.full(len(ACROSS), 1 / len(ACROSS), np.float32) + DARK_LEVELS
    return offsets.reshape(-1, len(ALONG)).T, depth.reshape(-1, len(ALONG)).T
