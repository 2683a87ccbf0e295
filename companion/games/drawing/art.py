"""What a game's `art.py` gives the kit, and the parts that all games' mats share."""

from collections.abc import Callable
from dataclasses import dataclass

from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import PAPER, Drawing, Group, Label, Path, stroke, tint
from companion.games.drawing.outlines import box, oval, polygon
from companion.games.game import Setup
from companion.games.mats import outline
from companion.games.shelf import find_game, part_of
from companion.table.layout import Mat, Spot
from companion.table.pieces import Face, Shape
from companion.wording import Phrase

__all__ = [
    "BLEED_MM",
    "CARD_PANEL",
    "SEAT_COLOURS",
    "SHARED_COLOUR",
    "Art",
    "art_of",
    "fence",
    "mat_colour",
    "notches",
    "places",
    "seat_badge",
    "serial",
    "shape_of",
]

SEAT_COLOURS = ("#d9443c", "#2b7bd0", "#2f9648", "#d67a00", "#8a4fc4", "#0f9494")
SHARED_COLOUR = "#5d6b8a"
BLEED_MM = 3.0
# The table takes blank paper for proof that a piece has gone, so zones hold nothing darker than these.
_WASH = 0.05
_GUIDE = 0.6
_GUIDE_MM = 0.3

CARD_PANEL = (
    "M12.4 -29.7L17.7 -29.7C19.2 -29.7 20.2 -28.7 20.2 -27.2L20.2 26.2C20.2 27.7 19.2 28.7 17.7 28.7"
    "L-17.7 28.7C-19.2 28.7 -20.2 27.7 -20.2 26.2L-20.2 2.5C-20.2 1 -19.2 0 -17.7 0L7 0C8.5 0 9.5 -1 9.5 -2.5"
    "L9.5 -27.2C9.5 -28.7 10.9 -29.7 12.4 -29.7Z"
)
"""The L that a card's tag leaves free. In a fan, one of its two arms shows."""


@dataclass(frozen=True)
class Art:
    """A game's drawings, for the kit and the phones.

    No drawing holds a tag, or has more than a ground under its square: the kit adds them on top.
    """

    face: Callable[[Setup, Face], Drawing]
    """Around the piece's centre. It draws the cards' back too. From the second edition on, a ground of
    colour goes on for `BLEED_MM` past the piece's edge."""
    mat: Callable[[Mat], Drawing]
    """From the mat's top left corner."""
    cover: Drawing
    """For the first sheet: 70 x 26 mm around the origin."""
    tip: Phrase
    """What else to know or fetch before playing."""
    whole_box: Callable[[Setup], Setup] = lambda setup: setup
    """The set-up that has all the pieces of the boxed game."""
    spare_backs: Callable[[Setup], int] = lambda _setup: 0
    """How many face-down cards the game needs besides its pieces. If any, `GAME.kit.spare-cards` names them,
    and `GAME.kit.print.backs` says how to print their `{pages}`."""
    picture: Callable[[Setup, Face], Drawing] | None = None
    """A face for screens and the rules: upright, of the piece's size, and with no room left for a tag."""
    colour: str = SHARED_COLOUR
    """Of the headings in its kit."""
    unofficial: bool = True
    """Whether the first sheet says that the game's authors have no part in this kit."""


def art_of(game_id: str, edition: int | None = None) -> Art:
    module = "kit.art" if edition in (None, find_game(game_id).layout.edition) else "kit.first_art"
    art: Art = part_of(game_id, module).ART
    return art


def shape_of(setup: Setup, face: Face, edition: int | None = None) -> Shape:
    return find_game(setup.game).layout_for(setup, edition).shape_of(face)


def mat_colour(mat: Mat) -> str:
    return SEAT_COLOURS[mat.seat - 1] if mat.seat else SHARED_COLOUR


def places(shape: Shape, slots: tuple[Spot, ...], colour: str) -> Drawing:
    """Pale outlines of pieces, overlapping as the pieces will."""
    return tuple(
        Path(box(*outline(shape, slot), 3), tint(colour, _WASH), tint(colour, _GUIDE), _GUIDE_MM)
        for slot in slots
    )


def notches(shape: Shape, slots: tuple[Spot, ...], colour: str, side: int) -> Path:
    """Marks beside a fan where each further card begins, since the card before it hides its outline.

    `side` is -1 for left of the fan or above it, and 1 for the other side.
    """
    marks = ""
    for x, y in slots[1:]:
        if x == slots[0][0]:
            edge, top = x + side * (shape.width_mm / 2 + 0.5), y - shape.height_mm / 2
            marks += polygon(edge, top, edge + side * 2.4, top - 1.5, edge + side * 2.4, top + 1.5)
        else:
            left, edge = x - shape.width_mm / 2, y + side * (shape.height_mm / 2 + 0.5)
            marks += polygon(left, edge, left - 1.5, edge + side * 2.4, left + 1.5, edge + side * 2.4)
    return Path(marks, colour)


def fence(x: float, y: float, width: float, height: float, colour: str) -> Path:
    return stroke(box(x, y, width, height, 6), tint(colour, _GUIDE), _GUIDE_MM)


def seat_badge(mat: Mat, x: float, y: float, radius: float = 10.0) -> Group:
    colour = mat_colour(mat)
    ring = Path(oval(0, 0, 9.4), PAPER, colour, 1.2)
    return Group((ring, numeral(mat.seat or 0, 0, 0, 12, colour, marked=True)), x, y, radius / 10)


def serial(face: Face, x: float, y: float, turned_deg: float = 0.0) -> Group:
    """The piece's id in small print: what to ask for when one is lost."""
    return Group((Label(face.piece, 0, 0, 1.6, 26, "#8d8996", bold=False),), x, y, 1.0, turned_deg)
