"""The simulated table at one instant, in mm on the table, ready to be filmed."""

from dataclasses import dataclass
from typing import NamedTuple

from companion.table.layout import Placement, Spot


class Lying(NamedTuple):
    name: str
    """A mat's id, or the id of the face that is up."""
    at: Placement
    scale: float = 1.0
    """Above 1 when it is lifted towards the camera."""


class Arm(NamedTuple):
    """It hides all within `radius_mm` of the line from the shoulder to the hand."""

    shoulder: Spot
    hand: Spot
    radius_mm: float
    tone: float
    """Its brightness, as a share of blank paper's."""


@dataclass(frozen=True)
class Scene:
    """Painted in the order of its fields. `mats` and `pieces` stay the same objects while unchanged."""

    mats: tuple[Lying, ...]
    pieces: tuple[Lying, ...]
    """The bottom one first."""
    arms: tuple[Arm, ...] = ()
    carried: tuple[Lying, ...] = ()
