"""Sets a starter kit out on one side of plain paper: the pieces edge to edge, and then the mats."""

from collections.abc import Sequence
from math import ceil

from companion.games.drawing.art import Art
from companion.games.drawing.marks import INK, Group, Label, stroke
from companion.games.drawing.outlines import line
from companion.games.game import Setup
from companion.games.mats import LANDSCAPE, PORTRAIT
from companion.games.shelf import find_game, part_of
from companion.kit.effort import cuts_to_part, minutes_to_make
from companion.kit.first_sheet import WIDTH_MM, scale_bar
from companion.kit.sheets import MARGIN_MM, Sheet, mat_sheet
from companion.table.layout import Layout, Mat, Spot
from companion.table.pieces import Piece
from companion.wording import Phrase, say

_CUT_LINE, _FOLD_LINE = "#9a9a9a", "#555555"
# A line of text needs this much margin, with the printer's own.
_NOTE_MM = MARGIN_MM + 3.5

Cell = list[Piece]
"""One place of the grid. Pieces of half a card's height share one."""


def starter_sheets(setup: Setup, pieces: Sequence[Piece], mats: Sequence[Mat], paper_mm: Spot) -> list[Sheet]:
    """The pieces come first, so that somebody can cut while the mats are printed."""
    game = find_game(setup.game)
    art: Art = part_of(game.id, "kit.starter_art").ART
    layout = game.layout_for(setup)
    cut = _piece_sheets(setup, layout, art, pieces, paper_mm) if pieces else []
    sheets = [*cut, *(mat_sheet(game.id, mat, paper_mm, layout.edition, art) for mat in mats)]
    cuts = sum(sheet.cuts for sheet in cut)
    minutes = minutes_to_make(len(sheets), cuts, sum(sheet.stuck for sheet in cut))
    about = say("kit.starter.about", game=game.title, sheets=len(sheets), cuts=cuts, minutes=minutes)
    for index, sheet in enumerate(cut):
        how = say("kit.starter.fold" if sheet.stuck else "kit.starter.cut")
        _add_notes(
            sheet,
            say(
                "kit.starter.note",
                first=about if index == 0 else how,
                then=how if index == 0 else say("kit.starter.unofficial"),
            ),
        )
    return sheets


def _size_of(layout: Layout, piece: Piece) -> Spot:
    """On the sheet, where two sides lie head to head."""
    shape = layout.shapes[piece.kind]
    return shape.width_mm, shape.height_mm * len(piece.faces)


def _cells(layout: Layout, pieces: Sequence[Piece], height_mm: float) -> list[Cell]:
    cells: list[Cell] = []
    for piece in pieces:
        if cells and sum(_size_of(layout, each)[1] for each in (*cells[-1], piece)) <= height_mm:
            cells[-1].append(piece)
        else:
            cells.append([piece])
    return cells


def _piece_sheets(
    setup: Setup, layout: Layout, art: Art, pieces: Sequence[Piece], paper_mm: Spot
) -> list[Sheet]:
    """The page is turned whichever way holds more."""
    step = max(_size_of(layout, piece) for piece in pieces)
    grids = {room: (int(room[0] // step[0]), int(room[1] // step[1])) for room in (LANDSCAPE, PORTRAIT)}
    room, (columns, rows) = max(grids.items(), key=lambda item: item[1][0] * item[1][1])
    page_mm = paper_mm if room == PORTRAIT else (paper_mm[1], paper_mm[0])
    corner = (page_mm[0] - columns * step[0]) / 2, (page_mm[1] - rows * step[1]) / 2
    cells, sheets = _cells(layout, pieces, step[1]), []
    for start in range(0, len(cells), columns * rows):
        batch = cells[start : start + columns * rows]
        sheet = Sheet(page_mm, edition=layout.edition, numbered=False, art=art)
        for index, cell in enumerate(batch):
            row, column = divmod(index, columns)
            top = corner[1] + row * step[1]
            for piece in cell:
                _add_piece(sheet, setup, piece, (corner[0] + column * step[0], top), _size_of(layout, piece))
                top += _size_of(layout, piece)[1]
        # What is left of a row that is not full has to be cut off too.
        sheet.cuts = cuts_to_part(sum(map(len, batch))) + (len(batch) > columns and len(batch) % columns > 0)
        sheet.stuck = ceil(len(batch) / columns) * (len(pieces[0].faces) - 1)
        sheets.append(sheet)
    return sheets


def _add_piece(sheet: Sheet, setup: Setup, piece: Piece, corner: Spot, size_mm: Spot) -> None:
    (left, top), (width, height) = corner, size_mm
    right, foot, x, y = left + width, top + height, left + width / 2, top + height / 2
    if len(piece.faces) == 1:
        sheet.add_face(setup, piece.faces[0], (x, y))
    else:
        sheet.add_face(setup, piece.faces[0], (x, y + height / 4))
        sheet.add_face(setup, piece.faces[1], (x, y - height / 4), upside_down=True)
        dashes = "".join(
            line(left + at + 0.8, y, left + at + 2.7, y) for at in (3.5 * n for n in range(int(width / 3.5)))
        )
        sheet.marks.append(stroke(dashes, _FOLD_LINE, 0.3))
    sheet.marks.append(
        stroke(line(left, top, right, top, right, foot, left, foot, left, top), _CUT_LINE, 0.15)
    )


def _add_notes(sheet: Sheet, text: Phrase) -> None:
    """The text above the pieces and a scale bar below, or at their sides where the paper is too short."""
    width, height = sheet.size_mm
    upright = min(printed.box.y for printed in sheet.printed) >= _NOTE_MM
    length, depth = (width, height) if upright else (height, width)
    reach = depth / 2 - MARGIN_MM
    marks = (
        Label(text, 0, 2.6 - reach, 2.9, length - 2 * MARGIN_MM - 2, INK, bold=False),
        scale_bar(-WIDTH_MM / 2, reach - 0.8, 2.0),
    )
    sheet.marks.append(Group(marks, width / 2, height / 2, 1, 0 if upright else 270))
