"""Reads a camera's frames one after another. Known tags are confirmed in place; only change is searched."""

from collections import deque
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from vision import matches, motion
from vision.busy import Window
from vision.codebook import codebook
from vision.flaws import flaws
from vision.geometry import NO_QUADS, Grey, Points, module_px
from vision.reader import checked, shades
from vision.reading import Flaw, Reading
from vision.search import Search, best_level, pyramid
from vision.shades import CellShades
from vision.tag import TAG_MODULES
from vision.tracks import Tracks

MOTION_LEVEL = 3
WHOLE_FRAME_SHARE = 0.6
"""When windows add up to more of the frame than this, one search of all of it is cheaper."""
SWEEP_COLUMNS, SWEEP_ROWS = 4, 3
SWEEP_EVERY_FRAMES = 2
"""A twelfth of the frame is searched afresh this often, so that no tag stays missed."""
AVERAGED_FRAMES = 4
"""The sweep sees the mean of this many frames, which has half the noise."""
FLAWS_EVERY_FRAMES = 12
USUAL_MODULE_PX = 2.0


class LiveReader:
    def __init__(self, texts: Iterable[str]) -> None:
        self._book = codebook(texts)
        self._start()

    def _start(self) -> None:
        self._tracks = Tracks(self._book)
        self._motion = motion.Motion()
        self._recent: deque[Grey] = deque(maxlen=AVERAGED_FRAMES)
        self._count = 0
        self._usual = 0.0
        self._stirred: Grey | None = None
        self._flaws: tuple[Flaw, ...] = ()
        self._flickered = 0
        self._swept: dict[int, tuple[Points, list[str]]] = {}

    def read(self, grey: Grey) -> Reading:
        grey = checked(grey)
        if self._recent and self._recent[-1].shape != grey.shape:
            self._start()
        height, width = grey.shape
        self._recent.append(grey.copy())
        levels = pyramid(grey)
        level = min(MOTION_LEVEL, len(levels) - 1)
        changed = self._motion.changed(levels[level])
        tiles = motion.tiled(changed)
        self._flickered += self._motion.flickers

        tracks = self._tracks
        lost = tracks.confirm(grey)
        windows = self._windows(tiles, motion.TILE_CELLS << level, (width, height))
        if windows or len(lost):
            search = Search(self._book, levels, tracks.quads, self._usual)
            search.finds.glance(lost, 0)
            search.scan(windows, self._levels(len(levels)))
            tracks.add(search.finds.matches)
            self._usual = search.usual
        if self._count and self._count % SWEEP_EVERY_FRAMES == 0:
            self._sweep(grey, len(levels))

        coarse = shades(levels, tracks.quads)
        if self._count % FLAWS_EVERY_FRAMES == 0:
            self._judge(grey, coarse)
        self._count += 1
        moved = tuple(
            (float(left << level), float(top << level), float(right << level), float(bottom << level))
            for left, top, right, bottom in motion.boxes(changed, tiles)
        )
        foreign = tuple(dict.fromkeys(text for _, texts in self._swept.values() for text in texts))
        return Reading((width, height), tracks.tags, coarse, moved, self._flaws, foreign)

    def _module_px(self) -> float:
        quads = self._tracks.quads
        return float(module_px(quads).mean()) if len(quads) else USUAL_MODULE_PX

    def _levels(self, count: int) -> Sequence[int]:
        """Those at which tags like the known ones are found. The sweep tries all."""
        if not len(self._tracks.quads):
            return range(count)
        return [best_level(self._module_px(), range(count))]

    def _windows(self, tiles: Grey, tile_px: int, size: tuple[int, int]) -> list[Window]:
        """Around what changed in this frame or the one before, wide enough to hold a whole tag."""
        whole = [(0, 0, *size)]
        before, self._stirred = self._stirred, tiles
        if before is None:
            return whole
        stirred = tiles | before
        if not stirred.any():
            return []
        reach = int(self._module_px() * TAG_MODULES)
        windows = [
            _within((left * tile_px, top * tile_px, right * tile_px, bottom * tile_px), reach, size)
            for left, top, right, bottom in motion.patches(
                np.asarray(cv2.morphologyEx(stirred, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)), np.uint8)
            )
        ]
        area = sum((right - left) * (bottom - top) for left, top, right, bottom in windows)
        return whole if area > WHOLE_FRAME_SHARE * size[0] * size[1] else windows

    def _sweep(self, grey: Grey, level_count: int) -> None:
        height, width = grey.shape
        part = self._count // SWEEP_EVERY_FRAMES % (SWEEP_COLUMNS * SWEEP_ROWS)
        row, column = divmod(part, SWEEP_COLUMNS)
        across, down = -(-width // SWEEP_COLUMNS), -(-height // SWEEP_ROWS)
        tile = (column * across, row * down, (column + 1) * across, (row + 1) * down)
        left, top, right, bottom = _within(tile, int(self._module_px() * TAG_MODULES * 0.7), (width, height))
        if right <= left or bottom <= top:
            return
        total = np.zeros((bottom - top, right - left), np.uint16)
        for frame in self._recent:
            total += frame[top:bottom, left:right]
        levels = pyramid(np.asarray(cv2.convertScaleAbs(total, alpha=1 / len(self._recent)), np.uint8))
        origin = complex(left, top)
        search = Search(self._book, levels, self._tracks.quads - origin)
        search.scan([(0, 0, right - left, bottom - top)], range(min(len(levels), level_count)), thorough=True)
        found = search.finds.matches
        self._tracks.add(found._replace(quads=found.quads + origin), unless_gone_from=grey)
        self._swept[part] = (search.finds.unread + origin, search.finds.foreign)

    def _judge(self, grey: Grey, coarse: CellShades) -> None:
        seen = self._tracks.seen(grey)
        unread = np.concatenate([NO_QUADS, *(quads for quads, _ in self._swept.values())])
        self._flaws = flaws(coarse, seen.quads, matches.looks(self._book, seen), unread)
        if self._flickered > FLAWS_EVERY_FRAMES / 2:
            self._flaws += (Flaw("flicker"),)
        self._flickered = 0


def _within(window: Window, margin: int, size: tuple[int, int]) -> Window:
    left, top, right, bottom = window
    return (
        max(left - margin, 0),
        max(top - margin, 0),
        min(right + margin, size[0]),
        min(bottom + margin, size[1]),
    )
