"""Places along a zone's slots, which may wrap into rows and go on over several mats."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from companion.table.layout import Mat, Spot, Zone

# Off the end of one row of slots, a piece must still sort before the first of the next row.
_HALF_A_STEP = 0.49


@dataclass(frozen=True, eq=False)
class Stretch:
    """The part of a zone that lies on one mat."""

    mat: Mat
    zone: Zone
    first_slot: int
    is_last: bool

    def step_at(self, index: int) -> Spot:
        """From this slot towards the next in its row; nothing for a pile."""
        slots = self.zone.slots
        steps = [
            (slots[i + 1][0] - slots[i][0], slots[i + 1][1] - slots[i][1])
            for i in (index, index - 1)
            if 0 <= i < len(slots) - 1
        ]
        return min(steps, key=lambda step: round(math.hypot(*step)), default=(0.0, 0.0))

    @cached_property
    def _steps(self) -> list[Spot]:
        return [self.step_at(index) for index in range(len(self.zone.slots))]

    def slot_at(self, x: float, y: float) -> float:
        slots = self.zone.slots
        distances = [math.dist(slot, (x, y)) for slot in slots]
        index = distances.index(min(distances))
        dx, dy = self._steps[index]
        if not (dx or dy):
            return self.first_slot + index
        along = ((x - slots[index][0]) * dx + (y - slots[index][1]) * dy) / (dx * dx + dy * dy)
        open_ended = self.first_slot + index == 0 if along < 0 else self.is_last and index == len(slots) - 1
        if not open_ended:
            along = _HALF_A_STEP * math.tanh(along / _HALF_A_STEP)
        return self.first_slot + index + along

    def point_at(self, slot: float) -> Spot:
        index = min(max(round(slot) - self.first_slot, 0), len(self.zone.slots) - 1)
        (x, y), (dx, dy) = self.zone.slots[index], self.step_at(index)
        along = slot - self.first_slot - index
        return x + along * dx, y + along * dy


def stretches_of(mats: Iterable[Mat]) -> dict[str, list[Stretch]]:
    """By zone name, in the order of the slots."""
    parts: dict[str, list[tuple[Mat, Zone]]] = {}
    for mat in mats:
        for zone in mat.zones:
            parts.setdefault(zone.name, []).append((mat, zone))
    return {
        name: [
            Stretch(
                mat, zone, sum(len(earlier.slots) for _, earlier in found[:index]), index == len(found) - 1
            )
            for index, (mat, zone) in enumerate(found)
        ]
        for name, found in parts.items()
    }
