"""The eighteen beans. Each has its own figure and belongings, so that colour is never the only cue.

A portrait is 100 units square, around the origin.
"""

from typing import NamedTuple

from companion.games.drawing.marks import INK, PAPER, Drawing, Group, Path, stroke
from companion.games.drawing.outlines import HEART, arc, blob, box, curve, dots, line, oval, polygon, star

_PEN = 2.2
_RED, _GOLD, _LEAF, _SKY, _ROSE = "#e8453c", "#ffd23f", "#58b647", "#58b4ee", "#ff9d9d"

KIDNEY = blob(2, -36, 20, -28, 26, -4, 22, 22, 4, 35, -16, 31, -23, 16, -19, -2, -20, -22)
_SLIM = blob(3, -34, 17, -27, 21, -4, 18, 21, 3, 33, -13, 29, -18, 15, -15, -2, -15, -22)


class Portrait(NamedTuple):
    colour: str
    drawing: Drawing


def _solid(outline: str, colour: str) -> Path:
    return Path(outline, colour, INK, _PEN)


def _pen(outline: str, width: float = _PEN) -> Path:
    return stroke(outline, INK, width)


def _eyes(x: float, y: float, apart: float = 8, look: float = 0) -> Drawing:
    both = [(x - apart, y), (x + apart, y)]
    pupils = dots((across + look, down + 0.5) for across, down in both)
    return _pen(dots(both), 14), stroke(dots(both), PAPER, 11), _pen(pupils, 5.6)


def _shut_eyes(x: float, y: float, apart: float = 9) -> Path:
    return _pen("".join(curve(at - 4, y + 2, at, y - 2, at + 4, y + 2) for at in (x - apart, x + apart)), 2.6)


def _grin(x: float, y: float, half: float) -> str:
    return arc(x, y - half * 0.7, half * 1.22, 125, 235)


def _smile(x: float, y: float, half: float = 7) -> Path:
    return _pen(_grin(x, y, half))


def _laugh(x: float, y: float, scale: float = 1) -> Group:
    mouth = Path("M-8 0L8 0C8 12 -8 12 -8 0Z", INK, INK, 1.5)
    return Group((mouth, stroke(line(-2, 6.5, 2, 6.5), _ROSE, 4)), x, y, scale)


def _cheeks(x: float, y: float, apart: float = 14) -> Path:
    return stroke(dots([(x - apart, y), (x + apart, y)]), _ROSE, 7)


def _legs(top: float = 30, apart: float = 8) -> Drawing:
    shins = line(-apart, top, -apart, 45) + line(apart, top, apart, 45)
    return _pen(shins, 2.8), _pen(line(-apart - 6, 46, -apart, 46) + line(apart, 46, apart + 6, 46), 5.5)


def _arm(*numbers: float) -> Group:
    return Group((_pen(curve(*numbers), 2.8), _pen(dots([(numbers[-2], numbers[-1])]), 6)))


def _whiffs(*xs: float, colour: str, top: float = -44) -> Drawing:
    whiff = stroke("M0 0C-9 7 9 13 0 20C-4 23 -3 26 -1 28", colour, 3.2)
    return tuple(Group((whiff,), x, top + index % 2 * 8) for index, x in enumerate(xs))


def _mean(colour: str) -> Drawing:
    return (
        *_legs(),
        _arm(-20, 4, -35, 10, -24, 20),
        _arm(24, 6, 37, 2, 40, -10),
        _solid(polygon(-17, -26, -21, -46, -4, -35) + polygon(9, -35, 25, -45, 21, -25), _GOLD),
        _solid(KIDNEY, colour),
        _solid(blob(-20, -19, 2, -19, 24, -20, 24, -3, 10, -1, 2, -5, -7, -1, -19, -4), INK),
        *_eyes(2, -10, 9, 2),
        _pen(line(-14, -19, -1, -13) + line(18, -19, 5, -13), 4.5),
        _solid("M-11 8C-2 12 8 11 17 5C14 22 -6 23 -11 8Z", PAPER),
        _pen(line(-2, 11, -2, 18) + line(7, 10, 7, 17), 1.4),
    )


def _sour(colour: str) -> Drawing:
    return (
        *_legs(),
        _arm(-27, 4, -38, 0, -41, -11),
        _arm(27, 4, 38, 0, 41, -11),
        _solid("M1 -37C6 -51 22 -50 29 -44C22 -34 9 -33 1 -37Z", _LEAF),
        _solid(
            blob(
                0,
                -40,
                8,
                -32,
                24,
                -20,
                29,
                2,
                22,
                23,
                8,
                32,
                0,
                37,
                -8,
                32,
                -22,
                23,
                -29,
                2,
                -24,
                -20,
                -8,
                -32,
            ),
            colour,
        ),
        _pen(line(-18, -14, -7, -8, -18, -3) + line(18, -14, 7, -8, 18, -3), 3),
        _solid("M-4 11L-4 19C-4 26 7 26 7 19L7 11Z", "#ff7c8e"),
        _pen(curve(-13, 12, -7, 8, 0, 12, 7, 8, 13, 12), 2.8),
    )


def _broad(colour: str) -> Drawing:
    body = blob(0, -24, 20, -29, 38, -16, 42, 10, 28, 32, 0, 37, -28, 32, -42, 10, -38, -16, -20, -29)
    trousers = (
        _solid(box(-50, 17, 100, 30), "#4f8fdc"),
        _solid(box(-50, 15, 100, 7), "#8a5a34"),
    )
    return (
        *_legs(apart=14),
        _arm(-38, 0, -46, -6, -46, -19),
        _arm(38, 0, 46, -6, 46, -19),
        Path(body, colour),
        Group(trousers, clip=body),
        _pen(body),
        _solid(box(-6, 13.5, 12, 10, 2), _GOLD),
        _pen(curve(0, -24, -2, -33, -9, -37) + curve(0, -24, 4, -35, 11, -38)),
        *_eyes(0, -13, 9),
        _cheeks(0, -1, 21),
        _laugh(0, -1, 1.15),
    )


def _stink(colour: str) -> Drawing:
    jaws = polygon(-3, -7, 9, -5, 27, -10, 28, -5, 10, 0, -3, -3) + polygon(
        -3, 7, 9, 5, 27, 10, 28, 5, 10, 0, -3, 3
    )
    peg = (Path(jaws, "#ffe08a", INK, 1.6), Path(oval(10, 0, 2.6), PAPER, INK, 1.6))
    return (
        *_whiffs(-42, -31, 33, 44, colour="#6da52c"),
        *_legs(),
        _arm(-20, 8, -32, 12, -38, 4),
        _solid(KIDNEY, colour),
        *_eyes(2, -14, 8, -1.5),
        _solid(oval(2, 1, 6, 5.5), "#e5b98a"),
        Group(peg, 4, 2, 1.2, 14),
        _pen(curve(-8, 18, -3, 15, 2, 19, 7, 16, 12, 18)),
        _pen(curve(0, -36, -3, -42, -8, -44) + curve(3, -36, 4, -43, 9, -46)),
    )


def _jumping(colour: str) -> Drawing:
    bean = (
        _arm(-24, 4, -38, -4, -44, -20),
        _arm(24, 4, 39, -4, 45, -20),
        _solid(blob(0, -30, 22, -21, 28, 2, 19, 24, 0, 30, -20, 24, -27, 2, -21, -21), colour),
        *_eyes(0, -8, 9),
        _laugh(0, 6, 1.2),
    )
    return (
        _pen(line(2, 4, -11, 16, 12, 22, -13, 29, 10, 35, -13, 41, 0, 46), 3),
        _pen(line(-14, 47, 14, 47), 4),
        stroke(curve(-30, 18, -33, 28, -30, 38) + curve(29, 18, 32, 28, 29, 38), colour, 3),
        Group(bean, 2, -21, 0.88, 8),
    )


def _coffee(colour: str) -> Drawing:
    return (
        *_whiffs(-36, 36, colour="#a89486", top=-40),
        _solid(oval(0, -10, 25, 32), colour),
        _pen(curve(2, -42, -3, -35, 2, -28, 0, -23), 3),
        *_eyes(0, -13, 9),
        stroke(_grin(0, -1, 6), PAPER, 2.4),
        _pen(oval(34, 22, 10, 9), 7.5),
        stroke(oval(34, 22, 10, 9), PAPER, 3.4),
        _solid(oval(0, 44, 38, 4.5), PAPER),
        _solid("M-33 9L33 9C33 34 20 43 10 43L-10 43C-20 43 -33 34 -33 9Z", PAPER),
        stroke(dots([(-19, 21), (0, 21), (19, 21), (-9, 33), (9, 33)]), _RED, 7),
    )


def _jelly(colour: str) -> Drawing:
    bean = (
        *_legs(),
        _arm(22, 8, 32, 12, 38, 5),
        _solid(KIDNEY, colour),
        stroke(curve(-12, -20, -8, -27, -1, -30), PAPER, 3.5),
        stroke(line(-13, 19, -9, 22) + line(11, 24, 15, 20), PAPER, 3),
        stroke(line(-1, 27, 3, 26) + line(17, 11, 19, 14), _GOLD, 3),
        *_eyes(2, -11, 8, 1.5),
        _laugh(2, 2, 0.9),
        _solid(polygon(-13, -33, -30, -34, -20, -20) + polygon(-13, -33, -13, -49, 1, -39), _SKY),
    )
    return (
        Group(bean, -9, 0),
        _pen(line(28, 16, 33, -14), 2.8),
        _solid(oval(34, -23, 13), PAPER),
        stroke(curve(34, -23, 37, -25, 37, -19, 30, -19, 29, -28, 38, -31, 43, -22), _RED, 3),
    )


def _runner(colour: str) -> Drawing:
    bean = (
        _solid(_SLIM, colour),
        _solid(polygon(-15, -25, 18, -26, 20, -18, -16, -17) + polygon(-16, -21, -31, -25, -28, -14), PAPER),
        *_eyes(4, -7, 7, 2),
        _laugh(5, 6, 0.8),
    )
    return (
        stroke(line(-47, -14, -28, -14) + line(-43, -3, -31, -3) + line(-48, 8, -36, 8), colour, 3),
        _pen(line(2, 18, 20, 29, 19, 43) + line(-4, 18, -13, 36, -30, 30), 3),
        _solid(box(14, 40, 20, 8, 4) + box(-38, 26, 8, 19, 4), _GOLD),
        _arm(22, 0, 34, 6, 43, -5),
        _arm(-8, -4, -22, 0, -22, 12),
        Group(bean, 7, -11, 1, 18),
    )


def _snow(_colour: str) -> Drawing:
    flake = stroke(line(0, -8, 0, 8) + line(-7, -4, 7, 4) + line(-7, 4, 7, -4), "#2f9be0", 2.4)
    return (
        *(Group((flake,), x, y) for x, y in ((-38, -28), (39, -18), (-39, 24))),
        _solid(blob(0, -26, 19, -17, 22, 6, 28, 28, 16, 45, -14, 45, -26, 28, -19, 6, -18, -17), PAPER),
        _solid("M-20 -21C-18 -46 20 -46 21 -21Z", "#2f9be0"),
        _solid(box(-22, -25, 45, 8, 4) + oval(1, -44, 5), PAPER),
        _pen(dots([(-7, -8), (9, -8), (-2, 28), (-2, 37)]), 5),
        _solid(polygon(0, -4, 17, 1, 0, 2), "#ff8a2a"),
        _smile(0, 5, 5),
        _solid(polygon(10, 17, 20, 15, 27, 36, 16, 38), _RED),
        _solid(box(-23, 12, 48, 9, 4), _RED),
    )


def _magic(colour: str) -> Drawing:
    return (
        *_legs(),
        _arm(18, 16, 29, 18, 35, 10),
        _pen(line(33, 16, 39, -12), 2.8),
        _solid(star(39, -19, 10), _GOLD),
        Path(star(-37, -22, 8, 4, 0.35) + star(-36, 18, 6, 4, 0.35), "#f0a800"),
        Group((_solid(KIDNEY, colour),), -2, 8, 0.86),
        _solid("M-19 -14C-12 -28 -8 -44 16 -49C9 -40 14 -28 19 -14Z", "#3c44a8"),
        _solid(oval(0, -13, 28, 4.5), "#3c44a8"),
        Path(star(1, -28, 7), _GOLD),
        *_eyes(0, 2, 8, 1.5),
        _smile(0, 16),
    )


def _blue(colour: str) -> Drawing:
    shirt = (
        Path(box(-30, 14, 60, 30), PAPER),
        stroke(line(-30, 19, 30, 19) + line(-30, 28, 30, 28), INK, 3.5),
    )
    return (
        _arm(-19, 6, -32, 10, -36, 20),
        _arm(24, 4, 38, -8, 27, -21),
        Path(KIDNEY, colour),
        Group(shirt, clip=KIDNEY),
        _pen(KIDNEY),
        _solid(polygon(-15, -31, 1, -49, 18, -31), PAPER),
        _solid(polygon(-28, -37, 1, -33, 31, -37, 21, -25, -18, -25), PAPER),
        *_eyes(2, -12),
        _smile(2, 2),
        stroke(
            "M-44 42C-37 50 -29 50 -22 42C-15 50 -7 50 0 42C7 50 15 50 22 42C29 50 37 50 44 42", colour, 3.6
        ),
    )


def _chili(colour: str) -> Drawing:
    return (
        _solid(
            "M10 2C20 -2 22 -14 32 -20C31 -13 37 -12 46 -16C44 -8 41 -6 48 -2C40 12 22 12 10 2Z", "#ff9a2e"
        ),
        Path("M16 2C24 0 28 -6 38 -5C35 6 24 7 16 2Z", _GOLD),
        _solid(
            "M-14 -34C8 -36 14 -16 11 4C9 24 12 36 26 45C-14 50 -34 22 -35 -8C-36 -24 -28 -33 -14 -34Z",
            colour,
        ),
        stroke(curve(-14, -34, -13, -43, -5, -47), "#2f8a3a", 5),
        _solid(polygon(-31, -27, -22, -37, -6, -38, 5, -28, -6, -30, -13, -24, -20, -30), _LEAF),
        *_eyes(-12, -12, 8, 2),
        _pen(oval(-3, 5, 3, 2), 6),
    )


def _piggy(colour: str) -> Drawing:
    return (
        *_whiffs(-42, 42, colour="#6da52c", top=-34),
        _solid(polygon(-25, -14, -29, -38, -8, -27) + polygon(25, -14, 29, -38, 8, -27), "#e58f8a"),
        _solid(blob(0, -29, 22, -21, 30, 6, 24, 34, 0, 42, -24, 34, -30, 6, -22, -21), colour),
        _solid(blob(-44, 41, -28, 33, -12, 36, 6, 32, 26, 34, 44, 41, 24, 47, -22, 47), "#8a6238"),
        stroke(dots([(-20, 22), (19, 20), (13, -21)]), "#8a6238", 6),
        *_eyes(0, -11, 10),
        _solid(oval(0, 5, 12, 8), "#e58f8a"),
        _pen(dots([(-4, 5), (4, 5)]), 4),
        _smile(0, 19),
    )


def _green(colour: str) -> Drawing:
    return (
        stroke(curve(6, -42, 16, -47, 27, -42, 26, -33, 19, -35), "#2f8a3a", 3),
        _arm(-14, 4, -28, -2, -34, -16),
        _arm(6, 6, 22, 10, 33, 1),
        _solid(
            "M7 -44C18 -26 10 -8 10 8C10 24 16 36 28 47C-6 46 -19 22 -19 -4C-19 -24 -10 -40 7 -44Z", colour
        ),
        _solid(oval(-3, 15, 5) + oval(2, 28, 4.5), "#c6ee8a"),
        *_eyes(-3, -18, 6.5),
        _smile(-4, -4, 6),
    )


def _soy(colour: str) -> Drawing:
    book = (
        _solid(polygon(-16, -12, 0, -8, 16, -12, 16, 9, 0, 13, -16, 9), _RED),
        _pen(line(0, -8, 0, 13)),
        stroke(line(5, -2, 11, -3.5) + line(5, 4, 11, 2.5), PAPER, 2),
    )
    return (
        *_legs(apart=10),
        _pen(line(-3, -20, -3, -34), 2.8),
        _solid(
            "M-3 -33C-6 -46 -18 -48 -25 -44C-21 -33 -11 -30 -3 -33C0 -46 12 -48 19 -44C15 -33 5 -30 -3 -33Z",
            _LEAF,
        ),
        _solid(oval(-3, 7, 30, 29), colour),
        Path(oval(-15, 1, 9.5) + oval(9, 1, 9.5), PAPER, INK, 3),
        _pen(line(-5, 0, -1, 0), 3),
        _pen(dots([(-14, 1), (8, 1)]), 5.5),
        _smile(-3, 17, 6),
        Group(book, 29, 22, 1, -14),
        _pen(dots([(13, 29)]), 6),
    )


def _black_eyed(_colour: str) -> Drawing:
    return (
        *_legs(),
        _arm(-20, 8, -33, 12, -26, 22),
        _arm(24, 6, 34, 10, 39, 4),
        _pen(line(39, 10, 39, -44), 2.4),
        Path(polygon(39, -44, 16, -39, 39, -28), INK),
        _solid(KIDNEY, "#fbf3df"),
        Path(blob(-8, -25, 2, -17, 1, -2, -10, 4, -19, -3, -19, -18), INK),
        stroke(dots([(-8, -11)]), PAPER, 11),
        _pen(dots([(-7, -11), (13, -11)]), 5.6),
        _cheeks(17, 1, 0),
        _laugh(4, 9),
    )


def _red(colour: str) -> Drawing:
    heart = (Path(HEART, "#ff6f91", INK, 1.8),)
    return (
        *_legs(),
        Group(heart, 38, -22, 1.05, 15),
        Group(heart, -36, -12, 0.85, -15),
        _solid(KIDNEY, colour),
        _solid(polygon(-11, -31, -15, -47, -5, -40, 2, -49, 9, -40, 19, -46, 15, -30), _GOLD),
        *_eyes(2, -13),
        _cheeks(3, 1),
        stroke(_grin(3, 4, 7), PAPER, 2.6),
    )


def _garden(colour: str) -> Drawing:
    petals = dots([(38, -13), (45, -8), (42, 0), (34, 0), (31, -8)])
    return (
        stroke(curve(20, 20, 33, 12, 38, -4), "#2f8a3a", 3),
        stroke(petals, "#ff6fb5", 9),
        stroke(dots([(38, -6)]), _GOLD, 7),
        _arm(-18, 8, -32, 4, -38, -7),
        _solid(oval(0, -2, 21, 30), colour),
        _solid(oval(0, -25, 33, 6), "#f6d77a"),
        _solid("M-16 -27C-16 -50 16 -50 16 -27Z", "#f6d77a"),
        stroke(line(-13, -30, 13, -30), _RED, 4),
        _shut_eyes(0, -9, 8),
        _cheeks(0, 0, 13),
        _smile(0, 2, 6),
        _solid(polygon(-22, 24, 22, 24, 17, 48, -17, 48), "#dd7a45"),
        _solid(box(-26, 17, 52, 9, 2), "#dd7a45"),
    )


PORTRAITS = {
    bean: Portrait(colour, draw(colour))
    for bean, colour, draw in (
        ("mean", "#9a62d6", _mean),
        ("sour", "#f7d61e", _sour),
        ("broad", "#6cc24f", _broad),
        ("stink", "#b5834d", _stink),
        ("jumping", "#ff9424", _jumping),
        ("coffee", "#7d4e33", _coffee),
        ("jelly", "#ff7fc0", _jelly),
        ("runner", "#ec4a3f", _runner),
        ("snow", "#58b4ee", _snow),
        ("magic", "#25bdb0", _magic),
        ("classic-blue", "#3f8fe8", _blue),
        ("classic-chili", "#f4552b", _chili),
        ("classic-stink", "#e8b49a", _piggy),
        ("classic-green", "#4db848", _green),
        ("classic-soy", "#d9cd7a", _soy),
        ("classic-black-eyed", "#77737f", _black_eyed),
        ("classic-red", "#c22a4d", _red),
        ("classic-garden", "#b08be0", _garden),
    )
}
