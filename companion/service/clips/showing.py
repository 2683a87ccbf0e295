"""What a phone gets of a clip: the camera's pictures of the table, or where hands are hidden, a drawing.

A hand's card may pass over any place at any size, so no blur or mask makes a picture safe. A drawing is made
from the places of pieces at rest and the boxes round what moved, and has no pixel of the camera's.
"""

from collections.abc import Callable, Iterable
from typing import cast

import cv2
import numpy as np

from companion.capture import Picture
from companion.capture.stills import JPEG_QUALITY
from companion.capture.table_area import round_mat, table_only
from companion.games.display import Board
from companion.service.clips.cutting import AFTER_NS, BEFORE_NS, Clip, is_about
from companion.service.clips.looks import Look, Lying
from companion.table.evidence import MS, Presence
from companion.table.layout import Rect
from companion.table.pieces import BACK
from hardware.cameras.camera import Grey
from vision.reading import Box, Point
from web import clips as views

# A piece counts as lying this long after the frame in which it came to rest.
_EVIDENCE_LAG_NS = 200 * MS
_ROUND_THE_MATS_MM = 15.0
# A camera that is exposed for the tags leaves the shadows too dark for people.
_BRIGHTER = (255 * np.linspace(0, 1, 256) ** 0.6).astype(np.uint8)

Mapper = Callable[[float, float], Point]


def clip_view(clip: Clip) -> views.Clip | None:
    """Lengths are the frame's pixels, or in a drawing mm on the table, as seen from above."""
    if not clip.looks:
        return None
    last = clip.looks[-1]
    start_ns = max(clip.at_ns - BEFORE_NS, clip.looks[0].at_ns)
    table_px = tuple(
        corner for look in (clip.looks[0], last) for seen in look.mats.values() for corner in round_mat(*seen)
    )
    if clip.stills:
        width, height = clip.stills[-1].frame_size
        onto: Mapper = lambda x, y: (x, y)  # noqa: E731
        whole = _clipped(_bounds(table_px), (0, 0, width, height))
        frames = [
            _frame(
                clip,
                _look_at(clip, still.at_ns + _EVIDENCE_LAG_NS),
                onto,
                still.at_ns - start_ns,
                _cropped(still, table_px, whole),
            )
            for still in clip.stills
            if still.frame_size == (width, height)
        ]
    else:
        # The mat in the middle, since a pose errs more the further it is from its own mat.
        onto = min(last.mats.values(), key=lambda seen: (not seen[1].exact, seen[0].seat or 0))[1].to_mm
        whole = _bounds(_mats_of(last, onto, None))
        frames = [_frame(clip, look, onto, look.at_ns - start_ns, None) for look in clip.looks]
    return views.Clip(
        ms=(clip.at_ns + AFTER_NS - start_ns) // MS,
        moment_ms=(clip.at_ns + AFTER_NS * (not clip.is_press) - start_ns) // MS,
        table=_sized(whole),
        focus=_sized(_clipped(_bounds(_mats_of(last, onto, clip.seat)), whole)),
        mats=tuple(
            views.ClipMat(mat.seat, _mapped(pose.outline(Rect(0, 0, *mat.size_mm)), onto))
            for mat, pose in last.mats.values()
        ),
        frames=tuple(frames),
        presses=tuple(views.ClipPress(press.seat, (press.at_ns - start_ns) // MS) for press in clip.presses),
    )


def _frame(clip: Clip, look: Look, onto: Mapper, after_ns: int, jpeg: bytes | None) -> views.ClipFrame:
    public = _faces_on(clip.board) | _faces_on(clip.looks[0].board) | {BACK}
    public |= {fix.piece.face for fix in clip.prompt.fixes} if clip.prompt else set()

    def piece(lying: Lying) -> views.ClipPiece:
        face = lying.placed.face.id
        known = face if face in public or not clip.is_secret else None
        corners = _mapped((look.mats[lying.mat][1].to_px(*corner) for corner in _corners(lying)), onto)
        return views.ClipPiece(
            corners, known, lying.outline.shape.disc, is_about(clip, known or "", lying.zone)
        )

    # In a picture, an outline on top of an arm would only confuse.
    pieces = (each for each in look.pieces if jpeg is None or each.placed.presence is not Presence.HIDDEN)
    table_px = _bounds(_mats_of(look, lambda x, y: (x, y), None))
    boxes = (_clipped(box, table_px) for box in look.motion if jpeg is None)
    motion = (_mapped(((a, b), (c, b), (c, d), (a, d)), onto) for a, b, c, d in boxes if a < c and b < d)
    return views.ClipFrame(max(0, after_ns // MS), jpeg, tuple(map(piece, pieces)), tuple(motion))


def _faces_on(board: Board) -> set[str]:
    return {shown.face for zone in board.zones for shown in zone.pieces}


def _look_at(clip: Clip, at_ns: int) -> Look:
    return next((look for look in reversed(clip.looks) if look.at_ns <= at_ns), clip.looks[0])


def _corners(lying: Lying) -> Iterable[Point]:
    """In its mat's mm, clockwise from its own top left."""
    (x, y), _, cos, sin, shape = lying.outline
    for across, down in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        dx, dy = across * shape.width_mm / 2, down * shape.height_mm / 2
        yield x + dx * cos - dy * sin, y + dx * sin + dy * cos


def _mats_of(look: Look, onto: Mapper, seat: int | None) -> list[Point]:
    """Corners round a seat's mats and the shared ones; with no seat, or none of those seen, round all."""
    near = [
        seen for seen in look.mats.values() if seat and seen[0].seat in (None, seat)
    ] or look.mats.values()
    return [onto(*corner) for seen in near for corner in round_mat(*seen, _ROUND_THE_MATS_MM)]


def _cropped(still: Picture, table_px: Iterable[Point], box: Box) -> bytes:
    scale = still.size[0] / still.frame_size[0]
    grey = cast(Grey, cv2.imdecode(np.frombuffer(still.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))
    grey = table_only(grey, tuple((x * scale, y * scale) for x, y in table_px))
    left, top, right, bottom = (int(side * scale) for side in box)
    part = grey[min(top, len(grey) - 1) : bottom + 1, min(left, grey.shape[1] - 1) : right + 1]
    return cv2.imencode(".jpg", cv2.LUT(part, _BRIGHTER), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[
        1
    ].tobytes()


def _mapped(points: Iterable[Point], onto: Mapper) -> tuple[Point, ...]:
    return tuple((round(x, 1), round(y, 1)) for x, y in (onto(*point) for point in points))


def _bounds(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _clipped(box: Box, to: Box) -> Box:
    return max(box[0], to[0]), max(box[1], to[1]), min(box[2], to[2]), min(box[3], to[3])


def _sized(box: Box) -> tuple[int, int, int, int]:
    return round(box[0]), round(box[1]), max(1, round(box[2] - box[0])), max(1, round(box[3] - box[1]))
