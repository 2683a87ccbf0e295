"""Quanto's cards, tiles and mats. A number stands large below the tag, and again beside it, with its dots."""

from companion.builtin.quanto.kit.first_layout import TILE
from companion.builtin.quanto.rules.data import NUMBERS, TILE_NUMBERS
from companion.games.drawing.art import CARD_PANEL, Art, mat_colour, notches, places, seat_badge, serial
from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import INK, PAPER, Drawing, Group, Label, Path, stroke, tint
from companion.games.drawing.outlines import arc, arrow, box, dots, line, oval, star
from companion.games.game import Setup
from companion.games.mats import CARD, grid
from companion.table.layout import Mat, Zone
from companion.table.pieces import BACK, Face
from companion.wording import Phrase, say

# Neighbours differ most, and all are dark enough for a greyscale print.
_INKS = (
    *("#d62f39", "#1670cf", "#23903f", "#d96b00", "#7d3cc8", "#00868b"),
    *("#d12c85", "#3c44a8", "#6b8500", "#9a5424", "#0b7fb0", "#96204f"),
)
RAINBOW = ("#f0484e", "#ff9a2e", "#ffd92e", "#4cc261", "#3a9bea", "#9460d8")
GOLD = "#ffd23f"


def ink_of(number: int) -> str:
    return _INKS[number - 1]


def rainbow_arcs(x: float, y: float, radius: float, band: float) -> Drawing:
    return tuple(
        stroke(arc(x, y, radius - band * n, -90, 90), colour, band * 1.05) for n, colour in enumerate(RAINBOW)
    )


def effect(number: int, x: float, y: float) -> Group:
    """What discarding it does: a card comes to you; play again; turn up three."""
    ink = ink_of(number)
    card = Path(box(-1.9, -2.8, 3.8, 5.6, 0.6), PAPER, ink, 0.45)
    marks: dict[int, Drawing] = {
        1: (Group((card,), 0, -3.5), stroke(arrow(0, 0.8, 4.6, 180, 2.2), ink, 0.8)),
        2: (Group((card,), 0, 2.5), stroke(line(-1.8, -3.6, 1.8, -3.6) + line(0, -5.4, 0, -1.8), ink, 0.8)),
        3: tuple(Group((card,), 1.5 * n, 2.6 * n, 1, 12 * n) for n in (-1, 0, 1)),
    }
    return Group((Path(box(-4.4, -7.4, 8.8, 14.4, 1.8), PAPER, tint(ink, 0.5), 0.3), *marks[number]), x, y)


def _number_card(number: int, rainbow: bool) -> Drawing:
    ink = ink_of(number)
    # The dots past ten stand apart, so that 11 and 12 need no counting.
    pips = [(12.7 + n % 2 * 4.3, -9.5 + n // 2 * 4.3 + n // 10 * 1.6) for n in range(number)]
    arcs = (*rainbow_arcs(-5, 28.7, 26.5, 1.9), *rainbow_arcs(14.85, -13.2, 4.2, 0.55)) if rainbow else ()
    return (
        Path(CARD_PANEL, PAPER if rainbow else tint(ink, 0.13)),
        Group(arcs, clip=CARD_PANEL),
        stroke(CARD_PANEL, ink, 0.5),
        numeral(number, -5.4, 14.4, 23 if number < 10 else 21, ink, halo=PAPER, marked=True),
        numeral(number, 14.85, -23.2, 9 if number < 10 else 7, ink, marked=True),
        *([stroke(dots(pips), PAPER, 4.2)] if rainbow else []),
        stroke(dots(pips), ink, 3.2),
        *([effect(number, 14.85, 20.3)] if number <= 3 else []),
    )


def jester(x: float, y: float, scale: float) -> Group:
    marks = (
        Path("M-7 -1C-7 -6 -10 -7 -12 -4C-12 -12 -3 -11 0 -2Z", RAINBOW[0], INK, 0.6),
        Path("M7 -1C7 -6 10 -7 12 -4C12 -12 3 -11 0 -2Z", RAINBOW[4], INK, 0.6),
        Path("M-4 -2C-4 -7 -2 -10 0 -11.5C2 -10 4 -7 4 -2Z", RAINBOW[3], INK, 0.6),
        Path(oval(-12, -3, 1.5) + oval(12, -3, 1.5) + oval(0, -11.6, 1.5), GOLD, INK, 0.5),
        Path(oval(0, 4.6, 7.6, 7.4), "#fff1c9", INK, 0.6),
        Path(box(-7.6, -3, 15.2, 3, 1.4), GOLD, INK, 0.6),
        stroke(dots([(-5, 6), (5, 6)]), "#ffb0a8", 2.6),
        stroke(dots([(-2.8, 3.4), (2.8, 3.4)]), INK, 1.7),
        stroke(arc(0, 5.4, 3.8, 120, 240), INK, 0.7),
    )
    return Group(marks, x, y, scale)


def _joker() -> Drawing:
    return (
        Path(CARD_PANEL, tint(GOLD, 0.22), INK, 0.5),
        jester(-5.2, 15, 1.0),
        Path(star(14.85, -23.5, 4.6), GOLD, INK, 0.5),
        numeral(NUMBERS[0], 14.85, -11, 6.5, INK),
        stroke(dots(grid((14.85, -4.5), 1, 6, (0, 3.6))), INK, 1.2),
        numeral(NUMBERS[-1], 14.85, 21, 6.5, INK),
    )


def logo(x: float, y: float, scale: float) -> Group:
    """A Q of rainbow colours."""
    ring = (stroke(arc(0, 0, 8, 150 + 60 * n, 210 + 60 * n), ink, 3.6) for n, ink in enumerate(RAINBOW))
    smile = stroke(dots([(-2, -1.6), (2, -1.6)]) + arc(0, -0.2, 2.9, 125, 235), INK, 1.0)
    return Group((*ring, stroke("M2.6 5.4C5.5 6 6.5 10.6 11 9.6", RAINBOW[5], 3.2), smile), x, y, scale)


def _back() -> Drawing:
    plus = stroke(line(12.8, -20, 17.2, -20) + line(15, -22.2, 15, -17.8), RAINBOW[0], 1.3)
    equals = stroke(line(12.8, -8, 17.2, -8) + line(12.8, -5.4, 17.2, -5.4), RAINBOW[4], 1.3)
    sparkles = Path(star(-15, 7, 2.6) + star(15, 8, 2) + star(-14.5, 23.5, 1.8), GOLD)
    return logo(0, 15, 1.1), plus, equals, sparkles


def _tile(number: int) -> Drawing:
    ink = ink_of(number)
    return (
        Path(box(-20, -26.2, 40, 22.2, 11), tint(GOLD, 0.3), ink, 1.0),
        numeral(number, 0, -15.1, 17, ink, marked=True),
        Path(star(-14.6, -15, 3) + star(14.6, -15, 3), ink),
    )


def _face(_setup: Setup, face: Face) -> Drawing:
    if face.id == BACK:
        return _back()
    if face.kind == "tile":
        return _tile(int(face.shows["number"]))
    if "joker" in face.shows:
        return *_joker(), serial(face, 14, 30.5)
    return *_number_card(int(face.shows["number"]), bool(face.shows["rainbow"])), serial(face, 14, 30.5)


def _caption(text: Phrase, x: float, y: float, colour: str, width: float = 100) -> Label:
    return Label(text, x, y, 5.5, width, colour, "left")


def _seat_mat(mat: Mat, catch: Zone, score: Zone, quanto: Zone) -> Drawing:
    colour = mat_colour(mat)
    return (
        *places(CARD, (*catch.slots, *score.slots, *quanto.slots[1:]), colour),
        *places(TILE, quanto.slots[:1], colour),
        notches(CARD, catch.slots, colour, 1),
        notches(CARD, quanto.slots[1:], colour, -1),
        stroke(arrow(58, 74, 7, 0) + arrow(104, 120, 7, 180) + arrow(58, 84.5, 7, 270), colour, 0.9),
        _caption(say("quanto.kit.mat.catch"), 64, 73, colour, 130),
        _caption(say("quanto.kit.mat.score"), 61, 86.5, colour, 58),
        _caption(say("quanto.kit.mat"), 110, 126.5, colour, 118),
        Label(say("quanto.kit.mat.tile"), 24, 152, 5, 38, colour),
        seat_badge(mat, 139, 99, 13),
        logo(174, 98, 1.1),
    )


def _mat(mat: Mat) -> Drawing:
    if mat.seat:
        return _seat_mat(mat, *mat.zones)
    colour = mat_colour(mat)
    slots = tuple(slot for zone in mat.zones for slot in zone.slots)
    if mat.id.endswith("tiles"):
        return (
            *places(TILE, slots, colour),
            *(
                numeral(number, x, y - 17, 13, tint(ink_of(number), 0.5), marked=True)
                for number, (x, y) in zip(TILE_NUMBERS, slots, strict=True)
            ),
            Label(say("quanto.kit.mat.tiles"), 133, 24, 10, 150, colour),
            logo(133, 180, 0.9),
        )
    if mat.id.endswith("display"):
        title = Label(say("quanto.kit.mat.display"), 74, 23, 10, 96, colour, "left")
        return *places(CARD, slots, colour), logo(55, 18, 1.1), title, *rainbow_arcs(219.5, 23, 10, 1.1)
    return (
        *places(CARD, slots, colour),
        stroke(arrow(42, 83, 7, 0) + arrow(42, 112, 7, 180), colour, 0.9),
        _caption(say("quanto.kit.mat.more-display"), 48, 82, colour),
        _caption(say("quanto.kit.mat.reveal"), 48, 117, colour),
        Label(say("quanto.kit.mat.deck"), 230, 119, 5.5, 60, colour),
        logo(236, 72, 1.1),
    )


ART = Art(
    face=_face,
    mat=_mat,
    cover=(
        numeral(3, -29, 0, 14, ink_of(3)),
        stroke(line(-21, 0, -15, 0) + line(-18, -3, -18, 3), INK, 1.4),
        numeral(4, -7, 0, 14, ink_of(4)),
        stroke(line(2, -1.8, 8, -1.8) + line(2, 1.8, 8, 1.8), INK, 1.4),
        logo(23, 0, 1.05),
    ),
    tip=say("quanto.kit.tip"),
)
