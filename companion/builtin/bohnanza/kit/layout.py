"""Bohnanza's mats in the second edition: the market, and one garden for each seat.

A garden has three lanes that fan to the right and may run on past the sheet: two fields and, nearest to
their owner, the row. Which garden is printed depends on the game that is played on it.
"""

from collections.abc import Callable
from dataclasses import replace

from companion.builtin.bohnanza.rules.pieces import MOST_PLAYERS
from companion.builtin.bohnanza.rules.variant import variant_of
from companion.games.game import Setup
from companion.games.mats import (
    DISC,
    LANDSCAPE,
    TWO_TAG_BACK,
    TWO_TAG_CARD,
    corners,
    empty_tag,
    fan_tag,
    grid,
    mat,
)
from companion.table.layout import Layout, Mat, Placement, Rect, Zone
from companion.table.pieces import SMALL_MODULE_MM

GARDENS = ("short", "long", "three", "hidden")
"""For levels 1 and 2; with long fields for level 3; with a third field; and that with no row."""

_CARDS = ("card",)
_LANE_YS = (32.0, 98.0, 164.0)
# The last printed step of every lane.
_LAST_X = 243.5
# The plan of the table leaves this much room to the right of a garden.
_RUN_ON_MM = 90.0


def _lane(name: str, lane: int, printed: int, step_mm: float, unprinted: int = 0) -> Zone:
    first_x, y = round(_LAST_X - (printed - 1) * step_mm, 2), _LANE_YS[lane]
    left = first_x - 22.5
    slots = tuple((round(x, 2), y) for x, _ in grid((first_x, y), printed + unprinted, 1, (step_mm, 0.0)))
    return Zone(name, Rect(left, y - 32, LANDSCAPE[0] + _RUN_ON_MM - left, 64), slots, _CARDS)


def _garden(kind: str, seat: int) -> Mat:
    name = f"seat{seat}"
    # The bots' longest field has 14 cards or fewer in nine games of ten at level 3, and 7 at levels 1 and 2.
    printed, step_mm, unprinted = {
        "short": (8, 24.5, 0),
        "long": (11, 22.0, 4),
        "three": (8, 24.5, 3),
        "hidden": (10, 24.5, 0),
    }[kind]
    fields = [_lane(f"{name}.field{lane + 1}", lane, printed, step_mm, unprinted) for lane in (0, 1)]
    zones = [*fields, _lane(f"{name}.{'field3' if kind == 'hidden' else 'row'}", 2, 7, 25.3)]
    if kind == "three":
        slots = grid((22.5, 98.0), 1, 6, (0.0, -22.0))
        zones.append(Zone(f"{name}.field3", Rect(0, -44, 46, 174), slots, _CARDS))
    zones.append(Zone(f"{name}.talers", Rect(0, 132, 46, 64), ((22.5, 164.0),), _CARDS))
    # Where the sheet has no room, traded cards wait on the table to its left.
    x, y = (22.5, 32.0) if kind == "short" else (-40.0, 138.0)
    slots = grid((x, y), 1, 2, (0, 26.0))
    zones.append(Zone(f"{name}.traded", Rect(x - 22.5, y - 32, 46, 130 if x > 0 else 90), slots, _CARDS))
    if kind in ("three", "hidden"):
        zones.append(Zone(f"{name}.marker", Rect(-70, 36, 60, 60), ((-40.0, 66.0),), ("marker",)))
    return mat(
        f"bohnanza.{kind}{seat}",
        LANDSCAPE,
        ((57.0, 142.5), (57.0, 185.5)),
        zones,
        [fan_tag(field, slot) for field in fields for slot in (0, printed - 1)],
        seat,
        SMALL_MODULE_MM,
    )


def _market() -> Mat:
    piles = [
        Zone(name, Rect(x - 32, 22, 64, 78), ((x, 62.0),), _CARDS)
        for name, x in (("deck", 63.0), ("discard", 133.0), ("bank", 203.0))
    ]
    offer = Zone("offer", Rect(68, 108, 130, 84), grid((104.0, 149.0), 2, 1, (58.0, 0.0)), _CARDS)
    anchors = corners(LANDSCAPE, 12.0)
    return mat(
        "bohnanza.market",
        LANDSCAPE,
        anchors,
        [*piles, offer],
        map(empty_tag, piles[:2]),
        None,
        SMALL_MODULE_MM,
    )


def _arrangement(kind: str) -> Callable[[int], dict[str, Placement]]:
    def arrangement(players: int) -> dict[str, Placement]:
        """Clockwise, with room for whole sheets and for what runs on beside them."""
        near, far = 562.0, 113.0
        market_x, seats = {
            2: (600, ((600, near, 0), (600, far, 180))),
            3: (600, ((600, near, 0), (385, far, 180), (815, far, 180))),
            4: (600, ((815, near, 0), (385, near, 0), (385, far, 180), (815, far, 180))),
            5: (640, ((750, near, 0), (320, near, 0), (320, far, 180), (750, far, 180), (1067, 337.5, 270))),
        }[players]
        gardens = {f"bohnanza.{kind}{seat}": Placement(*place) for seat, place in enumerate(seats, 1)}
        return {"bohnanza.market": Placement(market_x, 337.5), **gardens}

    return arrangement


def _layout(kind: str) -> Layout:
    seats = range(1, MOST_PLAYERS + 1)
    absent = {"three": (), "hidden": ("row",)}.get(kind, ("field3", "marker"))
    return Layout(
        mats=(_market(), *(_garden(kind, seat) for seat in seats)),
        shapes={"card": TWO_TAG_CARD, "marker": DISC},
        arrangement=_arrangement(kind),
        back=TWO_TAG_BACK,
        edition=2,
        absent_zones=tuple(f"seat{seat}.{zone}" for seat in seats for zone in absent),
    )


LAYOUTS = tuple(_layout(kind) for kind in GARDENS)
STARTER_LAYOUT = replace(LAYOUTS[0], back=None)


def layout_for(setup: Setup) -> Layout:
    if setup.is_starter:
        return STARTER_LAYOUT
    variant = variant_of(setup)
    if variant.third_field:
        kind = "hidden" if variant.hidden_hands else "three"
    else:
        kind = "long" if variant.cards_become_talers and not variant.forced_harvest else "short"
    return LAYOUTS[GARDENS.index(kind)]
