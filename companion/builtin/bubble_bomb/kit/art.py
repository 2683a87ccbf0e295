"""Bubble Bomb's discs and mats in the second edition. Each colour has its own pattern, as in the first."""

from dataclasses import replace

from companion.builtin.bubble_bomb.kit import first_art
from companion.builtin.bubble_bomb.kit.first_art import INKS, OUTLINES, bubbles, lit_bomb
from companion.builtin.bubble_bomb.kit.layout import POINT_STACKS
from companion.builtin.bubble_bomb.rules.pieces import COLOURS, SYMBOLS, HouseNumbers
from companion.games.drawing.art import mat_colour
from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import INK, PAPER, Drawing, Group, Label, Path, stroke, tint
from companion.games.drawing.outlines import arc, box, dots, line, oval, rays, star, wedge
from companion.games.drawing.parts import BLED_DISC, board, disc_id, place, plates, seat_medal
from companion.games.game import Setup
from companion.games.mats import DISC
from companion.table.layout import Mat, Spot
from companion.table.pieces import Face, Shows
from companion.user_files.textfile import checked
from companion.wording import say

_WATER, _DEEP, _FLAME = "#e2f5fb", "#1479a8", "#fff3d6"
_STEPS = range(-5, 6)
_WAVE = "M-30 0" + "".join(f"C{x + 3} -3.5 {x + 7} 3.5 {x + 10} 0" for x in range(-30, 30, 10))
_DOME = wedge(0, 0, 22.6, -90, 90)
_SMILE = (
    Path(oval(0, 0, 14), INK),
    stroke(dots([(-4.5, -3), (4.5, -3)]) + arc(0, 0, 7, 120, 240), PAPER, 2.4),
)


def _ground(colour: str) -> Drawing:
    """The colour and its pattern, over 56 mm square."""
    ink = INKS[colour]
    light = "#fff3a6" if colour == "yellow" else tint(ink, 0.66)
    patterns: dict[str, Drawing] = {
        "pink": (
            stroke(dots((6 * i + j % 2 * 3, 5.2 * j) for i in _STEPS for j in _STEPS), tint(ink, 0.5), 3),
        ),
        "blue": tuple(Group((stroke(_WAVE, light, 1.4),), 0, 5.2 * j) for j in _STEPS),
        "green": (stroke("".join(line(7 * i - 28, 28, 7 * i + 28, -28) for i in range(-7, 8)), light, 1.7),),
        "yellow": (Path(rays(0, 0, 40, 14), light),),
        "orange": (
            Path(
                "".join(box(6 * i - 3, 6 * j - 3, 6, 6) for i in _STEPS for j in _STEPS if (i + j) % 2), light
            ),
        ),
        "purple": (
            stroke(
                "".join(line(5 * i, -28, 5 * i, 28) + line(-28, 5 * i, 28, 5 * i) for i in _STEPS), light, 0.8
            ),
        ),
        "black": (stroke("".join(oval(0, 0, 4 * ring) for ring in range(1, 9)), light, 0.9),),
    }
    return Path(BLED_DISC, ink), Group(patterns[colour], clip=BLED_DISC)


def _symbol(symbol: str, fill: str, x: float, y: float, scale: float) -> Group:
    return Group((Path(OUTLINES[symbol], fill, INK, 0.9),), x, y, scale)


def _chip(face: Face, *, tagged: bool) -> Drawing:
    colour, symbol = str(face.shows["colour"]), str(face.shows["symbol"])
    if not tagged:
        return *_ground(colour), _symbol(symbol, PAPER, 0, -2 if symbol == "triangle" else 0, 1.55)
    return (
        *_ground(colour),
        plates(DISC),
        _symbol(symbol, PAPER, 0, -11.2, 1.04),
        disc_id(face),
    )


def _charge(shows: Shows) -> Drawing:
    """What a bomb asks for, in the upper half of its disc."""
    if "colour" in shows:
        # No figure at all: any would be taken for a symbol.
        return _ground(str(shows["colour"]))
    if "symbol" in shows:
        return (_symbol(str(shows["symbol"]), "#8d8a99", 0, -10.8, 0.92),)
    turn = 180 / len(COLOURS)
    if shows["each"] == "colour":
        return tuple(
            Path(wedge(0, 0, 24, n * turn - 90, (n + 1) * turn - 90), INKS[colour], PAPER, 0.6)
            for n, colour in enumerate(COLOURS)
        )
    fills = [INKS[colour] if shows["each"] == "both" else "#8d8a99" for colour in COLOURS]
    spots = [*((x, -14.4) for x in (-9.6, 0, 9.6)), *((x, -5.2) for x in (-15, -5, 5, 15))]
    return tuple(
        _symbol(symbol, fill, *spot, 0.39) for symbol, fill, spot in zip(SYMBOLS, fills, spots, strict=True)
    )


def _bomb(setup: Setup, face: Face, *, tagged: bool) -> Drawing:
    """A dark shell with a window. Little lit bombs tell it from a black chip."""
    marks: Drawing = (
        Path(BLED_DISC, INK),
        Path(oval(0, 0, 22.6), "#d9d7e0"),
        Group((Path(rays(0, 0, 24, 18), "#f1f0f5"),), clip=oval(0, 0, 22.6)),
        Path(_DOME, PAPER),
        Group(_charge(face.shows), clip=_DOME),
        stroke(line(-23, 0, 23, 0), INK, 1),
    )
    worth: Drawing = ()
    if face.shows.get("each") == "both":
        points = checked(setup.data, HouseNumbers, setup.game).bubble_bomb_points
        worth = Path(star(0, 0, 5.4, 10, 0.8), INKS["yellow"], INK, 0.4), numeral(points, 0, 0, 5.5, INK)
    if not tagged:
        return *marks, lit_bomb(_SMILE, 0, 13, 0.56), Group(worth, 14.5, 7)
    right = Group(worth, 16, 6.2) if worth else lit_bomb(_SMILE, 15.7, 7.8, 0.3)
    serial = Label(face.id, -13.6, 13.8, 1.6, 6.4)
    return *marks, plates(DISC), lit_bomb(_SMILE, -16, 7.8, 0.3), right, serial


def _face(setup: Setup, face: Face, *, tagged: bool = True) -> Drawing:
    return _chip(face, tagged=tagged) if face.kind == "chip" else _bomb(setup, face, tagged=tagged)


def bubble(slot: Spot, colour: str) -> Drawing:
    shine = arc(*slot, 20, 295, 335) + arc(*slot, 20, 343, 345)
    return place(DISC, slot, colour), stroke(shine, tint(colour, 0.3), 2)


def _seat_mat(mat: Mat) -> Drawing:
    colour = mat_colour(mat)
    chips, points = mat.zones
    x, y = points.slots[-1]
    stacks = points.slots[:POINT_STACKS]
    return board(
        mat,
        _WATER,
        colour,
        *(mark for slot in chips.slots for mark in bubble(slot, colour)),
        Label(say("bubble-bomb.kit.mat.chips"), 133, 121, 7, 120, colour),
        Path(box(23, 139, 220, 55.5, 14), _FLAME, tint(INKS["orange"], 0.6), 0.6),
        *(place(DISC, slot, INKS["orange"]) for slot in points.slots[POINT_STACKS * 2 :]),
        *(
            Path(star(across, down - 9, 10), tint(INKS["yellow"], 0.45), tint(INKS["orange"], 0.6), 0.5)
            for across, down in stacks
        ),
        Label(say("bubble-bomb.kit.mat.points"), 106, 136, 5, 120, "#c25a00"),
        lit_bomb((Path(oval(0, 0, 14), tint(INK, 0.1)),), x, y - 7, 0.6),
        Label(say("bubble-bomb.title"), x, 136, 5, 56, "#c25a00"),
        seat_medal(mat.seat or 0, colour, 34, 120, 11),
        Group((bubbles(0, 0),), 236, 118, 0.95),
        Group((bubbles(0, 0, 90),), 10, 62, 0.75),
        Group((bubbles(0, 0, 270),), 256, 62, 0.75),
    )


def _mat(mat: Mat) -> Drawing:
    if mat.seat:
        return _seat_mat(mat)
    (zone,) = mat.zones
    if zone.name == "centre":
        ground, colour = _WATER, _DEEP
        title: Drawing = (
            Label(say("bubble-bomb.kit.mat.centre"), 0, 0, 11, 56, colour),
            bubbles(-52, -3),
            bubbles(50, -3),
        )
        slots = tuple(mark for slot in zone.slots for mark in bubble(slot, colour))
    else:
        ground, colour = _FLAME, "#c25a00"
        lit = (lit_bomb(_SMILE, x, -2, 0.6) for x in (-48, 48))
        title = (Label(say("bubble-bomb.kit.mat.bombs"), 0, 0, 11, 56, colour), *lit)
        bursts = (
            Path(star(*slot, 30.5, 14, 0.86), tint(INKS["yellow"], 0.4), tint(colour, 0.4), 0.4)
            for slot in zone.slots
        )
        slots = (*bursts, *(place(DISC, slot, colour) for slot in zone.slots))
    sides = Group(title, 22, 98, 1, 90), Group(title, 244, 98, 1, 270)
    return board(mat, ground, colour, *slots, *sides)


ART = replace(
    first_art.ART,
    face=_face,
    picture=lambda setup, face: _face(setup, face, tagged=False),
    mat=_mat,
    colour=_DEEP,
)
