"""A page of the kit, and how tags, faces and mats are put on it."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.errors import CompanionError
from companion.games.drawing.art import Art, art_of, mat_colour, shape_of
from companion.games.drawing.marks import GREY, PAPER, Drawing, Group, Label, Mark, Path, stroke, tint
from companion.games.drawing.outlines import box
from companion.games.game import Setup
from companion.games.mats import outline
from companion.kit.catalogue import tag_texts, tags_by_name
from companion.table.layout import Mat, Rect, Spot
from companion.table.pieces import MODULE_MM, Face
from companion.wording import Phrase, say
from vision.tag import tag_modules

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN_MM = 6.0
"""A home printer leaves this much of the paper blank."""


class Printed(NamedTuple):
    """Where a face or a mat is on its page."""

    name: str
    box: Rect
    code: Rect | None = None
    turned_deg: int = 0
    second_code: Rect | None = None


@dataclass
class Sheet:
    size_mm: Spot
    marks: list[Mark] = field(default_factory=list)
    printed: list[Printed] = field(default_factory=list)
    edition: int = 1
    numbered: bool = True
    """Whether its foot has room for the page's number."""
    reverse: bool = False
    """It is printed on the back of the page before it."""
    cuts: int = 0
    """Straight cuts with scissors."""
    stuck: int = 0
    """Labels to stick, and strips to glue."""
    stock: Literal["plain", "card", "labels"] = "plain"
    art: Art | None = None
    """In place of the edition's."""

    def add_face(
        self, setup: Setup, face: Face, centre: Spot, *, upside_down: bool = False, clip: str | None = None
    ) -> None:
        """`clip` is around the face's centre, and cuts off the bleed that it has no room for."""
        shape = shape_of(setup, face, self.edition)
        turned_deg, way = (180, -1) if upside_down else (0, 1)
        marks, boxes = (self.art or art_of(setup.game, self.edition)).face(setup, face), []
        texts = tag_texts(setup.game, self.edition)[face.id]
        for text, (x, y, code_turned_deg) in zip(texts, shape.codes, strict=True):
            code = tag(text, shape.code_x_mm, shape.code_y_mm, shape.module_mm)
            marks += (Group((code,), turned_deg=code_turned_deg) if code_turned_deg else code,)
            side = shape.code_mm
            boxes.append(Rect(centre[0] + way * x - side / 2, centre[1] + way * y - side / 2, side, side))
        self.marks.append(Group(marks, *centre, 1, turned_deg, clip))
        self.printed.append(Printed(face.id, outline(shape, centre), boxes[0], turned_deg, *boxes[1:]))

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


@lru_cache(maxsize=8)  # Every card has the same back.
def tag(text: str, x: float, y: float, module_mm: float = MODULE_MM) -> Group:
    return modules(tag_modules(text), x, y, module_mm)


def mat_drawing(game_id: str, mat: Mat, edition: int = 1, art: Art | None = None) -> Drawing:
    """Without its tags."""
    edge = [stroke(box(0, 0, *mat.size_mm), tint(mat_colour(mat), 0.4), 0.2)] if edition == 1 else []
    return *edge, *(art or art_of(game_id, edition)).mat(mat)


def mat_sheet(game_id: str, mat: Mat, paper_mm: Spot, edition: int = 1, art: Art | None = None) -> Sheet:
    """The page is turned as the mat is, so that its owner sits at the page's foot."""
    width, height = mat.size_mm
    size_mm = (paper_mm[1], paper_mm[0]) if width > height else paper_mm
    place = Rect((size_mm[0] - width) / 2, (size_mm[1] - height) / 2, width, height)
    texts = tags_by_name(game_id, edition)
    tags = (tag(texts[mat_tag.id], *mat_tag.centre, mat.module_mm) for mat_tag in mat.tags)
    drawing = Group((*mat_drawing(game_id, mat, edition, art), *tags), place.x, place.y)
    return Sheet(size_mm, [drawing], [Printed(mat.id, place)], edition, numbered=False)
