"""Makes kits: a whole one, a few lost pieces, or the camera test alone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from companion.errors import CompanionError
from companion.games.drawing.art import art_of
from companion.games.drawing.marks import GREY, Group, Label, Mark
from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.kit import imposition
from companion.kit.first_imposition import card_sheets, folded_sheets, one_sided_sheets
from companion.kit.first_sheet import (
    WIDTH_MM,
    camera_test_sheet,
    drift_sheet,
    first_sheet,
    scale_bar,
    second_edition_sheet,
)
from companion.kit.manifest import manifest_of
from companion.kit.pdf import write_pdf
from companion.kit.rules_sheet import gallery_sheet, is_playable, rules_sheets
from companion.kit.sheets import MARGIN_MM, Sheet, mat_sheet, paper_size
from companion.kit.starter import starter_sheets
from companion.table.layout import EDITIONS, Mat, Spot
from companion.table.pieces import BACK, BACK_FACE, Piece
from companion.wording import Phrase, Words, say

__all__ = ["Kit", "camera_test", "make_kit", "reprint"]

# More than any whole kit has.
MOST_REPRINTS = 300


@dataclass(frozen=True)
class Kit:
    pdf: bytes
    manifest: dict[str, Any]
    contents: tuple[Phrase, ...]
    """How to print each range of pages."""
    pieces: tuple[Piece, ...] = ()

    @property
    def pages(self) -> int:
        return int(self.manifest["pages"])


class _Order(NamedTuple):
    pieces: Sequence[Piece]
    spare_backs: int
    mats: Sequence[Mat]
    edition: int


def make_kit(
    setup: Setup,
    paper: str = "a4",
    language: str = "en",
    *,
    whole: bool = False,
    edition: int | None = None,
    every_step: bool = False,
) -> Kit:
    """What this set-up is played with; with `whole`, what every level of the boxed game is played with.

    `every_step` adds to that the pieces of all the game's steps up, also of those that the box lacks.
    A starter game's set-up gives the starter kit.
    """
    game, asked = find_game(setup.game), setup
    edition = game.layout_for(setup, edition).edition
    if setup.is_starter:
        places = game.layout_for(setup).arrangement(setup.players)
        mats = [mat for mat in game.layout_for(setup).mats if mat.id in places]
        return _starter_kit(setup, _Order(game.pieces(setup), 0, mats, edition), paper, language)
    art = art_of(game.id, edition)
    if whole or every_step:
        setup = art.whole_box(setup)
    wanted = set(game.pieces(setup))
    steps = {index: set(game.pieces(step)) for index, step in _steps_up(asked)} if whole or every_step else {}
    if every_step:
        wanted.update(*steps.values())
    layout = game.layout_for(setup, edition)
    mats = [mat for mat in layout.mats if mat.id in layout.arrangement(setup.players)]
    pieces = [piece for piece in game.every_piece if piece in wanted] if every_step else game.pieces(setup)
    order = _Order(pieces, art.spare_backs(setup), mats, edition)
    paper_mm, words = paper_size(paper), Words(language)
    # The pages before the cards are even in number, so that the cards start on the front of a sheet.
    if edition == 1:
        before = [drift_sheet(paper_mm, words)] if layout.back else []
        sheets, contents = _sheets(setup, order, paper_mm, first_page=2 + len(before))
        opening = first_sheet(setup, contents, paper_mm, words)
    else:
        explained = [index for index, needed in steps.items() if needed <= wanted]
        before = rules_sheets(asked, setup, paper_mm, words, explained)
        if layout.back and len(before) % 2 == 0:
            before.insert(0, gallery_sheet(setup, pieces, paper_mm))
        sheets, contents = _sheets(setup, order, paper_mm, first_page=2 + len(before))
        contents.insert(0, say("kit.print.rules", pages=_pages(1, 1 + len(before))))
        opening = second_edition_sheet(setup, contents, paper_mm, words)
    for sheet in before[::2]:
        sheet.reverse = True
    return _bound(asked, order, [opening, *before, *sheets], contents, words)


def reprint(
    setup: Setup,
    piece_ids: Sequence[str],
    paper: str = "a4",
    language: str = "en",
    *,
    edition: int | None = None,
    whole: bool = False,
) -> Kit:
    """Only these pieces, with the tags that they had. Ids of faces and mats do too; each BACK is one card.

    In the second edition `seatN` is that seat's mat for the set-up, or with `whole` that of the whole kit.
    """
    if not 0 < len(piece_ids) <= MOST_REPRINTS:
        raise CompanionError(say("kit.reprint-count", most=MOST_REPRINTS))
    game = find_game(setup.game)
    layout = game.layout_for(
        art_of(game.id).whole_box(setup) if whole and not setup.is_starter else setup, edition
    )
    edition = layout.edition
    mats = {mat.id: mat for each in game.layouts if each.edition == edition for mat in each.mats}
    names = [name.strip().lower() for name in piece_ids]
    owners = {face.id: piece.id for piece in game.every_piece for face in piece.faces}
    owners |= {piece.id: piece.id for piece in game.every_piece}
    if edition > 1:
        owners |= {f"seat{mat.seat}": mat.id for mat in layout.mats if mat.seat}
    owners |= {name: mat for mat in mats for name in (mat, mat.partition(".")[2])}
    if layout.back:
        owners[BACK] = BACK
    for name in names:
        if name not in owners:
            examples = [game.every_piece[0].id, game.every_piece[-1].id, layout.mats[-1].id]
            raise CompanionError(say("kit.unknown-piece", game=game.title, name=name[:60], examples=examples))
    wanted = {owners[name] for name in names}
    order = _Order(
        [piece for piece in game.every_piece if piece.id in wanted],
        names.count(BACK),
        [mat for mat in mats.values() if mat.id in wanted],
        edition,
    )
    if setup.is_starter:
        return _starter_kit(setup, order, paper, language)
    sheets, contents = _sheets(setup, order, paper_size(paper), first_page=1)
    for sheet in sheets:
        _add_scale_bar(sheet)
    return _bound(setup, order, sheets, contents, Words(language))


def camera_test(paper: str = "a4", language: str = "en", *, edition: int | None = None) -> bytes:
    words = Words(language)
    sheet = camera_test_sheet(paper_size(paper), words, edition or EDITIONS[-1])
    return write_pdf([(sheet.size_mm, tuple(sheet.marks))], words(say("kit.test.title")), words)


def _starter_kit(setup: Setup, order: _Order, paper: str, language: str) -> Kit:
    if order.edition == 1:
        raise CompanionError(say("kit.starter.edition"))
    sheets = starter_sheets(setup, order.pieces, order.mats, paper_size(paper))
    return _bound(setup, order, sheets, [say("kit.starter.print")], Words(language))


def _steps_up(setup: Setup) -> Iterator[tuple[int, Setup]]:
    """Those that this many players can take."""
    for index, options in enumerate(find_game(setup.game).steps_up):
        step = msgspec.structs.replace(setup, options={**setup.options, **options})
        if is_playable(step):
            yield index, step


def _add_scale_bar(sheet: Sheet) -> None:
    """In the margin at the page's foot in place of its number, or at its side if the foot has no room."""
    width, height = sheet.size_mm
    foot = max(printed.box.y + printed.box.height for printed in sheet.printed)
    if sheet.edition > 1 and not sheet.numbered and sheet.printed[0].name == BACK:
        return
    bar = (scale_bar(-WIDTH_MM / 2, 0, 2.0),)
    if height - foot > MARGIN_MM + 3:
        sheet.marks.append(Group(bar, width / 2, height - MARGIN_MM - 0.8))
    else:
        sheet.marks.append(Group(bar, width - MARGIN_MM - 0.8, height / 2, 1, 270))
    sheet.numbered = False


def _sections(setup: Setup, order: _Order, paper_mm: Spot) -> Iterator[tuple[str, list[Sheet]]]:
    """Each with the key of its instruction. The cards come first, and all after them is one-sided."""
    yield from (_first_edition if order.edition == 1 else _second_edition)(setup, order, paper_mm)
    if order.mats:
        yield "kit.print.mats", [mat_sheet(setup.game, mat, paper_mm, order.edition) for mat in order.mats]


def _first_edition(setup: Setup, order: _Order, paper_mm: Spot) -> Iterator[tuple[str, list[Sheet]]]:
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
        yield f"{setup.game}.kit.print.backs", one_sided_sheets(setup, backs, paper_mm, say("kit.note.cut"))


def _second_edition(setup: Setup, order: _Order, paper_mm: Spot) -> Iterator[tuple[str, list[Sheet]]]:
    """A spare card has the back on both sides."""
    faces = [face for piece in order.pieces for face in piece.faces] + [BACK_FACE] * order.spare_backs
    if cards := [face for face in faces if face.kind == "card"]:
        yield "kit.print.cards2", imposition.card_sheets(setup, cards, paper_mm)
    if discs := [face for face in faces if face.kind != "card"]:
        yield "kit.print.discs", imposition.disc_sheets(setup, discs, paper_mm)


def _sheets(setup: Setup, order: _Order, paper_mm: Spot, first_page: int) -> tuple[list[Sheet], list[Phrase]]:
    sheets: list[Sheet] = []
    contents = []
    labels = imposition.LABEL_SHEETS[paper_mm].name
    for key, sections in groupby(_sections(setup, order, paper_mm), key=lambda section: section[0]):
        section = [sheet for _, part in sections for sheet in part]
        pages = _pages(first_page + len(sheets), len(section))
        contents.append(
            say(key, pages=pages, labels=labels) if key == "kit.print.discs" else say(key, pages=pages)
        )
        sheets += section
    return sheets, contents


def _pages(first: int, count: int) -> Phrase:
    return say("kit.pages", count=count, first=first, last=first + count - 1)


def _bound(
    setup: Setup, order: _Order, sheets: Sequence[Sheet], contents: Iterable[Phrase], words: Words
) -> Kit:
    title = find_game(setup.game).title
    pages = []
    for page, sheet in enumerate(sheets, 1):
        width, height = sheet.size_mm
        text = say("kit.footer", game=title, page=page)
        number: list[Mark] = [Label(text, width / 2, height - 7.2, 2.4, 150, GREY, bold=False)]
        pages.append((sheet.size_mm, (*sheet.marks, *(number if sheet.numbered else ()))))
    manifest = manifest_of(setup, order.pieces, order.mats, sheets, order.edition)
    return Kit(write_pdf(pages, words(title), words), manifest, tuple(contents), tuple(order.pieces))
