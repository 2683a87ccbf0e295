"""The tags that a live reader has seen, and the quick check that each is still where it was."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision import frames, matches
from vision.busy import DARK_LEVELS
from vision.codebook import DATA, DECOYS, Codebook
from vision.geometry import (
    GRID,
    GRID_MODULES,
    NO_QUADS,
    Floats,
    Grey,
    Indices,
    Points,
    look_up,
    module_px,
    project,
    sample,
)
from vision.matches import NO_MATCHES, Matches
from vision.reading import Tag

DATA_PLACES = np.ascontiguousarray(GRID[:, DATA])
NEIGHBOURS = np.vstack([np.argwhere(DATA[:, None] + step == DATA) for step in (1, GRID_MODULES)]).T
"""The pairs of data modules that lie side by side, or one above the other."""
STEEPEST_STEP = 2
"""In mean steps. A steeper one is the edge of a shadow or a finger, and counts no more than this."""
SLACK = 0.17
"""A tag's likeness to its code falls by this when a third is covered, or it has moved by 0.4 modules."""
LEAST_TO_STAY, LEAST_TO_RETURN = 0.33, 0.43
"""Whatever else lies in a tag's place has a likeness of 0 with a deviation of 0.08, even another tag."""
ONE_FRAME_SLACK = 0.3
"""A frame is noisier than the mean of several, in which a tag may have been found."""
SWAYED = 0.04
"""When most tags lose this much likeness, the camera may have moved."""
LEAST_SWAY_TAGS, MOST_SWAY_TAGS = 3, 16
"""How many it takes to tell where to."""
SAME_PLACE_MODULES = 0.6
"""A tag that is found again this near to where it was lay still."""
BUMP_PX, UNREPORTED_PX = 1.5, 2.5
"""Places are reported anew when the camera has moved them this far in one frame, or in all."""
NUDGED_MODULES = 10
LIGHT_STEP = 0.1
"""A tag's `white` is reported anew when the light on it has changed by this share."""
REMEMBERED_FRAMES = 90
"""So long is a covered tag's place checked, which finds it again with no search."""
PRINTED_SHARE = 0.65
"""Of a hidden tag's contrast. A place that keeps this much is not under an arm: the tag may be nudged."""
RETRIED_FRAMES = 2
MOST_HIDDEN = 64


@dataclass
class _Rows:
    """One row a tag, hidden ones included."""

    quads: Points
    code: Indices
    x: Floats
    y: Floats
    pattern: Floats
    """Its code's steps from module to module."""
    best: Floats
    """Its likeness to that when nothing is in the way."""
    aligned: Floats
    """Its likeness when the camera's sway was last measured."""
    contrast: Floats
    level: Floats
    white: Floats
    """The mean of its data modules when it was last reported, and the paper's level then."""
    swayed: Points
    """How far the camera has moved it since."""
    missed: Indices
    """Frames since it was seen."""
    retried: Indices
    """Frames for which its place has shown other print."""
    tags: np.ndarray


class Tracks:
    def __init__(self, book: Codebook) -> None:
        self._book = book
        # All QR codes have the same patterns around their data, and blur spreads those into it.
        common = book.blurred[-DECOYS:].mean(axis=0)[:, DATA]
        self._common = np.linalg.qr(_differences(common).T)[0].astype(np.float32)
        self._rows = self._rows_of(NO_MATCHES)
        self.sway = 0j
        """How far the camera has moved the picture since the first frame, in pixels."""
        self._list()

    def _list(self) -> None:
        seen = self._rows.missed == 0
        self.quads: Points = self._rows.quads[seen]
        """Of the tags seen in this frame."""
        self.tags: tuple[Tag, ...] = tuple(self._rows.tags[seen])
        self.module_px = float(module_px(self.quads).mean()) if self.tags else None
        """Their mean."""

    def seen(self, grey: Grey) -> Matches:
        """The tags of this frame, as they look in it."""
        return Matches(self.quads, self._rows.code[self._rows.missed == 0], sample(grey, self.quads))

    def confirm(self, grey: Grey) -> Points:
        """Check every known place in a new frame. Gives those that have just begun to show other print."""
        rows = self._rows
        if not len(rows.code):
            return NO_QUADS
        data, seen, sway = look_up(grey, rows.x, rows.y), rows.missed == 0, self.sway
        likeness = self._likeness(data, rows.pattern)
        if (
            2 * np.count_nonzero(seen & (likeness < rows.aligned - SWAYED))
            > len(self.tags)
            >= LEAST_SWAY_TAGS
        ):
            data, likeness = self._follow_sway(grey, data, likeness)
            rows.aligned = likeness
        there = likeness >= np.maximum(rows.best - SLACK, np.where(seen, LEAST_TO_STAY, LEAST_TO_RETURN))
        # It rises only over several frames, so that one frame's luck sets no bar.
        rows.best = np.maximum(rows.best, 0.8 * rows.best + 0.2 * likeness - 0.01)
        rows.missed = np.where(there, 0, rows.missed + 1)
        level = data.mean(axis=1)
        relit = np.flatnonzero(there & (np.abs(level - rows.level) > LIGHT_STEP * rows.level))
        if len(relit):
            found = Matches(rows.quads[relit], rows.code[relit], sample(grey, rows.quads[relit]))
            rows.level[relit], rows.white[relit] = level[relit], matches.quality_of(self._book, found).white
            for row, white in zip(relit.tolist(), rows.white[relit].round().tolist(), strict=True):
                rows.tags[row] = rows.tags[row]._replace(white=white)
        if len(relit) or sway != self.sway or (there != seen).any():
            self._list()
        if there.all():
            rows.retried[:] = 0
            return NO_QUADS
        # Once begun, it takes a clear fall to end, so that noise does not begin it again and again.
        printed = ~there & (_contrast(data) > np.where(rows.retried, 0.8, 1) * PRINTED_SHARE * rows.contrast)
        rows.retried = np.where(printed, rows.retried + 1, 0)
        return np.compress(printed & (rows.retried <= RETRIED_FRAMES), rows.quads, axis=0)

    def _follow_sway(self, grey: Grey, data: Floats, likeness: Floats) -> tuple[Floats, Floats]:
        """Move every place as a few frames have moved, if that fits better. Gives what shows there then."""
        rows, some = self._rows, self.quads[:: len(self.quads) // MOST_SWAY_TAGS + 1]
        before, now = (
            quads.mean(axis=1).view(np.float32).reshape(-1, 2) for quads in (some, frames.fit(grey, some)[0])
        )
        matrix = cv2.estimateAffinePartial2D(before, now, method=cv2.LMEDS)[0]
        if matrix is None:
            return data, likeness
        quads = np.asarray(rows.quads * complex(*matrix[:, 0]) + complex(*matrix[:, 2]), np.complex64)
        x, y = project(quads, DATA_PLACES)
        moved = look_up(grey, x, y)
        if (better := self._likeness(moved, rows.pattern)).sum() <= likeness.sum():
            return data, likeness
        steps = quads[:, 0] - rows.quads[:, 0]
        rows.quads, rows.x, rows.y, rows.swayed = quads, x, y, rows.swayed + steps
        self.sway += complex(steps.mean())
        if np.abs(steps).max() > BUMP_PX or np.abs(rows.swayed).max() > UNREPORTED_PX:
            rows.tags, rows.swayed[:] = self._reports(quads, rows.code, rows.white), 0
        return moved, better

    def add(self, found: Matches, unless_gone_from: Grey | None = None) -> Points:
        """Take in what a search found. If it searched other pixels than this frame's, name the frame.

        Gives the places that are no longer checked.
        """
        if not len(found.code):
            return NO_QUADS
        old, new = self._rows, self._rows_of(found)
        if unless_gone_from is not None:
            likeness = self._likeness(look_up(unless_gone_from, new.x, new.y), new.pattern)
            least = np.maximum(new.best - ONE_FRAME_SLACK, LEAST_TO_STAY)
            new.missed[likeness < least] = 1
            new.best, new.aligned = np.maximum(likeness, least), likeness
        kept = old.missed <= REMEMBERED_FRAMES
        hidden = np.flatnonzero(old.missed)
        kept[hidden[np.argsort(old.missed[hidden], kind="stable")[MOST_HIDDEN:]]] = False
        forgotten, sizes = old.quads[~kept], module_px(found.quads)
        for row, earlier in zip(*np.nonzero(found.code[:, None] == old.code[hidden]), strict=True):
            self._replace(new, row, hidden[earlier], sizes[row], kept)
        self._rows = _Rows(
            **{name: np.concatenate([column[kept], getattr(new, name)]) for name, column in vars(old).items()}
        )
        self._list()
        return forgotten

    def _replace(self, new: _Rows, row: int, earlier: int, size_px: float, kept: np.ndarray) -> None:
        """A tag found near a hidden one with the same text is that one."""
        before, now = self._rows.tags[earlier], new.tags[row]
        if np.abs(self._rows.quads[earlier] - new.quads[row]).max() < NUDGED_MODULES * size_px:
            kept[earlier] = False
        swayed = self._rows.swayed[earlier]
        apart = np.subtract(now.corners, before.corners) - (swayed.real, swayed.imag)
        if np.abs(apart).max() < SAME_PLACE_MODULES * size_px:
            same_light = abs(now.white - before.white) <= LIGHT_STEP * before.white
            new.tags[row] = before if same_light else before._replace(white=now.white)
            new.swayed[row] = swayed

    def _rows_of(self, found: Matches) -> _Rows:
        count, data = len(found.code), found.grids[:, DATA]
        pattern = self._steps(-self._book.blurred[found.code, 1:].mean(axis=1, dtype=np.float32)[:, DATA])
        likeness, white = self._likeness(data, pattern), matches.quality_of(self._book, found).white
        x, y = project(found.quads, DATA_PLACES)
        return _Rows(
            quads=found.quads,
            code=found.code,
            x=x,
            y=y,
            pattern=pattern,
            best=likeness,
            aligned=likeness,
            contrast=_contrast(data),
            level=data.mean(axis=1),
            white=white,
            swayed=np.zeros(count, np.complex64),
            missed=np.zeros(count, np.intp),
            retried=np.zeros(count, np.intp),
            tags=self._reports(found.quads, found.code, white),
        )

    def _reports(self, quads: Points, code: Indices, white: Floats) -> np.ndarray:
        return np.fromiter(matches.tags(self._book, quads, code, white), object)

    def _likeness(self, data: Floats, pattern: Floats) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self._steps(data), pattern))

    def _steps(self, data: Floats) -> Floats:
        """From module to module, so that neither shadows nor exposure count, and with unit length."""
        steps = _differences(data)
        steepest = np.abs(steps) @ np.full((steps.shape[1], 1), STEEPEST_STEP / steps.shape[1], np.float32)
        np.maximum(np.minimum(steps, steepest, out=steps), -steepest, out=steps)
        steps -= steps @ self._common @ self._common.T
        steps /= np.sqrt(np.einsum("ij,ij->i", steps, steps))[:, None] + 1e-3
        return steps


def _contrast(data: Floats) -> Floats:
    return np.asarray(
        np.abs(data[:, 1:] - data[:, :-1]).sum(axis=1) / (data.sum(axis=1) + DARK_LEVELS * len(DATA))
    )


def _differences(data: Floats) -> Floats:
    return np.asarray(data.take(NEIGHBOURS[1], axis=1) - data.take(NEIGHBOURS[0], axis=1))
