"""A piece that came to rest, and what became of it when its tag is not read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import permutations

from companion.table.bare_mat import Look, Shown
from companion.table.evidence import Presence
from companion.table.layout import Spot
from companion.table.pieces import BACK, Face
from companion.table.places import Outline, Place
from companion.table.surface import MatPicture
from vision.reading import Point, Tag

# A piece that has moved further was laid anew, perhaps on top of its neighbours.
RELAID_MM = 8.0


@dataclass(eq=False)
class Track:
    face: Face
    place: Place
    tag: Tag | None
    """The tag as read in the latest frame."""
    white: float
    """Blank paper's grey level at its place in `own_picture`."""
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
    beneath: MatPicture | None = None
    """The mat before the piece came."""
    own_picture: MatPicture | None = None
    """The mat with the piece in view where it lies."""
    bare_since_ns: int | None = None
    touched: bool = False
    """Something has moved there since its tag was last read."""
    moving: bool = False
    """Something moves there in the latest frame."""
    judged_ns: int = 0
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
    FADED = auto()
    """Only blank paper shows, and a pale hand in passing can look the same for a frame."""
    COVERED = auto()
    HIDDEN = auto()


def note_overlaps(tracks: Sequence[Track]) -> None:
    """A tag that is read within another card's outline lies on top of that card.

    Cards with two tags overlap so far that the order in which they were first seen is no safe guide.
    """
    for upper, lower in permutations(tracks, 2):
        # A card that is not in view may have lain on top and gone, unless it came first.
        is_there = lower.read_codes or (lower.laid_ns < upper.laid_ns and upper not in lower.lies_on)
        if (
            upper.read_codes
            and is_there
            and upper.place.mat == lower.place.mat
            and _shows_within(upper, lower)
        ):
            upper.lies_on.add(lower)
            lower.lies_on.discard(upper)


def _shows_within(track: Track, other: Track) -> bool:
    return any(other.place.outline.distance_to(code) < 0 for code in track.read_codes)


def fate_of(
    lost: Track,
    neighbours: Sequence[Track],
    mat_tags: Sequence[Spot],
    look: Look | None,
) -> Fate:
    """`neighbours` are the other pieces at rest near it, and `mat_tags` the mat's own tags in view.

    There is no `look` while the picture of its place says nothing.
    """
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
    near = [
        other
        for other in neighbours
        if all(other.place.outline.distance_to(code) < outline.shape.reach_mm for code in open_codes)
    ]
    if look and (fate := _by_the_picture(lost, open_codes, neighbours, near, look)):
        return fate
    grazed = outline.shape.stacks and any(
        other.laid_ns >= lost.lost_ns or other.place.slot > lost.place.slot for other in near
    )
    return Fate.COVERED if grazed else Fate.HIDDEN


def _by_the_picture(
    lost: Track, open_codes: Sequence[Spot], neighbours: Sequence[Track], near: Sequence[Track], look: Look
) -> Fate | None:
    if (own := lost.own_picture) is None:
        return None
    in_view = (other.place.outline for other in neighbours if other.tag is not None)
    shown = look.in_place_of(lost.place.outline, in_view, own, lost.white)
    if shown is not Shown.OTHER:
        return Fate.GONE if shown is Shown.MAT else Fate.FADED
    now = {code: look.picture.patch(code) for code in open_codes}
    # What lay on other cards or far out on the cloth, or was held over them, leaves no bare mat.
    before = {code: lost.beneath.patch(code) for code in open_codes} if lost.beneath else {}
    as_before = bool(before) and all(
        now[code].is_like(patch) or (not own.grid.holds(code) and now[code].is_as_plain_as(patch))
        for code, patch in before.items()
    )
    in_a_hand = (lost.held or lost.carried) and not any(other.laid_ns >= lost.laid_ns for other in near)
    has_left = as_before or (in_a_hand and now[open_codes[0]].has_print)
    if not has_left or any(patch.is_like(own.patch(code)) for code, patch in now.items()):
        return None
    return None if look.has_beside(look.arms, lost.place.outline) else Fate.FADED


def _was_under(other: Track, lost: Track) -> bool:
    """Whether a tag that the lost piece covered can be read again."""
    if lost.place.outline.shape.two_tags:
        return other in lost.lies_on and _shows_within(other, lost)
    return (
        other.tag is not None
        and other.laid_ns < lost.laid_ns
        and lost.place.outline.distance_to(other.place.outline.code) < 0
    )
