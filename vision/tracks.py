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
"""For a noisy tag. Another in the very same place may reach this, so up to SAME_AT_BEST its code is read."""
BLURRED_SHARPNESS = 0.22
SAME_IF_BLURRED = 0.95
"""A blurred tag has so few features that another may be nearly this like it."""
STEADY = 0.03
"""Noise moves a tag's likeness by less than this, and another tag in its place by more."""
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
    steps: Floats
    """The pattern's changes from module to module."""
    bar: Floats
    level: Floats
    """The mean of its data modules when its `white` was last reported."""
    blurred: np.ndarray
    vouched: Floats
    """Its likeness when its code was last read in it; 0 if it has been hidden since."""
    missed: np.ndarray
    """Frames since it was seen."""
    tags: list[Tag]

    @classmethod
    def of(cls, book: Codebook, found: Matches) -> "_Rows":
        data, quality = found.grids[:, DATA], matches.quality_of(book, found)
        tags, blurred = matches.tags(book, found, quality.white), quality.sharpness < BLURRED_SHARPNESS
        bar = np.clip(found.score**2 - 0.05, SAME_AT_WORST, SAME_AT_BEST)
        x, y = project(found.quads, DATA_PLACES)
        pattern, steps, level = standardised(data), standardised(_steps(data)), data.mean(axis=1)
        vouched, missed = np.zeros(len(tags), np.float32), np.zeros(len(tags), int)
        return cls(found, x, y, pattern, steps, bar, level, blurred, vouched, missed, tags)

    def kept_with(self, kept: np.ndarray, new: "_Rows") -> "_Rows":
        arrays = {
            name: np.concatenate([column[kept], getattr(new, name)])
            for name, column in vars(self).items()
            if isinstance(column, np.ndarray)
        }
        tags = [self.tags[row] for row in np.flatnonzero(kept)] + new.tags
        return _Rows(found=joined([self.found.pick(kept), new.found]), tags=tags, **arrays)


def _steps(data: Floats) -> Floats:
    return data.take(BESIDE_THE_NEXT + 1, axis=1) - data.take(BESIDE_THE_NEXT, axis=1)


class Tracks:
    def __init__(self, book: Codebook) -> None:
        self._book = book
        self._rows = _Rows.of(book, NO_MATCHES)
        self._list()

    def _list(self) -> None:
        seen = np.flatnonzero(self._rows.missed == 0)
        self._quads = self._rows.found.quads[seen]
        self._tags = tuple(self._rows.tags[row] for row in seen.tolist())
        self._module_px = float(module_px(self._quads).mean()) if len(seen) else None

    @property
    def quads(self) -> Points:
        """Of the tags seen in this frame."""
        return self._quads

    @property
    def tags(self) -> tuple[Tag, ...]:
        return self._tags

    @property
    def module_px(self) -> float | None:
        """Their mean."""
        return self._module_px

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
        likeness = np.einsum("ij,ij->i", standardised(data), rows.pattern)
        detail = np.einsum("ij,ij->i", standardised(np.sign(_steps(data))), rows.steps)
        there = (likeness >= rows.bar) & ((rows.bar >= SAME_AT_BEST) | (detail >= SAME_DETAIL))
        alike = likeness >= np.where(rows.blurred, SAME_IF_BLURRED, SAME_AT_BEST)
        steady = np.abs(likeness - rows.vouched) < STEADY
        if len(unsure := np.flatnonzero(there & ~alike & ~steady)):
            code = self._book.likeliest(sample(grey, rows.found.quads[unsure]))
            same = code == rows.found.code[unsure]
            there[unsure], rows.vouched[unsure] = same | (code < 0), likeness[unsure] * same
        rows.vouched *= there
        changed = (there != (rows.missed == 0)).any()
        rows.missed = np.where(there, 0, rows.missed + 1)
        level = data.mean(axis=1)
        relit = np.flatnonzero(there & (np.abs(level - rows.level) > LIGHT_STEP * rows.level))
        if len(relit):
            found = rows.found.pick(relit)
            whites = matches.quality_of(self._book, found._replace(grids=sample(grey, found.quads))).white
            rows.level[relit] = level[relit]
            for row, white in zip(relit, whites.round().tolist(), strict=True):
                rows.tags[row] = rows.tags[row]._replace(white=white)
        if changed or len(relit):
            self._list()
        return np.compress(~there & (rows.missed <= RETRIED_FRAMES), rows.found.quads, axis=0)

    def add(self, found: Matches, unless_gone_from: Grey | None = None) -> None:
        """Take in what a search found. If it searched other pixels than this frame's, name the frame."""
        if not len(found.code):
            return
        new = _Rows.of(self._book, found)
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
        self._list()

    def _replace(self, new: _Rows, row: int, earlier: int, size_px: float, kept: np.ndarray) -> None:
        """A tag found near a hidden one with the same text is that one."""
        before, now = self._rows.tags[earlier], new.tags[row]
        apart = float(np.abs(np.subtract(before.corners, now.corners)).max()) / size_px
        if apart < NUDGED_MODULES:
            kept[earlier] = False
        if apart < SAME_PLACE_MODULES:
            same_light = abs(now.white - before.white) <= LIGHT_STEP * before.white
            new.tags[row] = before if same_light else before._replace(white=now.white)
