"""Bohnanza's starter kit: the same beans and gardens on white, and no place for Talers."""

from dataclasses import replace

from companion.builtin.bohnanza.kit import art
from companion.builtin.bohnanza.kit.gardens import draw_mat
from companion.games.drawing.lean import as_line_art, with_hairlines
from companion.games.drawing.marks import GREY, INK, Drawing, Group
from companion.games.drawing.parts import card_id
from companion.games.game import Setup
from companion.table.layout import Mat
from companion.table.pieces import Face


def _card(setup: Setup, face: Face) -> Drawing:
    """One bean is coloured, and its twin is there to be coloured in."""
    bean, *facts = art.card_end(setup, face, INK)
    return bean, *facts, Group(as_line_art((bean,)), turned_deg=180), card_id(face, GREY)


def _mat(mat: Mat) -> Drawing:
    *scene, last, rim = with_hairlines(draw_mat(mat, talers=False))
    # The last thing on a garden is the seat's medal, which is told by its colour.
    return *as_line_art(tuple(scene)), last, rim


ART = replace(art.ART, face=_card, mat=_mat)
