"""The simulated table at one instant, in mm on the table, ready to be filmed."""

from dataclasses import dataclass
from typing import NamedTuple

from companion.table.layout import Placement, Spot

# A right hand, in half widths of its palm: back from the fingertips, and (imaginary) towards the thumb.
_HAND = (
    (0.3 + 0.85j, 2.2 + 0.7j, 0.23),
    (0.0 + 0.27j, 2.2 + 0.24j, 0.23),
    (0.2 - 0.3j, 2.2 - 0.24j, 0.22),
    (0.7 - 0.92j, 2.3 - 0.72j, 0.2),
    (1.5 + 1.5j, 3.3 + 0.7j, 0.27),
    (2.6 + 0j, 3.3 + 0j, 1.0),
)
_WRIST, _ARM_LENGTH = 4.2, 45.0
_FOREARM_RADIUS, _SLEEVE_RADIUS = 0.78, 1.12


class Lying(NamedTuple):
    name: str
    """A mat's id, or the id of the face that is up."""
    at: Placement
    scale: float = 1.0
    """Above 1 when it is lifted towards the camera."""


class Capsule(NamedTuple):
    """Something above the table that hides all within `radius_mm` of a line: part of an arm, or of a mug."""

    start: Spot
    end: Spot
    radius_mm: float
    tone: float
    """Its brightness, as a share of blank paper's."""
    stripe_tone: float = 0.0
    stripe_mm: float = 0.0
    """From `start` on, every second band of this width has the `stripe_tone`. With 0 it is plain."""


class Sleeve(NamedTuple):
    tone: float
    bare_mm: float = 0.0
    """How much forearm shows between the wrist and the cuff."""
    stripe_tone: float = 0.0
    stripe_mm: float = 0.0


class Arm(NamedTuple):
    """An arm above the table.

    With no `sleeve` it is one capsule from the shoulder to the hand. With one, it has a palm of `radius_mm`,
    and fingers whose tips are at `hand`.
    """

    shoulder: Spot
    hand: Spot
    radius_mm: float
    tone: float
    """The skin's brightness, as a share of blank paper's."""
    sleeve: Sleeve | None = None
    left: bool = False

    def capsules(self) -> list[Capsule]:
        """Its parts, the lowest first."""
        if self.sleeve is None:
            return [Capsule(self.shoulder, self.hand, self.radius_mm, self.tone)]
        tip, palm = complex(*self.hand), self.radius_mm
        back = complex(*self.shoulder) - tip
        back *= palm / (abs(back) or 1.0)

        def at(place: complex) -> Spot:
            point = tip + back * (place.conjugate() if self.left else place)
            return point.real, point.imag

        tone, bare_mm, stripe_tone, stripe_mm = self.sleeve
        cuff = _WRIST + _SLEEVE_RADIUS + bare_mm / palm
        return [
            *(Capsule(at(start), at(end), radius * palm, self.tone) for start, end, radius in _HAND),
            Capsule(at(_WRIST), at(cuff), _FOREARM_RADIUS * palm, self.tone),
            Capsule(at(cuff), at(_ARM_LENGTH), _SLEEVE_RADIUS * palm, tone, stripe_tone, stripe_mm),
        ]


@dataclass(frozen=True)
class Scene:
    """All that is on and above the table at one moment.

    Painted in the order of its fields. `mats` and `pieces` stay the same objects while unchanged.
    """

    mats: tuple[Lying, ...]
    pieces: tuple[Lying, ...]
    """The bottom one first."""
    arms: tuple[Arm, ...] = ()
    carried: tuple[Lying, ...] = ()
    clutter: tuple[Capsule, ...] = ()
    """What stands on the table and is no part of the game. It is painted beneath the arms."""
    light: float = 1.0
    """The gain on the whole picture, as the exposure drifts."""

    def capsules(self) -> list[Capsule]:
        return [*self.clutter, *(capsule for arm in self.arms for capsule in arm.capsules())]
