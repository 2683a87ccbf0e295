"""A piece that came to rest, and what became of it when its tag is not read."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import permutations

from companion.table.evidence import Presence
from companion.table.layout import Rect, Spot
from companion.table.pieces import BACK, Face
from companion.table.places import Outline, Place
from companion.table.surface import EVEN, MatPicture, are_alike, is_blank, whites_near
from vision.reading import Point, Tag

# To count as changed, a place must differ by this many times what still counts as alike.
UNLIKE = 1.5


@dataclass(eq=False)
class Track:
    face: Face
    place: Place
    tag: Tag | None
    """The tag as read in the latest frame."""
    white: float
    """Blank paper at its place, when no arm's shadow lay on it if there was such a time."""
    since_ns: int
    laid_ns: int
    """When it came to lie just here."""
    lost_ns: int = 0
    """When its tag was last read, if it is not in view."""
    at_rest: bool = False
    held: bool = False
    carried: bool = False
    """It was moved within its zone, and has had an arm beside it ever since."""
    presence: Presence = Presence.THERE
    beneath: tuple[MatPicture, ...] = ()
    """The mat before the piece came."""
    light: Mapping[str, float] = field(default_factory=dict)
    """Blank paper at the other tags on its mat when `white` was taken, by their texts."""
    own_picture: MatPicture | None = None
    """The mat as the piece came to lie where it does."""
    bare_since_ns: int | None = None
    touched: bool = False
    """Something has moved there since its tag was last read."""
    at_px: Point = (0.0, 0.0)
    last_outline: Outline | None = None
    """Just where it lay when its tag was last read. `place` ignores small shifts."""
    nudged_ns: int = 0
    read_codes: tuple[Spot, ...] = ()
    """For a card with two tags: where those lie that were read in the latest frame."""
    lies_on: set["Track"] = field(default_factory=set)
    """For a card with two tags: the cards that it was seen to overlap from above."""


class Fate(Enum):
    GONE = auto()
    BARE = auto()
    """It looks gone; a pale hand in passing can look the same for a frame."""
    COVERED = auto()
    HIDDEN = auto()


def note_overlaps(tracks: Sequence[Track]) -> None:
    """A tag that is read within another card's outline lies on top of that card, if that is in view too.

    Cards with two tags overlap so far that the order in which they were first seen is no safe guide.
    """
    in_view = [track for track in tracks if track.read_codes]
    for upper, lower in permutations(in_view, 2):
        if upper.place.mat == lower.place.mat and _shows_within(upper, lower):
            upper.lies_on.add(lower)
            lower.lies_on.discard(upper)


def _shows_within(track: Track, other: Track) -> bool:
    return any(other.place.outline.distance_to(code) < 0 for code in track.read_codes)


def fate_of(
    lost: Track,
    neighbours: Sequence[Track],
    mat_tags: Sequence[Spot],
    picture: MatPicture,
    in_view: Sequence[Tag],
) -> Fate:
    """`neighbours` are the other pieces at rest on its mat, and `mat_tags` the mat's own tags in view."""
    outline = lost.place.outline
    earlier = [other for other in neighbours if other.laid_ns < lost.lost_ns]
    shows_through = any(outline.distance_to(code) < 0 for code in mat_tags)
    if shows_through or any(_was_under(other, lost) for other in earlier):
        return Fate.GONE
    above = [other for other in neighbours if other.laid_ns >= lost.lost_ns or lost in other.lies_on]
    over_each = {
        code: [other for other in above if other.place.outline.distance_to(code) < 0]
        for code in outline.codes
    }
    open_codes = [code for code, over in over_each.items() if not over]
    if not open_codes:
        over = over_each[outline.code]
        stacked = outline.shape.stacks or any(other.place.outline.shape.stacks for other in over)
        # One back is like another, so a pile of them is one piece.
        same_back = lost.face.id == BACK and any(other.face.id == BACK for other in over)
        return Fate.COVERED if stacked and not same_back else Fate.GONE
    if lost.touched and any(_looks_bare(lost, code, picture, in_view) for code in open_codes):
        return Fate.BARE
    near = [
        other
        for other in neighbours
        if all(other.place.outline.distance_to(code) < outline.shape.reach_mm for code in open_codes)
    ]
    if lost.touched and _went_with_the_hand(lost, near, picture):
        return Fate.BARE
    grazed = outline.shape.stacks and any(
        other.laid_ns >= lost.lost_ns or other.place.slot > lost.place.slot for other in near
    )
    return Fate.COVERED if grazed else Fate.HIDDEN


def _went_with_the_hand(lost: Track, near: Sequence[Track], picture: MatPicture) -> bool:
    """A card held over others, or over the cloth, leaves no bare mat. It has gone once no arm is there."""
    if not (lost.held or lost.carried) or any(other.laid_ns >= lost.laid_ns for other in near):
        return False
    code = lost.place.outline.code
    span = picture.span(code)
    as_before = any(are_alike(span, before.span(code), lost.white) for before in lost.beneath)
    return span[1] > 0 and (as_before or span[1] - span[0] > EVEN * lost.white)


def _was_under(other: Track, lost: Track) -> bool:
    """Whether a tag that the lost piece covered can be read again."""
    if lost.place.outline.shape.two_tags:
        return other in lost.lies_on and _shows_within(other, lost)
    return (
        other.tag is not None
        and other.laid_ns < lost.laid_ns
        and lost.place.outline.distance_to(other.place.outline.code) < 0
    )


def _looks_bare(lost: Track, code: Spot, picture: MatPicture, in_view: Sequence[Tag]) -> bool:
    """In a fan its code lay on another card, but its own picture lay on the mat. Out of the middle of a
    row, it leaves only a strip of mat, down its centre line."""
    centre, _, cos, sin, shape = lost.place.outline
    opposite = 2 * centre[0] - code[0], 2 * centre[1] - code[1]
    aside_mm = 0.0 if shape.two_tags else shape.code_x_mm
    strip = [(code[0] - aside_mm * cos, code[1] - aside_mm * sin)] if aside_mm else []
    # The light may have changed since. A darker neighbour is no guide, as it may lie in the arm's shadow.
    brighter = [white for white in whites_near(picture.pose, code, in_view) if white > lost.white]
    gains = sorted(tag.white / lost.light[tag.text] for tag in in_view if lost.light.get(tag.text))
    whites = [lost.white * (gains[len(gains) // 2] if gains else 1.0), *brighter]
    sheet = Rect(0, 0, *lost.place.stretch.mat.size_mm)
    for point in (code, opposite, *strip):
        span = picture.span(point)
        if span[1] <= 0:
            continue
        blank = any(is_blank(span, white) for white in whites)
        if blank and point is code:
            return True
        as_before = (point is code or sheet.distance_to(*point) > 0) and any(
            are_alike(span, before.span(point), lost.white)
            for before in lost.beneath
            if all(math.dist(code, other) > shape.reach_mm for other in before.codes)
        )
        # A place that looked much the same with the piece on it says nothing.
        if (blank or as_before) and lost.own_picture:
            own = lost.own_picture.span(point)
            if not are_alike(span, own, UNLIKE * lost.white):
                return True
    return False
