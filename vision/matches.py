"""From candidate quadrilaterals to identified tags, and what their pixels say about the picture."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from vision import frames, zbar
from vision.codebook import LEAST_FINDERS, LONE_MODULE, VIEWS, Codebook, Guesses, detail, evenly_lit
from vision.geometry import (
    CORNERS,
    GRID_MODULES,
    NO_QUADS,
    Floats,
    Grey,
    Indices,
    Points,
    module_px,
    places,
    project,
    sample,
)
from vision.reading import Tag
from vision.tag import CODE_MODULES

LEAST_FRAME = 0.4
"""The share of a frame that must be seen."""
ROUGH_FINDERS = 0.25
"""As LEAST_FINDERS, for a frame that has been fitted only once."""
TINY_MODULE_PX = 0.75
"""Below this, the finder patterns are never plainer than that."""
FEATURELESS_MODULE_PX = 0.65
"""Below this, only the odds can name a tag."""
DECODABLE_FINDERS = 0.6
MOST_DECODES = 8
"""In one batch: ZBar takes as long over one grid as all else does over ten."""

_GRID_CORNERS = [0, GRID_MODULES - 1, GRID_MODULES**2 - 1, GRID_MODULES * (GRID_MODULES - 1)]
CORNER_ORDERS = np.array([[_GRID_CORNERS.index(view[corner]) for corner in _GRID_CORNERS] for view in VIEWS])
BULGE = np.array([1, -1, 1, -1], np.complex64)
"""The sum of a parallelogram's corners with these signs is 0."""
CODE_CORNERS = places(CORNERS * CODE_MODULES / 2)


class Matches(NamedTuple):
    """One row a tag. Quadrilaterals start at the tag's own top left, and grids are upright."""

    quads: Points
    code: Indices
    grids: Floats

    def pick(self, rows: Any) -> "Matches":
        return Matches(*(column[rows] for column in self))


NO_MATCHES = Matches(NO_QUADS, np.zeros(0, np.intp), np.zeros((0, GRID_MODULES**2), np.float32))


class TagQuality(NamedTuple):
    """How each tag came out, in grey levels."""

    white: Floats
    contrast: Floats
    """Between paper and ink, as it would be with no blur."""
    sharpness: Floats
    """The share of that contrast which a lone module keeps."""
    noise: Floats


def joined(parts: Sequence[Matches]) -> Matches:
    return Matches(*(np.concatenate(columns) for columns in zip(NO_MATCHES, *parts, strict=True)))


def match_quickly(book: Codebook, grey: Grey, quads: Points) -> tuple[Matches, Points]:
    """The candidates that plainly are tags, and those that are left for `match_thoroughly`."""
    quads, seen = frames.fit(grey, quads)
    quads = quads[seen >= LEAST_FRAME]
    if not len(quads):
        return NO_MATCHES, NO_QUADS
    grids = sample(grey, quads)
    fine = detail(grids)
    finders = book.finders(fine)
    coded = finders.max(axis=1) >= ROUGH_FINDERS
    if not coded.any():
        return NO_MATCHES, NO_QUADS
    quads, grids = quads[coded], grids[coded]
    guesses = book.match_quickly(fine[coded], finders[coded].argmax(axis=1))
    return _upright(quads, grids, guesses), quads[~guesses.sure]


def match_thoroughly(book: Codebook, grey: Grey, quads: Points) -> tuple[Matches, list[str], Points]:
    """Tags, the texts of foreign codes, and codes that could not be read."""
    quads, _ = frames.fit(grey, quads)
    tiny = module_px(quads) < TINY_MODULE_PX
    # So small a tag shows no perspective of its own: what seems to be some is noise.
    quads -= tiny[:, None] * BULGE * (quads @ BULGE)[:, None] / 4
    grids = sample(grey, quads)
    even = evenly_lit(grids)
    finders = book.finders(even)
    coded = finders.max(axis=1) >= np.where(tiny, ROUGH_FINDERS, LEAST_FINDERS)
    if not coded.any():
        return NO_MATCHES, [], NO_QUADS
    quads, grids, even, finders = quads[coded], grids[coded], even[coded], finders[coded]
    guesses = book.match_thoroughly(grids, even, module_px(quads) < FEATURELESS_MODULE_PX)
    unread = ~guesses.sure & (finders.max(axis=1) >= DECODABLE_FINDERS)
    foreign = []
    for row in np.flatnonzero(unread)[:MOST_DECODES]:
        text = zbar.decode_grid(even[row, VIEWS[finders[row].argmax()]])
        if text is None:
            continue
        unread[row] = False
        if text not in book.numbers:
            foreign.append(text)
        elif book.numbers[text] == guesses.code[row]:
            guesses.sure[row] = True
    return _upright(quads, grids, guesses), foreign, quads[unread]


def _upright(quads: Points, grids: Floats, guesses: Guesses) -> Matches:
    rows = np.flatnonzero(guesses.sure)
    view = guesses.view[rows]
    return Matches(
        quads[rows[:, None], CORNER_ORDERS[view]],
        guesses.code[rows],
        grids.ravel().take(rows[:, None] * grids.shape[1] + VIEWS[view]),
    )


def quality_of(book: Codebook, matches: Matches) -> TagQuality:
    """Measure each tag. No module of a small one is as light as paper, so white is found by a fit."""
    mean = matches.grids.mean(axis=1)
    grids = matches.grids - mean[:, None]
    along = book.blurred[matches.code].astype(np.float32) @ grids[:, :, None]
    weights = book.unmixing[matches.code] @ along
    white = mean - (weights[:, :, 0] * book.coverage[matches.code]).sum(axis=1)
    depths = weights[:, :, 0] * -255
    contrast = np.maximum(depths.sum(axis=1), 1)
    left = np.einsum("ij,ij->i", grids, grids) - (weights * along).sum(axis=(1, 2))
    noise = np.sqrt(np.maximum(left, 0) / grids.shape[1])
    return TagQuality(np.clip(white, 1, 255), contrast, depths @ LONE_MODULE / contrast, noise)


def tags(book: Codebook, quads: Points, codes: Indices, white: Floats) -> list[Tag]:
    x, y = (axis.astype(float).round(2).tolist() for axis in project(quads, CODE_CORNERS))
    return [
        Tag(book.texts[code], ((xs[0], ys[0]), (xs[1], ys[1]), (xs[2], ys[2]), (xs[3], ys[3])), level)
        for code, xs, ys, level in zip(codes.tolist(), x, y, white.round().tolist(), strict=True)
    ]
