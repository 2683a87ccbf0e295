"""Reads a camera's frames one after another. Known tags are confirmed in place; only change is searched."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from vision import matches, motion
from vision.busy import Window
from vision.codebook import codebook
from vision.flaws import flaws
from vision.geometry import Grey
from vision.reader import checked, shades
from vision.reading import Flaw, Reading
from vision.search import Search, best_level, pyramid
from vision.shades import CellShades
from vision.sweep import Sweep, widened
from vision.tag import TAG_MODULES
from vision.tracks import Tracks

__all__ = ["LiveReader"]

MOTION_LEVEL = 3
WHOLE_FRAME_SHARE = 0.6
"""When windows add up to more of the frame than this, one search of all of it is cheaper."""
SWEEP_OVERLAP = 0.7
"""In sides of a tag: half its diagonal, so that each lies wholly in some part."""
FLAWS_EVERY_FRAMES = 12
USUAL_MODULE_PX = 2.0


class LiveReader:
    def __init__(self, texts: Iterable[str]) -> None:
        self._book = codebook(texts)
        self._start((0, 0))

    def _start(self, size: tuple[int, int]) -> None:
        self._size = size
        self._tracks = Tracks(self._book)
        self._motion = motion.Motion()
        self._sweep = Sweep(self._book, size)
        self._count = 0
        self._usual = 0.0
        self._stirred: Grey | None = None
        self._flaws: tuple[Flaw, ...] = ()
        self._flickered = self._judged_tags = 0

    def read(self, grey: Grey) -> Reading:
        grey = checked(grey)
        if grey.shape[::-1] != self._size:
            self._start((grey.shape[1], grey.shape[0]))
        levels = pyramid(grey)
        level = min(MOTION_LEVEL, len(levels) - 1)
        changed = self._motion.changed(levels[level])
        tiles = motion.tiled(changed)
        self._flickered += self._motion.flickers

        tracks = self._tracks
        lost = tracks.confirm(grey)
        windows = self._windows(tiles, motion.TILE_CELLS << level)
        if not len(tracks.quads):
            self._usual = 0.0
        if windows or len(lost):
            search = Search(self._book, levels, tracks.quads, self._usual)
            search.finds.match_quickly(lost, 0)
            search.scan(windows, self._levels(len(levels)))
            tracks.add(search.finds.matches)
            self._usual = search.usual
        margin_px = int(self._module_px() * TAG_MODULES * SWEEP_OVERLAP)
        tracks.add(self._sweep.step(grey, tiles, tracks.quads, self._usual, margin_px), unless_gone_from=grey)

        coarse = shades(levels, tracks.quads)
        # When most tags are lost at once, the cause is wanted at once.
        if self._count % FLAWS_EVERY_FRAMES == 0 or 2 * len(tracks.quads) < self._judged_tags:
            self._judge(grey, coarse)
        self._count += 1
        moved = tuple(
            (float(left << level), float(top << level), float(right << level), float(bottom << level))
            for left, top, right, bottom in (motion.boxes(changed, tiles) if tiles.any() else ())
        )
        return Reading(self._size, tracks.tags, coarse, moved, self._flaws, self._sweep.foreign)

    def _module_px(self) -> float:
        return self._tracks.module_px or USUAL_MODULE_PX

    def _levels(self, count: int) -> Sequence[int]:
        """Those at which tags like the known ones are found. Idle sweeps try all."""
        if not len(self._tracks.quads):
            return range(count)
        return [best_level(self._module_px(), range(count))]

    def _windows(self, tiles: Grey, tile_px: int) -> list[Window]:
        """Around what changed in this frame or the one before, wide enough to hold a whole tag."""
        size = self._size
        whole = [(0, 0, *size)]
        before, self._stirred = self._stirred, tiles
        if before is None:
            return whole
        stirred = tiles | before
        if not stirred.any():
            return []
        reach = int(self._module_px() * TAG_MODULES)
        windows = [
            widened((left * tile_px, top * tile_px, right * tile_px, bottom * tile_px), reach, size)
            for left, top, right, bottom in motion.patches(
                np.asarray(cv2.morphologyEx(stirred, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)), np.uint8)
            )
        ]
        area = sum((right - left) * (bottom - top) for left, top, right, bottom in windows)
        return whole if area > WHOLE_FRAME_SHARE * size[0] * size[1] else windows

    def _judge(self, grey: Grey, coarse: CellShades) -> None:
        seen = self._tracks.seen(grey)
        self._flaws = flaws(
            coarse, seen.quads, matches.quality_of(self._book, seen), self._sweep.unread, grey
        )
        if self._flickered > FLAWS_EVERY_FRAMES / 2:
            self._flaws += (Flaw("flicker"),)
        self._flickered, self._judged_tags = 0, len(self._tracks.quads)
