"""Reads a camera's frames one after another. Known tags are confirmed in place; only new print is sought."""

from collections.abc import Iterable, Sequence

import cv2

from vision import matches, motion
from vision.busy import Window
from vision.codebook import codebook
from vision.flaws import flaws
from vision.geometry import Grey, Points
from vision.ink import KnownInk
from vision.reader import checked, shades
from vision.reading import Flaw, Reading
from vision.search import Search, best_level, pyramid
from vision.shades import CellShades
from vision.sweep import Sweep
from vision.tag import TAG_MODULES
from vision.tracks import Tracks

__all__ = ["LiveReader"]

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
        self._ink: KnownInk | None = None
        self._flaws: tuple[Flaw, ...] = ()
        self._flickered = self._judged_tags = 0

    def read(self, grey: Grey) -> Reading:
        grey = checked(grey)
        if grey.shape[::-1] != self._size:
            self._start((grey.shape[1], grey.shape[0]))
        levels = pyramid(grey)
        level = min(motion.LEVEL, len(levels) - 1)
        tracks, sway = self._tracks, self._tracks.sway
        doubtful = tracks.confirm(grey)
        changed = self._motion.changed(levels[level], abs(tracks.sway - sway) / 2**level)
        tiles = motion.tiled(changed)
        self._flickered += self._motion.flickers

        if not tracks.tags:
            self._usual, self._ink = 0.0, None
        windows = self._windows(levels, tiles, motion.TILE_CELLS << level, doubtful)
        if windows:
            self._search(levels, windows, doubtful)
        margin_px = int(self._module_px() * TAG_MODULES * SWEEP_OVERLAP)
        found = self._sweep.step(grey, tiles, windows, tracks.quads, self._usual, margin_px)
        self._add(found, unless_gone_from=grey)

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

    def _search(self, levels: Sequence[Grey], windows: list[Window], doubtful: Points) -> None:
        """For tags like the known ones. Sweeps try all sizes."""
        tracks, every = self._tracks, range(len(levels))
        search = Search(self._book, levels, tracks.quads, self._usual)
        search.finds.match_quickly(doubtful, 0)
        search.scan(windows, [best_level(self._module_px(), every)] if tracks.tags else every)
        self._usual = search.usual
        self._add(search.finds.matches)
        level = best_level(self._module_px(), every)
        if self._ink and windows != [(0, 0, *self._size)]:
            self._ink.learn(levels, windows, tracks.sway)
        else:
            self._ink = KnownInk(levels, level, tracks.sway) if self._usual and level + 3 in every else None

    def _add(self, found: matches.Matches, unless_gone_from: Grey | None = None) -> None:
        forgotten = self._tracks.add(found, unless_gone_from)
        if self._ink and len(forgotten):
            self._ink.forget(forgotten, self._tracks.sway)

    def _windows(self, levels: Sequence[Grey], tiles: Grey, tile_px: int, doubtful: Points) -> list[Window]:
        """Around doubtful places, and new print of this frame or the one before: room for a whole tag."""
        size, tracks = self._size, self._tracks
        whole = [(0, 0, *size)]
        before, self._stirred = self._stirred, tiles
        if before is None:
            return whole
        wanted, cell_px = tiles | before, tile_px
        if self._ink and (stirred := motion.windows_around(wanted, tile_px, 0, size)):
            wanted = self._ink.new_cells(levels, stirred, self._usual, tracks.quads, tracks.sway)
            cell_px = self._ink.cell_px
        for centre in (doubtful.mean(axis=1) / cell_px).tolist() if len(doubtful) else ():
            cv2.circle(wanted, (int(centre.real), int(centre.imag)), 0, (1,))
        windows = motion.windows_around(wanted, cell_px, int(self._module_px() * TAG_MODULES), size)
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
