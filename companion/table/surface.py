"""What the picture shows at a place on a mat where no tag was read: the bare mat, or something unknown."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from companion.table.layout import Spot
from companion.table.poses import Pose
from vision.reading import Shades, Tag

# Stays within a code, so that neither its white margin nor a neighbour is taken for it.
PATCH_RADIUS_MM = 7.0
# Bare mat is this bright, as a share of blank paper. Mats' tints stay above it, and skin below.
BARE_LEAST = 0.86
# Brighter than this is glare.
BARE_MOST = 1.14
# Two pictures of one place are alike when they differ by less than this share of blank paper.
ALIKE = 0.09
# Skin varies by less than this share of blank paper within a patch, and a card's picture by more.
EVEN = 0.3


class MatPicture(NamedTuple):
    """One mat in one frame's coarse grey picture."""

    shades: Shades
    pose: Pose
    codes: tuple[Spot, ...] = ()
    """Where pieces' codes lay in it, for a picture that is kept to compare with."""

    def span(self, point: Spot) -> tuple[float, float]:
        x, y = self.pose.to_px(*point)
        return self.shades.span(x, y, PATCH_RADIUS_MM * self.pose.px_per_mm(*point))


def is_blank(span: tuple[float, float], white: float) -> bool:
    return span[0] >= BARE_LEAST * white and span[1] <= BARE_MOST * white


def are_alike(span: tuple[float, float], other: tuple[float, float], white: float) -> bool:
    return max(abs(span[0] - other[0]), abs(span[1] - other[1])) < ALIKE * white


def whites_near(pose: Pose, point: Spot, tags: Iterable[Tag]) -> list[float]:
    """How bright paper is at the two tags nearest to a place."""
    here = pose.to_px(*point)
    return [tag.white for tag in sorted(tags, key=lambda tag: math.dist(tag.corners[0], here))[:2]]
