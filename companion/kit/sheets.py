"""A page of the kit, and how tags, faces and mats are put on it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.errors import CompanionError
from companion.games.drawing.art import art_of, mat_colour, shape_of
from companion.games.drawing.marks import GREY, PAPER, Drawing, Group, Label, Mark, Path, stroke, tint
from companion.games.drawing.outlines import box
from companion.games.game import Setup
from companion.games.mats import outline
from companion.kit.catalogue import tags_by_name
from companion.table.layout import CODE_MM, MODULE_MM, Mat, Rect, Spot
from companion.table.pieces import Face
from companion.wording import Phrase, say
from vision.tag import tag_modules

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}


class Printed(NamedTuple):
    """Where a face or a mat is on its page."""

    name: str
    box: Rect
    code: Rect | None = None
    turned_deg: int = 0


@dataclass
class Sheet:
    size_mm: Spot
    marks: list[Mark] = field(default_factory=list)
    printed: list[Printed] = field(default_factory=list)

    def add_face(self, setup: Setup, face: Face, centre: Spot, *, upside_down: bool = False) -> None:
        shape = shape_of(setup, face)
        code = tag(tags_by_name(setup.game)[face.id], shape.code_x_mm, shape.code_y_mm)
        turned_deg, way = (180, -1) if upside_down else (0, 1)
        self.marks.append(Group((*art_of(setup.game).face(setup, face), code), *centre, 1, turned_deg))
        x, y = centre[0] + way * shape.code_x_mm, centre[1] + way * shape.code_y_mm
        code_box = Rect(x - CODE_MM / 2, y - CODE_MM / 2, CODE_MM, CODE_MM)
        self.printed.append(Printed(face.id, outline(shape, centre), code_box, turned_deg))

    def add_note(self, text: Phrase, y: float) -> None:
        self.marks.append(Label(text, self.size_mm[0] / 2, y, 2.8, 190, GREY, bold=False))


def paper_size(paper: str) -> Spot:
    if paper.lower() not in PAPERS:
        raise CompanionError(say("kit.unknown-paper", paper=paper, papers=list(PAPERS)))
    return PAPERS[paper.lower()]


def modules(dark: NDArray[np.bool_], x: float, y: float, module_mm: float) -> Group:
    """A square code around a point. It is one path, so that no hairline shows between its modules."""
    size = len(dark)
    rows, edges = np.nonzero(np.diff(np.pad(dark, ((0, 0), (1, 1))), axis=1))
    runs = "".join(
        f"M{start} {row}L{end} {row}L{end} {row + 1}L{start} {row + 1}Z"
        for row, start, end in zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True)
    )
    half_mm = size * module_mm / 2
    marks = (Path(box(0, 0, size, size), PAPER), Path(runs, "#000000"))
    return Group(marks, x - half_mm, y - half_mm, module_mm)


def tag(text: str, x: float, y: float) -> Group:
    return modules(tag_modules(text), x, y, MODULE_MM)


def mat_drawing(game_id: str, mat: Mat) -> Drawing:
    """Without its tags."""
    return stroke(box(0, 0, *mat.size_mm), tint(mat_colour(mat), 0.4), 0.2), *art_of(game_id).mat(mat)


def mat_sheet(game_id: str, mat: Mat, paper_mm: Spot) -> Sheet:
    """The page is turned as the mat is, so that its owner sits at the page's foot."""
    width, height = mat.size_mm
    size_mm = (paper_mm[1], paper_mm[0]) if width > height else paper_mm
    place = Rect((size_mm[0] - width) / 2, (size_mm[1] - height) / 2, width, height)
    tags = (tag(tags_by_name(game_id)[mat_tag.id], *mat_tag.centre) for mat_tag in mat.tags)
    return Sheet(
        size_mm, [Group((*mat_drawing(game_id, mat), *tags), place.x, place.y)], [Printed(mat.id, place)]
    )
