"""Names tags that are too small or blurred for any one module to show.

A blurred code still has some forty independent features. This asks how much likelier they are under the
best known tag than under a code drawn at random. A foreign code reaches log odds of t about once in
exp(t) tries for each tag that it is compared with, so that the bar states a rate of error.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vision.geometry import GRID_MODULES, Floats, Indices, blur_matrix
from vision.tag import FRAME_MODULES, FRAMED_MODULES

SURE_LOG_ODDS = 23.0
"""Among 20,000 tags and views, about one foreign code in a million gets this far."""
Blur = tuple[float, float]
"""Down and across the tag, as sigmas in modules."""
BLURS_MODULES = ((1.15, 1.15), (1.5, 1.5), (1.9, 1.9), (1.1, 1.9), (1.9, 1.1))
"""A tag that is seen at a slant is blurred more along one of its sides."""
FEATURES = 80
"""Finer ones hold nothing but noise at such blur."""
NOISE = 0.05
"""Of the contrast between paper and ink. Only its ratio to the rest counts here; its level is fitted."""
NOISE_BLUR_MODULES = 0.65
"""Neighbouring samples share pixels."""
MISFIT = 0.005
"""The share of a code's variance that no model of the blur explains."""
SLACK = 0.15
"""How far the frame may be off, in modules, and how much the light may slope."""
SIGNAL_LEVELS = np.geomspace(0.01, 30, 16)[:, None]
EDGE_MODULES = 4.0
EDGE_SHARE = 0.2
"""The share of a grid's variance from which a straight step in it is a shadow's edge. A code has less."""

_Y, _X = np.mgrid[-1 : 1 : GRID_MODULES * 1j, -1 : 1 : GRID_MODULES * 1j]
_INSIDE = np.s_[FRAME_MODULES:-FRAME_MODULES]


class Verdicts(NamedTuple):
    """One row a grid."""

    log_odds: Floats
    code: Indices
    view: Indices
    """Which of the grid's views it was."""


class Odds:
    def __init__(self, ink: NDArray[np.bool_], data: Indices) -> None:
        """`ink` holds every code with its gap and frame, and `data` where in a grid they differ."""
        usual = ink.mean(axis=0)
        codes = ink[:, _INSIDE, _INSIDE].reshape(len(ink), -1)[:, data].astype(np.float32)
        codes -= codes.mean(axis=0)
        self._models = [_Model(usual, codes, data, sigma) for sigma in BLURS_MODULES]
        light = 1 - 0.85 * _blurred(usual, (1.0, 1.0))
        self._usual = np.log(sum(np.rot90(light, turns) for turns in range(4))).ravel().astype(np.float32)
        turns, reach = np.linspace(0, np.pi, 32, endpoint=False)[:, None, None, None], GRID_MODULES // 2
        past = reach * (_X * np.cos(turns) + _Y * np.sin(turns)) - np.arange(-reach, reach + 1)[:, None, None]
        edges = np.clip(past / EDGE_MODULES, -0.5, 0.5).reshape(-1, GRID_MODULES**2)
        edges -= edges.mean(axis=1, keepdims=True)
        self._edges = (edges / np.linalg.norm(edges, axis=1, keepdims=True)).astype(np.float32)

    def judge(self, grids: Floats, views: Indices) -> Verdicts:
        """`views` gives, for each grid, the orders of its samples that may be upright."""
        rows = np.arange(len(grids))
        viewed = self._unshaded(grids)[rows[:, None, None], views].reshape(-1, grids.shape[1])
        log_odds, code = (
            np.hstack([part.reshape(len(grids), -1) for part in parts])
            for parts in zip(*(model.best(viewed) for model in self._models), strict=True)
        )
        best = log_odds.argmax(axis=1)
        return Verdicts(log_odds[rows, best], code[rows, best], best % views.shape[1])

    def _unshaded(self, grids: Floats) -> Floats:
        """Without the edge of a shadow that crosses them."""
        light = np.log(grids + 4) - self._usual
        steps = light @ self._edges.T
        best = np.abs(steps).argmax(axis=1)
        step = steps[np.arange(len(best)), best]
        step[step * step < EDGE_SHARE * light.var(axis=1) * light.shape[1]] = 0
        return np.asarray(grids * np.exp(-step[:, None] * self._edges[best]))


class _Model:
    """The features of a grid under one blur: sums of its samples in which the noise is alike and apart."""

    def __init__(self, usual: NDArray[np.float64], codes: Floats, data: Indices, sigma: Blur) -> None:
        down, across = (blur_matrix(FRAMED_MODULES, each)[_INSIDE, _INSIDE].astype(float) for each in sigma)
        spread = np.kron(down, across)[:, data]
        signal = spread * codes.std(axis=0)
        clear = np.linalg.solve(_disturbance(usual, sigma) + MISFIT * signal @ signal.T, signal)
        power, mix = np.linalg.eigh(signal.T @ clear)
        power, mix = power[-FEATURES:], mix[:, -FEATURES:]
        self._features = (clear @ mix / np.sqrt(power)).astype(np.float32)
        templates = codes @ -(spread.T @ self._features).astype(np.float32)
        self._templates = np.ascontiguousarray(_unit(templates).T)
        variances = 1 + SIGNAL_LEVELS * power
        self._weights, self._widths = (1 / variances).T, np.log(variances).sum(axis=1)

    def best(self, grids: Floats) -> tuple[Floats, Indices]:
        """Each upright grid's log odds and code. Contrast and noise are fitted both ways."""
        seen = _unit(grids @ self._features)
        scores = seen @ self._templates
        code = scores.argmax(axis=1)
        score = scores[np.arange(len(code)), code]
        as_random = (self._widths + FEATURES * np.log((seen * seen) @ self._weights + 1e-12)).min(axis=1)
        return (as_random - FEATURES * np.log(1.0001 - score * score)) / 2, code


def _disturbance(usual: NDArray[np.float64], sigma: Blur) -> NDArray[np.float64]:
    """The covariance of all that a grid shows besides its code: light, the common patterns, and noise."""
    common = _blurred(usual, sigma)
    shifts = [edge * bend for edge in np.gradient(common) for bend in (1, _X, _Y, _X * _Y)]
    level, softer = np.full_like(common, 100), _blurred(usual, (1.25 * sigma[0], 1.25 * sigma[1])) - common
    known = np.array([level, 10 * common, softer, *(SLACK * each for each in (_X, _Y, *shifts))])
    known = known.reshape(len(known), -1)
    grain = blur_matrix(GRID_MODULES, NOISE_BLUR_MODULES).astype(float)
    grain = grain @ grain.T
    grain /= grain[GRID_MODULES // 2].max()
    return np.asarray(known.T @ known + NOISE**2 * (np.kron(grain, grain) + 0.1 * np.eye(GRID_MODULES**2)))


def _blurred(ink: NDArray[np.float64], sigma: Blur) -> NDArray[np.float64]:
    """The grid of a code with its gap and frame, which paper surrounds."""
    down, across = (blur_matrix(FRAMED_MODULES + 8, each)[4:-4, 4:-4][_INSIDE] for each in sigma)
    return np.asarray(down @ ink @ across.T, np.float64)


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6))
