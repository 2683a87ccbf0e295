"""Quanto's mats in the second edition: the display, the deck with the tiles, and one for each seat."""

from dataclasses import replace

from companion.games.mats import (
    DISC,
    LANDSCAPE,
    STARTER_SEATS,
    TWO_TAG_BACK,
    TWO_TAG_CARD,
    corners,
    empty_tag,
    fan_tag,
    grid,
    mat,
    round_one_mat,
)
from companion.table.layout import Layout, Mat, Placement, Rect, Zone
from companion.table.pieces import SMALL_MODULE_MM, Shape

SMALL_TILE = Shape(44.0, 31.5, 11.0, 0.0, module_mm=SMALL_MODULE_MM)
"""The starter kit's: half a card."""

_CARDS = ("card",)


def _seat(seat: int) -> Mat:
    catch = Zone(f"seat{seat}.catch", Rect(0, 0, 244, 64), grid((24.0, 32.0), 8, 1, (28.0, 0.0)), _CARDS)
    score = Zone(f"seat{seat}.score", Rect(0, 65, 56, 66), ((26.0, 98.0),), _CARDS)
    cards = grid((76.0, 164.0), 6, 1, (28.8, 0.0))
    quanto = Zone(f"seat{seat}.quanto", Rect(0, 132, 244, 64), ((26.0, 164.0), *cards), ("tile", "card"))
    return mat(
        f"quanto.seat{seat}",
        LANDSCAPE,
        ((255.0, 11.0), (255.0, 185.0), (68.0, 98.0)),
        [catch, score, quanto],
        [fan_tag(catch, 0), empty_tag(score)],
        seat,
        SMALL_MODULE_MM,
    )


def _shared() -> tuple[Mat, Mat]:
    # The middle row fills first, and the last place of all holds a tag instead.
    slots = [slot for y in (98.0, 32.0, 164.0) for slot in grid((47.0, y), 5, 1, (49.0, 0.0))][:-1]
    display = Zone("display", Rect(22, 0, 244, 196), tuple(slots), _CARDS)
    deck = Zone("deck", Rect(0, 0, 62, 74), ((31.0, 38.0),), _CARDS)
    reveal = Zone("reveal", Rect(78, 0, 160, 74), grid((106.0, 38.0), 3, 1, (52.0, 0.0)), _CARDS)
    tiles = Zone("tiles", Rect(23, 84, 220, 112), grid((50.5, 113.0), 4, 2, (55.0, 55.0)), ("tile",))
    return (
        mat(
            "quanto.display",
            LANDSCAPE,
            ((11.0, 11.0), (11.0, 185.0), (255.0, 185.0)),
            [display],
            module_mm=SMALL_MODULE_MM,
        ),
        mat(
            "quanto.deck",
            LANDSCAPE,
            ((255.0, 11.0), (11.0, 185.0), (255.0, 185.0)),
            [deck, reveal, tiles],
            [empty_tag(deck)],
            module_mm=SMALL_MODULE_MM,
        ),
    )


def arrangement(players: int) -> dict[str, Placement]:
    """Clockwise along the two long sides, so that partners sit across from each other."""
    near, far = 562.0, 113.0
    near_xs, far_xs = {
        2: ((600,), (600,)),
        3: ((600,), (420, 780)),
        4: ((780, 420), (420, 780)),
        5: ((780, 420), (270, 600, 930)),
        6: ((930, 600, 270), (270, 600, 930)),
    }[players]
    seats = [Placement(x, near) for x in near_xs] + [Placement(x, far, 180) for x in far_xs]
    return {
        "quanto.display": Placement(500, 337.5),
        "quanto.deck": Placement(802, 337.5),
        **{f"quanto.seat{seat}": place for seat, place in enumerate(seats, 1)},
    }


LAYOUT = Layout(
    mats=(*_shared(), *(_seat(seat) for seat in range(1, 7))),
    shapes={"card": TWO_TAG_CARD, "tile": DISC},
    arrangement=arrangement,
    back=TWO_TAG_BACK,
    edition=2,
)


def _middle() -> Mat:
    """The starter kit's one shared mat."""
    deck = Zone("deck", Rect(49, 0, 48, 65), ((73.0, 32.0),), _CARDS)
    reveal = Zone("reveal", Rect(98, 0, 146, 64), grid((122.0, 32.0), 3, 1, (49.0, 0.0)), _CARDS)
    display = Zone("display", Rect(49, 66, 217, 130), grid((73.0, 98.0), 4, 2, (49.0, 66.0)), _CARDS)
    tiles = Zone("tiles", Rect(0, 28, 48, 140), grid((24.0, 47.0), 1, 4, (0.0, 35.0)), ("tile",))
    zones, anchors = [deck, reveal, display, tiles], corners(LANDSCAPE, 11.0)
    return mat("quanto.middle", LANDSCAPE, anchors, zones, [empty_tag(deck)], module_mm=SMALL_MODULE_MM)


STARTER_LAYOUT = replace(
    LAYOUT,
    mats=(_middle(), *map(_seat, STARTER_SEATS)),
    shapes={"card": TWO_TAG_CARD, "tile": SMALL_TILE},
    arrangement=round_one_mat("quanto"),
    back=None,
)
