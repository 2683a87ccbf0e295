"""Which pages a kit's pieces and mats take, and the sentence that says how to print each range of them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from companion.games.game import Setup
from companion.kit import first_imposition, imposition
from companion.kit.labels import ROUND, STICKERS
from companion.kit.low_ink import low_ink_art
from companion.kit.sheets import Sheet, mat_sheet
from companion.kit.stickers import label_sheets
from companion.table.layout import Mat, Spot
from companion.table.pieces import BACK_FACE, Piece
from companion.wording import Phrase, say


class Order(NamedTuple):
    pieces: Sequence[Piece]
    spare_backs: int
    mats: Sequence[Mat]
    edition: int
    paper_mm: Spot
    round_labels: bool = False
    low_ink: bool = False


class _Section(NamedTuple):
    key: str
    """Of its sentence."""
    sheets: list[Sheet]
    labels: str = ""
    """The name of the labels that it is printed on."""


def page_range(first: int, count: int) -> Phrase:
    return say("kit.pages", count=count, first=first, last=first + count - 1)


def sheets_for(setup: Setup, order: Order, first_page: int) -> tuple[list[Sheet], list[Phrase]]:
    """What is printed on both sides comes first."""
    sheets: list[Sheet] = []
    contents = []
    sections = (section for section in _sections(setup, order) if section.sheets)
    for (key, labels), parts in groupby(sections, key=lambda section: (section.key, section.labels)):
        added = [sheet for part in parts for sheet in part.sheets]
        pages = page_range(first_page + len(sheets), len(added))
        contents.append(say(key, pages=pages, labels=labels) if labels else say(key, pages=pages))
        sheets += added
    return sheets, contents


def _sections(setup: Setup, order: Order) -> Iterator[_Section]:
    paper_mm, art = order.paper_mm, low_ink_art(setup.game) if order.low_ink else None
    if setup.has_stickers:
        labels = label_sheets(setup, order.pieces, paper_mm)
        yield _Section("kit.print.stickers", labels, STICKERS[paper_mm].name)
    elif order.edition == 1:
        yield from _first_edition(setup, order)
    else:
        # A spare card has the back on both sides.
        cards = [piece.faces[0] for piece in order.pieces if piece.kind == "card"]
        cards += [BACK_FACE] * order.spare_backs
        if cards:
            yield _Section("kit.print.cards2", imposition.card_sheets(setup, cards, paper_mm, art))
        chips = [piece for piece in order.pieces if piece.kind != "card"]
        if order.round_labels:
            labels = imposition.disc_sheets(setup, [f for chip in chips for f in chip.faces], paper_mm, art)
            yield _Section("kit.print.discs", labels, ROUND[paper_mm].name)
        else:
            for sides, key in ((2, "kit.print.chips"), (1, "kit.print.cut")):
                alike = [chip for chip in chips if len(chip.faces) == sides]
                yield _Section(key, imposition.square_sheets(setup, alike, paper_mm, art))
    mats = [mat_sheet(setup.game, mat, paper_mm, order.edition, art) for mat in order.mats]
    yield _Section("kit.print.mats", mats)


def _first_edition(setup: Setup, order: Order) -> Iterator[_Section]:
    paper_mm, note = order.paper_mm, say("kit.note.cut")
    for kind in sorted({piece.kind for piece in order.pieces}, key=lambda kind: (kind != "card", kind)):
        pieces = [piece for piece in order.pieces if piece.kind == kind]
        if kind == "card":
            yield _Section("kit.print.cards", first_imposition.card_sheets(setup, pieces, paper_mm))
        elif len(pieces[0].faces) == 2:
            yield _Section("kit.print.folded", first_imposition.folded_sheets(setup, pieces, paper_mm))
        else:
            faces = [piece.faces[0] for piece in pieces]
            yield _Section("kit.print.cut", first_imposition.one_sided_sheets(setup, faces, paper_mm, note))
    if order.spare_backs:
        backs = first_imposition.one_sided_sheets(setup, [BACK_FACE] * order.spare_backs, paper_mm, note)
        yield _Section(f"{setup.game}.kit.print.backs", backs)
