"""Bohnanza's cards, Talers, markers and mats."""

from collections.abc import Sequence

import msgspec

from companion.builtin.bohnanza.kit.first_layout import MARKER
from companion.builtin.bohnanza.kit.portraits import KIDNEY, PORTRAITS
from companion.builtin.bohnanza.rules.decks import MOST_PASSES, bean_name
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.variant import variant_of
from companion.games.drawing.art import CARD_PANEL, Art, mat_colour, notches, places, seat_badge, serial
from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import INK, PAPER, Drawing, Group, Label, Path, stroke, tint
from companion.games.drawing.outlines import arrow, box, curve, line, oval, polygon, star
from companion.games.game import Setup
from companion.games.mats import CARD
from companion.table.layout import Mat, Zone
from companion.table.pieces import BACK, Face
from companion.wording import say

GOLD, BRASS, SOIL, LEAF = "#ffd23f", "#b07d00", "#96642f", "#3f9a3a"
# Up to here a beanometer shows beans to count; longer runs get numbers.
_MOST_TO_COUNT = 6
# Light enough to pass for blank paper, so that it may lie under tags.
_PALE_GOLD = "#ffefa8"
_STRIP_X = 14.85


def coin(x: float, y: float, radius: float) -> Path:
    return Path(oval(x, y, radius), GOLD, BRASS, 0.35)


def _taler(x: float, y: float, scale: float) -> Group:
    marks = (
        Path(oval(0, 0, 12), tint(GOLD, 0.6), BRASS, 0.8),
        stroke(oval(0, 0, 9.8), BRASS, 0.35),
        Group(
            (Path(KIDNEY, GOLD, BRASS, 3.5), stroke(curve(-8, -8, -3, 2, -8, 12), BRASS, 3)), 0, 0, 0.2, 25
        ),
    )
    return Group(marks, x, y, scale)


def _beanometer(pays: Sequence[int], colour: str) -> Drawing:
    steps = [(cards, talers) for talers, cards in enumerate(pays, 1) if cards]
    if len(pays) > 2 or pays[-1] > _MOST_TO_COUNT:
        return tuple(
            Group(_numbered_step(cards, talers), _STRIP_X, 7.2 * (row - len(steps)) + 31.2)
            for row, (cards, talers) in enumerate(steps)
        )
    return tuple(
        Group(_counted_step(cards, talers, colour), _STRIP_X, 19.6 * (row - len(steps)) + 38.2)
        for row, (cards, talers) in enumerate(steps)
    )


def _counted_step(cards: int, talers: int, colour: str) -> Drawing:
    """Beans in pairs, above the Talers that they earn."""
    bean = (Path(KIDNEY, colour, INK, 5),)
    lines = (cards + 1) // 2
    spots = [
        (0 if n == cards - 1 and cards % 2 else n % 2 * 4 - 2, (n // 2 - (lines - 1) / 2) * 3.9 - 3)
        for n in range(cards)
    ]
    return (
        Path(box(-4.7, -9.3, 9.4, 18.6, 1.8), PAPER),
        *(Group(bean, x, y, 0.05, 25) for x, y in spots),
        stroke(line(-3.4, 3.5, 3.4, 3.5), tint(INK, 0.4), 0.25),
        *(coin((n - (talers - 1) / 2) * 4.4, 6.4, 2) for n in range(talers)),
    )


def _numbered_step(cards: int, talers: int) -> Drawing:
    return (
        Path(box(-4.9, -3.3, 9.8, 6.6, 1.5), PAPER),
        numeral(cards, -2.3, 0, 4.4 if cards < 10 else 3.5, INK),
        coin(2.4, 0, 2.1),
        numeral(talers, 2.4, 0, 2.6, INK),
    )


def _card(setup: Setup, face: Face) -> Drawing:
    bean = bean_of(face.id)
    colour, portrait = PORTRAITS[bean]
    entry = setup.data[str(face.shows["deck"])][face.shows["bean"]]
    return (
        Path(CARD_PANEL, tint(colour, 0.2)),
        Group((Path(box(9, -30, 12, 5.6), tint(colour, 0.75)),), clip=CARD_PANEL),
        stroke(CARD_PANEL, colour, 0.6),
        numeral(entry["copies"], _STRIP_X, -27, 3.4, INK, halo=PAPER, marked=True),
        Group(portrait, _STRIP_X, -17.6, 0.105),
        Group(portrait, -5.2, 12.6, 0.235),
        Label(bean_name(bean), -5.2, 27.5, 2.8, 27),
        *_beanometer(entry["pays"], colour),
        serial(face, 7, 30.6),
    )


def sprout(x: float, y: float, scale: float = 1) -> Group:
    leaves = "M0 -5C-1 -10 -5 -11 -8 -10C-7 -6 -4 -4 0 -5C1 -11 5 -13 9 -12C8 -7 4 -4 0 -5Z"
    marks = (
        Path("M-7 2C-4 -2 4 -2 7 2Z", tint(SOIL, 0.5), SOIL, 0.5),
        stroke(line(0, -1, 0, -5), LEAF, 0.9),
        Path(leaves, tint(LEAF, 0.5), LEAF, 0.6),
    )
    return Group(marks, x, y, scale)


def _marker(setup: Setup, face: Face) -> Drawing:
    """A shut gate with its price, or the field in leaf."""
    window = box(-17, -26, 34, 22, 3)
    seat = numeral(int(face.piece.removeprefix("marker")), -14, -22.6, 3.4, INK)
    if face.shows["bought"]:
        tick = stroke(line(6, -15, 9, -11, 14.5, -21), LEAF, 1.8)
        return Path(window, tint(LEAF, 0.14), LEAF, 0.6), sprout(-5, -8.5, 1.1), tick, seat
    pales = "".join(polygon(x, -6, x, -17, x + 2, -20, x + 4, -17, x + 4, -6) for x in (-14, -8.5, -3))
    return (
        Path(window, tint(SOIL, 0.1), SOIL, 0.6),
        stroke(line(-15, -15, 2, -15) + line(-15, -9, 2, -9), SOIL, 1),
        Path(pales, tint(SOIL, 0.4), SOIL, 0.5),
        coin(9.6, -15, 5.6),
        numeral(setup.data["third-field-price"], 9.6, -15, 6.5, INK),
        seat,
    )


def _face(setup: Setup, face: Face) -> Drawing:
    if face.id == BACK:
        sparkles = star(15, -7, 2.6, 4, 0.35) + star(-15.5, 7, 2.6, 4, 0.35) + star(15.5, 24, 2.6, 4, 0.35)
        return _taler(0, 15, 1), _taler(14.9, -20, 0.28), Path(sparkles, GOLD)
    return _marker(setup, face) if face.kind == "marker" else _card(setup, face)


def _field(zone: Zone, number: int) -> Drawing:
    """Its steps are numbered beside the place of each card's tag."""
    return (
        *places(CARD, zone.slots, SOIL),
        notches(CARD, zone.slots, SOIL, 1 if number < 3 else -1),
        *(numeral(step, x + 16.5, y - 25, 5, tint(SOIL, 0.6)) for step, (x, y) in enumerate(zone.slots, 1)),
        Group(
            (Label(say("bohnanza.kit.mat.field", number=number), 0, 0, 4.2, 20, SOIL),),
            zone.slots[0][0] + 17.5,
            zone.slots[0][1] - 9.5,
            turned_deg=270,
        ),
    )


def _garden(mat: Mat, colour: str) -> Drawing:
    *fields, marker, row = mat.zones
    (x, y), _ = row.slots
    return (
        *(mark for number, zone in enumerate(fields, 1) for mark in _field(zone, number)),
        *(sprout(zone.slots[-1][0], zone.slots[-1][1] + 24, 1.2) for zone in fields[1:]),
        *places(MARKER, marker.slots, SOIL),
        Label(say("bohnanza.kit.mat.marker"), 123, 48, 3.6, 34, SOIL),
        Label(say("bohnanza.kit.mat.marker-if"), 123, 53.5, 3, 34, SOIL, bold=False),
        seat_badge(mat, 123, 113, 12),
        *places(CARD, row.slots, colour),
        stroke(arrow(x + 8, y + 12, 24, 270, 6), colour, 2),
        Label(say("bohnanza.kit.mat.plant-first"), x - 4, y + 26, 4, 32, colour),
        Label(say("bohnanza.kit.mat.row"), x + 36, y + 26, 4, 38, colour),
    )


def _row(mat: Mat, colour: str) -> Drawing:
    row, talers, traded = mat.zones
    return (
        *places(CARD, talers.slots, BRASS),
        *(numeral(n, x - 4, y - 13, 16, _PALE_GOLD) for n, (x, y) in enumerate(talers.slots[1:], 2)),
        *places(CARD, traded.slots, LEAF),
        Label(say("bohnanza.kit.mat.traded"), 226, 70.5, 4.5, 72, LEAF),
        notches(CARD, row.slots, colour, -1),
        *places(CARD, row.slots, colour),
        *(stroke(arrow(x + 2, y + 18, 12, 270, 4), tint(colour, 0.6), 1.2) for x, y in row.slots),
        stroke(arrow(40, 110, 7, 0), BRASS, 0.9),
        Label(say("bohnanza.kit.mat.talers"), 45, 109, 5.5, 60, BRASS, "left"),
        Label(say("bohnanza.kit.mat.track-full"), 45, 115, 3.4, 110, BRASS, "left", bold=False),
        stroke(arrow(40, 119, 7, 180), colour, 0.9),
        Label(say("bohnanza.kit.mat.row-goes-on"), 45, 125, 4.5, 100, colour, "left"),
        seat_badge(mat, 172, 115, 11),
        sprout(246, 125, 1.1),
        sprout(207, 90, 0.9),
    )


def _market(mat: Mat, colour: str) -> Drawing:
    names = (
        say("bohnanza.kit.mat.deck"),
        say("bohnanza.kit.mat.discard"),
        say("bohnanza.kit.mat.bank"),
        say("bohnanza.kit.mat.offer"),
    )
    awning = (
        Path(f"M{x} 102L{x + 12} 102L{x + 12} 108C{x + 12} 115 {x} 115 {x} 108Z", fill, "#e8453c", 0.4)
        for x, fill in zip(range(73, 193, 12), (tint("#e8453c", 0.35), PAPER) * 5, strict=True)
    )
    captions = ((67, 93), (133, 93), (199, 93), (133, 191))
    return (
        *(mark for zone in mat.zones for mark in places(CARD, zone.slots, colour)),
        *(Label(name, x, y, 5.5, 62, colour) for name, (x, y) in zip(names, captions, strict=True)),
        *awning,
        Group(PORTRAITS["broad"].drawing, 38, 134, 0.42),
        Group(PORTRAITS["jumping"].drawing, 228, 134, 0.42),
    )


def _mat(mat: Mat) -> Drawing:
    draw = _market if mat.seat is None else _garden if "garden" in mat.id else _row
    return draw(mat, mat_colour(mat))


def whole_box(setup: Setup) -> Setup:
    return msgspec.structs.replace(setup, options={**setup.options, "level": 3, "third-field": True})


def taler_cards(setup: Setup) -> int:
    """Enough for every bean to be harvested at its best rate in every pass of the longest game."""
    variant = variant_of(setup)
    if variant.cards_become_talers:
        return 0
    best = sum(
        max(bean.copies * talers // cards for talers, cards in enumerate(bean.pays, 1) if cards)
        for bean in variant.beans.values()
    )
    return best * MOST_PASSES


ART = Art(
    face=_face,
    mat=_mat,
    cover=tuple(
        Group(PORTRAITS[bean].drawing, x, 0, 0.24) for bean, x in (("mean", -23), ("broad", 0), ("sour", 23))
    ),
    tip=say("bohnanza.kit.tip"),
    whole_box=whole_box,
    spare_backs=taler_cards,
)
