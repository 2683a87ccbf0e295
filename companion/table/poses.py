"""Where each mat lies in the picture, found from the mat's own tags. Nothing is calibrated."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.table.layout import Mat, Rect, Spot
from vision.reading import Box, Tag

# A tag's place in the picture wavers by a fraction of this; beyond it, the mat or the camera was moved.
MOVED_MM = 2.0
# A pose from one tag can be this far off at the other end of a tilted mat.
MISPLACED_MM = 25.0
# Tags that stand less far than this off one line say too little about perspective.
SPREAD_MM = 20.0

_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
Matrix = NDArray[Any]


class Projection:
    """A homography on plain floats, which is many times quicker than NumPy for single points."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.terms: list[float] = matrix.ravel().tolist()

    def __call__(self, x: float, y: float) -> Spot:
        a, b, c, d, e, f, g, h, i = self.terms
        w = (g * x + h * y + i) or 1e-12
        return (a * x + b * y + c) / w, (d * x + e * y + f) / w


@dataclass(frozen=True)
class Pose:
    to_px: Projection
    to_mm: Projection
    exact: bool
    """Fitted to enough tags to know the perspective."""

    @classmethod
    def of(cls, matrix: Matrix, *, exact: bool) -> "Pose":
        return cls(Projection(matrix), Projection(np.linalg.pinv(matrix)), exact)

    def px_per_mm(self, x: float, y: float) -> float:
        a, b, c, d, e, f, g, h, i = self.to_px.terms
        w = (g * x + h * y + i) or 1e-12
        u, v = (a * x + b * y + c) / w, (d * x + e * y + f) / w
        return (math.hypot(a - u * g, d - v * g) + math.hypot(b - u * h, e - v * h)) / abs(2 * w)

    def outline(self, rect: Rect) -> tuple[Spot, ...]:
        """Its corners in the picture, going round."""
        corners = ((0, 0), (1, 0), (1, 1), (0, 1))
        return tuple(self.to_px(rect.x + i * rect.width, rect.y + j * rect.height) for i, j in corners)

    def bounds(self, rect: Rect) -> Box:
        xs, ys = zip(*self.outline(rect), strict=True)
        return min(xs), min(ys), max(xs), max(ys)


class Poses:
    """A mat keeps its pose while its tags are covered, and follows the others when the camera is bumped."""

    def __init__(self, mats: Iterable[Mat]) -> None:
        self.of: dict[str, Pose] = {}
        self._mats = {mat.id: mat for mat in mats}
        self._centres = {tag.id: tag.centre for mat in self._mats.values() for tag in mat.tags}
        self._fitted_to: dict[str, dict[str, Tag]] = {}

    def update(self, in_view: Mapping[str, Mapping[str, Tag]], changed: Collection[str]) -> bool:
        """Take the mats' tags in view, by mat and tag id. Says whether any pose is new."""
        before = dict(self.of)
        shifts = [
            shift
            for mat in changed
            if in_view[mat] and (shift := self._follow(mat, in_view[mat])) is not None
        ]
        if len(shifts) > 1:
            for mat, pose in before.items():
                if not in_view[mat]:
                    self.of[mat] = Pose.of(np.median(shifts, axis=0) @ pose.to_px.matrix, exact=pose.exact)
                    self._fitted_to[mat] = {}
        return before != self.of

    def _follow(self, mat: str, tags: Mapping[str, Tag]) -> Matrix | None:
        """Refit one mat if need be. If it moved, the result is how, in the picture."""
        pose, fitted = self.of.get(mat), self._fitted_to.get(mat, {})
        moved = pose is not None and any(
            self._has_moved(pose, name, tag, fitted) for name, tag in tags.items()
        )
        if not moved and tags.keys() <= fitted.keys():
            return None
        fitted = self._fitted_to[mat] = dict(tags) if moved else {**fitted, **tags}
        centres = np.array([self._centres[name] for name in fitted])
        on_mat = (centres[:, None, :] + _CORNERS * self._mats[mat].code_mm).reshape(-1, 2)
        in_picture = np.array([tag.corners for tag in fitted.values()], dtype=float).reshape(-1, 2)
        matrix = cv2.findHomography(on_mat, in_picture)[0] if _is_spread(centres) else None
        shift = None
        if pose is not None:
            shift = _similarity(np.array([pose.to_px(*point) for point in on_mat]), in_picture)
        if matrix is not None:
            self.of[mat] = Pose.of(matrix, exact=True)
        elif pose is not None and shift is not None and pose.exact:
            self.of[mat] = Pose.of(shift @ pose.to_px.matrix, exact=True)
        else:
            self.of[mat] = Pose.of(_affine(on_mat, in_picture), exact=False)
        return shift if moved else None

    def _has_moved(self, pose: Pose, name: str, tag: Tag, fitted: Mapping[str, Tag]) -> bool:
        now = pose.to_mm(*tag.centre)
        if name in fitted:
            return math.dist(now, pose.to_mm(*fitted[name].centre)) > MOVED_MM
        return math.dist(now, self._centres[name]) > MISPLACED_MM


def _is_spread(centres: Matrix) -> bool:
    return len(centres) >= 3 and bool(np.linalg.eigvalsh(np.cov(centres.T))[0] > SPREAD_MM**2)


def _affine(source: Matrix, target: Matrix) -> Matrix:
    rows = np.linalg.lstsq(np.c_[source, np.ones(len(source))], target, rcond=None)[0].T
    return np.vstack([rows, (0.0, 0.0, 1.0)])


def _similarity(source: Matrix, target: Matrix) -> Matrix:
    """The turn, scale and shift that best carry one set of points onto another."""
    old, new = source @ (1, 1j), target @ (1, 1j)
    spread = old - old.mean()
    turn = np.vdot(spread, new - new.mean()) / np.vdot(spread, spread)
    shift = new.mean() - turn * old.mean()
    return np.array([(turn.real, -turn.imag, shift.real), (turn.imag, turn.real, shift.imag), (0, 0, 1)])
