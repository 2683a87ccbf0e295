"""The art on Bohnanza's mats in the second edition."""

from companion.builtin.bohnanza.kit.first_art import BRASS, GOLD, LEAF, SOIL
from companion.builtin.bohnanza.kit.portraits import KIDNEY, PORTRAITS
from companion.games.drawing.art import mat_colour
from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import PAPER, Drawing, Group, Label, Path, stroke, tint
from companion.games.drawing.outlines import around, arrow, box, curve, dots, line, oval
from companion.games.drawing.parts import board, fan, place, seat_medal
from companion.games.mats import TWO_TAG_CARD
from companion.table.layout import Mat, Zone
from companion.wording import Phrase, say

_GRASS, _EARTH, _STRAW, _RED = "#e3f5cf", "#fbefdc", "#fff6cf", "#e8453c"
_LEAF = "M0 0C1 -4 5 -5.5 8 -4.5C7 -1 3.5 1 0 0Z"
_GARDENERS = ("runner", "snow", "broad", "jumping", "mean")


def _plant(x: float, y: float, grown: int) -> Group:
    """A seed on the first step, and a leaf more on each that follows."""
    height = 3 + 1.9 * grown
    leaf = (Path(_LEAF, "#b5e68c", LEAF, 0.35),)
    leaves = (
        Group(leaf, 0, -height * (n + 2) / (grown + 1), 0.85, -115 if n % 2 else 0) for n in range(grown)
    )
    marks: Drawing = (
        stroke(line(0, 0, 0, -height), tint(LEAF, 0.75), 0.7),
        *leaves,
        Path("M-7 2C-4 -2 4 -2 7 2Z", tint(SOIL, 0.28), tint(SOIL, 0.55), 0.4),
    )
    bloom = [_flower(0, -height - 2, _RED, 0.7)] if grown >= 4 else []
    return Group((*marks, *bloom), x, y)


def _title(text: Phrase, x: float, y: float, colour: str, width: float = 19) -> Label:
    return Label(text, x, y, 4.2, width, colour)


def _field(mat: Mat, zone: Zone) -> Drawing:
    printed = mat.printed(zone)
    title = say("bohnanza.kit.mat.field", number=int(zone.name[-1]))
    (first_x, first_y), (last_x, last_y) = printed[0], printed[-1]
    if first_x == last_x:
        steps = (numeral(n, x - 15, y + 25, 4.5, tint(SOIL, 0.55)) for n, (x, y) in enumerate(printed, 1))
        onwards = stroke(arrow(last_x, last_y - 17, 10, 0, 4), tint(SOIL, 0.55), 1.2)
        return (
            *fan(mat, zone, SOIL, _EARTH),
            *steps,
            _title(title, first_x + 5, first_y + 26.5, SOIL, 28),
            _plant(last_x, last_y + 8, 6),
            onwards,
        )
    return (
        *fan(mat, zone, SOIL, _EARTH),
        _title(title, first_x - 11, first_y - 23, SOIL),
        *(_plant(x - 11, y + 8, min(n, 6)) for n, (x, y) in enumerate(printed)),
        *(numeral(n, x - 11, y + 24, 6, tint(SOIL, 0.4)) for n, (x, y) in enumerate(printed[1:], 2)),
        stroke(arrow(last_x + 6, last_y, 11, 90, 4), tint(SOIL, 0.55), 1.2),
    )


def _row(mat: Mat, zone: Zone, colour: str) -> Drawing:
    (x, y), *others = zone.slots
    bean = (
        Path(KIDNEY, tint(colour, 0.16), tint(colour, 0.5), 3),
        stroke(dots([(-6, -10), (8, -10)]) + curve(-7, 4, 1, 9, 9, 4), tint(colour, 0.6), 4),
    )
    return (
        *fan(mat, zone, colour, tint(colour, 0.07)),
        _title(say("bohnanza.kit.mat.row"), x - 9.4, y - 23, colour, 21),
        stroke(arrow(x - 9.4, y + 8, 17, 0, 5.5), colour, 2),
        Label(say("bohnanza.kit.mat.plant-first"), x - 9.4, y + 26, 3.4, 22, colour),
        *(Group(bean, across - 9.4, down, 0.22, 8 - 16 * (n % 2)) for n, (across, down) in enumerate(others)),
        stroke(arrow(others[-1][0] + 18, y, 11, 270, 4), tint(colour, 0.6), 1.2),
    )


def _coins(x: float, y: float) -> Drawing:
    return tuple(
        Path(oval(x + across, y + 5 - 2.6 * layer, 8, 3.4), tint(GOLD, 0.55), tint(BRASS, 0.7), 0.4)
        for across, layers in ((-7, 5), (7, 3))
        for layer in range(layers)
    )


def _on_the_phone(x: float, y: float) -> Drawing:
    """In place of a pile of Talers."""
    return (
        Path(box(x - 14, y - 19, 28, 46, 4), PAPER, BRASS, 0.7),
        stroke(line(x - 3, y - 15.5, x + 3, y - 15.5), BRASS, 0.7),
        Group(_coins(0, 0), x, y + 4, 0.75),
        _title(say("bohnanza.kit.mat.on-the-phone"), x, y + 21, BRASS, 25),
    )


def _flower(x: float, y: float, colour: str, scale: float = 1) -> Group:
    petals = dots(around(0, 0, 2.6, 72 * n) for n in range(5))
    return Group((stroke(petals, tint(colour, 0.5), 3.2), stroke(dots([(0, 0)]), GOLD, 2.6)), x, y, scale)


def _garden(mat: Mat, *, talers: bool) -> Drawing:
    colour = mat_colour(mat)
    marks: Drawing = ()
    for zone in mat.zones:
        kind, (x, y) = zone.name.partition(".")[2], zone.slots[0]
        if kind.startswith("field"):
            marks += _field(mat, zone)
        elif kind == "row":
            marks += _row(mat, zone, colour)
        elif kind == "talers":
            title = _title(say("bohnanza.kit.mat.talers"), x, y - 23, BRASS, 38)
            pile = place(TWO_TAG_CARD, (x, y), BRASS, _STRAW), *_coins(x, y)
            marks += (*(pile if talers else _on_the_phone(x, y)), title)
        elif kind == "traded" and not mat.printed(zone):
            sign = (
                Path(box(2, 183, 41, 8, 4), PAPER, LEAF, 0.4),
                stroke(arrow(9, 187, 4.5, 270, 2), LEAF, 0.7),
            )
            marks += (*sign, Label(say("bohnanza.kit.mat.traded"), 26, 188.1, 3, 30, LEAF))
        elif kind == "traded":
            swap = stroke(
                arrow(x - 9, y + 22, 18, 90, 4) + arrow(x + 9, y + 31, 18, 270, 4), tint(LEAF, 0.6), 1.4
            )
            marks += (
                *fan(mat, zone, LEAF, PAPER),
                _title(say("bohnanza.kit.mat.traded"), x, y - 23, LEAF, 40),
                swap,
            )
            marks += (Group(PORTRAITS[_GARDENERS[(mat.seat or 1) - 1]].drawing, x + 2, 111, 0.37),)
    return board(mat, _GRASS, colour, *marks, seat_medal(mat.seat or 0, colour, 57, 164, 10))


def _market(mat: Mat, *, talers: bool) -> Drawing:
    *piles, bank, offer = mat.zones
    stack = place(TWO_TAG_CARD, bank.slots[0], SOIL, _STRAW), *_coins(*bank.slots[0])
    bank_name = say("bohnanza.kit.mat.bank" if talers else "bohnanza.kit.mat.no-bank")
    names = say("bohnanza.kit.mat.deck"), say("bohnanza.kit.mat.discard"), bank_name
    awning = (
        Path(f"M{x} 4L{x + 12} 4L{x + 12} 17C{x + 12} 24 {x} 24 {x} 17Z", fill, _RED, 0.4)
        for x, fill in zip(range(25, 241, 12), (tint(_RED, 0.3), PAPER) * 9, strict=True)
    )
    flowers = (
        (12, 50, _RED),
        (17, 64, "#9a62d6"),
        (10, 80, "#58b4ee"),
        (62, 186, _RED),
        (44, 182, "#ff9424"),
    )
    return board(
        mat,
        _GRASS,
        LEAF,
        Path(box(28, 14, 210, 90, 3), _EARTH, tint(SOIL, 0.7), 0.6),
        *awning,
        *(place(TWO_TAG_CARD, zone.slots[0], SOIL) for zone in piles),
        *(stack if talers else _on_the_phone(*bank.slots[0])),
        *(
            Label(name, zone.slots[0][0], 100.5, 5, 62, SOIL)
            for name, zone in zip(names, mat.zones, strict=False)
        ),
        Path(box(72, 111, 122, 81, 12), "#f4fbe9", tint(LEAF, 0.6), 0.6),
        *(place(TWO_TAG_CARD, slot, LEAF) for slot in offer.slots),
        *(numeral(n, x, y, 16, tint(LEAF, 0.25)) for n, (x, y) in enumerate(offer.slots, 1)),
        Label(say("bohnanza.kit.mat.offer"), 133, 188.5, 5, 100, LEAF),
        Group(PORTRAITS["broad"].drawing, 42, 142, 0.52),
        Group(PORTRAITS["jelly"].drawing, 224, 142, 0.52),
        *(_flower(side, y, colour) for x, y, colour in flowers for side in (x, 266 - x)),
    )


def draw_mat(mat: Mat, *, talers: bool = True) -> Drawing:
    """Without `talers` it is for a game that has no Taler pieces."""
    return (_market if mat.seat is None else _garden)(mat, talers=talers)
