"""Looks for tags of any size in a frame, or in parts of it.

A few of the busiest patches are traced to learn the tags' size. Every other patch that is as busy is then
tried as a tag of that size. What is left after that is traced at every level of the pyramid.
"""

from collections.abc import Iterable, Sequence
from math import log
from typing import Any

import cv2
import numpy as np

from vision.busy import SearchArea, Window
from vision.codebook import Codebook
from vision.finds import Finds
from vision.geometry import (
    BATCH,
    CORNERS,
    NO_QUADS,
    QUAD_MODULES,
    Floats,
    Grey,
    Points,
    halved,
    module_px,
    rescaled,
)
from vision.outlines import outlines, trace
from vision.profiles import Perspective, frames_around

LEAST_SIDE_PX = 19
"""A frame's inner edge at 0.75 pixels a module, where reading ends."""
LEAST_HALVED_SIDE_PX = 26
"""Smaller tags are found more surely one level finer."""
BEST_MODULE_PX = 1.6
"""Tags stand out most at the level where they have about this size."""
SEED_REACH_PX = 40
"""Holds a tag of 2 pixels a module at any angle."""
MOST_SEEDS = 5
SHARP_BUSY = 0.3
"""How busy a sharp tag is. Until some are found, tags are taken to be as busy as anything, up to this."""
SEEDED_SHARE = 0.85
"""The pieces' art is seldom this share as busy as their tags."""
TRIED_SHARE = 0.64
"""A patch is tried as a tag if it is this share as busy as the usual one."""
RETRIED_SHARE = 0.9
SMALL_MODULE_PX = 1.05
"""Smaller tags differ much in how busy they are, so all patches that failed are tried again."""
FADING_MODULE_PX = 1.15
"""Below this, a tag is less busy by the square of its size, as at the far end of a slanting view."""
FAR_FROM_FADING_PX = 2.0
"""Where every known tag is this large, none in the picture is taken to fade."""
LEAST_SIZE_SHARE = 0.68
WORTHWHILE_GAIN = 1.15
TRACED_SHARE = 0.6
"""Any lower, and most of the time goes into tracing art."""
HALVED_PATCH_CELLS = 3
"""The width of the smallest tag that a halved image is searched for. Most busy art is narrower."""
FINER_FACTOR = 1.15
"""At a level finer than the tags' own, the thin lines of art are busy too."""
THOROUGH_SHARE = 0.45
FAINT_SHARE = 0.7
"""A plain shadow leaves a tag busier than this share."""
POOR_BUSY = 0.18
"""Tags this blurred or pale hardly stand out, and get the thorough look."""
LEAST_BUSY = 0.035
"""Blank paper, with a fair camera's noise."""
CLOTH_FACTOR = 1.3
"""What is not this many times as busy as most of a large picture is cloth."""
LARGE_CELLS = 12_000
"""A smaller window may be full of cards."""
LEAST_ROUND = 4
"""A round costs as much as tracing this many tags."""
BLIND_SPOTS = 3
BLIND_MODULES_PX = (1.15, 1.45, 1.8)
"""The sizes tried at each level when no tag has an outline."""
MOST_NEIGHBOURS = 64
"""So many known tags are enough to know the size everywhere."""


def pyramid(grey: Grey) -> list[Grey]:
    levels = [grey]
    while min(levels[-1].shape) >= 4 * LEAST_HALVED_SIDE_PX or (
        len(levels) < 3 and min(levels[-1].shape) > 1
    ):
        levels.append(halved(levels[-1]))
    return levels


def best_level(size_px: float, levels: Iterable[int]) -> int:
    return min(levels, key=lambda level: abs(log(size_px / 2**level / BEST_MODULE_PX)))


class Search:
    def __init__(
        self, book: Codebook, levels: Sequence[Grey], known: Points = NO_QUADS, usual: float = 0
    ) -> None:
        self.finds = Finds(book, levels, known)
        self.usual = usual
        """How busy the tags in this picture are; 0 until one is found."""
        self._learnt = self._favoured = False
        self._known = len(known)
        self._levels = levels
        self._perspectives: dict[int, Perspective] = {}
        self._areas: dict[int, list[SearchArea]] = {}

    def scan(self, windows: Sequence[Window], levels: Iterable[int], *, thorough: bool = False) -> None:
        """`thorough` also traces where the picture is far less busy than the usual tag."""
        for level in levels:
            least_px = _least_side_px(level) << level
            large = [w for w in windows if min(w[2] - w[0], w[3] - w[1]) >= least_px]
            if large:
                cells = self._levels[level + 3] if level + 3 < len(self._levels) else None
                self._areas[level] = [
                    SearchArea(self._levels[level], level, window, cells) for window in large
                ]
        self._favour_the_far_end()
        self._learn()
        if not self.usual:
            self._seed()
        self._try_patches(self.usual)
        if self._favour_the_far_end():
            self._try_patches(self.usual)
        guessed = not self.usual
        count = len(self.finds.quads)
        poor = not guessed and self.usual < POOR_BUSY * self._fading()
        self._trace_rest(THOROUGH_SHARE if thorough or poor else TRACED_SHARE)
        if guessed:
            # Clutter may be much busier than the tags.
            self._trace_rest(TRACED_SHARE if self.usual else None)
        if not self.usual:
            self._try_blindly()
        if len(self.finds.quads) > count + LEAST_ROUND or guessed:
            self._try_patches(self.usual)
        self.finds.settle()
        self._follow_the_faintest()

    def _fading(self) -> float:
        """The share of their contrast that the known tags keep at their size."""
        return min(self.finds.module_px / FADING_MODULE_PX, 1) ** 2 if len(self.finds.quads) else 1

    def _perspective(self) -> Perspective:
        count = len(self.finds.quads)
        if count not in self._perspectives:
            self._perspectives[count] = Perspective(self.finds.quads[:: count // MOST_NEIGHBOURS + 1])
        return self._perspectives[count]

    def _favour_the_far_end(self) -> bool:
        """Make up, once, for the contrast that tags lose where they are small. Says whether it did so now."""
        if self._favoured or len(self.finds.quads) < LEAST_ROUND or not self._areas or self._level():
            return False
        if module_px(self.finds.quads).min() > FAR_FROM_FADING_PX:
            return False
        perspective = self._perspective()
        typical_px = min(perspective.module_px, FADING_MODULE_PX)

        def gains(spots: Points) -> Floats:
            return np.asarray(np.clip(perspective.sizes(spots) / typical_px, LEAST_SIZE_SHARE, 1) ** -2)

        for area in self._areas[0]:
            if gains(area.corners).max() > WORTHWHILE_GAIN:
                area.favour(gains)
                self._favoured = True
        return self._favoured

    def _follow_the_faintest(self) -> None:
        """Where one tag is much fainter than usual, in glare or out of focus, others may be fainter still."""
        usual = self.usual
        while usual and self._areas and len(self.finds.quads) > self._known:
            found = self.finds.quads[self._known :]
            faintest = min(area.at(found).min(initial=1) for area in self._areas[self._level()])
            if not LEAST_BUSY < faintest < FAINT_SHARE * usual:
                break
            usual = float(faintest)
            self._try_patches(usual)
            self.finds.settle()

    def _learn(self) -> None:
        if self._learnt or not len(self.finds.quads) or not self._areas:
            return
        # Strong light looks like glare. If that were made up for, tags in its shade would fall short.
        areas = self._areas[self._level()]
        busy = np.sort(np.concatenate([area.at(self.finds.quads, plain=True) for area in areas]))
        if len(busy) >= (LEAST_ROUND if self.usual else 1):
            self.usual = min(max(float(busy[len(busy) // 3]), LEAST_BUSY), SHARP_BUSY)
            self._learnt = True

    def _level(self) -> int:
        return best_level(self.finds.module_px, self._areas)

    def _unexplained(self, level: int) -> list[SearchArea]:
        for area in self._areas[level]:
            area.leave_out(self.finds.quads)
        return self._areas[level]

    def _busiest(
        self, level: int, least_busy: float, size_px: float = BEST_MODULE_PX
    ) -> list[tuple[complex, SearchArea]]:
        peaks = []
        for area in self._unexplained(level):
            spots, busy = area.peaks(least_busy, size_px * QUAD_MODULES)
            peaks += [(value, spot, area) for value, spot in zip(busy.tolist(), spots.tolist(), strict=True)]
        return [peak[1:] for peak in sorted(peaks, key=lambda peak: -peak[0])]

    def _reference(self, level: int) -> float:
        return self.usual or min(max(float(area.busy.max()) for area in self._areas[level]), SHARP_BUSY)

    def _seed(self) -> None:
        for level in sorted(self._areas, key=lambda level: abs(level - 0.9)):
            least = max(TRACED_SHARE * self._reference(level), LEAST_BUSY)
            contours = [
                contour
                for spot, area in _far_apart(self._busiest(level, SEEDED_SHARE * self._reference(level)))
                for contour in _contours(area, 0.8 * least, area.around(spot, SEED_REACH_PX))
            ]
            clean = outlines(contours, _least_side_px(level)).clean
            self.finds.match_quickly(rescaled(clean, 2**level), max(level - 1, 0))
            if not len(self.finds.quads):
                self.finds.settle()
            self._learn()
            if self.usual:
                return

    def _try_patches(self, usual: float) -> None:
        """And the busiest that fail again while that pays, with nearer tags to take the size from."""
        share = TRIED_SHARE
        while usual and len(self.finds.quads) and self._areas:
            level, count = self._level(), len(self.finds.quads)
            size_px = self.finds.module_px / 2**level
            spots = np.array([spot for spot, _ in self._busiest(level, share * usual, size_px)], np.complex64)
            share = RETRIED_SHARE if size_px >= SMALL_MODULE_PX else TRIED_SHARE
            for start in range(0, len(spots), BATCH):
                if not self._try(spots[start : start + BATCH], level):
                    break
            gained = len(self.finds.quads) - count
            if min(gained, len(spots) - gained) < LEAST_ROUND:
                return

    def _try(self, spots: Points, level: int) -> bool:
        count = len(self.finds.quads)
        across, down = self._perspective().sides(spots)
        quads = frames_around(
            self._levels[level], rescaled(spots, 0.5**level), across / 2**level, down / 2**level
        )
        self.finds.match_quickly(rescaled(quads, 2**level), max(level - 1, 0))
        if self.finds.doubtful >= LEAST_ROUND:
            self.finds.settle()
        return len(self.finds.quads) > count

    def _trace_rest(self, share: float | None) -> None:
        """Where it is this share as busy as the usual tag; with None, wherever it outdoes the cloth."""
        traced: dict[int, list[Any]] = {}
        quick = self.usual and share == TRACED_SHARE
        own = self._level() if len(self.finds.quads) and self._areas else 0
        for level, areas in self._areas.items():
            least = (share or TRACED_SHARE) * self._reference(level) * (FINER_FACTOR if level < own else 1)
            if level > own:
                least /= max(self._fading(), self.usual / SHARP_BUSY)
            if share is None:
                least = min(least, CLOTH_FACTOR * _typical(areas[0].busy))
            least = max(least, LEAST_BUSY)
            if len(self.finds.quads) and (busy := areas[0].busy).size > LARGE_CELLS:
                least = max(least, CLOTH_FACTOR * _typical(busy))
            if all(area.busy.max() < least for area in areas):
                continue
            for area in self._unexplained(level):
                for cells in area.patches(least, HALVED_PATCH_CELLS if level and quick else 2):
                    contours = _contours(area, least, cells)
                    traced.setdefault(max(level - 1, 0), []).extend(2 * c if level else c for c in contours)
        for level, contours in sorted(traced.items(), reverse=True):
            self.finds.match_quickly(
                rescaled(np.concatenate(outlines(contours, LEAST_SIDE_PX)), 2**level), level
            )
        self.finds.settle()
        self._learn()

    def _try_blindly(self) -> None:
        for level in self._areas:
            spots = np.array(
                [spot for spot, _ in self._busiest(level, 2 * LEAST_BUSY)[:BLIND_SPOTS]], np.complex64
            )
            if len(spots):
                across = np.tile(np.array(BLIND_MODULES_PX, np.complex64), len(spots))
                spots = rescaled(spots, 0.5**level).repeat(len(BLIND_MODULES_PX))
                self.finds.match_quickly(
                    rescaled(frames_around(self._levels[level], spots, across, 1j * across), 2**level), level
                )
        self.finds.settle()
        self._learn()


def _far_apart(peaks: list[tuple[complex, SearchArea]]) -> list[tuple[complex, SearchArea]]:
    """The busiest, and the farthest out towards each corner."""
    if len(peaks) <= MOST_SEEDS:
        return peaks
    spots = np.array([spot for spot, _ in peaks])
    return [peaks[index] for index in {0, *(spots * CORNERS[:, None]).real.argmax(axis=1).tolist()}]


def _typical(busy: Floats) -> float:
    return float(np.sort(busy[::5, ::5], axis=None)[busy[::5, ::5].size // 2])


def _least_side_px(level: int) -> int:
    return LEAST_HALVED_SIDE_PX if level else LEAST_SIDE_PX


def _contours(area: SearchArea, least_busy: float, cells: Window) -> list[Any]:
    binary, origin = area.ink(least_busy, cells)
    # Each speck costs time. In a finer image a frame may be as thin, but none of its pixels is alone.
    if area.level:
        binary = np.asarray(cv2.medianBlur(binary, 3), np.uint8)
    else:
        binary &= cv2.boxFilter(binary, -1, (3, 3), normalize=False) > 1
    return trace(binary, _least_side_px(area.level), origin)
