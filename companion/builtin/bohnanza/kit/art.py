"""Bohnanza's cards, Talers and markers in the second edition. A card has its bean at both ends."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from companion.builtin.bohnanza.kit import first_art
from companion.builtin.bohnanza.kit.first_art import BRASS, GOLD, LEAF, SOIL, coin, sprout
from companion.builtin.bohnanza.kit.gardens import draw_mat
from companion.builtin.bohnanza.kit.portraits import KIDNEY, PORTRAITS
from companion.builtin.bohnanza.rules.decks import bean_name
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.games.drawing.art import SEAT_COLOURS
from companion.games.drawing.boxed import draw_boxed_mat
from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import INK, PAPER, Drawing, Group, Label, Path, shade, stroke, tint
from companion.games.drawing.outlines import box, line, oval, polygon, star
from companion.games.drawing.parts import (
    BLED_DISC,
    CARD_PANEL,
    WHOLE_PANEL,
    both_ways,
    card_id,
    disc_id,
    plates,
    seat_medal,
    sunburst,
    tagged_back,
    wallpaper,
)
from companion.games.game import Setup
from companion.games.mats import DISC
from companion.table.pieces import BACK, Face
from companion.wording import Phrase, say

_FOREST, _MOSS = "#1d5a35", "#3d8a4c"
# These fill their portrait from side to side.
_WIDE = ("broad", "stink", "snow", "runner", "classic-blue", "classic-chili", "classic-stink", "classic-red")
# Up to here a beanometer with one step shows beans to count.
_MOST_TO_COUNT = 6


def _beanometer(pays: Sequence[int], colour: str) -> Drawing:
    """17.6 x 7.4 mm around the origin."""
    steps = [(cards, talers) for talers, cards in enumerate(pays, 1) if cards]
    plate = Path(box(-8.8, -3.7, 17.6, 7.4, 2), PAPER, shade(colour, 0.75), 0.25)
    if len(pays) == 1 and pays[0] <= _MOST_TO_COUNT:
        bean, count = (Path(KIDNEY, colour, INK, 6),), pays[0]
        upper = count if count <= 3 else (count + 1) // 2
        rows = [(upper, 0.0)] if upper == count else [(upper, -1.65), (count - upper, 1.65)]
        spots = [(-2.8 + (n - (length - 1) / 2) * 3.6, y) for length, y in rows for n in range(length)]
        size, turned_deg = (0.062, 12) if upper == count else (0.044, 70)
        beans = (Group(bean, x, y, size, turned_deg) for x, y in spots)
        return plate, *beans, coin(5.7, 0, 2.4), Path(star(5.7, 0, 1.4), BRASS)
    width = 16.8 / len(steps)
    marks: list[Path | Group] = [plate]
    for index, (cards, talers) in enumerate(steps):
        x = (index - (len(steps) - 1) / 2) * width
        marks += (
            [stroke(line(x - width / 2, -2.6, x - width / 2, 2.6), tint(INK, 0.25), 0.2)] if index else []
        )
        if len(steps) <= 2 and talers <= 2:
            marks.append(numeral(cards, x - 1.8, 0, 5.2 if cards < 10 else 3.4, INK, marked=True))
            marks += (coin(x + 2.1, (n - (talers - 1) / 2) * 3.2, 1.45) for n in range(talers))
        else:
            marks += numeral(cards, x, -1.8, 2.8, INK), coin(x, 1.7, 1.6), numeral(talers, x, 1.7, 2, INK)
    return tuple(marks)


def _copies(count: int, colour: str, x: float, y: float, scale: float = 1) -> Group:
    return Group(
        (Path(oval(0, 0, 2.5), PAPER, colour, 0.3), numeral(count, 0, 0, 2.6, INK, marked=True)), x, y, scale
    )


def _entry(setup: Setup, face: Face) -> Any:
    return setup.data[str(face.shows["deck"])][face.shows["bean"]]


def card_end(setup: Setup, face: Face, name_colour: str) -> Drawing:
    """What the upper half of a tagged card shows on its ground."""
    bean, entry = bean_of(face.id), _entry(setup, face)
    colour, portrait = PORTRAITS[bean]
    return (
        Group(portrait, -9.6, -14.2, 0.235 if bean in _WIDE else 0.25),
        _copies(entry["copies"], shade(colour, 0.62), -17.7, -27.2, 0.85),
        Group(_beanometer(entry["pays"], colour), 11, -6.7),
        Label(bean_name(bean), -10.2, 1, 2.7, 18.6, name_colour),
    )


def _card(setup: Setup, face: Face, *, tagged: bool) -> Drawing:
    colour, portrait = PORTRAITS[bean_of(face.id)]
    dark = shade(colour, 0.62)
    ground, beams = tint(colour, 0.55), tint(colour, 0.36)
    if not tagged:
        return (
            *sunburst(WHOLE_PANEL, ground, beams, dark, Path(box(-21, 15, 42, 16), dark)),
            Group(portrait, 0, -6.5, 0.43),
            Group(_beanometer(_entry(setup, face)["pays"], colour), 0, 22.5, 1.75),
        )
    glow = both_ways(Path(oval(-9.5, -15.5, 10.2, 12.2), tint(colour, 0.14)))
    return (
        *sunburst(CARD_PANEL, ground, beams, dark, Group(glow), Path(box(-21, -2.3, 42, 4.6), dark)),
        *both_ways(*card_end(setup, face, PAPER)),
        card_id(face, dark),
    )


def _taler(scale: float) -> Drawing:
    """Two beans that chase each other, so that it has no right way up."""
    bean = Group((Path(KIDNEY, "#fff0a8", BRASS, 5),), -2.5, -0.6, 0.1, 200)
    marks = Path(oval(0, 0, 8.6), GOLD, BRASS, 0.7), stroke(oval(0, 0, 7.1), BRASS, 0.3), *both_ways(bean)
    return (Group(marks, scale=scale),)


def _back(*, tagged: bool) -> Drawing:
    ground = wallpaper(_FOREST, (Path("M-4 0C-2 -2.8 2 -2.8 4 0C2 2.8 -2 2.8 -4 0Z", _MOSS),))
    sparkles = star(-4.5, -5.5, 2.4, 4, 0.35) + star(6, 5, 1.6, 4, 0.35)
    if tagged:
        return tagged_back(ground, _taler(1), (sprout(0, 5, 0.8), Path(star(-5, -6.5, 2, 4, 0.35), GOLD)))
    return Group(ground, clip=WHOLE_PANEL), *_taler(2), *both_ways(Group((Path(sparkles, GOLD),), -9, -19))


def _marker(setup: Setup, face: Face, *, tagged: bool) -> Drawing:
    """A shut gate with its price, or the field in leaf."""
    seat = int(face.piece.removeprefix("marker"))
    if face.shows["bought"]:
        ground = tint(LEAF, 0.35)
        scene: Drawing = (sprout(-10, 7, 0.8), sprout(10, 7, 0.8), sprout(0, 7, 1.3))
    else:
        ground = tint(SOIL, 0.25)
        pales = "".join(polygon(x, 8, x, -3, x + 2, -6, x + 4, -3, x + 4, 8) for x in (-14, -8.5, -3))
        scene = (
            stroke(line(-15, -1, 2, -1) + line(-15, 5, 2, 5), SOIL, 1),
            Path(pales, tint(SOIL, 0.6), SOIL, 0.5),
            coin(9.6, 1.5, 5.8),
            numeral(setup.data["third-field-price"], 9.6, 1.5, 6.5, INK),
        )
    if not tagged:
        return Path(BLED_DISC, ground), Group(scene, 0, -1, 1.35)
    medal = seat_medal(seat, SEAT_COLOURS[seat - 1], -16.3, 6, 4.4)
    return Path(BLED_DISC, ground), Group(scene, 0, -10), plates(DISC), medal, disc_id(face)


def _face(setup: Setup, face: Face, *, tagged: bool = True) -> Drawing:
    if face.id == BACK:
        return _back(tagged=tagged)
    return (_marker if face.kind == "marker" else _card)(setup, face, tagged=tagged)


def _zone_title(name: str) -> Phrase:
    kind = name.rstrip("123")
    return (
        say("bohnanza.kit.mat.field", number=int(name[-1]))
        if kind != name
        else say(f"bohnanza.kit.mat.{kind}")
    )


ART = replace(
    first_art.ART,
    face=_face,
    picture=lambda setup, face: _face(setup, face, tagged=False),
    mat=lambda mat: draw_boxed_mat(mat, _zone_title) if mat.boxed else draw_mat(mat),
    tip=say("bohnanza.kit.tip2"),
    colour="#2f7d3a",
)
