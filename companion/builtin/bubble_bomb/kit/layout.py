"""Bubble Bomb's mats in the second edition: the centre, the bombs, and one for each seat."""

from dataclasses import replace

from companion.games.mats import DISC, LANDSCAPE, STARTER_SEATS, corners, grid, mat, round_one_mat
from companion.table.layout import Layout, Mat, Placement, Rect, Zone
from companion.table.pieces import SMALL_MODULE_MM

POINT_STACKS = 3
"""Point chips lie in this many stacks, which are filled in turn."""
SMALL_CHIP = replace(DISC, width_mm=28.0, height_mm=44.0, disc=False)
"""The starter kit's chips and bombs. The tag is where a disc has it."""


def _seat(seat: int) -> Mat:
    seven = (*grid((43.0, 29.0), 4, 1, (60.0, 0.0)), *grid((73.0, 84.0), 3, 1, (60.0, 0.0)))
    chips = Zone(f"seat{seat}.chips", Rect(0, 0, 266, 124), seven, ("chip",))
    stacks = grid((52.0, 168.0), POINT_STACKS, 1, (54.0, 0.0))
    # Its last slot is the Bubble Bomb's.
    points = Zone(
        f"seat{seat}.points", Rect(0, 138, 266, 58), (*stacks * 3, (214.0, 168.0)), ("chip", "bomb")
    )
    anchors = ((12.0, 96.0), (254.0, 96.0), (12.0, 184.0), (254.0, 184.0))
    return mat(f"bubble-bomb.seat{seat}", LANDSCAPE, anchors, [chips, points], (), seat, SMALL_MODULE_MM)


def _shared(name: str, kind: str) -> Mat:
    zone = Zone(name, Rect(36, 0, 194, 196), grid((71.0, 36.0), 3, 3, (62.0, 62.0)), (kind,))
    return mat(f"bubble-bomb.{name}", LANDSCAPE, corners(LANDSCAPE, 12.0), [zone], module_mm=SMALL_MODULE_MM)


def arrangement(players: int) -> dict[str, Placement]:
    """Everyone's chips lie next to the centre."""
    near, far = 562.0, 113.0
    seats = {
        1: ((600, near, 0),),
        2: ((600, near, 0), (600, far, 180)),
        3: ((600, near, 0), (445, far, 180), (755, far, 180)),
        4: ((445, near, 0), (445, far, 180), (755, far, 180), (755, near, 0)),
    }[players]
    return {
        "bubble-bomb.centre": Placement(600, 337.5),
        "bubble-bomb.bombs": Placement(902, 337.5),
        **{f"bubble-bomb.seat{seat}": Placement(*place) for seat, place in enumerate(seats, 1)},
    }


LAYOUT = Layout(
    mats=(_shared("centre", "chip"), _shared("bombs", "bomb"), *(_seat(seat) for seat in range(1, 5))),
    shapes={"chip": DISC, "bomb": DISC},
    arrangement=arrangement,
    edition=2,
)


def _middle() -> Mat:
    """The starter kit's one shared mat."""
    centre = Zone("centre", Rect(20, 0, 164, 196), grid((50.0, 36.0), 3, 3, (53.0, 62.0)), ("chip",))
    slots = (*grid((205.0, 36.0), 1, 3, (0.0, 62.0)), *grid((244.0, 62.0), 1, 2, (0.0, 72.0)))
    bombs = Zone("bombs", Rect(186, 0, 80, 196), slots, ("bomb",))
    anchors = corners(LANDSCAPE, 12.0)
    return mat("bubble-bomb.middle", LANDSCAPE, anchors, [centre, bombs], module_mm=SMALL_MODULE_MM)


STARTER_LAYOUT = replace(
    LAYOUT,
    mats=(_middle(), *map(_seat, STARTER_SEATS)),
    shapes={"chip": SMALL_CHIP, "bomb": SMALL_CHIP},
    arrangement=round_one_mat("bubble-bomb"),
)
