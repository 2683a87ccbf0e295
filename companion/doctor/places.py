"""Which places on the mats can be read.

A mat's own tags are as large as its pieces', and stand round its zones. So they are the test: where they are
read, pieces will be. Where one is not, the mat's pose tells how large it looks, and at what angle.
"""

import math
from collections.abc import Iterator, Set
from typing import Literal, NamedTuple

import numpy as np

from companion.kit.catalogue import tag_names
from companion.kit.editions import Seen
from companion.table.layout import Mat, Spot, Zone
from companion.table.poses import Pose
from vision.reading import Point, Reading

# Pixels to a module, below which size is why tags go unread: several of a mat's, one, or any at all.
AMPLE_MODULE_PX, SCANT_MODULE_PX, HOPELESS_MODULE_PX = 1.05, 0.85, 0.6
# A camera that is raised sees a tag larger while it looks at it from more than 55 degrees off the vertical.
FLAT_DEG = 60
# From a piece's centre to the far edge of its tag.
PIECE_REACH_MM = 25.0

Fault = Literal["outside", "flat", "small"]


class Place(NamedTuple):
    """One zone of one mat."""

    mat: Mat
    outline: tuple[Point, ...]
    fault: Fault | None


class MatSurvey(NamedTuple):
    places: tuple[Place, ...]
    unread: int
    """How many of the mat's tags lie in the picture, under no piece's place, and are not read."""
    slant_deg: float
    """How far off the vertical its middle is seen from."""


def survey_mats(seen: Seen, reading: Reading) -> Iterator[MatSurvey]:
    names = tag_names(seen.game, seen.layout.edition)
    read = {names[tag.text] for tag in reading.tags if tag.text in names}
    for mat, pose in seen.mats:
        yield _survey(mat, pose, read, reading.size)


def _survey(mat: Mat, pose: Pose, read: Set[str], size: tuple[int, int]) -> MatSurvey:
    def shows(spot: Spot, reach_mm: float) -> bool:
        around = (
            pose.to_px(spot[0] + i * reach_mm, spot[1] + j * reach_mm) for i in (-1, 1) for j in (-1, 1)
        )
        return all(0 <= x < size[0] and 0 <= y < size[1] for x, y in around)

    tests = [tag for tag in mat.tags if tag.id in read or (not tag.empty and shows(tag.centre, mat.reach_mm))]
    unread = sum(tag.id not in read for tag in tests)
    least_px = AMPLE_MODULE_PX if unread > 1 else SCANT_MODULE_PX

    def fault(zone: Zone) -> Fault | None:
        slots = mat.printed(zone)
        if not all(shows(slot, PIECE_REACH_MM) for slot in slots):
            return "outside"
        for slot in slots:
            px_per_mm, tilt_deg = _look_at(pose, slot)
            nearest = min(tests, key=lambda tag: math.dist(tag.centre, slot))
            if px_per_mm * mat.module_mm < (HOPELESS_MODULE_PX if nearest.id in read else least_px):
                return "flat" if tilt_deg > FLAT_DEG else "small"
        return None

    places = tuple(Place(mat, pose.outline(zone.box), fault(zone)) for zone in mat.zones)
    return MatSurvey(places, unread, _look_at(pose, (mat.size_mm[0] / 2, mat.size_mm[1] / 2))[1])


def _look_at(pose: Pose, spot: Spot) -> tuple[float, float]:
    """Pixels to a millimetre there, by area, and the degrees off the vertical that the place is seen from."""
    x, y = spot
    steps = np.subtract((pose.to_px(x + 1, y), pose.to_px(x, y + 1)), pose.to_px(x, y))
    longest, shortest = np.linalg.svd(steps, compute_uv=False)
    return math.sqrt(longest * shortest), math.degrees(math.acos(shortest / (longest or 1)))
