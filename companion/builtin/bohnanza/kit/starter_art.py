"""Bohnanza's starter kit: the same beans and gardens on white, and no place for Talers."""

from dataclasses import replace

from companion.builtin.bohnanza.kit import art
from companion.builtin.bohnanza.kit.gardens import draw_mat
from companion.builtin.bohnanza.kit.portraits import PORTRAITS
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.games.drawing.lean import without_washes
from companion.games.drawing.marks import GREY, INK, Drawing, shade, stroke
from companion.games.drawing.parts import CARD_PANEL, card_id
from companion.games.game import Setup
from companion.table.layout import Mat
from companion.table.pieces import Face


def _card(setup: Setup, face: Face) -> Drawing:
    edge = stroke(CARD_PANEL, shade(PORTRAITS[bean_of(face.id)].colour, 0.85), 0.5)
    return edge, *art.card_ends(setup, face, INK), card_id(face, GREY)


def _mat(mat: Mat) -> Drawing:
    return without_washes(draw_mat(mat, talers=False))


ART = replace(art.ART, face=_card, mat=_mat)
