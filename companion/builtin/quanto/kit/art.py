"""Quanto's cards, tiles and mats in the second edition. A card has its number at both ends."""

from dataclasses import replace

from companion.builtin.quanto.kit import first_art
from companion.builtin.quanto.kit.first_art import GOLD, RAINBOW, effect, ink_of, jester, logo, rainbow_arcs
from companion.builtin.quanto.rules.data import NUMBERS, TILE_NUMBERS
from companion.games.drawing.art import mat_colour
from companion.games.drawing.boxed import draw_boxed_mat
from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import INK, PAPER, Drawing, Group, Label, Path, shade, stroke, tint
from companion.games.drawing.outlines import arc, arrow, box, dots, line, oval, rays, star
from companion.games.drawing.parts import (
    BLED_DISC,
    CARD_PANEL,
    WHOLE_PANEL,
    board,
    both_ways,
    card_id,
    fan,
    place,
    plates,
    seat_medal,
    sunburst,
    tagged_back,
    wallpaper,
)
from companion.games.game import Setup
from companion.games.mats import DISC, TWO_TAG_CARD
from companion.table.layout import Mat, Zone
from companion.table.pieces import BACK, Face
from companion.wording import Phrase, say

_NIGHT, _DUSK, _SKY = "#2b2a6b", "#5552ad", "#e6f3ff"
_SMALL = (1, 2, 3)
"""The numbers that do something when they are discarded."""
_SPAN = (
    Path(box(-8.8, -4.3, 17.6, 8.6, 2.2), PAPER),
    numeral(NUMBERS[0], -6, 0, 5, INK),
    stroke(dots((x, 1.5) for x in (-3.2, -1.6, 0)), INK, 0.9),
    numeral(NUMBERS[-1], 4.4, 0, 5, INK),
)
"""The numbers that a joker stands for."""


def pips(number: int) -> Drawing:
    """Dots to count, in fives, on a plate of 17.6 x 8.6 mm. Beside few there is room for their effect."""
    ink, columns = ink_of(number), min(number, 5)
    spots = [(n % 5 * 2.6, n // 5 * 2.7) for n in range(min(number, 10))]
    spots += [(13.6, n * 2.7) for n in range(number - 10)]
    left = -3.9 - (columns - 1) * 1.3 if number in _SMALL else -max(x for x, _ in spots) / 2
    top = -1.35 if number > 5 else 0
    return (
        Path(box(-8.8, -4.3, 17.6, 8.6, 2.2), PAPER),
        stroke(dots((left + x, top + y) for x, y in spots), ink, 2.2),
        *([Group((effect(number, 0, 0),), 4.7, 0, 0.54)] if number in _SMALL else []),
    )


def _ground(panel: str, number: int, *, rainbow: bool) -> Drawing:
    ink = ink_of(number)
    rings = (stroke(oval(0, 0, 3 + 5.6 * n), RAINBOW[(5 - n) % 6], 6.1) for n in range(7))
    return sunburst(panel, ink, tint(ink, 0.84), shade(ink, 0.7), *(rings if rainbow else ()))


def _number(number: int, x: float, y: float, height: float, *, rainbow: bool) -> Group:
    ink = ink_of(number)
    colour, halo = (shade(ink, 0.75), PAPER) if rainbow else (PAPER, shade(ink, 0.6))
    return numeral(number, x, y, height if number < 10 else 0.74 * height, colour, halo=halo, marked=True)


def joker_ends() -> Drawing:
    return both_ways(jester(-9.6, -16, 0.77), Group(_SPAN, 11, -5.7))


def _card(face: Face, *, tagged: bool) -> Drawing:
    panel = CARD_PANEL if tagged else WHOLE_PANEL
    if "joker" in face.shows:
        ground = sunburst(panel, GOLD, tint(GOLD, 0.55), shade(GOLD, 0.7))
        if not tagged:
            return *ground, jester(0, -7, 1.4), Group(_SPAN, 0, 20.5, 1.7)
        return *ground, *joker_ends(), card_id(face, INK)
    number, rainbow = int(face.shows["number"]), bool(face.shows["rainbow"])
    ground = _ground(panel, number, rainbow=rainbow)
    if not tagged:
        return *ground, _number(number, 0, -8, 35, rainbow=rainbow), Group(pips(number), 0, 20.5, 1.7)
    big = _number(number, -10.2, -17.4 if number < 10 else -20, 19, rainbow=rainbow)
    sparkles = Path(star(-15.5, -2.8, 2.2, 4, 0.4) + star(-6, -3.6, 1.3, 4, 0.4), PAPER if rainbow else GOLD)
    return (
        *ground,
        *both_ways(big, Group(pips(number), 11, -5.7), sparkles),
        card_id(face, INK if rainbow else PAPER),
    )


def _wheel(scale: float) -> Drawing:
    """Each colour lies opposite itself, so that it has no right way up."""
    ring = (stroke(arc(0, 0, 6.6, 30 * n + 3, 30 * n + 27), RAINBOW[n % 6], 3) for n in range(12))
    return (Group((Path(oval(0, 0, 9), PAPER), *ring, Path(star(0, 0, 4.4, 4, 0.42), _DUSK)), scale=scale),)


def _back(*, tagged: bool) -> Drawing:
    ground = wallpaper(_NIGHT, (stroke(line(-2.4, 0, 2.4, 0) + line(0, -2.4, 0, 2.4), _DUSK, 1.7),))
    if tagged:
        return tagged_back(ground, _wheel(1), (Path(oval(0, 0, 8), PAPER), logo(-0.3, -0.3, 0.56)))
    return Group(ground, clip=WHOLE_PANEL), *_wheel(1.9)


def _tile(number: int, *, tagged: bool) -> Drawing:
    ink = ink_of(number)
    ground = (
        Path(BLED_DISC, GOLD),
        Path(rays(0, 0, 28, 14), tint(GOLD, 0.55)),
        stroke(oval(0, 0, 26), ink, 5.5),
    )
    if not tagged:
        return *ground, numeral(number, 0, 0, 27, ink, halo=PAPER, marked=True)
    stars = Path(star(-16.3, 4, 3.8) + star(16.3, 4, 3.8), ink)
    return *ground, numeral(number, 0, -10.6, 18, ink, halo=PAPER, marked=True), stars, plates(DISC)


def _face(_setup: Setup, face: Face, *, tagged: bool = True) -> Drawing:
    if face.id == BACK:
        return _back(tagged=tagged)
    return (
        _tile(int(face.shows["number"]), tagged=tagged) if face.kind == "tile" else _card(face, tagged=tagged)
    )


def cloud(x: float, y: float, scale: float = 1) -> Group:
    puffs = dots([(-5, 0), (0, -2.5), (5, 0)]) + line(-5, 0.5, 5, 0.5)
    return Group((stroke(puffs, "#c3dcf5", 7.4), stroke(puffs, PAPER, 6.6)), x, y, scale)


def _stars(zone: Zone, first: int = 0) -> Drawing:
    return tuple(
        Path(star(x - 8, y, 6.5), tint(RAINBOW[n % 6], 0.22), tint(RAINBOW[n % 6], 0.6), 0.4)
        for n, (x, y) in enumerate(zone.slots[first:])
    )


def _title(text: Phrase, x: float, y: float, colour: str, width: float = 38) -> Label:
    return Label(text, x, y, 4.6, width, colour)


def _reminder(number: int, x: float, y: float) -> Drawing:
    ink = ink_of(number)
    return (
        Path(box(x - 15, y - 14, 30, 28, 4), PAPER, tint(ink, 0.5), 0.4),
        numeral(number, x - 6, y - 4, 12, ink),
        effect(number, x + 6.5, y - 4),
        Label(say(f"quanto.rules.small.{number}"), x, y + 10, 3.6, 27, ink),
    )


def _seat_mat(mat: Mat, catch: Zone, score: Zone, quanto: Zone) -> Drawing:
    colour = mat_colour(mat)
    wash = tint(colour, 0.06)
    return board(
        mat,
        _SKY,
        colour,
        *fan(mat, catch, colour, wash),
        *_stars(catch),
        place(TWO_TAG_CARD, score.slots[0], colour),
        _title(say("quanto.kit.mat.score"), 26, 76, colour),
        place(DISC, quanto.slots[0], colour, tint(GOLD, 0.2)),
        _title(say("quanto.kit.mat.tile"), 26, 166, colour),
        *fan(mat, quanto, colour, wash, 1),
        *_stars(quanto, 1),
        stroke(arrow(58, 74, 7, 0) + arrow(58, 122, 7, 180), colour, 1),
        Label(say("quanto.kit.mat.catch"), 64, 73, 5, 130, colour, "left"),
        Label(say("quanto.kit.mat"), 64, 127, 5, 130, colour, "left"),
        *(mark for number in _SMALL for mark in _reminder(number, 66 + 34 * number, 98)),
        *rainbow_arcs(225, 114, 31, 2.4),
        seat_medal(mat.seat or 0, colour, 225, 111, 12),
        cloud(200, 115, 1.15),
        cloud(250, 115, 1.15),
    )


def _display(mat: Mat, display: Zone) -> Drawing:
    """The places that are always filled stand out from those for a display that has grown."""
    usual, spare = display.slots[:5], display.slots[5:]
    return board(
        mat,
        _SKY,
        _DUSK,
        *(place(TWO_TAG_CARD, slot, tint(_DUSK, 0.4), "#f1f8ff") for slot in spare),
        *(cloud(x + 6 - 12 * (n % 2), y + 4 - 8 * (n % 2), 1.3) for n, (x, y) in enumerate(spare)),
        *(place(TWO_TAG_CARD, slot, RAINBOW[n], tint(RAINBOW[n], 0.07)) for n, slot in enumerate(usual)),
        *(
            Path(star(x, y, 11), tint(RAINBOW[n], 0.22), tint(RAINBOW[n], 0.6), 0.5)
            for n, (x, y) in enumerate(usual)
        ),
        Group((Label(say("quanto.kit.mat.display"), 0, 0, 10, 110, _DUSK),), 15.5, 98, 1, 270),
        logo(241, 152, 1.3),
    )


def _stock(mat: Mat, deck: Zone, reveal: Zone, tiles: Zone) -> Drawing:
    numbered = list(zip(TILE_NUMBERS, tiles.slots, strict=True))
    return board(
        mat,
        _SKY,
        _DUSK,
        place(TWO_TAG_CARD, deck.slots[0], _DUSK),
        _title(say("quanto.kit.mat.deck"), 31, 77, _DUSK, 56),
        *(place(TWO_TAG_CARD, slot, ink_of(3), tint(ink_of(3), 0.05)) for slot in reveal.slots),
        *(numeral(n, x, y, 16, tint(ink_of(3), 0.25)) for n, (x, y) in enumerate(reveal.slots, 1)),
        _title(say("quanto.kit.mat.reveal"), 158, 77, ink_of(3), 140),
        *(place(DISC, slot, ink_of(number), tint(GOLD, 0.2)) for number, slot in numbered),
        *(
            numeral(number, x, y - 10.6, 15, tint(ink_of(number), 0.45), marked=True)
            for number, (x, y) in numbered
        ),
        Group((Label(say("quanto.kit.mat.tiles"), 0, 0, 8, 76, _DUSK),), 15, 130, 1, 270),
        cloud(252, 60),
        cloud(67, 22, 0.9),
        logo(252.5, 140, 0.75),
    )


def _mat(mat: Mat) -> Drawing:
    if mat.boxed:
        return draw_boxed_mat(mat, lambda zone: say(f"quanto.kit.mat.{zone}".removesuffix(".quanto")))
    draw = _seat_mat if mat.seat else _display if len(mat.zones) == 1 else _stock
    return draw(mat, *mat.zones)


ART = replace(
    first_art.ART,
    face=_face,
    picture=lambda setup, face: _face(setup, face, tagged=False),
    mat=_mat,
    colour=_DUSK,
)
