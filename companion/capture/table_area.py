"""The part of the picture that is the table. From the side a camera sees faces too, which stay unseen."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from typing import cast

import cv2
import numpy as np

from companion.kit.editions import surveys
from companion.table.evidence import SECOND, Sighting
from companion.table.layout import Mat, Rect
from companion.table.poses import Pose
from hardware.cameras.camera import Grey
from vision.reading import Point, Reading

# Round each mat: room for a row that runs on beside it, and for the hand that lays it.
RIM_MM = 70.0
# Round a tag where there is no mat, in widths of its code: the rest of its card.
TAG_RIM = 4.0
# A mat that an arm hides is still part of the table. One look is kept of each of these last seconds.
REMEMBERED_S = 4
# Elsewhere the picture keeps this many pixels across. From a metre away, five of them span a face.
COARSE_PX = 40


class _Look:
    def __init__(self, sighting: Sighting) -> None:
        self.at_ns, self.reading = sighting.at_ns, sighting.reading

    @cached_property
    def round_mats(self) -> list[Point]:
        return [corner for seen in surveys(self.reading) for mat in seen.mats for corner in round_mat(*mat)]


class TableArea:
    """One thread lets it see, and any may ask. It works only when it is asked."""

    def __init__(self) -> None:
        self._looks: deque[_Look] = deque(maxlen=REMEMBERED_S)
        self._latest: _Look | None = None

    def see(self, sighting: Sighting) -> None:
        self._latest = look = _Look(sighting)
        if not self._looks or not 0 <= look.at_ns - self._looks[-1].at_ns < SECOND:
            self._looks.append(look)

    def corners(self) -> tuple[Point, ...]:
        """The table is the least convex shape round these. With no mat in view, it is where tags are."""
        if (latest := self._latest) is None:
            return ()
        looks = [
            look
            for look in (*self._looks.copy(), latest)
            if look.reading.size == latest.reading.size and latest.at_ns - look.at_ns <= REMEMBERED_S * SECOND
        ]
        return tuple(corner for look in looks for corner in look.round_mats) or tuple(
            _round_tags(latest.reading)
        )


def round_mat(mat: Mat, pose: Pose, rim_mm: float = RIM_MM) -> Iterator[Point]:
    for x, y, width, height in ((0, 0, *mat.size_mm), *(zone.box for zone in mat.zones)):
        yield from pose.outline(Rect(x - rim_mm, y - rim_mm, width + 2 * rim_mm, height + 2 * rim_mm))


def _round_tags(reading: Reading) -> Iterator[Point]:
    for tag in reading.tags:
        (x, y), scale = tag.centre, 1 + 2 * TAG_RIM
        yield from ((x + scale * (across - x), y + scale * (down - y)) for across, down in tag.corners)


def table_only(grey: Grey, corners: tuple[Point, ...]) -> Grey:
    """The same picture, with nothing but patches of light and dark outside the table."""
    height, width = grey.shape
    coarse = cv2.resize(grey, (COARSE_PX, max(1, COARSE_PX * height // width)), interpolation=cv2.INTER_AREA)
    shown = cv2.resize(coarse, (width, height))
    if corners:
        inside = np.zeros_like(grey)
        reach = 4 * max(width, height)
        cv2.fillConvexPoly(inside, cv2.convexHull(np.clip(corners, -reach, reach).astype(np.int32)), (255,))
        cv2.copyTo(grey, inside, shown)
    return cast(Grey, shown)
