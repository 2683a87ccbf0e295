"""A boxed game with its labels stuck on by hand, for the simulated camera to film."""

from functools import cache
from random import Random
from typing import Any

from companion.games.drawing.art import shape_of
from companion.games.drawing.marks import Drawing, Group
from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.kit.catalogue import tag_texts
from companion.kit.pdf import write_pdf
from companion.kit.printing import Kit
from companion.kit.sheets import PAPERS, mat_sheet
from companion.kit.stickers import boxed_piece, label_places, stuck_on
from companion.table.layout import Placement, Spot
from companion.table.pieces import BACK, BACK_FACE, Shape
from companion.wording import Words

# A guess at a careful hand. On a card it errs inwards, since a label that overhangs is stuck on again.
_MOST_OFF_MM, _MOST_ASKEW_DEG = 2.0, 3.0


@cache
def stuck_by_hand(face_id: str, shape: Shape) -> tuple[Placement, ...]:
    """Where a face's labels really lie, from its centre. It is the same in every game."""
    random, places = Random(face_id), []
    for x, y, turned_deg in label_places(shape):
        across, down = (
            random.uniform(-_MOST_OFF_MM, _MOST_OFF_MM)
            if shape.disc
            else random.uniform(-0.5, _MOST_OFF_MM - 0.5) * (1 if at < 0 else -1)
            for at in (x, y)
        )
        askew_deg = random.uniform(-_MOST_ASKEW_DEG, _MOST_ASKEW_DEG)
        places.append(Placement(x + across, y + down, turned_deg + askew_deg))
    return tuple(places)


def stand_in_kit(setup: Setup) -> Kit:
    """Each face has a page of its own. The manifest has only what `Cutouts` reads."""
    game = find_game(setup.game)
    layout = game.layout_for(setup)
    faces = [face for piece in game.pieces(setup) for face in piece.faces]
    pages: list[tuple[Spot, Drawing]] = []
    places: list[dict[str, Any]] = []
    for face in faces + [BACK_FACE] * ("card" in layout.shapes):
        shape, marks = shape_of(setup, face), boxed_piece(setup, face)
        if face.id != BACK:
            marks += stuck_on(setup, face, stuck_by_hand(face.id, shape), tag_texts(game.id)[face.id])
        size_mm = shape.width_mm, shape.height_mm
        pages.append((size_mm, (Group(marks, size_mm[0] / 2, size_mm[1] / 2),)))
        places.append({"id": face.id, "page": len(pages), "box_mm": (0, 0, *size_mm)})
    for mat in layout.mats:
        sheet = mat_sheet(game.id, mat, PAPERS["a4"], layout.edition)
        pages.append((sheet.size_mm, tuple(sheet.marks)))
        places.append({"id": mat.id, "page": len(pages), "box_mm": sheet.printed[0].box})
    return Kit(write_pdf(pages, "", Words("en")), {"pieces": [], "back": None, "mats": places}, ())
