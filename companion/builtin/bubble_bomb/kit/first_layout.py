"""Bubble Bomb's mats: the centre, the bombs, and for each seat its chips and, well apart, its points."""

from companion.games.mats import LANDSCAPE, beside, corners, grid, mat
from companion.table.layout import Layout, Mat, Placement, Rect, Zone
from companion.table.pieces import Shape

CHIP = Shape(38.0, 60.0, 0.0, 13.5)
BOMB = Shape(64.0, 43.0, 15.5, 0.0)

_TOP_TAGS = ((17.0, 17.0), (249.0, 17.0))
# Whole A4 or Letter sheets lie this far apart without touching.
_SHEET_MM = 300.0


def _seat(seat: int) -> tuple[Mat, Mat]:
    seven = (*grid((58.0, 76.0), 4, 1, (50.0, 0.0)), *grid((83.0, 152.0), 3, 1, (50.0, 0.0)))
    chips = Zone(f"seat{seat}.chips", Rect(34, 36, 198, 158), seven, ("chip",))
    nine = (*grid((33.0, 74.0), 5, 1, (50.0, 0.0)), *grid((27.0, 154.0), 4, 1, (45.0, 0.0)))
    # Its last slot is the Bubble Bomb's.
    points = Zone(f"seat{seat}.points", Rect(2, 36, 262, 158), (*nine, (226.0, 154.0)), ("chip", "bomb"))
    return (
        mat(f"bubble-bomb.seat{seat}", LANDSCAPE, corners(LANDSCAPE), [chips], seat=seat),
        mat(f"bubble-bomb.points{seat}", LANDSCAPE, (*_TOP_TAGS, (190.0, 17.0)), [points], seat=seat),
    )


def _shared() -> tuple[Mat, Mat]:
    centre = Zone("centre", Rect(46, 0, 174, 196), grid((77.0, 33.0), 3, 3, (56.0, 65.0)), ("chip",))
    bombs = Zone("bombs", Rect(33, 14, 200, 168), grid((66.0, 48.0), 3, 3, (67.0, 50.0)), ("bomb",))
    return (
        mat("bubble-bomb.centre", LANDSCAPE, corners(LANDSCAPE), [centre]),
        mat("bubble-bomb.bombs", LANDSCAPE, corners(LANDSCAPE), [bombs]),
    )


def arrangement(players: int) -> dict[str, Placement]:
    """Everyone's chips lie next to the centre, and their points further out."""
    near, far = 559.5, 115.5
    seats = {
        1: ((450, near, 0, 1),),
        2: ((450, near, 0, 1), (750, far, 180, 1)),
        3: ((450, near, 0, 1), (450, far, 180, 1), (750, far, 180, -1)),
        4: ((450, near, 0, -1), (450, far, 180, 1), (750, far, 180, -1), (750, near, 0, 1)),
    }[players]
    places = {"bubble-bomb.centre": Placement(600, 337.5), "bubble-bomb.bombs": Placement(900, 337.5)}
    for seat, (x, y, turned_deg, side) in enumerate(seats, 1):
        chips = places[f"bubble-bomb.seat{seat}"] = Placement(x, y, turned_deg)
        places[f"bubble-bomb.points{seat}"] = beside(chips, side * _SHEET_MM)
    return places


LAYOUT = Layout(
    mats=(*_shared(), *(sheet for seat in range(1, 5) for sheet in _seat(seat))),
    shapes={"chip": CHIP, "bomb": BOMB},
    arrangement=arrangement,
)
