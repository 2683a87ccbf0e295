"""Quanto's starter kit: numbers on white, and one mat for the middle of the table."""

from dataclasses import replace

from companion.builtin.quanto.kit import art
from companion.builtin.quanto.kit.first_art import GOLD, RAINBOW, ink_of, logo, rainbow_arcs
from companion.builtin.quanto.kit.layout import SMALL_TILE
from companion.builtin.quanto.rules.data import TILE_NUMBERS
from companion.games.drawing.digits import numeral
from companion.games.drawing.lean import with_hairlines
from companion.games.drawing.marks import GREY, PAPER, Drawing, Group, Label, Path, shade, stroke, tint
from companion.games.drawing.outlines import star
from companion.games.drawing.parts import CARD_PANEL, board, both_ways, card_id, place
from companion.games.game import Setup
from companion.games.mats import TWO_TAG_CARD
from companion.table.layout import Mat
from companion.table.pieces import Face
from companion.wording import say


def _card(face: Face) -> Drawing:
    if "joker" in face.shows:
        return stroke(CARD_PANEL, shade(GOLD, 0.8), 0.5), *art.joker_ends(), card_id(face, GREY)
    number = int(face.shows["number"])
    ink = ink_of(number)
    sparkles = Path(star(-14, -3.4, 2.6, 4, 0.4) + star(-7, -1.5, 1.6, 4, 0.4), GOLD, ink, 0.2)
    sign = rainbow_arcs(-9.8, 0.6, 8, 1.05) if face.shows["rainbow"] else (sparkles,)
    ends = both_ways(
        numeral(number, -9.6, -18.2, 18.5, ink, marked=True), Group(art.pips(number), 11, -5.7), *sign
    )
    return stroke(CARD_PANEL, ink, 0.3), *ends, card_id(face, GREY)


def _medal(number: int, strength: float = 1.0) -> Drawing:
    """A tile's number, in the half that its tag leaves free."""
    ink = tint(ink_of(number), strength)
    return Path(star(-10, 0, 10.6, 12, 0.86), PAPER, ink, 0.5), numeral(number, -10, 0, 12, ink, marked=True)


def _face(_setup: Setup, face: Face) -> Drawing:
    return _medal(int(face.shows["number"])) if face.kind == "tile" else _card(face)


def _middle(mat: Mat) -> Drawing:
    deck, reveal, display, tiles = mat.zones
    colour, usual, spare = art.ART.colour, display.slots[:4], display.slots[4:]

    def title(key: str, x: float, y: float, width: float = 40) -> Label:
        return Label(say(f"quanto.kit.mat.{key}"), x, y, 4.6, width, colour)

    return board(
        mat,
        PAPER,
        colour,
        place(TWO_TAG_CARD, deck.slots[0], colour),
        title("deck", deck.slots[0][0], 12),
        *(place(TWO_TAG_CARD, slot, tint(ink_of(3), 0.6)) for slot in reveal.slots),
        *(numeral(n, x, y, 12, tint(ink_of(3), 0.25)) for n, (x, y) in enumerate(reveal.slots, 1)),
        Label(say("quanto.kit.mat.reveal"), reveal.slots[1][0], 52, 4, 40, ink_of(3)),
        *(place(TWO_TAG_CARD, slot, RAINBOW[n]) for n, slot in zip((0, 1, 3, 4), usual, strict=True)),
        *(Path(star(*slot, 10), PAPER, RAINBOW[n], 0.5) for n, slot in zip((0, 1, 3, 4), usual, strict=True)),
        *(place(TWO_TAG_CARD, slot, tint(colour, 0.4)) for slot in spare),
        *(art.cloud(x, y, 1.3) for x, y in spare),
        Group((Label(say("quanto.kit.mat.display"), 0, 0, 8, 60, colour),), 252, 98, 1, 90),
        *(place(SMALL_TILE, slot, ink_of(n)) for n, slot in zip(TILE_NUMBERS, tiles.slots, strict=False)),
        *(Group(_medal(n, 0.45), *slot) for n, slot in zip(TILE_NUMBERS, tiles.slots, strict=False)),
        title("tiles", tiles.slots[0][0], 28.5),
        logo(254, 46, 0.75),
        logo(254, 150, 0.75),
    )


def _mat(mat: Mat) -> Drawing:
    return with_hairlines(art.ART.mat(mat) if mat.seat else _middle(mat))


ART = replace(art.ART, face=_face, mat=_mat)
