"""The tags that a live reader has seen, and the quick check that each is still where it was."""

from dataclasses import dataclass

import numpy as np

from vision import matches
from vision.codebook import DATA, Codebook
from vision.geometry import (
    GRID,
    NO_QUADS,
    Floats,
    Grey,
    Points,
    look_up,
    module_px,
    project,
    sample,
    standardised,
)
from vision.matches import NO_MATCHES, Matches, joined
from vision.reading import Tag

DATA_PLACES = np.ascontiguousarray(GRID[:, DATA])
_STEPS = np.abs(np.diff(DATA_PLACES, axis=1)).sum(axis=0)
BESIDE_THE_NEXT = np.flatnonzero(1.5 * _STEPS.min() > _STEPS)
SAME_DETAIL = 0.3
"""From module to module. A shadow's edge that crossed a tag is like that tag in all but this."""
SAME_AT_BEST = 0.9
"""A clear tag is this like its earlier self, unless it is covered or has moved by 0.3 modules."""
SAME_AT_WORST = 0.65
"""For a noisy tag. Another tag in the very same place reaches 0.5."""
NOISY_SLACK = 0.12
SAME_PLACE_MODULES = 0.6
"""A tag that is found again this near to its last report lay still."""
NUDGED_MODULES = 10
LIGHT_STEP = 0.1
"""A tag's `white` is reported anew when the light on it has changed by this share."""
REMEMBERED_FRAMES = 90
"""So long is a covered tag's place checked, which finds it again with no search."""
RETRIED_FRAMES = 2
MOST_HIDDEN = 64


@dataclass
class _Rows:
    """One row a tag, hidden ones included."""

    found: Matches
    x: Floats
    y: Floats
    pattern: Floats
    bar: Floats
    level: Floats
    """The mean of its data modules when its `white` was last reported."""
    missed: np.ndarray
    """Frames since it was seen."""
    tags: list[Tag]

    @classmethod
    def of(cls, found: Matches, tags: list[Tag]) -> "_Rows":
        data = found.grids[:, DATA]
        bar = np.clip(found.score**2 - 0.05, SAME_AT_WORST, SAME_AT_BEST)
        x, y = project(found.quads, DATA_PLACES)
        return cls(found, x, y, standardised(data), bar, data.mean(axis=1), np.zeros(len(tags), int), tags)

    def arrays(self) -> tuple[np.ndarray, ...]:
        return self.x, self.y, self.pattern, self.bar, self.level, self.missed

    def kept_with(self, kept: np.ndarray, new: "_Rows") -> "_Rows":
        x, y, pattern, bar, level, missed = (
            np.concatenate([old[kept], more]) for old, more in zip(self.arrays(), new.arrays(), strict=True)
        )
        tags = [self.tags[row] for row in np.flatnonzero(kept)] + new.tags
        return _Rows(joined([self.found.pick(kept), new.found]), x, y, pattern, bar, level, missed, tags)


class Tracks:
    def __init__(self, book: Codebook) -> None:
        self._book = book
        self._rows = _Rows.of(NO_MATCHES, [])

    @property
    def quads(self) -> Points:
        """Of the tags seen in this frame."""
        return np.compress(self._rows.missed == 0, self._rows.found.quads, axis=0)

    @property
    def tags(self) -> tuple[Tag, ...]:
        return tuple(
            tag for tag, missed in zip(self._rows.tags, self._rows.missed.tolist(), strict=True) if not missed
        )

    def seen(self, grey: Grey) -> Matches:
        """The tags of this frame, as they look in it."""
        found = self._rows.found.pick(self._rows.missed == 0)
        return found._replace(grids=sample(grey, found.quads))

    def confirm(self, grey: Grey) -> Points:
        """Check every known place in a new frame. Gives the places where a tag has just been lost."""
        rows = self._rows
        if not rows.tags:
            return NO_QUADS
        data = look_up(grey, rows.x, rows.y)
        there = np.einsum("ij,ij->i", standardised(data), rows.pattern) >= rows.bar
        doubtful = np.flatnonzero(there & (rows.bar < SAME_AT_BEST))
        if len(doubtful):
            now, then = (np.diff(of[doubtful])[:, BESIDE_THE_NEXT] for of in (data, rows.pattern))
            detail = np.einsum("ij,ij->i", standardised(np.sign(now)), standardised(then))
            there[doubtful] = detail >= SAME_DETAIL
        rows.missed = np.where(there, 0, rows.missed + 1)
        level = data.mean(axis=1)
        relit = np.flatnonzero(there & (np.abs(level - rows.level) > LIGHT_STEP * rows.level))
        if len(relit):
            found = rows.found.pick(relit)
            whites = matches.looks(self._book, found._replace(grids=sample(grey, found.quads))).white
            rows.level[relit] = level[relit]
            for row, white in zip(relit, whites.round().tolist(), strict=True):
                rows.tags[row] = rows.tags[row]._replace(white=white)
        return np.compress(~there & (rows.missed <= RETRIED_FRAMES), rows.found.quads, axis=0)

    def add(self, found: Matches, unless_gone_from: Grey | None = None) -> None:
        """Take in what a search found. If it searched other pixels than this frame's, name the frame."""
        if not len(found.code):
            return
        new = _Rows.of(found, matches.tags(self._book, found, matches.looks(self._book, found).white))
        if unless_gone_from is not None:
            now = standardised(look_up(unless_gone_from, new.x, new.y))
            likeness = np.einsum("ij,ij->i", now, new.pattern)
            # One frame is noisier than the mean that the tag was found in.
            new.bar = np.clip(likeness - NOISY_SLACK, SAME_AT_WORST, new.bar)
            new.missed[likeness < new.bar] = RETRIED_FRAMES + 1
        old = self._rows
        kept = old.missed <= REMEMBERED_FRAMES
        hidden = np.flatnonzero(old.missed)
        kept[hidden[np.argsort(old.missed[hidden], kind="stable")[MOST_HIDDEN:]]] = False
        sizes = module_px(found.quads)
        for row, earlier in zip(*np.nonzero(found.code[:, None] == old.found.code[hidden]), strict=True):
            self._replace(new, row, hidden[earlier], sizes[row], kept)
        self._rows = old.kept_with(kept, new)

    def _replace(self, new: _Rows, row: int, earlier: int, size_px: float, kept: np.ndarray) -> None:
        """A tag found near a hidden one with the same text is that one."""
        before, now = self._rows.tags[earlier], new.tags[row]
        apart = float(np.abs(np.subtract(before.corners, now.corners)).max()) / size_px
        if apart < NUDGED_MODULES:
            kept[earlier] = False
        if apart < SAME_PLACE_MODULES:
            same_light = abs(now.white - before.white) <= LIGHT_STEP * before.white
            new.tags[row] = before if same_light else before._replace(white=now.white)
