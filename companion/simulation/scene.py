"""The simulated table at one instant, in mm on the table, ready to be filmed."""

import math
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
SHOULDER_UP_MM = 280.0
# A head's middle is above this share of the way from the shoulder to the hand.
_HEAD_LEANS, _HEAD_UP_MM, _HEAD_RADIUS_MM = 0.3, 380.0, 90.0


class Lying(NamedTuple):
    name: str
    """A mat's id, or the id of the face that is up."""
    at: Placement
    scale: float = 1.0
    """Above 1 when it looks lifted towards a camera above."""
    height_mm: float = 0.0
    """Of its face above the table, where things have height."""
    thick_mm: float = 0.0
    """For one that stands for a whole pile."""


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
    heights_mm: tuple[float, float] = (0.0, 0.0)
    """Of `start` and `end` above the table."""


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
    rise: float = 0.0
    """How steeply it climbs from the fingertips to the shoulder. With 0 it has no height at all."""
    lift_mm: float = 0.0
    """Of the fingertips above the table."""

    def capsules(self) -> list[Capsule]:
        """Its parts, the lowest first."""
        return [self._raised(part) for part in self._flat()] if self.rise else self._flat()

    def head(self) -> Capsule:
        (x, y), (hand_x, hand_y) = self.shoulder, self.hand
        at = x + _HEAD_LEANS * (hand_x - x), y + _HEAD_LEANS * (hand_y - y)
        return Capsule(at, at, _HEAD_RADIUS_MM, self.tone, heights_mm=(_HEAD_UP_MM, _HEAD_UP_MM))

    def _raised(self, part: Capsule) -> Capsule:
        rise = min(self.rise, SHOULDER_UP_MM / (math.dist(self.hand, self.shoulder) or 1.0))
        start, end = (
            self.lift_mm + part.radius_mm / 2 + rise * math.dist(self.hand, at)
            for at in (part.start, part.end)
        )
        return part._replace(heights_mm=(start, end))

    def _flat(self) -> list[Capsule]:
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
        length = max(math.dist(self.hand, self.shoulder) / palm, cuff + 1) if self.rise else _ARM_LENGTH
        return [
            *(Capsule(at(start), at(end), radius * palm, self.tone) for start, end, radius in _HAND),
            Capsule(at(_WRIST), at(cuff), _FOREARM_RADIUS * palm, self.tone),
            Capsule(at(cuff), at(length), _SLEEVE_RADIUS * palm, tone, stripe_tone, stripe_mm),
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
