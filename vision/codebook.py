"""Tells which known tag a grid shows, if any. Only data modules count: all QR codes share the rest."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vision.geometry import BATCH, GRID_MODULES, Floats, Indices, blur_matrix, standardised
from vision.odds import SURE_LOG_ODDS, Odds
from vision.tag import FRAME_MODULES, FRAMED_MODULES, GAP_MODULES, code_modules, data_modules, views

TYPICAL_BLUR_MODULES = 0.5
HEAVY_BLUR_MODULES = 0.9
PLAIN_SCORE = 0.74
"""A correlation that settles it. A QR code differs from any other in 18 of its 26 bytes, so that even one
with nearly the same text scores under 0.5."""
PLAIN_LEAD = 0.25
LEAST_FINDERS = 0.4
"""The correlation with the finder patterns below which a grid is no QR code."""
FITTED_SCORE = 0.74
FITTED_LEAD = 2.4
"""How many times more of the grid every rival must leave unexplained. Blur makes all codes fit better,
and a badly blurred foreign one has reached a lead of 1.8."""
RIVALS = 3
COARSE_FEATURES = 48
"""So many of the patterns in which blurred codes differ most are enough to pick the likeliest two."""
DECOYS = 200
"""Random codes that give rivals to a tag in a short codebook."""
LOCAL_MODULES = 2.5
BLURS_MODULES = (0.2, 0.7, 1.4)
"""A mix of these stands for any camera's blur and sharpening."""

_NUMBERED = np.arange(GRID_MODULES**2).reshape(GRID_MODULES, -1)
VIEWS = np.array(views(_NUMBERED), np.intp).reshape(8, -1)  # type: ignore[arg-type]
"""`grid[VIEWS[v]]` is the grid turned, and from 4 on mirrored."""
MIRROR_OF = np.array([next(m for m in range(8) if (VIEWS[m] == view[VIEWS[4]]).all()) for view in VIEWS])
DATA = np.flatnonzero(np.pad(data_modules(), GAP_MODULES))
VIEWED_DATA = VIEWS[:, DATA]
BLURS = [blur_matrix(FRAMED_MODULES, sigma)[FRAME_MODULES:-FRAME_MODULES] for sigma in BLURS_MODULES]
LONE_MODULE = np.array([blur[len(blur) // 2].max() ** 2 for blur in BLURS])
"""The share of its contrast that one module keeps under each blur."""
LOCAL = blur_matrix(GRID_MODULES, LOCAL_MODULES)


class Guesses(NamedTuple):
    """One row a grid."""

    code: Indices
    view: Indices
    sure: NDArray[np.bool_]


class Codebook:
    def __init__(self, texts: tuple[str, ...]) -> None:
        self.texts = texts
        self.numbers = {text: number for number, text in enumerate(texts)}
        decoys = np.random.default_rng(0).random((DECOYS, *data_modules().shape)) < 0.5
        codes = np.array([*map(code_modules, texts), *np.where(data_modules(), decoys, code_modules("0"))])
        inside = np.pad(codes, ((0, 0), (GAP_MODULES,) * 2, (GAP_MODULES,) * 2))
        self.ink = np.pad(inside, ((0, 0), (FRAME_MODULES,) * 2, (FRAME_MODULES,) * 2), constant_values=True)
        """Each code with its gap and frame."""
        self.blurred = _in_batches(_blurred, self.ink)
        """Each code's grid under each of BLURS, with 255 for ink."""
        self.coverage = self.blurred.mean(axis=2, dtype=np.float32)
        self.unmixing = _in_batches(_unmixing, self.blurred)
        """Takes a grid's products with `blurred` to the mix of them that fits it best."""
        light = _in_batches(_typical_detail, inside)
        self._templates = np.ascontiguousarray(standardised(light[:, DATA]).T)
        self._codes = np.ascontiguousarray(self._templates.T)
        self._coarse = np.linalg.eigh(self._templates @ self._codes)[1][:, -COARSE_FEATURES:].copy()
        coarse = self._codes @ self._coarse
        self._coarse_templates = np.ascontiguousarray((coarse / np.linalg.norm(coarse, axis=1)[:, None]).T)
        self._odds = Odds(self.ink, DATA)
        fixed = np.flatnonzero(np.pad(~data_modules(), GAP_MODULES))
        self._fixed = VIEWS[:4, fixed]
        common, soften = light[-DECOYS:].mean(axis=0), blur_matrix(GRID_MODULES, HEAVY_BLUR_MODULES)
        hazy = soften @ common.reshape(GRID_MODULES, -1) @ soften.T
        self._finders = standardised(np.array([common[fixed], hazy.ravel()[fixed]]))

    def finders(self, grids: Floats) -> Floats:
        """How much each grid looks like a QR code, in each of four turns."""
        seen = standardised(grids.take(self._fixed, axis=1))
        return np.asarray(np.maximum(seen @ self._finders[0], seen @ self._finders[1]))

    def match_quickly(self, grids: Floats, turns: Indices) -> Guesses:
        """One matrix product, which settles nearly every tag. Takes the grids' `detail`."""
        rows = np.arange(len(grids))
        view, code = turns.copy(), np.zeros(len(grids), np.intp)
        sure = np.zeros(len(grids), bool)
        for tried in (turns, MIRROR_OF[turns]):
            seen = standardised(grids.take(rows[:, None] * grids.shape[1] + VIEWED_DATA[tried[rows]]))
            likely = _highest(seen @ self._coarse @ self._coarse_templates, 2)
            best, rival = np.einsum("ikj,ij->ki", self._codes[likely], seen)
            view[rows], code[rows] = tried[rows], likely[:, 0]
            sure[rows] = best >= np.maximum(rival + PLAIN_LEAD, PLAIN_SCORE)
            rows = np.flatnonzero(~sure)
            if not len(rows):
                break
        return Guesses(code, view, sure & (code < len(self.texts)))

    def match_thoroughly(self, grids: Floats, even: Floats, featureless: NDArray[np.bool_]) -> Guesses:
        """For grids in uneven light, partly hidden, or smeared. In a `featureless` one no module shows."""
        turns = np.argsort(-self.finders(even), axis=1)[:, :2]
        tried = np.concatenate([turns, MIRROR_OF[turns]], axis=1)
        code, view, sure = np.full(len(grids), -1), turns[:, 0].copy(), np.zeros(len(grids), bool)
        if len(rows := np.flatnonzero(~featureless)):
            code[rows], view[rows], sure[rows] = self._match_fitted(grids[rows], even[rows], tried[rows])
        if len(rows := np.flatnonzero(~sure)):
            odds = self._odds.judge(grids[rows], VIEWS[tried[rows]])
            won = odds.log_odds >= SURE_LOG_ODDS
            rows = rows[won]
            code[rows], view[rows], sure[rows] = odds.code[won], tried[rows, odds.view[won]], True
        return Guesses(code, view, sure & (code < len(self.texts)))

    def _match_fitted(self, grids: Floats, even: Floats, tried: Indices) -> Guesses:
        """Fits each likely code's own blur to them, in the views that are `tried`."""
        rows = np.arange(len(grids))[:, None]
        scores = (
            standardised(even[rows[:, :, None], VIEWED_DATA[tried]]).reshape(-1, len(DATA)) @ self._templates
        )
        likely = _highest(scores.reshape(len(grids), -1), 1 + RIVALS)
        code, view = likely % len(self.ink), tried[rows, likely // len(self.ink)]
        seen = np.stack([light[rows[:, :, None], VIEWED_DATA[view]] for light in (grids, even)], axis=2)
        left = self._unexplained(standardised(seen), code)
        left = left[rows[:, 0], :, left.min(axis=1).argmin(axis=1)]
        order = np.argsort(left, axis=1)
        best, runner_up = left[rows, order[:, :2]].T
        sure = (1 - best >= FITTED_SCORE**2) & (runner_up >= FITTED_LEAD * best)
        return Guesses(code[rows[:, 0], order[:, 0]], view[rows[:, 0], order[:, 0]], sure)

    def _unexplained(self, seen: Floats, code: Indices) -> Floats:
        """The share of variance that is left when each module may shade its eight neighbours in any way."""
        around = sliding_window_view(self.ink[code][..., 1:-1, 1:-1], (GRID_MODULES,) * 2, axis=(2, 3))
        basis = around.reshape(*code.shape, 9, -1).take(DATA, axis=3).astype(np.float32)
        basis -= basis.mean(axis=3, keepdims=True)
        along = basis @ seen.swapaxes(2, 3)
        weights = np.linalg.solve(basis @ basis.swapaxes(2, 3) + np.eye(9, dtype=np.float32) / 100, along)
        return np.asarray(1 - (weights * along).sum(axis=2), np.float32)


def _in_batches(work: Callable[[Any], Any], rows: NDArray[Any]) -> NDArray[Any]:
    """All codes at once would take 50 MB more."""
    return np.concatenate([work(rows[start : start + BATCH]) for start in range(0, len(rows), BATCH)])


def _blurred(ink: NDArray[np.bool_]) -> NDArray[np.uint8]:
    deep = ink * np.float32(255)
    soft = [np.rint(blur @ deep @ blur.T).astype(np.uint8).reshape(len(ink), -1) for blur in BLURS]
    return np.stack(soft, axis=1)


def _unmixing(blurred: NDArray[np.uint8]) -> Floats:
    centred = blurred - blurred.mean(axis=2, dtype=np.float32, keepdims=True)
    return np.asarray(np.linalg.inv(centred @ centred.swapaxes(1, 2)), np.float32)


def _typical_detail(inside: NDArray[np.bool_]) -> Floats:
    blur = blur_matrix(GRID_MODULES, TYPICAL_BLUR_MODULES)
    return detail((blur @ (~inside).astype(np.float32) @ blur.T).reshape(len(inside), -1))


def _highest(scores: Floats, count: int) -> Indices:
    """The columns of each row's highest scores, best first. Overwrites those scores."""
    rows, columns = np.arange(len(scores)), np.empty((len(scores), count), np.intp)
    for rank in range(count):
        columns[:, rank] = scores.argmax(axis=1)
        scores[rows, columns[:, rank]] = -np.inf
    return columns


def detail(grids: Floats) -> Floats:
    """Less their local mean, which holds most of a shadow and least of a code."""
    return grids - _local_mean(grids)


def evenly_lit(grids: Floats) -> Floats:
    """With the same brightness and contrast all over; what is blank stays near zero."""
    fine = detail(grids)
    power = _local_mean(fine * fine)
    return np.asarray(
        np.clip(fine / np.sqrt(power + 0.05 * power.mean(axis=1, keepdims=True) + 1), -1.2, 1.2)
    )


def _local_mean(grids: Floats) -> Floats:
    rows = grids.reshape(-1, GRID_MODULES) @ LOCAL.T
    return (LOCAL @ rows.reshape(-1, GRID_MODULES, GRID_MODULES)).reshape(grids.shape)


@lru_cache(maxsize=4)
def _cached(texts: tuple[str, ...]) -> Codebook:
    return Codebook(texts)


def codebook(texts: Iterable[str]) -> Codebook:
    return _cached(tuple(dict.fromkeys(texts)))
