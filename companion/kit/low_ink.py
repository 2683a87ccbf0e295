"""A game's art with little ink: its pieces keep their size and tags, and lose their grounds."""

from dataclasses import replace

from companion.games.drawing.art import Art, art_of
from companion.games.drawing.lean import without_washes
from companion.games.drawing.marks import GREY, Drawing, Group, Label
from companion.games.drawing.outlines import box
from companion.games.game import Setup
from companion.games.shelf import has_part, part_of
from companion.kit.pictures import face_picture
from companion.table.pieces import BACK, Face

# All of a disc that lies above its tag, but for a white edge.
_WINDOW = box(-19, -22.5, 38, 23.4, 5)


def low_ink_art(game_id: str) -> Art:
    art = art_of(game_id)
    cards: Art = part_of(game_id, "kit.starter_art").ART if has_part(game_id, "kit.starter_art") else art

    def draw(setup: Setup, face: Face) -> Drawing:
        if face.id == BACK:
            return (Group(face_picture(setup, BACK)[1], 0, 0, 0.28),)
        if face.kind == "card":
            return cards.face(setup, face)
        serial = Group((Label(face.id, 0, 0, 2.3, 16, GREY),), 14, 11, 1, 270)
        return Group(art.face(setup, face), clip=_WINDOW), serial

    return replace(art, face=draw, mat=lambda mat: without_washes(art.mat(mat)))
