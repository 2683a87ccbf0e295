"""A piece that came to rest, and what became of it when its tag is not read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from companion.table.evidence import Presence
from companion.table.layout import CODE_MM, MODULE_MM, Spot
from companion.table.pieces import BACK, Face
from companion.table.places import Place
from companion.table.surface import ALIKE, BARE_LEAST, Look, are_alike, is_blank, whites_near
from vision.reading import Tag

# From a code's centre to the outside of its dark frame: a card that comes nearer spoils the tag.
TAG_REACH_MM = CODE_MM / 2 + 4 * MODULE_MM


@dataclass(eq=False)
class Track:
    face: Face
    place: Place
    tag: Tag | None
    """The tag as read in the latest frame."""
    white: float
    since_ns: int
    laid_ns: int
    """When it came to lie just here."""
    lost_ns: int = 0
    """When its tag was last read, if it is not in view."""
    at_rest: bool = False
    held: bool = False
    presence: Presence = Presence.THERE
    beneath: tuple[Look, ...] = ()
    """The mat before the piece came."""
    own_look: Look | None = None
    """The mat as the piece came to rest."""
    bare_since_ns: int | None = None
    touched: bool = False
    """Something has moved there since its tag was last read."""


class Fate(Enum):
    GONE = auto()
    BARE = auto()
    """It looks gone; a pale hand in passing can look the same for a frame."""
    COVERED = auto()
    HIDDEN = auto()


def fate_of(
    lost: Track, neighbours: Sequence[Track], mat_tags: Sequence[Spot], look: Look, in_view: Sequence[Tag]
) -> Fate:
    """`neighbours` are the other pieces at rest on its mat, and `mat_tags` the mat's own tags in view."""
    outline = lost.place.outline
    earlier = [other for other in neighbours if other.laid_ns < lost.lost_ns]
    shows_through = any(outline.distance_to(code) < 0 for code in mat_tags)
    if shows_through or any(_was_under(other, lost) for other in earlier):
        return Fate.GONE
    over = [
        other
        for other in neighbours
        if other.laid_ns >= lost.lost_ns and other.place.outline.distance_to(outline.code) < 0
    ]
    if over:
        stacked = outline.shape.stacks or any(other.place.outline.shape.stacks for other in over)
        # One back is like another, so a pile of them is one piece.
        same_back = lost.face.id == BACK and any(other.face.id == BACK for other in over)
        return Fate.COVERED if stacked and not same_back else Fate.GONE
    on_a_card = any(other.place.outline.distance_to(outline.code) < TAG_REACH_MM / 2 for other in earlier)
    if lost.touched and _looks_bare(lost, look, in_view, on_a_card=on_a_card):
        return Fate.BARE
    grazed = outline.shape.stacks and any(
        (other.laid_ns >= lost.lost_ns or other.place.slot > lost.place.slot)
        and other.place.outline.distance_to(outline.code) < TAG_REACH_MM
        for other in neighbours
    )
    return Fate.COVERED if grazed else Fate.HIDDEN


def _was_under(other: Track, lost: Track) -> bool:
    """Whether a tag that the lost piece covered can be read again."""
    return (
        other.tag is not None
        and other.laid_ns < lost.laid_ns
        and lost.place.outline.distance_to(other.place.outline.code) < 0
    )


def _spans_beneath(lost: Track) -> list[tuple[float, float]]:
    """How its place looked without it, unless that was much like a code: an unread tag is not gone."""
    code = lost.place.outline.code
    spans = [
        before.span(code)
        for before in lost.beneath
        if all(math.dist(code, other) > TAG_REACH_MM for other in before.codes)
    ]
    own = lost.own_look.span(code) if spans and lost.own_look else (0.0, 0.0)
    return [span for span in spans if not are_alike(span, own, 1.5 * lost.white)]


def _looks_bare(lost: Track, look: Look, in_view: Sequence[Tag], *, on_a_card: bool) -> bool:
    code = lost.place.outline.code
    span = look.span(code)
    if span[1] <= 0:
        return False
    whites = [lost.white]
    near = whites_near(look.pose, code, in_view)
    # The light may have changed since; but a neighbour in a shadow of its own says nothing about this place.
    if len(near) == 2 and abs(near[0] - near[1]) < ALIKE * near[0]:
        whites.append(near[0])
    if any(is_blank(span, white) for white in whites):
        return True
    if any(are_alike(span, before, lost.white) for before in _spans_beneath(lost)):
        return True
    # On another card's picture, a patch of paper is enough: neither a code nor a hand has one.
    return on_a_card and any(
        span[0] < BARE_LEAST * white and is_blank((span[1], span[1]), white) for white in whites
    )
