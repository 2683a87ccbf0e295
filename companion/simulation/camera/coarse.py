"""Paints the coarse grey picture that the reader sends with each frame, with no frame to make it from."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from companion.games.game import Setup
from companion.simulation.camera.arms import CELL_PX, FRACTION_BITS, Rods, in_cells, stripes
from companion.simulation.camera.cover import Paper, Papers
from companion.simulation.camera.optics import Lens
from companion.simulation.camera.tabletop import disc_mask
from companion.simulation.scene import Capsule
from companion.table.poses import Pose, Projection
from vision import motion
from vision.geometry import Grey
from vision.reading import Box

# Cells are as the reader chooses for a whole table. It looks for motion in cells of twice that size.
ART_PX_PER_MM = 0.7
# A PDF's hairlines are drawn a whole pixel wide, so it is rasterised this many times as finely.
FINER = 4
INK = 0.13
# Arms and their shadows vary by this share from cell to cell, as in filmed frames.
GRAIN, GRAIN_SPARE = 0.012, 32

_ART: dict[tuple[str, int, bool, str], Grey] = {}


class _Patch(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    pixels: Any


class CoarsePicture:
    """The coarse grey picture that the reader would send, painted from a scene.

    Cloth and paper are painted when they change, and whatever is above them in each frame.
    """

    def __init__(self, setup: Setup, edition: int, cloth: Grey, tag_cells: int, shadow: float) -> None:
        """`tag_cells` is the side of a tag, and odd. An arm's shadow takes the share `shadow` of the light,
        is as wide at its edge as a tag, and falls half of that to one side."""
        self._setup, self._edition, self._cloth, self._tag_cells = setup, edition, cloth, tag_cells
        self._shadow = shadow
        self._height, self._width = cloth.shape
        self._above = np.zeros((self._height, self._width), np.uint8)
        self.cover: Any = np.zeros_like(self._above)
        """How much of a tag's square around each cell is under something, to 255. It is shifted by half of
        a tag down and to the right, and so is also the depth of the shadow."""
        self._window: Any = np.s_[:0, :0]
        self._logs: Any = None
        self._random = np.random.default_rng(int(cloth.sum()))
        grains = self._random.normal(128, 128 * GRAIN, np.add(cloth.shape, GRAIN_SPARE))
        self._grains: Grey = grains.round().astype(np.uint8)

    def aim(self, pose: Pose, whites: Grey, lens: Lens | None) -> None:
        """`whites` is the grey level of blank paper in each cell. The table is bare afterwards.

        Without the `lens`, nothing has height.
        """
        self._lens = lens
        offset = 0.5 / CELL_PX - 0.5
        self._matrix = (
            np.array([(1 / CELL_PX, 0, offset), (0, 1 / CELL_PX, offset), (0, 0, 1)]) @ pose.to_px.matrix
        )
        self.to_cell, self._whites = Projection(self._matrix), whites
        self._patches: dict[Paper, _Patch] = {}
        self._table = self._cloth.copy()
        self._lit: tuple[float, Any] | None = None

    def rearrange(self, went: Iterable[Paper], came: Iterable[Paper]) -> None:
        """Those that came lie on top."""
        for left, top, right, bottom, _ in [self._patches.pop(paper) for paper in went]:
            self._table[top:bottom, left:right] = self._cloth[top:bottom, left:right]
            for patch in self._patches.values():
                if patch.left < right and left < patch.right and patch.top < bottom and top < patch.bottom:
                    _paste(self._table, patch, left, top, right, bottom)
        for paper in came:
            patch = self._patches[paper] = self._patch(paper)
            _paste(self._table, patch, *patch[:4])

    def paint(self, capsules: Sequence[Capsule], carried: Iterable[Paper], light: float) -> Grey:
        """A new array each time."""
        if self._lit is None or self._lit[0] != light:
            self._lit = light, cv2.convertScaleAbs(self._whites, alpha=light / 2)
        above, whites = self._above, self._lit[1]
        above[self._window] = self.cover[self._window] = 0
        if self._lens and capsules:
            self._draw_raised(self._lens, capsules)
        else:
            for capsule in capsules:
                self._draw(capsule)
        for patch in map(self._patch, carried):
            _paste(above, patch, *patch[:4])
        picture: Any = self._table.copy()
        left, top, width, height = cv2.boundingRect(above) if capsules else (0, 0, 0, 0)
        side = self._tag_cells
        self._window = window = np.s_[top : top + height + side, left : left + width + side]
        if width:
            mask = cv2.threshold(above[window], 0, 255, cv2.THRESH_BINARY)[1]
            kernel, anchor = (side, side), (side - 1, side - 1)
            cover = self.cover[window] = cv2.blur(mask, kernel, anchor=anchor, borderType=cv2.BORDER_CONSTANT)
            part = picture[window]
            cv2.subtract(part, cv2.multiply(part, cover, scale=self._shadow / 255), part)
            cv2.copyTo(above[window], mask, part)
            cv2.copyTo(
                cv2.multiply(part, self._grain(*part.shape), scale=1 / 128), cv2.max(cover, mask), part
            )
        return np.asarray(cv2.multiply(picture, whites, picture, scale=2 / 255))

    def _grain(self, rows: int, columns: int) -> Grey:
        """Noise and folds, as a gain of about 128. What lies still gets none, so that tapes stay small."""
        down, across = self._random.integers(GRAIN_SPARE, size=2).tolist()
        return self._grains[down : down + rows, across : across + columns]

    def motion_in(self, cells: Grey) -> tuple[Box, ...]:
        """Since the last picture. The reader's own boxes, without its search for flicker and noise."""
        half = cv2.resize(cells, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        before, self._logs = self._logs, cv2.LUT(half, motion.LOG_LEVELS)
        if before is None:
            return ()
        changed: Any = cv2.threshold(
            cv2.absdiff(before, self._logs), motion.LEAST_CHANGE, 1, cv2.THRESH_BINARY
        )[1]
        px = 2.0 * CELL_PX
        boxes = motion.boxes(changed, motion.tiled(changed))
        return tuple([(left * px, top * px, right * px, bottom * px) for left, top, right, bottom in boxes])

    def _draw_raised(self, lens: Lens, capsules: Sequence[Capsule]) -> None:
        for capsule, outline in zip(capsules, in_cells(Rods.seen(lens, capsules).outlines()), strict=True):
            cv2.fillConvexPoly(self._above, outline, (_level(capsule.tone),), cv2.LINE_8, FRACTION_BITS)
            if capsule.stripe_mm:
                bands, level = in_cells(stripes(lens, capsule)), _level(capsule.stripe_tone)
                cv2.fillPoly(self._above, bands, (level,), cv2.LINE_8, FRACTION_BITS)

    def _draw(self, capsule: Capsule) -> None:
        (x, y), end, radius_mm, tone, stripe_tone, stripe_mm, _ = capsule
        start, way = complex(*self.to_cell(x, y)), complex(*end) - complex(x, y)
        # Perspective is taken at the start, since an arm's far end may lie beyond the horizon.
        unit = way / abs(way) if way else 1
        per_mm = complex(*self.to_cell(x + unit.real, y + unit.imag)) - start
        line = _fixed(start), _fixed(start + per_mm * abs(way))
        width = max(round(2 * radius_mm * abs(per_mm) - 0.7), 1)
        cv2.line(self._above, *line, (_level(tone),), width, cv2.LINE_8, FRACTION_BITS)
        if stripe_mm:
            side, step = per_mm * 1j * radius_mm, per_mm * stripe_mm
            starts = start + step * np.arange(1, min(abs(way), 900.0) / stripe_mm, 2)
            corners = starts[:, None] + (side, step * 0.8 + side, step * 0.8 - side, -side)
            points: Any = (corners.view(float).reshape(-1, 4, 2) * 2**FRACTION_BITS).astype(np.int32)
            cv2.fillPoly(self._above, points, (_level(stripe_tone),), cv2.LINE_8, FRACTION_BITS)

    def _patch(self, paper: Paper) -> _Patch:
        art = self._art(paper)
        (width, height), (rows, columns) = paper.half_mm, art.shape
        places = (paper.centre + paper.turn * complex(x * width, y * height) for x, y in _CORNERS)
        xs, ys = zip(*(self.to_cell(place.real, place.imag) for place in places), strict=True)
        left, top = max(int(min(xs)), 0), max(int(min(ys)), 0)
        right, bottom = min(int(max(xs)) + 2, self._width), min(int(max(ys)) + 2, self._height)
        if right <= left or bottom <= top:
            return _Patch(0, 0, 0, 0, None)
        own = np.array(
            [((x + 1) * columns / 2 - 0.5, (y + 1) * rows / 2 - 0.5) for x, y in _CORNERS], np.float32
        )
        there = np.array([(x - left, y - top) for x, y in zip(xs, ys, strict=True)], np.float32)
        matrix, size = cv2.getPerspectiveTransform(own, there), (right - left, bottom - top)
        pixels = cv2.warpPerspective(art, matrix, size, flags=cv2.INTER_NEAREST)
        return _Patch(left, top, right, bottom, pixels)

    def _art(self, paper: Paper) -> Grey:
        """As printed, and averaged over a cell. It is never 0, which stands for no paper."""
        key = self._setup.game, self._edition, self._setup.is_starter, paper.lying.name
        if key not in _ART:
            from companion.kit.cutouts import cut_out  # Brings in the whole PDF stack.

            discs = Papers(self._setup, self._edition).discs
            cut = cut_out(self._setup, FINER * ART_PX_PER_MM, edition=self._edition)
            # An answer card is no part of a game's kit, and is cut only when it is asked for.
            for name in (*cut, paper.lying.name):
                image: Any = cv2.resize(
                    cut[name], None, fx=1 / FINER, fy=1 / FINER, interpolation=cv2.INTER_AREA
                )
                inked = cv2.convertScaleAbs(image, alpha=1 - INK, beta=255 * INK)
                soft: Any = cv2.GaussianBlur(inked, (3, 3), 0.6)
                _ART.setdefault((*key[:-1], name), soft & disc_mask(image) if name in discs else soft)
        return _ART[key]


_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def _paste(onto: Grey, patch: _Patch, left: int, top: int, right: int, bottom: int) -> None:
    """As much of the patch as lies in a window."""
    left, top, right, bottom = (
        max(left, patch.left),
        max(top, patch.top),
        min(right, patch.right),
        min(bottom, patch.bottom),
    )
    if right > left and bottom > top:
        pixels = patch.pixels[top - patch.top : bottom - patch.top, left - patch.left : right - patch.left]
        cv2.copyTo(pixels, pixels, onto[top:bottom, left:right])


def _fixed(point: complex) -> tuple[int, int]:
    return int(point.real * 2**FRACTION_BITS), int(point.imag * 2**FRACTION_BITS)


def _level(tone: float) -> int:
    """Round things are a little darker towards their edges."""
    return min(max(round(tone * 250), 1), 255)
