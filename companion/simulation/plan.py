"""Where the mats and the players of a simulated table are meant to be. Places are x + iy, in mm."""

import cmath
import math
from collections.abc import Sequence

from companion.simulation.scene import Arm
from companion.simulation.script import Put, Script
from companion.table.layout import TABLE_MM, Placement, Spot
from companion.table.side_plan import side_plan
from companion.table.slots import stretches_of

# From the middle of the body to a shoulder, and how much of a sideways reach the body leans into.
HALF_SHOULDERS_MM, LEANS = 130.0, 0.25


class TablePlan:
    def __init__(self, script: Script) -> None:
        self.layout = layout = script.layout
        self.side = side = side_plan(layout, script.setup.players) if script.view == "side" else None
        self.places = dict(side.places if side else layout.arrangement(script.setup.players))
        self.size_mm = side.size_mm if side else TABLE_MM
        self.mats = [mat for mat in layout.mats if mat.id in self.places]
        self.stretches = stretches_of(self.mats)

    def behind(self, mats: Sequence[Placement], back_mm: float) -> Spot:
        """Behind the table's edge at which the owner of these mats sits."""
        xs, ys, _ = zip(*mats, strict=True)
        x, y, (width, height) = sum(xs) / len(xs), sum(ys) / len(ys), self.size_mm
        edges: list[Spot] = [(x, height + back_mm), (-back_mm, y), (x, -back_mm), (width + back_mm, y)]
        if self.side:
            return edges[round(mats[0].turned_deg / 90) % 4]
        return min(edges, key=lambda edge: math.dist(edge, (x, y)))

    def on_mat(self, put: Put) -> tuple[str, complex]:
        """The mat, and the place from its centre."""
        parts = self.stretches[put.zone]
        stretch = next((part for part in reversed(parts) if round(put.slot) >= part.first_slot), parts[0])
        place = complex(*stretch.point_at(put.slot)) + complex(*put.off_mm)
        return stretch.mat.id, place - complex(*stretch.mat.size_mm) / 2

    def on_table(self, put: Put) -> tuple[str, complex]:
        mat, place = self.on_mat(put)
        return mat, from_mat(self.places[mat], place)


def from_mat(mat: Placement, place: complex) -> complex:
    return complex(mat.x, mat.y) + place * cmath.rect(1, math.radians(mat.turned_deg))


def onto_mat(mat: Placement, place: complex) -> complex:
    return (place - complex(mat.x, mat.y)) * cmath.rect(1, -math.radians(mat.turned_deg))


def spot(place: complex) -> Spot:
    return place.real, place.imag


def to_the_side(body: Arm, *, left: bool) -> complex:
    """From the middle of a seated player to a shoulder. A `body` is an arm at rest in that middle."""
    ahead = complex(*body.hand) - complex(*body.shoulder)
    return ahead / abs(ahead) * (-1j if left else 1j) * HALF_SHOULDERS_MM


def reaching(body: Arm, hand: Spot, *, left: bool) -> Arm:
    side, middle = to_the_side(body, left=left), complex(*body.shoulder)
    lean = ((complex(*hand) - middle) / side).real - 1
    return Arm(spot(middle + side * (1 + LEANS * lean)), hand, body.radius_mm, body.tone, body.sleeve, left)
