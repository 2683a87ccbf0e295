"""Bohnanza's mats: the market, and for each seat a garden with its row mat to the right.

The row begins at the garden's foot, next to the fields, and runs on to the right, so that a long row
overflows onto free table. The first two fields overflow towards their owner.
"""

from companion.games.mats import (
    CARD,
    CARD_BACK,
    LANDSCAPE,
    PORTRAIT,
    beside,
    corners,
    empty_tag,
    grid,
    mat,
)
from companion.table.layout import Layout, Mat, Placement, Rect, Zone
from companion.table.pieces import Shape

MARKER = Shape(38.0, 56.0, 0.0, 11.5)

TRACK = 10
"""The places on a Taler track."""

_CARDS = ("card",)
_FIELD_STEP = (0.0, 33.0)
_ROW_STEP = (36.0, 0.0)


def _garden(seat: int) -> Mat:
    name = f"seat{seat}"
    fields = [
        Zone(f"{name}.field1", Rect(0, 0, 48, 266), grid((24.0, 34.0), 1, 7, _FIELD_STEP), _CARDS),
        Zone(f"{name}.field2", Rect(50, 0, 48, 266), grid((74.0, 34.0), 1, 7, _FIELD_STEP), _CARDS),
        Zone(f"{name}.field3", Rect(148, 0, 48, 199), grid((172.0, 34.0), 1, 5, _FIELD_STEP), _CARDS),
    ]
    marker = Zone(f"{name}.marker", Rect(102, 36, 42, 60), ((123.0, 66.0),), ("marker",))
    row = Zone(f"{name}.row", Rect(110, 200, 86, 66), grid((136.0, 233.0), 2, 1, _ROW_STEP), _CARDS)
    # Only a seventh card covers this one, so it steadies the far corner nearly always.
    last_step = (fields[0].name, 6, (24.0, 248.0))
    return mat(
        f"bohnanza.garden{seat}",
        PORTRAIT,
        ((123.0, 17.0), (123.0, 146.0), (123.0, 179.0)),
        [*fields, marker, row],
        [*(empty_tag(zone, CARD) for zone in (*fields, row)), last_step],
        seat,
    )


def _row(seat: int) -> Mat:
    name = f"seat{seat}"
    talers = Zone(
        f"{name}.talers", Rect(0, 0, 186, 100), grid((23.0, 32.5), TRACK // 2, 2, (35.0, 35.0)), _CARDS
    )
    traded = Zone(f"{name}.traded", Rect(187, 0, 79, 65), grid((210.0, 32.5), 2, 1, (33.0, 0.0)), _CARDS)
    row = Zone(f"{name}.row", Rect(0, 131, 266, 65), grid((25.0, 163.5), 7, 1, _ROW_STEP), _CARDS)
    return mat(
        f"bohnanza.row{seat}",
        LANDSCAPE,
        ((17.0, 115.5), (207.0, 112.0), (249.0, 90.0)),
        [row, talers, traded],
        [empty_tag(talers, CARD_BACK), empty_tag(traded, CARD)],
        seat,
    )


def _market() -> Mat:
    piles = [
        Zone(name, Rect(x - 30, 14, 60, 78), ((x, 53.0),), _CARDS)
        for name, x in (("deck", 67.0), ("discard", 133.0), ("bank", 199.0))
    ]
    offer = Zone("offer", Rect(68, 112, 130, 80), grid((104.0, 152.0), 2, 1, (58.0, 0.0)), _CARDS)
    return mat("bohnanza.market", LANDSCAPE, corners(LANDSCAPE), [*piles, offer], map(empty_tag, piles))


def arrangement(players: int) -> dict[str, Placement]:
    """Clockwise. Five players' mats fit only when they are trimmed to their outlines."""
    if players == 5:
        market = Placement(600, 302)
        rows = [(799, 577, 0), (331, 577, 0), (133, 98, 180), (601, 98, 180), (1102, 238, 270)]
    else:
        market = Placement(600, 337.5)
        near, left, far, right = (600, 550, 0), (98, 400, 90), (600, 125, 180), (1102, 275, 270)
        rows = {2: [near, far], 3: [near, left, right], 4: [near, left, far, right]}[players]
    places = {"bohnanza.market": market}
    for seat, row in enumerate(rows, 1):
        places[f"bohnanza.garden{seat}"] = beside(Placement(*row), -233, -35)
        places[f"bohnanza.row{seat}"] = Placement(*row)
    return places


LAYOUT = Layout(
    mats=(_market(), *(sheet for seat in range(1, 6) for sheet in (_garden(seat), _row(seat)))),
    shapes={"card": CARD, "marker": MARKER},
    arrangement=arrangement,
    back=CARD_BACK,
)
