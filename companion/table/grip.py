"""Whether a card that lies still is in somebody's hand. It then has an arm by it, or looks too large."""

import math
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import islice
from statistics import median

import numpy as np

from companion.table.evidence import SECOND, Presence
from companion.table.layout import Mat, Spot
from companion.table.places import Outline
from companion.table.poses import MOVED_MM
from companion.table.surface import BARE_LEAST, EVEN, PATCH_RADIUS_MM, MatPicture, are_alike
from companion.table.tracks import Track
from vision.reading import Tag

# Far enough from a card's edge to miss the card and its own shadow.
BESIDE_MM = PATCH_RADIUS_MM + 3.0
# Nobody keeps a card still on the mat for this long while others lay this many pieces, well after it came.
# What lies beside it is then a mug or a shadow.
LONGEST_NS, LATER_PIECES, LATER_NS = 10 * SECOND, 2, 2 * SECOND
# Where no arm shows, one such piece will do after this time.
UNSUPPORTED_NS = 4 * SECOND
# A code that looks this much too large is 4 cm up under a camera at 1 m, so any change beside it is suspect.
RAISED = 1.04
# A code this much larger than the table's others predict is 5 cm up under a camera at 1 m. No pile is.
LIFTED = 1.05
# It must also stand out by this many standard errors, and at least this many pieces must lie to compare with.
LIFTED_ERRORS, FEWEST_PIECES = 4.0, 3
# No sleeve fits between two points this far apart on a mat's edge.
EDGE_STEP_MM = 40.0
# A cloth shows against paper, and a sleeve does not, at this share of the paper's brightness.
PALE = 0.78
# Round the card, in half widths and half heights. No wrist fits between two of these.
_RING = ((0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (1, -1), (-1, -1))


class Grip(Enum):
    """What speaks for a card's being in a hand."""

    NONE = auto()
    ARM = auto()
    SIZE = auto()
    """Only that it looks too large, as one does that was printed again at another scale."""


def grip_on(
    track: Track, tracks: Iterable[Track], mat_tags: Iterable[Tag], picture: MatPicture, now_ns: int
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
    if track.beneath and not played_on:
        near = [other.place.outline for other in others if other.place.mat == track.place.mat]
        if _has_an_arm_beside(track, track.tag, near, picture) or _has_a_sleeve_on_its_mat(
            track, near, picture
        ):
            return Grip.ARM
    if later and now_ns - track.laid_ns >= UNSUPPORTED_NS:
        return Grip.NONE
    lifted = _is_lifted(track.tag, [other.tag for other in lying if other.tag], list(mat_tags))
    return Grip.SIZE if lifted else Grip.NONE


def _has_an_arm_beside(track: Track, tag: Tag, others: Sequence[Outline], picture: MatPicture) -> bool:
    """Whether something lies right beside it that is no paper, no other piece, and was not there before."""
    corners = [picture.pose.to_mm(*corner) for corner in tag.corners]
    diagonals_mm = math.dist(corners[0], corners[2]) + math.dist(corners[1], corners[3])
    raised = diagonals_mm > RAISED * 2 * math.sqrt(2) * track.place.outline.shape.code_mm
    mat = track.place.stretch.mat
    gains: list[float] = []
    for point in _ring(track.place.outline):
        on_a_piece = any(other.distance_to(point) < PATCH_RADIUS_MM for other in others)
        plain = not on_a_piece and _is_plain_mat(mat, point)
        if not (plain or raised):
            continue
        span = picture.span(point)
        if not 0 < span[1] < BARE_LEAST * track.white or span[1] - span[0] > EVEN * track.white:
            continue
        gains = gains or [_gain_since(before, picture, mat) for before in track.beneath]
        spans = (before.span(point) for before in track.beneath)
        earlier = [(gain * dark, gain * light) for gain, (dark, light) in zip(gains, spans, strict=True)]
        unlike = [old for old in earlier if not are_alike(span, old, track.white)]
        # One earlier look may hold the same arm, so it is enough that another shows paper. Mat that never
        # looked like paper lies in shadow, and at the rim a pose that is a little off finds the cloth.
        was_paper = any(old[0] >= BARE_LEAST * track.white for old in unlike)
        if unlike == earlier or (plain and was_paper and mat.holds(point, PATCH_RADIUS_MM)):
            return True
    return False


def _gain_since(before: MatPicture, picture: MatPicture, mat: Mat) -> float:
    """How far the exposure has drifted, which most of the sheet's rim shows."""
    rim = (inside for inside, _ in islice(_edge(mat), 0, None, 3))
    return median(picture.span(spot)[1] / max(before.span(spot)[1], 1) for spot in rim)


def _has_a_sleeve_on_its_mat(track: Track, others: Sequence[Outline], picture: MatPicture) -> bool:
    """A sleeve as pale as paper shows only where it hides the sheet's edge. At a seat, one always does."""
    mat = track.place.stretch.mat
    for inside, outside in _edge(mat) if mat.seat is None else ():
        on_the_card = track.place.outline.distance_to(inside) < 2 * PATCH_RADIUS_MM
        if any(picture.span(point)[0] < PALE * track.white for point in (outside, inside)[: 2 - on_the_card]):
            continue
        if any(piece.distance_to(outside) < PATCH_RADIUS_MM for piece in (track.place.outline, *others)):
            continue
        # Far from a mat's tags its pose is rough, so after a bump the same point may fall on the sheet.
        earlier = [before for before in track.beneath if _is_seen_alike(outside, before, picture)]
        # Cloth in full light is as pale as a card in shadow, so it must also have been darker than now.
        if earlier and all(
            0 < old.span(outside)[0] < PALE * min(PALE * old.span(inside)[1], picture.span(outside)[0])
            for old in earlier
        ):
            return True
    return False


def _is_seen_alike(point: Spot, one: MatPicture, other: MatPicture) -> bool:
    return math.dist(point, other.pose.to_mm(*one.pose.to_px(*point))) < MOVED_MM


def _edge(mat: Mat) -> Iterator[tuple[Spot, Spot]]:
    """Pairs of points just inside and just outside the sheet, all round it."""
    width, height = mat.size_mm
    for x in range(int(EDGE_STEP_MM / 2), int(width), int(EDGE_STEP_MM)):
        yield (x, BESIDE_MM), (x, -BESIDE_MM)
        yield (x, height - BESIDE_MM), (x, height + BESIDE_MM)
    for y in range(int(EDGE_STEP_MM / 2), int(height), int(EDGE_STEP_MM)):
        yield (BESIDE_MM, y), (-BESIDE_MM, y)
        yield (width - BESIDE_MM, y), (width + BESIDE_MM, y)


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


def _is_plain_mat(mat: Mat, point: Spot) -> bool:
    """The cloth and the mat's own tags are as dark as an arm."""
    clear_of_tags = all(math.dist(point, tag.centre) > mat.reach_mm + BESIDE_MM for tag in mat.tags)
    return clear_of_tags and mat.holds(point)


def _ring(outline: Outline) -> Iterator[Spot]:
    (x, y), shape = outline.centre, outline.shape
    for across, down in _RING:
        dx, dy = across * (shape.width_mm / 2 + BESIDE_MM), down * (shape.height_mm / 2 + BESIDE_MM)
        yield x + dx * outline.cos - dy * outline.sin, y + dx * outline.sin + dy * outline.cos
