"""The chips and bombs, and the house numbers."""

from typing import Annotated

import msgspec

from companion.games.game import Setup
from companion.table.pieces import Face, Piece, Shows, two_sided

COLOURS = ("pink", "blue", "green", "yellow", "orange", "purple", "black")
SYMBOLS = ("triangle", "circle", "square", "star", "heart", "moon", "cross")
HAND = len(COLOURS)
"""Chips a player."""
CENTRE = 9
RIVAL_PACES_S = {"easy": 90, "fair": 45, "strong": 25}
"""How long the computer needs for a point."""


class HouseNumbers(msgspec.Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    points_to_win: Annotated[int, msgspec.Meta(ge=1, le=99)] = 9
    bubble_bomb_points: Annotated[int, msgspec.Meta(ge=0, le=99)] = 3
    lock_seconds: Annotated[float, msgspec.Meta(ge=0, le=60)] = 5.0


def _chip_face(colour: int, symbol: int) -> Shows:
    return {"colour": COLOURS[colour % HAND], "symbol": SYMBOLS[symbol % HAND]}


_SIDES = [((c, s), (c + 1, s + 2)) for c in range(HAND) for s in range(HAND)]
_SIDES += [((i, i), (i + 3, i + 4)) for i in range(HAND)]
CHIPS = tuple(
    two_sided(f"chip{number}", "chip", _chip_face(*front), _chip_face(*reverse))
    for number, (front, reverse) in enumerate(_SIDES, 1)
)
BOMBS = (
    *(two_sided(f"bomb{n + 1}", "bomb", {"colour": COLOURS[n]}, {"symbol": SYMBOLS[n]}) for n in range(HAND)),
    two_sided("bomb8", "bomb", {"each": "colour"}, {"each": "symbol"}),
)
"""The eight that flip."""
BUBBLE_BOMB = two_sided("bomb9", "bomb", {"each": "both"}, {"each": "both"})
EVERY_PIECE = (*CHIPS, *BOMBS, BUBBLE_BOMB)

FACES: dict[str, Face] = {face.id: face for piece in EVERY_PIECE for face in piece.faces}
OTHER_SIDE: dict[str, str] = {
    piece.faces[side].id: piece.faces[1 - side].id for piece in EVERY_PIECE for side in (0, 1)
}


# The starter kit's bombs ask for pink, blue, green, triangle, circle or square. It has every chip with one of
# those colours on a side, and nine more with one of those symbols, which bring the other colours in.
STARTER_CHIPS = tuple(
    chip
    for chip, ((colour, symbol), _) in zip(CHIPS[: HAND * HAND], _SIDES, strict=False)
    if colour in (6, 0, 1, 2) or symbol in (0, 1, 2)
)
_STARTER_BOMBS = (*BOMBS[:3], BOMBS[-1])


def chips_of(setup: Setup) -> tuple[Piece, ...]:
    return STARTER_CHIPS if setup.is_starter else CHIPS


def bombs_of(setup: Setup) -> tuple[Piece, ...]:
    """Those that flip."""
    return _STARTER_BOMBS if setup.is_starter else BOMBS


def pieces(setup: Setup) -> tuple[Piece, ...]:
    return (*chips_of(setup), *bombs_of(setup), BUBBLE_BOMB)
