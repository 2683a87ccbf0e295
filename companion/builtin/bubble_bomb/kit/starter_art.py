"""Bubble Bomb's starter kit: small folded chips, whose patterns tell their colours in black and white."""

from dataclasses import replace

from companion.builtin.bubble_bomb.kit import art
from companion.builtin.bubble_bomb.kit.first_art import INKS, OUTLINES, bubbles, charge, lit_bomb, pattern
from companion.builtin.bubble_bomb.kit.layout import SMALL_CHIP
from companion.games.drawing.digits import numeral
from companion.games.drawing.lean import with_hairlines
from companion.games.drawing.marks import GREY, INK, PAPER, Drawing, Group, Label, Path, stroke, tint
from companion.games.drawing.outlines import box, star
from companion.games.drawing.parts import board, place
from companion.games.game import Setup
from companion.table.layout import Mat
from companion.table.pieces import Face
from companion.wording import say

_WINDOW = box(-12.8, -20.8, 25.6, 21.4, 3)
_EMBER = "#c25a00"
# A bomb leans, so that its fuse has room in a corner.
_LEAN_DEG = 32


def _chip(colour: str, symbol: str) -> Drawing:
    figure = Path(OUTLINES[symbol], PAPER, PAPER, 6.5), Path(OUTLINES[symbol], PAPER, INK, 1.4)
    return (
        Group((Group(pattern(colour), 0, -10.1, 0.72),), clip=_WINDOW),
        stroke(_WINDOW, INKS[colour], 0.3),
        Group(figure, 0, -10.1, 0.66),
    )


def _bomb(setup: Setup, face: Face) -> Drawing:
    # A colour is the chips' own pattern on white, which is all that tells it in black and white.
    asks = pattern(str(face.shows["colour"])) if "colour" in face.shows else charge(face.shows)
    upright = Group(asks, turned_deg=-_LEAN_DEG)
    bomb = Group((lit_bomb((upright,), 0, 0, 0.7),), -2.6, -9.4, 1, _LEAN_DEG)
    if face.shows.get("each") != "both":
        return (bomb,)
    worth = numeral(setup.data["bubble-bomb-points"], 10.2, -2.6, 4, INK)
    return bomb, Path(star(10.2, -2.6, 3.4, 10, 0.8), INKS["yellow"], INK, 0.3), worth


def _face(setup: Setup, face: Face) -> Drawing:
    serial = Group((Label(face.id, 0, 0, 1.7, 14, GREY, bold=False),), 12.2, 12, 1, 270)
    if face.kind == "bomb":
        return *_bomb(setup, face), serial
    return *_chip(str(face.shows["colour"]), str(face.shows["symbol"])), serial


def _middle(mat: Mat) -> Drawing:
    centre, bombs = mat.zones
    colour = art.ART.colour
    return board(
        mat,
        PAPER,
        colour,
        *(mark for slot in centre.slots for mark in art.bubble(slot, colour)),
        Group((Label(say("bubble-bomb.kit.mat.centre"), 0, 0, 9, 50, colour),), 9, 98, 1, 90),
        Group((bubbles(0, 0, 90),), 12, 48, 0.75),
        Group((bubbles(0, 0, 270),), 12, 148, 0.75),
        *(Path(star(*slot, 17, 12, 0.72), PAPER, tint(INKS["orange"], 0.45), 0.4) for slot in bombs.slots),
        *(replace(place(SMALL_CHIP, slot, _EMBER), fill=None) for slot in bombs.slots),
        Label(say("bubble-bomb.kit.mat.bombs"), 244, 100, 6, 38, _EMBER),
    )


def _mat(mat: Mat) -> Drawing:
    return with_hairlines(art.ART.mat(mat) if mat.seat else _middle(mat))


ART = replace(art.ART, face=_face, mat=_mat)
