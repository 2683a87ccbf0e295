"""Quanto's mats for the boxed game's cards: two for the display, the deck with the tiles, and the seats."""

from dataclasses import replace

from companion.builtin.quanto.kit import layout
from companion.games.boxed import FAR_Y, NEAR_Y, STICKERED_CARD, STRIP_Y, boxed_mat, lane
from companion.games.mats import DISC, LANDSCAPE, empty_tag, fan_tag, grid
from companion.table.layout import Layout, Mat, Placement, Rect, Zone

_APART_MM = 66.5


def _seat(seat: int) -> Mat:
    catch = lane(f"seat{seat}.catch", 58.0, FAR_Y, 8)
    score = lane(f"seat{seat}.score", 33.0, NEAR_Y)
    cards = lane(f"seat{seat}.quanto", 156.0, NEAR_Y, 6)
    quanto = replace(
        cards,
        box=Rect(67, STRIP_Y, 245, STRIP_Y),
        slots=((94.0, 147.0), *cards.slots),
        kinds=("tile", "card"),
    )
    anchors = ((12.0, 12.0), (12.0, 76.0), (94.0, 184.5), (254.0, STRIP_Y))
    empties = [fan_tag(catch, 0, STICKERED_CARD), empty_tag(score)]
    return boxed_mat(f"quanto.place{seat}", anchors, [catch, score, quanto], empties, seat)


def _display(name: str) -> Mat:
    """The last of its eight places holds tags instead."""
    slots = grid((_APART_MM / 2, FAR_Y), 4, 2, (_APART_MM, NEAR_Y - FAR_Y))[:-1]
    display = Zone("display", Rect(0, 0, *LANDSCAPE), slots, ("card",))
    anchors = ((100.0, STRIP_Y), (254.0, STRIP_Y), (214.0, 184.0), (254.0, 184.0))
    return boxed_mat(f"quanto.{name}", anchors, [display])


def _stock() -> Mat:
    deck, reveal = lane("deck", _APART_MM / 2, FAR_Y), lane("reveal", 1.5 * _APART_MM, FAR_Y, 3, _APART_MM)
    tiles = Zone("tiles", Rect(23, 95, 220, 101), grid((50.5, 120.5), 4, 2, (55.0, 50.0)), ("tile",))
    anchors = ((12.0, 110.0), (254.0, 110.0), (12.0, 184.0), (254.0, 184.0))
    return boxed_mat("quanto.stock", anchors, [deck, reveal, tiles], [empty_tag(deck)])


def _arrangement(players: int) -> dict[str, Placement]:
    seats = {
        name.replace("seat", "place"): place
        for name, place in layout.arrangement(players).items()
        if ".seat" in name
    }
    shared = (("spread", 600), ("overflow", 298), ("stock", 902))
    return {**{f"quanto.{name}": Placement(x, 337.5) for name, x in shared}, **seats}


LAYOUT = Layout(
    mats=(_display("spread"), _display("overflow"), _stock(), *(_seat(seat) for seat in range(1, 7))),
    shapes={"card": STICKERED_CARD, "tile": DISC},
    arrangement=_arrangement,
    edition=2,
)
