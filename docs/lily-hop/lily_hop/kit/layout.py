"""One mat for each seat, with a path of five places. Lengths are in mm."""

from companion.games.mats import CARD, CARD_BACK, LANDSCAPE, corners, grid, mat
from companion.table.layout import Layout, Mat, Placement, Rect, Zone

from ..cards import PATH, path_of

_NEAR, _FAR = 450.0, 225.0
_PLACES = {
    2: (Placement(600, _NEAR), Placement(600, _FAR, 180)),
    3: (Placement(600, _NEAR), Placement(440, _FAR, 180), Placement(760, _FAR, 180)),
    4: (Placement(760, _NEAR), Placement(440, _NEAR), Placement(440, _FAR, 180), Placement(760, _FAR, 180)),
}


def _seat(seat: int) -> Mat:
    path = Zone(path_of(seat), Rect(0, 38, 266, 90), grid((29.0, 83.0), PATH, 1, (52.0, 0.0)), ("card",))
    # A tag in each place shows at once that a card was taken back.
    empties = [(path.name, index, slot) for index, slot in enumerate(path.slots)]
    return mat(f"lily-hop.seat{seat}", LANDSCAPE, corners(LANDSCAPE), [path], empties, seat)


LAYOUT = Layout(
    mats=tuple(_seat(seat) for seat in range(1, 5)),
    shapes={"card": CARD},
    arrangement=lambda players: {f"lily-hop.seat{n}": place for n, place in enumerate(_PLACES[players], 1)},
    back=CARD_BACK,
)
