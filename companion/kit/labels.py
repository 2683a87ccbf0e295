"""Sheets of self-adhesive labels. docs/printing.md says where their measurements come from."""

from typing import NamedTuple

from companion.games.mats import grid
from companion.kit.sheets import PAPERS
from companion.table.layout import Spot


class LabelSheet(NamedTuple):
    """Its labels are centred on the paper."""

    name: str
    columns: int
    rows: int
    size_mm: Spot
    pitch_mm: Spot

    def centres(self, paper_mm: Spot) -> tuple[Spot, ...]:
        return centred(paper_mm, self.columns, self.rows, self.pitch_mm)


ROUND = {
    PAPERS["a4"]: LabelSheet("Endisch 6500050x", 4, 5, (50.0, 50.0), (51.0, 51.0)),
    PAPERS["letter"]: LabelSheet("OnlineLabels OL2682", 3, 4, (50.8, 50.8), (66.675, 66.04)),
}
STICKERS = {
    PAPERS["a4"]: LabelSheet("Avery L7651", 5, 13, (38.1, 21.2), (40.6, 21.2)),
    PAPERS["letter"]: LabelSheet("OnlineLabels OL975", 5, 10, (38.1, 25.4), (38.1, 25.4)),
}


def centred(paper_mm: Spot, columns: int, rows: int, step: Spot) -> tuple[Spot, ...]:
    """The centres of a grid of cells in the middle of a page, in reading order."""
    first = (paper_mm[0] - (columns - 1) * step[0]) / 2, (paper_mm[1] - (rows - 1) * step[1]) / 2
    return grid(first, columns, rows, step)
