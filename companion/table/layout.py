"""Mats and their zones. Lengths are mm from a mat's top left corner, with its owner at the foot."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from companion.table.pieces import BACK, MODULE_MM, Face, Shape

__all__ = ["Layout", "Mat", "MatTag", "Placement", "Rect", "Spot", "Zone"]

EDITIONS = (1, 2)
TABLE_MM = (1200.0, 675.0)
"""Every game fits on this at its most players."""

# No piece has an edge nearer than this to its centre.
_LEAST_HALF_PIECE_MM = 19.0

Spot = tuple[float, float]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def distance_to(self, x: float, y: float) -> float:
        """Zero inside."""
        left, top, width, height = self
        dx = left - x if x < left else x - left - width if x > left + width else 0.0
        dy = top - y if y < top else y - top - height if y > top + height else 0.0
        return math.hypot(dx, dy)


@dataclass(frozen=True)
class Zone:
    """A place on one mat. The same name on a later mat of the layout continues the zone."""

    name: str
    box: Rect
    slots: tuple[Spot, ...]
    """Centres of upright pieces, in order; a pile has one."""
    kinds: tuple[str, ...]


@dataclass(frozen=True)
class MatTag:
    """An upright code printed on a mat. Its id is unique within the game."""

    id: str
    centre: Spot
    empty: tuple[str, int] | None = None
    """The zone and the index of the slot (on this mat) whose piece covers this tag, if it lies in one."""


@dataclass(frozen=True)
class Mat:
    """One printed sheet, the same on A4 and Letter. Its id starts with the game's: `quanto.seat1`."""

    id: str
    size_mm: Spot
    tags: tuple[MatTag, ...]
    zones: tuple[Zone, ...]
    seat: int | None = None
    module_mm: float = MODULE_MM
    boxed: bool = False
    """It is for the boxed game's own cards, with stickers on them."""

    @property
    def code_mm(self) -> float:
        return 21 * self.module_mm

    @property
    def reach_mm(self) -> float:
        """From a code's centre to the outside of its dark frame, on the mat and on its edition's pieces."""
        return self.code_mm / 2 + 4 * self.module_mm

    @property
    def extent(self) -> Rect:
        """Round the sheet and its zones, which may reach past it."""
        boxes = (Rect(0, 0, *self.size_mm), *(zone.box for zone in self.zones))
        x, y = min(box.x for box in boxes), min(box.y for box in boxes)
        right, bottom = max(box.x + box.width for box in boxes), max(box.y + box.height for box in boxes)
        return Rect(x, y, right - x, bottom - y)

    def printed(self, zone: Zone) -> tuple[Spot, ...]:
        """The zone's slots that lie on the sheet. Others lie on the table beside it."""
        return tuple(slot for slot in zone.slots if self.holds(slot, _LEAST_HALF_PIECE_MM))

    def holds(self, point: Spot, margin_mm: float = 0.0) -> bool:
        """Whether a point lies on the sheet, and further than the margin from its edges."""
        return all(margin_mm < at < end - margin_mm for at, end in zip(point, self.size_mm, strict=True))


class Placement(NamedTuple):
    """Where a thing's centre lies on the table, in mm, and how far it is turned clockwise."""

    x: float
    y: float
    turned_deg: float = 0.0


@dataclass(frozen=True)
class Layout:
    """A set of mats that are played on together, and the shapes of the pieces that go with them."""

    mats: tuple[Mat, ...]
    shapes: Mapping[str, Shape]
    """By kind of piece."""
    arrangement: Callable[[int], Mapping[str, Placement]]
    """For a number of players: the mats that they need, and a way to lay them within TABLE_MM."""
    back: Shape | None = None
    """None where cards come with no tag on their backs."""
    edition: int = 1
    absent_zones: tuple[str, ...] = ()
    """Zones of the game for which these mats have no place. They read as empty."""

    def shape_of(self, face: Face) -> Shape:
        return (self.back if face.id == BACK else None) or self.shapes[face.kind]
