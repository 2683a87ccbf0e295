"""Makes kits: a whole one, a few lost pieces, or the camera test alone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from companion.errors import CompanionError
from companion.games.drawing.art import art_of
from companion.games.drawing.marks import GREY, Label
from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.kit.first_sheet import camera_test_sheet, drift_sheet, first_sheet
from companion.kit.imposition import card_sheets, folded_sheets, one_sided_sheets
from companion.kit.manifest import manifest_of
from companion.kit.pdf import write_pdf
from companion.kit.sheets import Sheet, mat_sheet, paper_size
from companion.table.layout import Mat, Spot
from companion.table.pieces import BACK, BACK_FACE, Piece
from companion.wording import Phrase, Words, say

# More than any whole kit has.
MOST_REPRINTS = 300


@dataclass(frozen=True)
class Kit:
    pdf: bytes
    manifest: dict[str, Any]
    contents: tuple[Phrase, ...]
    """How to print each range of pages."""

    @property
    def pages(self) -> int:
        return int(self.manifest["pages"])


class _Order(NamedTuple):
    pieces: Sequence[Piece]
    spare_backs: int
    mats: Sequence[Mat]


def make_kit(setup: Setup, paper: str = "a4", language: str = "en", *, whole: bool = False) -> Kit:
    """What this set-up is played with; with `whole`, what every level of the boxed game is played with."""
    game, art = find_game(setup.game), art_of(setup.game)
    if whole:
        setup = art.whole_box(setup)
    needed = game.layout.arrangement(setup.players)
    mats = [mat for mat in game.layout.mats if mat.id in needed]
    order = _Order(game.pieces(setup), art.spare_backs(setup), mats)
    paper_mm, words = paper_size(paper), Words(language)
    # With its reverse, the first sheet leaves the cards to start on an odd page.
    reverse = [drift_sheet(paper_mm, words)] if game.layout.back else []
    sheets, contents = _sheets(setup, order, paper_mm, first_page=2 + len(reverse))
    opening = first_sheet(setup, contents, paper_mm, words)
    return _bound(setup, order, [opening, *reverse, *sheets], contents, words)


def reprint(setup: Setup, piece_ids: Sequence[str], paper: str = "a4", language: str = "en") -> Kit:
    """Only these pieces, with the tags that they had. Ids of faces and mats do too; each BACK is one card."""
    if not 0 < len(piece_ids) <= MOST_REPRINTS:
        raise CompanionError(say("kit.reprint-count", most=MOST_REPRINTS))
    game = find_game(setup.game)
    names = [name.strip().lower() for name in piece_ids]
    owners = {face.id: piece.id for piece in game.every_piece for face in piece.faces}
    owners |= {piece.id: piece.id for piece in game.every_piece}
    owners |= {name: mat.id for mat in game.layout.mats for name in (mat.id, mat.id.partition(".")[2])}
    if game.layout.back:
        owners[BACK] = BACK
    for name in names:
        if name not in owners:
            examples = [game.every_piece[0].id, game.every_piece[-1].id, game.layout.mats[-1].id]
            raise CompanionError(say("kit.unknown-piece", game=game.title, name=name[:60], examples=examples))
    wanted = {owners[name] for name in names}
    order = _Order(
        [piece for piece in game.every_piece if piece.id in wanted],
        names.count(BACK),
        [mat for mat in game.layout.mats if mat.id in wanted],
    )
    sheets, contents = _sheets(setup, order, paper_size(paper), first_page=1)
    return _bound(setup, order, sheets, contents, Words(language))


def camera_test(paper: str = "a4", language: str = "en") -> bytes:
    words = Words(language)
    sheet = camera_test_sheet(paper_size(paper), words)
    return write_pdf([(sheet.size_mm, tuple(sheet.marks))], words(say("kit.test.title")), words)


def _sections(setup: Setup, order: _Order, paper_mm: Spot) -> Iterator[tuple[str, list[Sheet]]]:
    """Each with the key of its instruction. The cards come first, and all after them is one-sided."""
    for kind in sorted({piece.kind for piece in order.pieces}, key=lambda kind: (kind != "card", kind)):
        pieces = [piece for piece in order.pieces if piece.kind == kind]
        if kind == "card":
            yield "kit.print.cards", card_sheets(setup, pieces, paper_mm)
        elif len(pieces[0].faces) == 2:
            yield "kit.print.folded", folded_sheets(setup, pieces, paper_mm)
        else:
            faces = [piece.faces[0] for piece in pieces]
            yield "kit.print.cut", one_sided_sheets(setup, faces, paper_mm, say("kit.note.cut"))
    if order.spare_backs:
        backs = [BACK_FACE] * order.spare_backs
        yield "kit.print.backs", one_sided_sheets(setup, backs, paper_mm, say("kit.note.cut"))
    if order.mats:
        yield "kit.print.mats", [mat_sheet(setup.game, mat, paper_mm) for mat in order.mats]


def _sheets(setup: Setup, order: _Order, paper_mm: Spot, first_page: int) -> tuple[list[Sheet], list[Phrase]]:
    sheets: list[Sheet] = []
    contents = []
    for key, sections in groupby(_sections(setup, order, paper_mm), key=lambda section: section[0]):
        section = [sheet for _, part in sections for sheet in part]
        first = first_page + len(sheets)
        pages = say("kit.pages", count=len(section), first=first, last=first + len(section) - 1)
        contents.append(say(key, pages=pages))
        sheets += section
    return sheets, contents


def _bound(
    setup: Setup, order: _Order, sheets: Sequence[Sheet], contents: Iterable[Phrase], words: Words
) -> Kit:
    title = find_game(setup.game).title
    pages = []
    for page, sheet in enumerate(sheets, 1):
        width, height = sheet.size_mm
        number = Label(
            say("kit.footer", game=title, page=page), width / 2, height - 7.2, 2.4, 150, GREY, bold=False
        )
        # A mat fills its page to the printer's margins.
        is_mat = any(printed.code is None for printed in sheet.printed)
        pages.append((sheet.size_mm, (*sheet.marks, *(() if is_mat else (number,)))))
    manifest = manifest_of(setup.game, order.pieces, order.mats, sheets)
    return Kit(write_pdf(pages, words(title), words), manifest, tuple(contents))
