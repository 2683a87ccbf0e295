"""Bubble Bomb's chips, bombs and mats. Each colour has a pattern of its own, for colour-blind players."""

from companion.builtin.bubble_bomb.kit.first_layout import BOMB, CHIP
from companion.builtin.bubble_bomb.rules.pieces import COLOURS, SYMBOLS, HouseNumbers
from companion.games.drawing.art import Art, fence, mat_colour, places, seat_badge, serial
from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import INK, PAPER, Drawing, Group, Label, Path, stroke, tint
from companion.games.drawing.outlines import (
    HEART,
    arc,
    around,
    box,
    curve,
    dots,
    line,
    oval,
    polygon,
    star,
    wedge,
)
from companion.games.game import Setup
from companion.table.layout import Mat
from companion.table.pieces import Face, Shows
from companion.user_files.textfile import checked
from companion.wording import say

INKS = {
    "pink": "#ff6fb5",
    "blue": "#1583e6",
    "green": "#1fa349",
    "yellow": "#ffd60a",
    "orange": "#ff7a14",
    "purple": "#7d3cc8",
    "black": "#2b2b30",
}
# Each is at least 18 mm across, in both directions.
OUTLINES = {
    "triangle": polygon(0, -10, 11, 9, -11, 9),
    "circle": oval(0, 0, 9.8),
    "square": box(-9, -9, 18, 18),
    "star": star(0, 1, 11.3),
    "heart": HEART,
    "moon": "M3 -10C-14 -12 -14 11 1.5 10C5.5 9.7 8.5 7 9.6 3.8C0 7.5 -5 -4 3 -10Z",
    "cross": "M-3.6 -10L3.6 -10L3.6 -3.6L10 -3.6L10 3.6L3.6 3.6L3.6 10L-3.6 10L-3.6 3.6L-10 3.6L-10 -3.6"
    "L-3.6 -3.6Z",
}
_STEPS = range(-3, 4)
_WAVE = "M-18 0C-15 -3.5 -12 3.5 -9 0C-6 -3.5 -3 3.5 0 0C3 -3.5 6 3.5 9 0C12 -3.5 15 3.5 18 0"


def pattern(colour: str) -> Drawing:
    """It covers 36 x 32 mm around the origin."""
    ink = "#e8b800" if colour == "yellow" else INKS[colour]
    patterns: dict[str, Drawing] = {
        "pink": (stroke(dots((6 * i + j % 2 * 3, 5 * j) for i in _STEPS for j in _STEPS), ink, 3.1),),
        "blue": tuple(Group((stroke(_WAVE, ink, 1.3),), 0, 4.4 * j) for j in _STEPS),
        "green": (stroke("".join(line(6 * i - 16, 16, 6 * i + 16, -16) for i in range(-5, 6)), ink, 1.5),),
        "yellow": (
            Path(
                "".join(
                    polygon(0, 0, *around(0, 0, 24, angle - 6), *around(0, 0, 24, angle + 6))
                    for angle in range(0, 360, 30)
                ),
                ink,
            ),
        ),
        "orange": (
            Path(
                "".join(box(5 * i - 2.5, 5 * j - 2.5, 5, 5) for i in _STEPS for j in _STEPS if (i + j) % 2),
                tint(ink, 0.85),
            ),
        ),
        "purple": (
            stroke(
                "".join(line(4 * i, -16, 4 * i, 16) + line(-18, 4 * i, 18, 4 * i) for i in range(-4, 5)),
                ink,
                0.7,
            ),
        ),
        "black": (stroke("".join(oval(0, 0, 3.2 * ring) for ring in range(1, 7)), ink, 0.8),),
    }
    return patterns[colour]


def _symbol(symbol: str, fill: str, x: float = 0, y: float = 0, scale: float = 1) -> Group:
    outline = OUTLINES[symbol]
    return Group((Path(outline, PAPER, PAPER, 3.6), Path(outline, fill, INK, 0.8)), x, y, scale)


def _chip(colour: str, symbol: str) -> Group:
    ink = INKS[colour]
    window = box(-17, -13, 34, 26, 6)
    ground = Path(window, tint(ink, 0.06 if colour == "black" else 0.16))
    marks = (ground, Group(pattern(colour), clip=window), stroke(window, ink, 0.9), _symbol(symbol, ink))
    return Group(marks, 0, -15.1)


def charge(shows: Shows) -> Drawing:
    """What a bomb asks for, within a circle of 14 mm."""
    if "colour" in shows:
        colour = str(shows["colour"])
        # No figure at all: any would be taken for a symbol.
        return Path(oval(0, 0, 14), tint(INKS[colour], 0.5)), *pattern(colour)
    if "symbol" in shows:
        return (_symbol(str(shows["symbol"]), "#c4c1ce", 0, -1 if shows["symbol"] == "triangle" else 0),)
    turn = 360 / len(COLOURS)
    if shows["each"] == "colour":
        return tuple(
            Path(wedge(0, 0, 14, n * turn, (n + 1) * turn), INKS[colour], PAPER, 0.8)
            for n, colour in enumerate(COLOURS)
        )
    fills = [INKS[colour] if shows["each"] == "both" else INK for colour in COLOURS]
    spots = [*(around(0, 0, 8.9, 60 * n) for n in range(6)), (0.0, 0.0)]
    return tuple(
        Group((Path(OUTLINES[symbol], fill, INK, 0.9),), *spot, 0.36)
        for symbol, fill, spot in zip(SYMBOLS, fills, spots, strict=True)
    )


def lit_bomb(inside: Drawing, x: float, y: float, scale: float = 1) -> Group:
    shell = oval(0, 0, 14)
    marks = (
        stroke(curve(4.5, -16, 6, -19, 9, -19.4, 11, -18.4), INK, 0.9),
        Path(star(11.4, -18.4, 3.5, 7), INKS["yellow"], INKS["orange"], 0.5),
        Group((Path(box(-3, -16.8, 6, 4, 0.8), INK),), turned_deg=15),
        Path(shell, PAPER),
        Group(inside, clip=shell),
        stroke(shell, INK, 1.3),
    )
    return Group(marks, x, y, scale)


def _face(setup: Setup, face: Face) -> Drawing:
    if face.kind == "chip":
        return _chip(str(face.shows["colour"]), str(face.shows["symbol"])), serial(face, 17, 14, 270)
    marks: Drawing = (lit_bomb(charge(face.shows), -15.3, 3.6), serial(face, 15.5, 19))
    if face.shows.get("each") == "both":
        points = checked(setup.data, HouseNumbers, setup.game).bubble_bomb_points
        marks += (
            Path(star(-24.5, -14, 6, 10, 0.78), INKS["yellow"], INK, 0.4),
            numeral(points, -24.5, -14, 5.5, INK),
            Label(say("bubble-bomb.title"), 15.5, -16.2, 3.4, 28),
        )
    return marks


def bubbles(x: float, y: float, turned_deg: float = 0) -> Group:
    spots = ((0, 0, 7), (-11, 5, 4), (11, -5, 4.6), (19, 3, 2.6), (-17, -3, 2.2), (9, 7, 1.8))
    marks = (
        mark
        for (across, down, radius), colour in zip(spots, COLOURS, strict=False)
        for mark in (
            Path(oval(across, down, radius), tint(INKS[colour], 0.14), INKS[colour], 0.5),
            stroke(arc(across, down, radius * 0.68, 290, 345), INKS[colour], 0.5),
        )
    )
    return Group(tuple(marks), x, y, 1, turned_deg)


def _mat(mat: Mat) -> Drawing:
    colour = mat_colour(mat)
    zone = mat.zones[0]
    kind = zone.name.rpartition(".")[2]
    if kind == "chips":
        return (
            fence(36, 38, 194, 154, colour),
            *places(CHIP, zone.slots, colour),
            seat_badge(mat, 56, 19, 12),
            Label(say("bubble-bomb.kit.mat.chips"), 74, 23, 10, 105, colour, "left"),
            *(bubbles(*place) for place in ((205, 19, 0), (17, 98, 90), (249, 98, 270))),
        )
    if kind == "points":
        x, y = zone.slots[-1]
        return (
            *places(CHIP, zone.slots[:-1], colour),
            *places(BOMB, zone.slots[-1:], colour),
            Label(say("bubble-bomb.title"), x, y + 29, 5, 60, colour),
            seat_badge(mat, 56, 19, 12),
            Label(say("bubble-bomb.kit.mat.points"), 74, 23, 10, 96, colour, "left"),
            Path(star(219.5, 18, 8), tint(INKS["yellow"], 0.5), colour, 0.6),
        )
    if kind == "centre":
        title = (Label(say("bubble-bomb.kit.mat.centre"), 0, 0, 11, 60, colour), bubbles(0, 15))
        return *places(CHIP, zone.slots, colour), Group(title, 31, 98, 1, 90), Group(title, 235, 98, 1, 270)
    # A face, since a colour or a symbol here would look like one more bomb to match.
    smile = stroke(dots([(-4.5, -3), (4.5, -3)]) + arc(0, 0, 7, 120, 240), INK, 2)
    title = (
        Label(say("bubble-bomb.kit.mat.bombs"), 0, 0, 9, 50, colour),
        lit_bomb((smile,), 36, -2, 0.42),
    )
    return (
        *places(BOMB, zone.slots, colour),
        Group(title, 126, 186),
        Group(title, 140, 11, 1, 180),
        *(bubbles(*place) for place in ((16, 98, 90), (250, 98, 270))),
    )


ART = Art(
    face=_face,
    mat=_mat,
    cover=(
        bubbles(-14, 0),
        _symbol("star", INKS["pink"], -14, 0, 0.4),
        lit_bomb(charge({"each": "both"}), 22, 2.5, 0.7),
    ),
    tip=say("bubble-bomb.kit.tip"),
)
