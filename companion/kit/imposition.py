"""Sets the second edition's pieces out on sheets: cards and square chips edge to edge, or discs on labels."""

from collections.abc import Sequence
from math import ceil

from companion.games.drawing.art import BLEED_MM, Art, shape_of
from companion.games.drawing.marks import PAPER, Drawing, Group, stroke
from companion.games.drawing.outlines import box, line, oval
from companion.games.game import Setup
from companion.games.mats import DISC, LANDSCAPE, PORTRAIT, outline
from companion.kit.effort import cuts_to_part
from companion.kit.labels import ROUND, centred
from companion.kit.sheets import MARGIN_MM, Sheet
from companion.table.layout import Spot
from companion.table.pieces import BACK_FACE, Face, Piece
from companion.wording import Phrase, say

EDITION = 2
_CUT_LINE = "#808080"


def disc_sheets(setup: Setup, faces: Sequence[Face], paper_mm: Spot, art: Art | None = None) -> list[Sheet]:
    """On round labels. Each has a ring to cut along, for those who print on paper."""
    labels = ROUND[paper_mm]
    centres, radius_mm = labels.centres(paper_mm), labels.size_mm[0] / 2
    bled = oval(0, 0, min(min(labels.pitch_mm) / 2 - 0.1, radius_mm + 2))
    printable = box(MARGIN_MM + 0.2, 0, paper_mm[0] - 2 * MARGIN_MM - 0.4, paper_mm[1])
    sheets = []
    for start in range(0, len(faces), len(centres)):
        sheet = Sheet(paper_mm, edition=EDITION, stock="labels", art=art)
        sheet.add_note(say("kit.note.discs", labels=labels.name), 10.5)
        for face, centre in zip(faces[start:], centres, strict=False):
            sheet.add_face(setup, face, centre, clip=bled)
            sheet.marks += _on_any_colour(oval(*centre, radius_mm))
            sheet.stuck += 1
        sheet.marks = [Group(tuple(sheet.marks), clip=printable)]
        sheets.append(sheet)
    return sheets


def square_sheets(
    setup: Setup, pieces: Sequence[Piece], paper_mm: Spot, art: Art | None = None
) -> list[Sheet]:
    """Chips or tiles, edge to edge. Their second sides follow, for a sheet flipped on its long edge."""
    step, sheets = (DISC.width_mm, DISC.height_mm), []
    columns, rows = (int(room // side) for room, side in zip(PORTRAIT, step, strict=True))
    centres, square = centred(paper_mm, columns, rows, step), box(*outline(DISC, (0, 0)))
    for start in range(0, len(pieces), len(centres)):
        batch = list(zip(pieces[start:], centres, strict=False))
        fronts = Sheet(paper_mm, edition=EDITION, cuts=cuts_to_part(len(batch)), stock="card", art=art)
        backs = Sheet(paper_mm, edition=EDITION, numbered=False, reverse=True, stock="card", art=art)
        for piece, (x, y) in batch:
            fronts.add_face(setup, piece.faces[0], (x, y), clip=square)
            for face in piece.faces[1:]:
                backs.add_face(setup, face, (paper_mm[0] - x, y), clip=square)
        note = say("kit.note.chips" if backs.printed else "kit.note.cut")
        _add_cut_lines(fronts, centres[: len(batch)], step, note)
        sheets += [fronts, backs] if backs.printed else [fronts]
    return sheets


def card_sheets(setup: Setup, faces: Sequence[Face], paper_mm: Spot, art: Art | None = None) -> list[Sheet]:
    """Each page of fronts is followed by its backs.

    The backs fill a centred rectangle and have no right way up, so the sheet may be flipped on either edge.
    """
    shape, page_mm = shape_of(setup, BACK_FACE, EDITION), (paper_mm[1], paper_mm[0])
    step = shape.width_mm, shape.height_mm
    most_columns, most_rows = (int(room // side) for room, side in zip(LANDSCAPE, step, strict=True))
    sheets = []
    for start in range(0, len(faces), most_columns * most_rows):
        batch = faces[start : start + most_columns * most_rows]
        rows = ceil(len(batch) / most_columns)
        centres = centred(page_mm, ceil(len(batch) / rows), rows, step)
        fronts = Sheet(page_mm, edition=EDITION, cuts=cuts_to_part(len(batch)), stock="card", art=art)
        for face, centre in zip(batch, centres, strict=False):
            fronts.add_face(setup, face, centre, clip=box(-step[0] / 2, -step[1] / 2, *step))
        _add_cut_lines(fronts, centres, step, say("kit.note.cards2"))
        sheets += [fronts, _backs(setup, page_mm, centres, step, art)]
    return sheets


def _add_cut_lines(sheet: Sheet, centres: Sequence[Spot], step: Spot, note: Phrase) -> None:
    across, down = (
        sorted({round(centre[axis] + side * step[axis] / 2, 2) for centre in centres for side in (-1, 1)})
        for axis in (0, 1)
    )
    cuts = "".join(line(x, down[0] - 1, x, down[-1] + 1) for x in across)
    cuts += "".join(line(across[0] - 1.4, y, across[-1] + 1.4, y) for y in down)
    sheet.marks += _on_any_colour(cuts)
    sheet.add_note(note, down[0] - 2)


def _on_any_colour(cuts: str) -> Drawing:
    """A grey line on a white one, so that it shows on dark grounds as on pale ones."""
    return stroke(cuts, PAPER, 0.6), stroke(cuts, _CUT_LINE, 0.15)


def _backs(setup: Setup, page_mm: Spot, centres: Sequence[Spot], step: Spot, art: Art | None) -> Sheet:
    """Their ground runs on from card to card, and past the outer ones, so that drift leaves no white edge."""
    sheet = Sheet(page_mm, edition=EDITION, numbered=False, reverse=True, stock="card", art=art)
    first, last = centres[0], centres[-1]
    bleeds = [min(BLEED_MM, at - side / 2 - MARGIN_MM - 0.2) for at, side in zip(first, step, strict=True)]
    for centre in centres:
        # Neighbours overlap by a hair, so that no seam shows.
        (left, right), (top, foot) = (
            [step[axis] / 2 + (bleeds[axis] if centre[axis] == end[axis] else 0.15) for end in (first, last)]
            for axis in (0, 1)
        )
        sheet.add_face(setup, BACK_FACE, centre, clip=box(-left, -top, left + right, top + foot))
    return sheet
