"""Sets pieces out on sheets, edge to edge, so that one cut serves two of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from companion.games.drawing.art import shape_of
from companion.games.drawing.marks import GREY, Mark, stroke
from companion.games.drawing.outlines import line
from companion.games.game import Setup
from companion.games.mats import grid
from companion.kit.effort import cuts_to_part
from companion.kit.sheets import Sheet
from companion.table.layout import Spot
from companion.table.pieces import BACK_FACE, Face, Piece
from companion.wording import Phrase, say

T = TypeVar("T")

# What A4 and Letter both hold, with room for a note above and below.
_ROOM_MM = (192.0, 258.0)
_CUT_LINE = "#b4b4b4"


@dataclass(frozen=True)
class _Cells:
    """As many equal cells as fit, centred on the page: a sheet's two sides then mirror each other."""

    paper_mm: Spot
    width: float
    height: float

    @property
    def columns(self) -> int:
        return int(_ROOM_MM[0] // self.width)

    @property
    def centres(self) -> tuple[Spot, ...]:
        rows = int(_ROOM_MM[1] // self.height)
        x = (self.paper_mm[0] - (self.columns - 1) * self.width) / 2
        y = (self.paper_mm[1] - (rows - 1) * self.height) / 2
        return grid((x, y), self.columns, rows, (self.width, self.height))

    def batches(self, things: Sequence[T]) -> Iterator[list[tuple[T, Spot]]]:
        centres = self.centres
        for start in range(0, len(things), len(centres)):
            yield list(zip(things[start:], centres, strict=False))

    def sheet(self, filled: int, note: Phrase) -> Sheet:
        """A page with the lines to cut along."""
        centres = self.centres[:filled]
        across = sorted({x + side * self.width / 2 for x, _ in centres for side in (-1, 1)})
        down = sorted({y + side * self.height / 2 for _, y in centres for side in (-1, 1)})
        cuts = "".join(line(x, down[0] - 1, x, down[-1] + 1) for x in across)
        cuts += "".join(line(across[0] - 2, y, across[-1] + 2, y) for y in down)
        sheet = Sheet(self.paper_mm, [stroke(cuts, _CUT_LINE, 0.15)], cuts=cuts_to_part(filled), stock="card")
        sheet.add_note(note, down[0] - 2)
        return sheet


def one_sided_sheets(setup: Setup, faces: Sequence[Face], paper_mm: Spot, note: Phrase) -> list[Sheet]:
    shape = shape_of(setup, faces[0], 1)
    cells = _Cells(paper_mm, shape.width_mm, shape.height_mm)
    sheets = []
    for batch in cells.batches(faces):
        sheets.append(cells.sheet(len(batch), note))
        for face, centre in batch:
            sheets[-1].add_face(setup, face, centre)
    return sheets


def card_sheets(setup: Setup, cards: Sequence[Piece], paper_mm: Spot) -> list[Sheet]:
    """Each page of fronts is followed by its backs, which have no lines that drift could misplace."""
    sheets = []
    for fronts in one_sided_sheets(setup, [card.faces[0] for card in cards], paper_mm, say("kit.note.cards")):
        backs = Sheet(paper_mm, reverse=True)
        for x, y, width, height in (front.box for front in fronts.printed):
            backs.add_face(setup, BACK_FACE, (paper_mm[0] - x - width / 2, y + height / 2))
        sheets += [fronts, backs]
    return sheets


def folded_sheets(setup: Setup, pieces: Sequence[Piece], paper_mm: Spot) -> list[Sheet]:
    """The two sides lie head to head, so that a whole strip is folded and glued before it is cut."""
    shape = shape_of(setup, pieces[0].faces[0], 1)
    cells = _Cells(paper_mm, shape.width_mm, 2 * shape.height_mm)
    sheets = []
    for batch in cells.batches(pieces):
        sheet = cells.sheet(len(batch), say("kit.note.fold"))
        sheet.stuck = len({y for _, (_, y) in batch})
        sheet.marks += (_fold_line(paper_mm[0] / 2, y) for y in sorted({y for _, (_, y) in batch}))
        for piece, (x, y) in batch:
            sheet.add_face(setup, piece.faces[0], (x, y + shape.height_mm / 2))
            sheet.add_face(setup, piece.faces[1], (x, y - shape.height_mm / 2), upside_down=True)
        sheets.append(sheet)
    return sheets


def _fold_line(middle: float, y: float) -> Mark:
    return stroke("".join(line(middle + x, y, middle + x + 2, y) for x in range(-97, 97, 4)), GREY, 0.2)
