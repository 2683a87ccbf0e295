"""Whether a card that lies still is in somebody's hand. Height cannot be seen, but the arm beside it can."""

import math
from collections.abc import Iterator, Sequence

from companion.table.evidence import SECOND, Presence
from companion.table.layout import CODE_MM, Mat, Spot
from companion.table.places import Outline
from companion.table.surface import BARE_LEAST, PATCH_RADIUS_MM, Look, are_alike
from companion.table.tracks import TAG_REACH_MM, Track

# Far enough from a card's edge to miss the card and its own shadow.
BESIDE_MM = PATCH_RADIUS_MM + 3.0
# Nobody holds a card still for this long: what lies beside it is a mug or a shadow.
LONGEST_NS = 10 * SECOND
# Skin varies by less than this share of blank paper within a patch, and a card's picture by more.
EVEN = 0.3
# A code that looks this much too large is 4 cm up under a camera at 1 m, so any change beside it is suspect.
RAISED = 1.04
# Round the card, in half widths and half heights. No wrist fits between two of these.
_RING = ((0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (1, -1), (-1, -1))


def is_held(track: Track, neighbours: Sequence[Track], look: Look, now_ns: int) -> bool:
    """Whether something lies right beside it that is no paper, no other piece, and was not there before."""
    if now_ns - track.laid_ns >= LONGEST_NS or track.presence is Presence.COVERED:
        return False
    if track.tag is None:
        return True
    corners = [look.pose.to_mm(*corner) for corner in track.tag.corners]
    diagonals_mm = math.dist(corners[0], corners[2]) + math.dist(corners[1], corners[3])
    raised = diagonals_mm > RAISED * 2 * math.sqrt(2) * CODE_MM
    others = [other.place.outline for other in neighbours if other is not track]
    for point in _ring(track.place.outline):
        on_a_piece = any(other.distance_to(point) < PATCH_RADIUS_MM for other in others)
        plain = not on_a_piece and _is_plain_mat(track.place.stretch.mat, point)
        if not (plain or raised):
            continue
        span = look.span(point)
        if not 0 < span[1] < BARE_LEAST * track.white or span[1] - span[0] > EVEN * track.white:
            continue
        # An earlier look may hold the same arm, but plain mat is known to be paper.
        alike = [are_alike(span, before.span(point), track.white) for before in track.beneath]
        if not (all(alike) if plain else any(alike)):
            return True
    return False


def _is_plain_mat(mat: Mat, point: Spot) -> bool:
    """The cloth and the mat's own tags are as dark as an arm."""
    on_sheet = all(0 < at < end for at, end in zip(point, mat.size_mm, strict=True))
    return on_sheet and all(math.dist(point, tag.centre) > TAG_REACH_MM + BESIDE_MM for tag in mat.tags)


def _ring(outline: Outline) -> Iterator[Spot]:
    (x, y), shape = outline.centre, outline.shape
    for across, down in _RING:
        dx, dy = across * (shape.width_mm / 2 + BESIDE_MM), down * (shape.height_mm / 2 + BESIDE_MM)
        yield x + dx * outline.cos - dy * outline.sin, y + dx * outline.sin + dy * outline.cos
