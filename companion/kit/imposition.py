"""Sets the second edition's pieces out on sheets: cards edge to edge, and discs on round labels."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from companion.games.drawing.art import BLEED_MM, shape_of
from companion.games.drawing.marks import stroke
from companion.games.drawing.outlines import box, line, oval
from companion.games.game import Setup
from companion.games.mats import LANDSCAPE, grid
from companion.kit.effort import cuts_to_part
from companion.kit.sheets import MARGIN_MM, PAPERS, Sheet
from companion.table.layout import Spot
from companion.table.pieces import BACK_FACE, Face
from companion.wording import say

EDITION = 2
_CUT_LINE = "#b4b4b4"


class LabelSheet(NamedTuple):
    """A sheet of round labels, centred on its paper. docs/printing.md says where the figures come from."""

    name: str
    columns: int
    rows: int
    diameter_mm: float
    pitch_mm: Spot


LABEL_SHEETS = {
    PAPERS["a4"]: LabelSheet("Label Planet LP15/51R", 3, 5, 51.0, (53.0, 53.0)),
    PAPERS["letter"]: LabelSheet("OnlineLabels OL2682", 3, 4, 50.8, (66.675, 66.04)),
}


def _centred(paper_mm: Spot, columns: int, rows: int, step: Spot) -> tuple[Spot, ...]:
    first = (paper_mm[0] - (columns - 1) * step[0]) / 2, (paper_mm[1] - (rows - 1) * step[1]) / 2
    return grid(first, columns, rows, step)


def disc_sheets(setup: Setup, faces: Sequence[Face], paper_mm: Spot) -> list[Sheet]:
    """The same page does for labels and for scissors: the line to cut along lies just outside the disc."""
    labels = LABEL_SHEETS[paper_mm]
    centres = _centred(paper_mm, labels.columns, labels.rows, labels.pitch_mm)
    bled = oval(0, 0, min(min(labels.pitch_mm) / 2 - 0.1, labels.diameter_mm / 2 + 2))
    sheets = []
    for start in range(0, len(faces), len(centres)):
        sheet = Sheet(paper_mm, edition=EDITION)
        sheet.add_note(say("kit.note.discs", labels=labels.name), 10.5)
        for face, centre in zip(faces[start:], centres, strict=False):
            sheet.add_face(setup, face, centre, clip=bled)
            sheet.stuck += 1
            sheet.marks.append(stroke(oval(*centre, labels.diameter_mm / 2), "#8d8996", 0.15))
        sheets.append(sheet)
    return sheets


def card_sheets(setup: Setup, faces: Sequence[Face], paper_mm: Spot) -> list[Sheet]:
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
        centres = _centred(page_mm, ceil(len(batch) / rows), rows, step)
        fronts = Sheet(page_mm, edition=EDITION, cuts=cuts_to_part(len(batch)))
        for face, centre in zip(batch, centres, strict=False):
            fronts.add_face(setup, face, centre, clip=box(-step[0] / 2, -step[1] / 2, *step))
        _add_cut_lines(fronts, centres, step)
        sheets += [fronts, _backs(setup, page_mm, centres, step)]
    return sheets


def _add_cut_lines(sheet: Sheet, centres: Sequence[Spot], step: Spot) -> None:
    across, down = (
        sorted({round(centre[axis] + side * step[axis] / 2, 2) for centre in centres for side in (-1, 1)})
        for axis in (0, 1)
    )
    cuts = "".join(line(x, down[0] - 1, x, down[-1] + 1) for x in across)
    cuts += "".join(line(across[0] - 1.4, y, across[-1] + 1.4, y) for y in down)
    sheet.marks.append(stroke(cuts, _CUT_LINE, 0.12))
    sheet.add_note(say("kit.note.cards2"), down[0] - 2)


def _backs(setup: Setup, page_mm: Spot, centres: Sequence[Spot], step: Spot) -> Sheet:
    """Their ground runs on from card to card, and past the outer ones, so that drift leaves no white edge."""
    sheet = Sheet(page_mm, edition=EDITION, numbered=False, reverse=True)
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
