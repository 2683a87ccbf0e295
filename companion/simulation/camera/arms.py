"""Arms, mugs and their shadows as a lens sees them, drawn in cells of a few pixels: they are out of focus."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from companion.simulation.camera.optics import Lens, Optics, Places
from companion.simulation.scene import Capsule

CELL_PX = 4
SHADOW_OFFSET_MM = 14 + 18j
"""Of something that lies low."""
SHADOW_EDGE_MM = 24.0
ROUNDNESS = ((1.0, 0.87), (0.8, 0.95), (0.5, 1.02))
"""Within each share of its radius, a round thing has this share of its tone."""
FOLD_DEPTH, FOLD_MM = 0.04, (5.0, 7.0)
FRACTION_BITS = 4

_HALF_CIRCLE = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 7))


class Limb(NamedTuple):
    """An arm, or the clutter."""

    parts: Sequence[Capsule]
    smear_mm: complex = 0j
    unseen: Sequence[Capsule] = ()
    """What is out of the picture, and only casts a shadow."""


class Rods(NamedTuple):
    """Capsules in a plane. Each row has a start and an end."""

    ends: Places
    radii: Any

    @classmethod
    def seen(cls, lens: Lens, capsules: Sequence[Capsule]) -> "Rods":
        """In pixels. A ball looks round from every side, so a capsule's outline joins two circles."""
        places, heights, radii = _columns(capsules)
        ends, px_per_mm = lens.project(places, heights)
        return cls(ends, radii * px_per_mm)

    def outlines(self, share: float = 1.0, less: float = 0.0) -> Places:
        along = self.ends[:, 1:] - self.ends[:, :1] + 1e-3
        rims = (np.maximum(self.radii * share - less, 0) * (-1, 1) * along / np.abs(along))[..., None]
        return np.asarray(self.ends[..., None] + rims * _HALF_CIRCLE).reshape(len(along), -1)


def stripes(lens: Lens, capsule: Capsule) -> Places:
    """Four corners each, in pixels."""
    start, way = complex(*capsule.start), complex(*capsule.end) - complex(*capsule.start)
    low, high = capsule.heights_mm
    bands = np.arange(1, min(abs(way), 900.0) / capsule.stripe_mm, 2)[:, None]
    shares = (bands + np.array([0, 1, 1, 0])) * capsule.stripe_mm / abs(way)
    middles, px_per_mm = lens.project(start + shares * way, low + shares * (high - low))
    along = middles[:, 1:2] - middles[:, :1] + 1e-6
    return np.asarray(middles + 1j * along / np.abs(along) * px_per_mm * capsule.radius_mm * (1, 1, -1, -1))


def in_cells(pixels: Places, first: complex = 0j) -> Any:
    """As OpenCV draws them, with FRACTION_BITS, in a picture that begins at the cell `first`."""
    cells = ((pixels + (0.5 + 0.5j)) / CELL_PX - (0.5 + 0.5j) - first) * 2**FRACTION_BITS
    return cells.astype(np.complex64).view(np.float32).reshape(*cells.shape, 2).astype(np.int32)


class ArmPainter:
    def __init__(self, optics: Optics, px_per_mm: float, skin: float = 1.0) -> None:
        self._optics, self._skin = optics, skin
        self._columns, self._rows = (-(-side // CELL_PX) for side in optics.size)
        self._cells_per_mm = px_per_mm / CELL_PX
        across, down = (
            np.sin(np.arange(2 * count) / self._cells_per_mm / size_mm)
            for count, size_mm in zip((self._columns, self._rows), FOLD_MM, strict=True)
        )
        self._folds = np.rint(128 * (1 + FOLD_DEPTH * across * down[:, None])).astype(np.uint8)

    def paint(self, lens: Lens, limbs: Iterable[Limb]) -> tuple[Any, Any]:
        """For each cell: how much of the table's light gets past them, and their own light, to 255."""
        shape = self._rows, self._columns
        through, own = np.full(shape, 255, np.uint8), np.zeros(shape, np.uint8)
        for limb in limbs:
            self._shade(through, lens, [*limb.parts, *limb.unseen])
            self._draw(through, own, lens, limb)
        return through, own

    def _shade(self, through: Any, lens: Lens, capsules: Sequence[Capsule]) -> None:
        places, heights, radii = _columns(capsules)
        on_table = Rods(places + SHADOW_OFFSET_MM + heights * self._optics.lamp_slant, radii).outlines()
        outlines, edge = lens.project(on_table)[0], round(SHADOW_EDGE_MM * self._cells_per_mm) | 1
        window, first = self._window(outlines, edge)
        if (part := through[window]).size:
            light = np.full_like(part, 255)
            for outline in in_cells(outlines, first):
                level = round(255 * (1 - self._optics.arm_shadow))
                cv2.fillConvexPoly(light, outline, (level,), cv2.LINE_8, FRACTION_BITS)
            cv2.multiply(part, cv2.blur(light, (edge, edge)), part, scale=1 / 255)

    def _draw(self, through: Any, own: Any, lens: Lens, limb: Limb) -> None:
        rods, smear = Rods.seen(lens, limb.parts), limb.smear_mm * self._cells_per_mm
        kernel = round(abs(smear.real)) | 1, round(abs(smear.imag)) | 1
        # OpenCV's smooth edges add half a cell.
        rings = np.array([rods.outlines(share, CELL_PX / 2) for share, _ in ROUNDNESS])
        window, first = self._window(rings[0], max(kernel) + 1)
        if not own[window].size:
            return
        light: Any = np.zeros_like(own[window])
        free: Any = np.full_like(light, 255)
        for capsule, outlines in zip(limb.parts, in_cells(rings, first).swapaxes(0, 1), strict=True):
            cv2.fillConvexPoly(free, outlines[0], (0,), cv2.LINE_AA, FRACTION_BITS)
            for outline, (share, tone) in zip(outlines, ROUNDNESS, strict=True):
                line = cv2.LINE_AA if share == 1 else cv2.LINE_8
                cv2.fillConvexPoly(light, outline, self._level(capsule.tone * tone), line, FRACTION_BITS)
            if capsule.stripe_mm:
                bands = in_cells(stripes(lens, capsule), first)
                cv2.fillPoly(light, bands, self._level(capsule.stripe_tone), cv2.LINE_8, FRACTION_BITS)
                light = cv2.min(light, ~free)
        moved = first - rods.ends[0, 1] / CELL_PX
        folds = self._folds[round(moved.imag) % self._rows :, round(moved.real) % self._columns :]
        light = cv2.multiply(light, folds[: light.shape[0], : light.shape[1]], scale=1 / 128)
        if kernel != (1, 1):
            light, free = cv2.blur(light, kernel), cv2.blur(free, kernel)
        cv2.multiply(through[window], free, through[window], scale=1 / 255)
        cv2.add(cv2.multiply(own[window], free, scale=1 / 255), light, own[window])

    def _level(self, tone: float) -> tuple[int]:
        return (min(round(255 * tone * self._skin), 255),)

    def _window(self, pixels: Places, margin: int) -> tuple[tuple[slice, slice], complex]:
        """The cells round some pixels, and the first of them."""
        x, y, width, height = cv2.boundingRect(in_cells(pixels.ravel()) >> FRACTION_BITS)
        left, top = max(x - margin, 0), max(y - margin, 0)
        window = slice(top, max(y + height + margin, 0)), slice(left, max(x + width + margin, 0))
        return window, complex(left, top)


def _columns(capsules: Sequence[Capsule]) -> tuple[Places, Any, Any]:
    """The places and heights of their ends, and their radii."""
    rows = np.array([(*each.start, *each.end, *each.heights_mm, each.radius_mm) for each in capsules], float)
    return rows[:, 0:4:2] + 1j * rows[:, 1:4:2], rows[:, 4:6], rows[:, 6:]
