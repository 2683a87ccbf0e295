"""Draws the mats for a boxed game's own cards. They are plain, since the cards have art of their own."""

from collections.abc import Callable

from companion.games.boxed import LARGEST_CARD, STRIP_Y
from companion.games.drawing.art import mat_colour
from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import PAPER, Drawing, Label, Mark, stroke, tint
from companion.games.drawing.outlines import arrow
from companion.games.drawing.parts import board, place, seat_medal
from companion.games.mats import DISC
from companion.table.layout import Mat, Zone
from companion.wording import Phrase

_TITLE_MM = 4.6


def draw_boxed_mat(mat: Mat, title_of: Callable[[str], Phrase]) -> Drawing:
    """`title_of` is given a zone's name without its seat. A seat's number stands between the lanes."""
    colour = mat_colour(mat)
    marks = [mark for zone in mat.zones for mark in _zone(mat, zone, title_of, colour)]
    medal = [seat_medal(mat.seat, colour, 236, STRIP_Y, 7)] if mat.seat else []
    return board(mat, PAPER, colour, *marks, *medal)


def _zone(mat: Mat, zone: Zone, title_of: Callable[[str], Phrase], colour: str) -> Drawing:
    slots = [slot for slot in zone.slots if mat.holds(slot, LARGEST_CARD.width_mm / 2 - 7)]
    discs = 0 if zone.kinds == ("card",) else 1 if "card" in zone.kinds else len(slots)
    marks: list[Mark] = [place(DISC, slot, colour) for slot in slots[:discs]]
    marks += (place(LARGEST_CARD, slot, colour, tint(colour, 0.04)) for slot in slots[discs:])
    title, cards = title_of(zone.name.rpartition(".")[2]), slots[discs:]
    if not cards:
        x, y = slots[0]
        return *marks, Label(title, x, y - 8, _TITLE_MM, 36, colour)
    (x, y), (last_x, last_y) = cards[0], cards[-1]
    left = x - LARGEST_CARD.width_mm / 2
    width = last_x - x + LARGEST_CARD.width_mm - 4
    marks.append(Label(title, left + 2, 93.4 if y < STRIP_Y else 106, _TITLE_MM, width, colour, "left"))
    if len(cards) > 2 and cards[1][0] - x < LARGEST_CARD.width_mm:
        pale = tint(colour, 0.45)
        marks += (numeral(n, across - 19, down, 8, pale) for n, (across, down) in enumerate(cards, 1))
        marks.append(stroke(arrow(last_x + 4, last_y, 14, 90, 4), pale, 1.2))
    return tuple(marks)
