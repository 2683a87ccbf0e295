"""Finds the frame around a spot with no outline, given the size of a tag nearby.

The code's own edges give the angle, and means along rows and columns show the frame. That is quicker than
tracing, and a finger or a bad cut does not stop it.
"""

import cv2
import numpy as np

from vision.geometry import CORNERS, QUAD_MODULES, Floats, Grey, Points, look_up

REACH_MODULES = 24
WIDTHS = range(QUAD_MODULES - 5, QUAD_MODULES + 6)
"""Tilt makes tags at the two ends of a table differ by this much."""
PATCH_POINTS = 23
PATCH_STEP_MODULES = 1.3

_ACROSS = np.arange(-REACH_MODULES, REACH_MODULES + 1)
_ALONG = np.arange(-12, 13, 3)
_STEPS = (np.arange(PATCH_POINTS) - PATCH_POINTS // 2) * PATCH_STEP_MODULES
PAIRS = np.array([(first, first + width) for width in WIDTHS for first in range(len(_ACROSS) - 4 - width)]).T
PAIR_WIDTHS = PAIRS[1] - PAIRS[0]
HIDDEN_SHARE = 0.72
TREND_MODULES = 150
"""Tags that lie much nearer together than this say nothing of how their size changes across the picture."""


def _homogeneous(modules: np.ndarray) -> Floats:
    return np.stack([modules.real.ravel(), modules.imag.ravel(), np.ones(modules.size)]).astype(np.float32)


PATCH = _homogeneous(_STEPS + 1j * _STEPS[:, None])
INNER = np.pad(np.ones((PATCH_POINTS - 2,) * 2, np.float32), 1).ravel()
BARS = _homogeneous(np.array([1, 1j])[:, None, None] * (_ACROSS[:, None] + 1j * _ALONG))


class Perspective:
    """How a square module looks at each place, going by the known tags' trend and the nearest ones."""

    def __init__(self, known: Points) -> None:
        a, b, c, d = known.T / (2 * QUAD_MODULES)
        across, down = b - a + c - d, d - a + c - b
        # A tag is drawn as z -> p z + q conj(z). Taking out its own turn leaves what the camera does there.
        p, q = (across - 1j * down) / 2, (across + 1j * down) / 2
        scale = np.maximum(np.abs(p), np.abs(q))
        looks, self._places = np.array([scale, p * q / scale]).T, known.mean(axis=1)
        self._middle, self._typical = complex(self._places.mean()), looks.mean(axis=0)
        self.module_px = float(self._typical[0].real)
        """The known tags' mean."""
        offsets = self._offsets(self._places)
        doubt = (TREND_MODULES * self.module_px) ** 2 * np.eye(2, dtype=np.float32)
        self._slopes = np.linalg.inv(offsets.T @ offsets + doubt) @ (offsets.T @ (looks - self._typical))
        self._rest = looks - offsets @ self._slopes

    def sizes(self, spots: Points) -> Floats:
        """Of a module at each spot, by the trend alone."""
        return np.asarray(self.module_px + self._offsets(spots) @ self._slopes[:, 0].real)

    def sides(self, spots: Points) -> tuple[Points, Points]:
        """Two sides of a module at each spot."""
        weights = 1 / (np.abs(self._places - spots[:, None]) ** 3 + 1)
        weights /= weights.sum(axis=1, keepdims=True)
        scale, squash = (weights @ self._rest + self._offsets(spots) @ self._slopes).T
        return scale + squash, 1j * (scale - squash)

    def _offsets(self, spots: Points) -> Floats:
        return np.asarray(spots - self._middle, np.complex64).view(np.float32).reshape(*spots.shape, 2)


def frames_around(grey: Grey, spots: Points, across: Points, down: Points) -> Points:
    """The likeliest frame around each spot. `across` and `down` are a module's sides there."""
    cos, sin = _turns(_sample(grey, spots, across, down, PATCH))
    across, down = cos * across + sin * down, cos * down - sin * across
    bars = _sample(grey, spots, across, down, BARS).reshape(-1, len(_ALONG))
    near, far = _frame_lines((bars @ np.ones(len(_ALONG), np.float32)).reshape(-1, len(_ACROSS)))
    x = np.where(CORNERS.real < 0, near[::2], far[::2])
    y = np.where(CORNERS.imag < 0, near[1::2], far[1::2])
    return np.asarray(spots[:, None] + x * across[:, None] + y * down[:, None], np.complex64)


def _sample(grey: Grey, spots: Points, across: Points, down: Points, at: Floats) -> Floats:
    axes = np.array([across, down, spots], np.complex64).T
    return look_up(grey, np.ascontiguousarray(axes.real) @ at, np.ascontiguousarray(axes.imag) @ at)


def _turns(patches: Floats) -> tuple[Floats, Floats]:
    """A code's edges run in two directions, which four times their angle makes into one."""
    tall = patches.reshape(-1, PATCH_POINTS)
    dx, dy = (cv2.Scharr(tall, cv2.CV_32F, *order).reshape(patches.shape) for order in ((1, 0), (0, 1)))
    xx, yy = dx * dx, dy * dy
    cos2, sin2, power = xx - yy, 2 * dx * dy, xx + yy + 1
    turn = np.arctan2((2 * cos2 * sin2 / power) @ INNER, ((cos2 * cos2 - sin2 * sin2) / power) @ INNER) / 4
    return np.cos(turn), np.sin(turn)


def _frame_lines(profiles: Floats) -> tuple[Floats, Floats]:
    """The two dark lines a frame's width apart, each with its white gap on the inside."""
    before, line, after = profiles[:, :-4], profiles[:, 2:-2], profiles[:, 4:]
    valley = 0.8 * np.minimum(before, after) - line
    opening, closing = valley + 0.2 * after, valley + 0.2 * before
    scores = opening.take(PAIRS[0], axis=1) + closing.take(PAIRS[1], axis=1)
    # Where a card hides one side, the other axis still tells how wide the frame is.
    best = scores.argmax(axis=1)
    strength = scores[np.arange(len(best)), best].reshape(-1, 2)
    widths = PAIR_WIDTHS[best].reshape(-1, 2)
    hidden = np.flatnonzero(strength < HIDDEN_SHARE * strength[:, ::-1])
    if len(hidden):
        fitting = widths.ravel()[hidden ^ 1, None] == PAIR_WIDTHS
        best[hidden] = np.where(fitting, scores[hidden], -np.inf).argmax(axis=1)
    near, far = (PAIRS[:, best, None] + 2 - REACH_MODULES).astype(np.float32)
    return near, far
