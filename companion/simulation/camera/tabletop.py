"""The table as a flat picture, with paper lying on a cloth, and what a lens sees of it."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, radians
from typing import Any, NamedTuple

import cv2
import numpy as np

from companion.simulation.camera.optics import PLANE_BLUR_PX, Image, Lens, Optics, Places, outline
from companion.table.layout import Placement

Window = tuple[int, int, int, int]
"""Left, top, right, bottom, as slices take them."""

FINENESS = 2.0
"""Pixels of the table's picture to one of the camera's."""
MAP_STEP_PX = 8
CLOTH_PX = 512
THREAD_MM = 1.1
EDGE_TONE = 0.7
"""The thin shadow along a cut edge."""
SPARE_MM = 20
BEYOND_MM = 300
"""So far beyond the table is the cloth painted. A low camera sees farther, and finds it mirrored there."""
BLUR_ROWS = 96
BLUR_REACH_PX = 8


class Sheet(NamedTuple):
    """A picture of something printed, at `Tabletop.px_per_mm`, and where it lies."""

    image: Image
    at: Placement
    scale: float = 1.0
    disc: bool = False
    """It is cut out round."""


def printed(image: Image, ink: float) -> Image:
    """A page's pixels as paper shows them: black is not quite black, and a cut edge is visible."""
    paper: Any = cv2.convertScaleAbs(image, alpha=1 - ink, beta=255 * ink)
    for edge in (paper[0], paper[-1], paper[1:-1, 0], paper[1:-1, -1]):
        edge[:] = edge * EDGE_TONE
    return np.asarray(paper, np.uint8)


def disc_mask(image: Image) -> Image:
    """255 on the disc that fills a square picture."""
    return _disc(len(image))


@lru_cache(maxsize=8)
def _disc(side: int) -> Image:
    across = np.linspace(-1, 1, side, endpoint=False) + 1 / side
    return np.asarray(255 * (np.hypot(across, across[:, None]) <= 1), np.uint8)


def around(points: Places, margin: float, size: tuple[int, int]) -> Window:
    left, top = (max(int(axis.min() - margin), 0) for axis in (points.real, points.imag))
    right, bottom = (
        min(ceil(a.max() + margin), side) for a, side in zip((points.real, points.imag), size, strict=True)
    )
    return left, top, max(right, left), max(bottom, top)


def overlap(a: Window, b: Window) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


class Tabletop:
    def __init__(self, optics: Optics, random: np.random.Generator, cloth: Image | None = None) -> None:
        """`cloth` is a picture to tile the table with, in place of the woven one."""
        self._size = optics.size
        lens = Lens(optics)
        self.px_per_mm = round(FINENESS * lens.px_per_mm, 2)
        self._slanting = bool(optics.aperture_mm)
        rim = lens.to_table(outline(*optics.size))
        if self._slanting:
            across, down = (side + BEYOND_MM for side in optics.table_mm)
            rim = rim.real.clip(-BEYOND_MM, across) + 1j * rim.imag.clip(-BEYOND_MM, down)
        self._origin_mm = complex(rim.real.min() - SPARE_MM, rim.imag.min() - SPARE_MM)
        width, height = (int((np.ptp(axis) + 2 * SPARE_MM) * self.px_per_mm) for axis in (rim.real, rim.imag))
        self._cloth = _woven(optics, self.px_per_mm, random) if cloth is None else cloth
        self._plane = np.empty((height, width), np.uint8)
        self._lying: dict[tuple[int, Placement, float], Window] = {}
        self._sheets: Sequence[Sheet] = ()
        self._blurs = self._row_blurs(lens, height)
        self._paint((0, 0, width, height))
        self.aim(lens)

    def aim(self, lens: Lens) -> None:
        self.lens = lens
        coarse = ((lens.sees(MAP_STEP_PX) - self._origin_mm) * self.px_per_mm).astype(np.complex64)
        pairs = coarse.view(np.float32).reshape(*coarse.shape, 2)
        fine = cv2.resize(pairs, None, fx=MAP_STEP_PX, fy=MAP_STEP_PX, interpolation=cv2.INTER_LINEAR)
        self._map = fine[MAP_STEP_PX:, MAP_STEP_PX:][: self._size[1], : self._size[0]]
        self.seen = np.empty(self._size[::-1], np.uint8)
        """How light the thing under each of the camera's pixels is."""
        self._look((0, 0, *self._size))

    def lay(self, sheets: Sequence[Sheet]) -> list[Window]:
        """Have just these on the table, the bottom one first. Gives the parts of `seen` that changed."""
        before, self._sheets = self._lying, sheets
        self._lying = {}
        for sheet in sheets:
            key = _key(sheet)
            self._lying[key] = before.get(key) or around(
                self._on_plane(self.corners(sheet)), BLUR_REACH_PX, self._plane_size
            )
        changed = [(before | self._lying)[key] for key in before.keys() ^ self._lying.keys()]
        stayed = ([key for key in a if key in b] for a, b in ((before, self._lying), (self._lying, before)))
        changed += [self._lying[now] for then, now in zip(*stayed, strict=True) if then != now]
        windows = []
        for left, top, right, bottom in _joined(changed):
            if right > left and bottom > top:
                self._paint((left, top, right, bottom))
                rim = (outline(right - left, bottom - top) + complex(left, top)) / self.px_per_mm
                windows.append(around(self.lens.to_pixels(rim + self._origin_mm), 2, self._size))
        for window in windows:
            self._look(window)
        return windows

    def corners(self, sheet: Sheet) -> Places:
        """In mm, clockwise from its own top left."""
        height, width = sheet.image.shape
        upright = np.array(
            [-width - 1j * height, width - 1j * height, width + 1j * height, -width + 1j * height]
        )
        turn = np.exp(1j * radians(sheet.at.turned_deg)) * sheet.scale / (2 * self.px_per_mm)
        return np.asarray(upright * turn + complex(sheet.at.x, sheet.at.y))

    @property
    def _plane_size(self) -> tuple[int, int]:
        return self._plane.shape[1], self._plane.shape[0]

    def _on_plane(self, places: Places) -> Places:
        return (places - self._origin_mm) * self.px_per_mm

    def _paint(self, window: Window) -> None:
        spare = BLUR_REACH_PX
        left, top, right, bottom = window[0] - spare, window[1] - spare, window[2] + spare, window[3] + spare
        rows, columns = self._cloth.shape
        part = self._cloth.take(np.arange(top, bottom) % rows, axis=0)
        part = np.tile(part, (right - left) // columns + 2)[:, left % columns :][:, : right - left].copy()
        for sheet in self._sheets:
            if overlap(self._lying[_key(sheet)], (left, top, right, bottom)):
                paste(
                    part,
                    sheet.image,
                    self._on_plane(self.corners(sheet)) - complex(left, top),
                    disc=sheet.disc,
                )
        for first in range(window[1] - window[1] % BLUR_ROWS, window[3], BLUR_ROWS):
            start, end = max(first, window[1]), min(first + BLUR_ROWS, window[3])
            across, down = self._blurs[first // BLUR_ROWS]
            band, kernel = part[start - window[1] : end - top + spare], (0, 0) if self._slanting else (3, 3)
            soft = cv2.GaussianBlur(band, kernel, across, sigmaY=down)
            self._plane[start:end, window[0] : window[2]] = soft[spare:-spare, spare:-spare]

    def _row_blurs(self, lens: Lens, height: int) -> list[list[float]]:
        """Across and down, for each band of rows. Seen at a slant, a pixel gathers more from far away."""
        ys = (np.arange(0, height, BLUR_ROWS) + BLUR_ROWS / 2) / self.px_per_mm + self._origin_mm.imag
        places = lens.to_table(np.array(complex(*self._size) / 2)).real + 1j * ys[:, None]
        px_per_mm = np.abs(lens.project(places + np.array([1, 1j]))[0] - lens.project(places)[0])
        fineness = self.px_per_mm / px_per_mm if self._slanting else np.full(px_per_mm.shape, FINENESS)
        # Pasting and looking up both interpolate, which blurs by a sixth of a pixel squared each.
        sigmas = np.sqrt(np.maximum((PLANE_BLUR_PX * fineness) ** 2 - 1 / 3, 0.01))
        return list(np.minimum(sigmas, BLUR_REACH_PX / 2).tolist())

    def _look(self, window: Window) -> None:
        left, top, right, bottom = window
        if right > left and bottom > top:
            where = np.ascontiguousarray(self._map[top:bottom, left:right])
            self.seen[top:bottom, left:right] = cv2.remap(
                self._plane, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT
            )


def _joined(windows: Sequence[Window]) -> list[Window]:
    """Two become the one round them both, if that is no larger than they are together."""
    kept: list[Window] = []
    for window in sorted(windows, key=lambda window: (-_area(window), window)):
        for index, other in enumerate(kept):
            (left, top), (right, bottom) = map(min, window[:2], other[:2]), map(max, window[2:], other[2:])
            if _area((left, top, right, bottom)) <= _area(window) + _area(other):
                kept[index] = left, top, right, bottom
                break
        else:
            kept.append(window)
    return kept


def _area(window: Window) -> int:
    return (window[2] - window[0]) * (window[3] - window[1])


def _key(sheet: Sheet) -> tuple[int, Placement, float]:
    return id(sheet.image), sheet.at, sheet.scale


def paste(onto: Image, image: Image, corners: Places, *, disc: bool = False) -> None:
    """Draw an image, or only the disc that fills it, with its outer corners at these pixels."""
    left, top, right, bottom = around(corners, 1, (onto.shape[1], onto.shape[0]))
    if right == left or bottom == top:
        return
    height, width = image.shape
    own = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5
    there = (corners - complex(left, top)).astype(np.complex64).view(np.float32).reshape(4, 2)
    matrix, warp = cv2.getPerspectiveTransform(own, there), cv2.warpPerspective
    if abs(corners[0] - corners[1] + corners[2] - corners[3]) < 0.01:
        matrix, warp = cv2.getAffineTransform(own[:3], there[:3]), cv2.warpAffine
    part = onto[top:bottom, left:right].copy()
    warp(image, matrix, part.shape[::-1], part, cv2.INTER_LINEAR, cv2.BORDER_TRANSPARENT)
    if disc:
        mask = warp(disc_mask(image), matrix, part.shape[::-1], flags=cv2.INTER_NEAREST)
        cv2.copyTo(part, mask, onto[top:bottom, left:right])
    else:
        onto[top:bottom, left:right] = part


def _woven(optics: Optics, px_per_mm: float, random: np.random.Generator) -> Image:
    def mottle(across_mm: float, down_mm: float) -> Any:
        cells = [max(int(CLOTH_PX / px_per_mm / size), 2) for size in (down_mm, across_mm)]
        return cv2.resize(random.standard_normal(cells), (CLOTH_PX, CLOTH_PX), interpolation=cv2.INTER_CUBIC)

    threads = mottle(THREAD_MM, 5 * THREAD_MM) + mottle(5 * THREAD_MM, THREAD_MM) + mottle(15, 15)
    cloth = optics.cloth * (1 + optics.weave * threads / threads.std())
    if optics.checks_mm:
        pairs = max(round(CLOTH_PX / px_per_mm / optics.checks_mm / 2), 1)
        stripes = np.arange(CLOTH_PX) * 2 * pairs // CLOTH_PX % 2
        cloth *= 1.4 - 0.5 * (stripes + stripes[:, None])
    return np.asarray(np.clip(cloth * 255, 0, 255), np.uint8)
