"""Quanto's mats: the display, the deck with the display's overflow, the tiles, and one for each seat."""

from companion.games.mats import CARD, CARD_BACK, LANDSCAPE, corners, empty_tag, grid, mat
from companion.table.layout import Layout, Mat, Placement, Rect, Zone
from companion.table.pieces import Shape

TILE = Shape(44.0, 56.0, 0.0, 11.5)

_CARDS = ("card",)


def _seat(seat: int) -> Mat:
    catch = Zone(f"seat{seat}.catch", Rect(0, 0, 266, 65), grid((25.0, 32.5), 7, 1, (36.0, 0.0)), _CARDS)
    score = Zone(f"seat{seat}.score", Rect(0, 66, 56, 68), ((26.0, 100.0),), _CARDS)
    cards = grid((72.0, 164.0), 6, 1, (34.0, 0.0))
    # The box starts below the score pile; the cards reach a little above it.
    quanto = Zone(f"seat{seat}.quanto", Rect(0, 135, 266, 61), ((24.0, 167.0), *cards), ("tile", "card"))
    return mat(
        f"quanto.seat{seat}",
        LANDSCAPE,
        ((82.0, 108.0), (214.0, 88.0), (249.0, 108.0)),
        [catch, score, quanto],
        [empty_tag(catch, CARD), empty_tag(score), empty_tag(quanto, TILE)],
        seat,
    )


def _shared() -> tuple[Mat, ...]:
    display = Zone("display", Rect(0, 36, 266, 160), grid((29.0, 76.0), 5, 2, (52.0, 78.0)), _CARDS)
    overflow = Zone("display", Rect(0, 0, 214, 74), grid((29.0, 37.0), 4, 1, (52.0, 0.0)), _CARDS)
    reveal = Zone("reveal", Rect(0, 120, 162, 76), grid((29.0, 158.0), 3, 1, (52.0, 0.0)), _CARDS)
    deck = Zone("deck", Rect(196, 116, 68, 80), ((230.0, 156.0),), _CARDS)
    tiles = Zone("tiles", Rect(33, 34, 200, 136), grid((58.0, 68.0), 4, 2, (50.0, 68.0)), ("tile",))
    return (
        mat("quanto.display", LANDSCAPE, ((17.0, 17.0), (249.0, 17.0), (190.0, 17.0)), [display]),
        mat(
            "quanto.deck",
            LANDSCAPE,
            ((249.0, 17.0), (17.0, 97.0), (178.0, 97.0)),
            [overflow, reveal, deck],
            [empty_tag(deck)],
        ),
        mat("quanto.tiles", LANDSCAPE, corners(LANDSCAPE), [tiles]),
    )


def arrangement(players: int) -> dict[str, Placement]:
    """Clockwise along the two long sides, so that partners sit across from each other."""
    near, far = 559.5, 115.5
    near_xs, far_xs = {
        2: ((600,), (600,)),
        3: ((600,), (400, 800)),
        4: ((800, 400), (400, 800)),
        5: ((800, 400), (220, 600, 980)),
        6: ((980, 600, 220), (220, 600, 980)),
    }[players]
    seats = [Placement(x, near) for x in near_xs] + [Placement(x, far, 180) for x in far_xs]
    return {
        "quanto.display": Placement(600, 337.5),
        "quanto.deck": Placement(900, 337.5),
        "quanto.tiles": Placement(300, 337.5),
        **{f"quanto.seat{seat}": place for seat, place in enumerate(seats, 1)},
    }


LAYOUT = Layout(
    mats=(*_shared(), *(_seat(seat) for seat in range(1, 7))),
    shapes={"card": CARD, "tile": TILE},
    arrangement=arrangement,
    back=CARD_BACK,
)
