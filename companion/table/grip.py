"""Whether a card that lies still is in somebody's hand. Height cannot be seen, but the arm beside it can."""

from collections.abc import Iterator, Sequence

from companion.table.layout import Spot
from companion.table.places import Outline
from companion.table.surface import BARE_LEAST, PATCH_RADIUS_MM, Look, are_alike
from companion.table.tracks import Track

# Far enough from a card's edge to miss the card and its own shadow.
BESIDE_MM = PATCH_RADIUS_MM + 3.0
# Round the card, in half widths and half heights. No wrist fits between two of these.
_RING = ((0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (1, -1), (-1, -1))


def is_held(track: Track, neighbours: Sequence[Track], look: Look) -> bool:
    """Whether something lies right beside it that is no paper, no other piece, and was not there before."""
    for point in _ring(track.place.outline):
        if any(other.place.outline.distance_to(point) < BESIDE_MM for other in neighbours):
            continue
        span = look.span(point)
        if not 0 < span[1] < BARE_LEAST * track.white:
            continue
        if not any(are_alike(span, before.span(point), track.white) for before in track.beneath):
            return True
    return False


def _ring(outline: Outline) -> Iterator[Spot]:
    (x, y), shape = outline.centre, outline.shape
    for across, down in _RING:
        dx, dy = across * (shape.width_mm / 2 + BESIDE_MM), down * (shape.height_mm / 2 + BESIDE_MM)
        yield x + dx * outline.cos - dy * outline.sin, y + dx * outline.sin + dy * outline.cos
