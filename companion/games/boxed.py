"""What the mats for a boxed game's own cards share. People have printed these sizes: they never change.

A mat has two lanes, each as high as the largest card, and between them a strip that holds a tag.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from companion.games.mats import LANDSCAPE, grid, mat
from companion.table.layout import Mat, Rect, Spot, Zone
from companion.table.pieces import SMALL_MODULE_MM, Shape

STICKERED_CARD = Shape(
    56.0, 87.0, 17.0, -32.0, stacks=True, module_mm=SMALL_MODULE_MM, two_tags=True, slack_mm=10.0
)
"""The smallest usual card, with a label in two corners. Its slack allows for the largest, and for hands."""
LARGEST_CARD = replace(STICKERED_CARD, width_mm=63.0, height_mm=88.0)
"""What the mats have room for."""
FAR_Y, STRIP_Y, NEAR_Y = 44.0, 98.0, 152.0
FAN_STEP_MM = 24.5
"""It leaves a label's tag showing."""


def lane(name: str, x: float, y: float, count: int = 1, step_mm: float = FAN_STEP_MM) -> Zone:
    """Places for cards from left to right, with the first one's centre at x, y."""
    half_mm = LARGEST_CARD.width_mm / 2 + 1
    top = 0.0 if y < STRIP_Y else STRIP_Y
    box = Rect(x - half_mm, top, (count - 1) * step_mm + 2 * half_mm, STRIP_Y)
    return Zone(name, box, grid((x, y), count, 1, (step_mm, 0.0)), ("card",))


def boxed_mat(
    mat_id: str,
    anchors: Sequence[Spot],
    zones: Sequence[Zone],
    empties: Iterable[tuple[str, int, Spot]] = (),
    seat: int | None = None,
) -> Mat:
    return replace(mat(mat_id, LANDSCAPE, anchors, zones, empties, seat, SMALL_MODULE_MM), boxed=True)
