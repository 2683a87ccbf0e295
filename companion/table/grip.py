"""Whether a card that lies still is in somebody's hand. It then has an arm by it, or looks too large."""

import math
from collections.abc import Iterable, Sequence
from enum import Enum, auto

import numpy as np

from companion.table.evidence import SECOND, Presence
from companion.table.looks import Looks
from companion.table.tracks import Track
from vision.reading import Tag

# Nobody keeps a card still on the mat for this long while others lay this many pieces, well after it came.
# What lies beside it is then a mug or a shadow.
LONGEST_NS, LATER_PIECES, LATER_NS = 10 * SECOND, 2, 2 * SECOND
# Where no arm shows, one such piece will do after this time.
UNSUPPORTED_NS = 4 * SECOND
# A code this much larger than the table's others predict is 5 cm up under a camera at 1 m. No pile is.
LIFTED = 1.05
# It must also stand out by this many standard errors, and at least this many pieces must lie to compare with.
LIFTED_ERRORS, FEWEST_PIECES = 4.0, 3


class Grip(Enum):
    """What speaks for a card's being in a hand."""

    NONE = auto()
    ARM = auto()
    SIZE = auto()
    """Only that it looks too large, as one does that was printed again at another scale."""


def grip_on(
    track: Track, tracks: Iterable[Track], mat_tags: Iterable[Tag], looks: Looks, now_ns: int
) -> Grip:
    """`tracks` and `mat_tags` are those of the whole table. Time alone never lays a card down."""
    if track.presence is Presence.COVERED:
        return Grip.NONE
    others = [other for other in tracks if other is not track]
    lying = [other for other in others if other.at_rest and not other.held]
    later = sum(other.since_ns - track.laid_ns >= LATER_NS for other in lying)
    played_on = later >= LATER_PIECES and now_ns - track.laid_ns >= LONGEST_NS
    if track.tag is None:
        return Grip.NONE if played_on else Grip.ARM
    if not played_on and looks.at(track.place.mat).has_an_arm_beside(track.place.outline):
        return Grip.ARM
    if later and now_ns - track.laid_ns >= UNSUPPORTED_NS:
        return Grip.NONE
    lifted = _is_lifted(track.tag, [other.tag for other in lying if other.tag], list(mat_tags))
    return Grip.SIZE if lifted else Grip.NONE


def _is_lifted(tag: Tag, pieces: Sequence[Tag], mat_tags: Sequence[Tag]) -> bool:
    """Codes' sizes are fitted over the whole picture, for tilt, the lens, and mats printed smaller."""
    if len(pieces) < FEWEST_PIECES:
        return False
    corners = np.array([other.corners for other in (tag, *pieces, *mat_tags)]) @ (1, 1j)
    sizes = (
        np.log(np.abs((np.conj(corners[:, 0] - corners[:, 2]) * (corners[:, 1] - corners[:, 3])).imag)) / 2
    )
    at = (corners[:, 0] + corners[:, 2] - corners[0, 0] - corners[0, 2]) / 1000
    on_a_mat = np.arange(len(at)) > len(pieces)
    terms = np.array([np.ones(len(at)), at.real, at.imag, np.abs(at) ** 2, on_a_mat]).T[1:]
    spare = len(terms) - terms.shape[1]
    if spare < terms.shape[1]:
        return False
    spread = np.linalg.inv(terms.T @ terms + 1e-9 * np.eye(terms.shape[1]))
    fit = spread @ (sizes[1:] @ terms)
    error = math.sqrt(np.sum((terms @ fit - sizes[1:]) ** 2) / spare * (1 + spread[0, 0]))
    return bool(sizes[0] - fit[0] > max(math.log(LIFTED), LIFTED_ERRORS * error))
