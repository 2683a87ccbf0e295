"""Makes kits: a whole one, a few lost pieces, or the camera test alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from companion.errors import CompanionError
from companion.games.drawing.art import art_of
from companion.games.drawing.lean import without_washes
from companion.games.drawing.marks import GREY, Group, Label, Mark
from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.kit.answer_cards import add_where_free, answer_sheet
from companion.kit.editions import check_tags
from companion.kit.effort import Effort, effort_of
from companion.kit.first_sheet import (
    WIDTH_MM,
    camera_test_sheet,
    drift_sheet,
    first_sheet,
    scale_bar,
    second_edition_sheet,
)
from companion.kit.manifest import answer_cards_manifest, manifest_of
from companion.kit.pdf import write_pdf
from companion.kit.phone_stand import stand_sheet
from companion.kit.rules_sheet import gallery_sheet, is_playable, rules_sheets
from companion.kit.sections import Order, page_range, sheets_for
from companion.kit.sheets import MARGIN_MM, Sheet, paper_size
from companion.kit.starter import starter_sheets
from companion.kit.stickers import sticker_guide
from companion.table.layout import EDITIONS
from companion.table.pieces import BACK, Piece
from companion.wording import Phrase, Words, say

__all__ = ["Kit", "answer_cards", "camera_test", "make_kit", "phone_stand", "reprint"]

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

    @property
    def effort(self) -> Effort:
        return Effort(*(self.manifest[name] for name in Effort._fields))


class Plan(NamedTuple):
    """A kit's pages, before they are written."""

    order: Order
    sheets: Sequence[Sheet]
    contents: Sequence[Phrase]


def make_kit(
    setup: Setup,
    paper: str = "a4",
    language: str = "en",
    *,
    whole: bool = False,
    edition: int | None = None,
    every_step: bool = False,
    round_labels: bool = False,
    low_ink: bool = False,
) -> Kit:
    """What this set-up is played with; with `whole`, what every level of the boxed game is played with.

    `every_step` adds to that the pieces of all the game's steps up, also of those that the box lacks.
    A starter game's set-up gives the starter kit, and one `with_stickers` labels for the boxed game.
    """
    words, finish = Words(language), {"round_labels": round_labels, "low_ink": low_ink}
    plan = plan_kit(setup, paper, words, whole=whole, edition=edition, every_step=every_step, **finish)
    return _bound(setup, plan, words)


def plan_kit(
    setup: Setup,
    paper: str,
    words: Words,
    *,
    whole: bool,
    edition: int | None,
    every_step: bool,
    round_labels: bool,
    low_ink: bool,
) -> Plan:
    game, asked = find_game(setup.game), setup
    art = art_of(game.id, game.layout_for(setup, edition).edition)
    every_level = (whole or every_step) and not setup.is_starter
    steps = dict(_steps_up(asked)) if every_level else {}
    if every_level:
        setup = art.whole_box(setup)
    pieces = game.pieces(setup)
    if every_step and every_level:
        wanted = set(pieces).union(*map(game.pieces, steps.values()))
        pieces = tuple(piece for piece in game.every_piece if piece in wanted)
    steps = {index: step for index, step in steps.items() if set(game.pieces(step)) <= set(pieces)}
    layout = game.layout_for(setup, edition)
    mats = [mat for mat in layout.mats if mat.id in layout.arrangement(setup.players)]
    # Cards that a level does not play with serve it face down.
    spares = (
        art.spare_backs(each) - sum(piece.kind == "card" for piece in {*pieces} - {*game.pieces(each)})
        for each in (setup, *steps.values())
    )
    spare_backs = max(0, *spares) if layout.back else 0
    order = Order(pieces, spare_backs, mats, layout.edition, paper_size(paper), round_labels, low_ink)
    _check(setup, order)
    if setup.is_starter:
        return _starter_plan(setup, order)
    before = _front_matter(asked, setup, order, list(steps), words)
    for sheet in before[::2]:
        sheet.reverse = True
    sheets, contents = sheets_for(setup, order, first_page=2 + len(before))
    if order.edition > 1 and (index := add_where_free(sheets)) is not None:
        contents.append(say("kit.print.answers", pages=page_range(2 + len(before) + index, 1)))
    if order.edition > 1 and before:
        contents.insert(0, say("kit.print.rules", pages=page_range(1, 1 + len(before))))
    sheets = [Sheet(order.paper_mm), *before, *sheets]
    steps_to_print = [effort_of(sheets).phrase(paper), *contents]
    if setup.has_stickers:
        sheets[0] = sticker_guide(setup, pieces, steps_to_print, order.paper_mm, words)
    else:
        opening = first_sheet if order.edition == 1 else second_edition_sheet
        sheets[0] = opening(setup, steps_to_print, order.paper_mm, words)
    return Plan(order, sheets, contents)


def reprint(
    setup: Setup,
    piece_ids: Sequence[str],
    paper: str = "a4",
    language: str = "en",
    *,
    edition: int | None = None,
    whole: bool = False,
    round_labels: bool = False,
    low_ink: bool = False,
) -> Kit:
    """Only these pieces, with the tags that they had. Ids of faces and mats do too; each BACK is one card.

    In the second edition `seatN` is that seat's mats for the set-up, or with `whole` those of the whole kit.
    """
    if not 0 < len(piece_ids) <= MOST_REPRINTS:
        raise CompanionError(say("kit.reprint-count", most=MOST_REPRINTS))
    game = find_game(setup.game)
    layout = game.layout_for(
        art_of(game.id).whole_box(setup) if whole and not setup.is_starter else setup, edition
    )
    mats = {mat.id: mat for each in game.layouts if each.edition == layout.edition for mat in each.mats}
    names = [name.strip().lower() for name in piece_ids]
    owners = {face.id: {piece.id} for piece in game.every_piece for face in piece.faces}
    owners |= {piece.id: {piece.id} for piece in game.every_piece}
    owners |= {name: {mat} for mat in mats for name in (mat, mat.partition(".")[2])}
    for seat in {mat.seat for mat in layout.mats if mat.seat and layout.edition > 1}:
        owners[f"seat{seat}"] = {mat.id for mat in layout.mats if mat.seat == seat}
    if layout.back:
        owners[BACK] = {BACK}
    for name in names:
        if name not in owners:
            examples = [game.every_piece[0].id, game.every_piece[-1].id, layout.mats[-1].id]
            raise CompanionError(say("kit.unknown-piece", game=game.title, name=name[:60], examples=examples))
    wanted = {owner for name in names for owner in owners[name]}
    pieces = [piece for piece in game.every_piece if piece.id in wanted]
    if setup.is_starter and (others := [piece for piece in pieces if piece not in game.pieces(setup)]):
        raise CompanionError(say("kit.starter.lacks", name=game.name_of(others[0].faces[0]), id=others[0].id))
    lost_mats = [mat for mat in mats.values() if mat.id in wanted]
    backs, paper_mm = names.count(BACK), paper_size(paper)
    order = Order(pieces, backs, lost_mats, layout.edition, paper_mm, round_labels, low_ink)
    _check(setup, order)
    if setup.is_starter:
        return _bound(setup, _starter_plan(setup, order), Words(language))
    sheets, contents = sheets_for(setup, order, first_page=1)
    for sheet in sheets:
        _add_scale_bar(sheet)
    return _bound(setup, Plan(order, sheets, contents), Words(language))


def answer_cards(paper: str = "a4", language: str = "en") -> Kit:
    """One sheet with the Yes, No, Undo and Help cards, which serve every game."""
    words = Words(language)
    sheet = answer_sheet(paper_size(paper), words)
    pdf = write_pdf([(sheet.size_mm, tuple(sheet.marks))], words(say("kit.answer.title")), words)
    return Kit(pdf, answer_cards_manifest([sheet]), ())


def phone_stand(paper: str = "a4", language: str = "en") -> bytes:
    words = Words(language)
    sheet = stand_sheet(paper_size(paper), words)
    return write_pdf([(sheet.size_mm, tuple(sheet.marks))], words(say("kit.stand.title")), words)


def camera_test(paper: str = "a4", language: str = "en", *, edition: int | None = None) -> bytes:
    words = Words(language)
    sheet = camera_test_sheet(paper_size(paper), words, edition or EDITIONS[-1])
    return write_pdf([(sheet.size_mm, tuple(sheet.marks))], words(say("kit.test.title")), words)


def _check(setup: Setup, order: Order) -> None:
    check_tags(setup.game)
    if setup.is_starter and order.edition == 1:
        raise CompanionError(say("kit.starter.edition"))
    is_full_kit = order.edition > 1 and not (setup.is_starter or setup.has_stickers)
    if (order.round_labels or order.low_ink) and not is_full_kit:
        raise CompanionError(say("kit.only-full"))


def _starter_plan(setup: Setup, order: Order) -> Plan:
    sheets = starter_sheets(setup, order.pieces, order.mats, order.paper_mm)
    return Plan(order, sheets, [say("kit.starter.print")])


def _front_matter(asked: Setup, setup: Setup, order: Order, steps: list[int], words: Words) -> list[Sheet]:
    """The pages after the first. With it they are even in number, so that the pieces start on a front."""
    if setup.has_stickers:
        return []
    if order.edition == 1:
        return [drift_sheet(order.paper_mm, words)] if find_game(setup.game).layout.back else []
    sheets = rules_sheets(asked, setup, order.paper_mm, words, steps)
    if len(sheets) % 2 == 0:
        sheets.insert(0, gallery_sheet(setup, order.pieces, order.paper_mm))
    for sheet in sheets if order.low_ink else ():
        sheet.marks[:] = without_washes(tuple(sheet.marks))
    return sheets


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
    if sheet.edition > 1 and (sheet.reverse or sheet.stock == "labels"):
        return
    bar = (scale_bar(-WIDTH_MM / 2, 0, 2.0),)
    if height - foot > MARGIN_MM + 3:
        sheet.marks.append(Group(bar, width / 2, height - MARGIN_MM - 0.8))
    else:
        sheet.marks.append(Group(bar, width - MARGIN_MM - 0.8, height / 2, 1, 270))
    sheet.numbered = False


def _bound(setup: Setup, plan: Plan, words: Words) -> Kit:
    title, (order, sheets, contents) = find_game(setup.game).title, plan
    pages = []
    for page, sheet in enumerate(sheets, 1):
        width, height = sheet.size_mm
        text = say("kit.footer", game=title, page=page)
        number: list[Mark] = [Label(text, width / 2, height - 7.2, 2.4, 150, GREY, bold=False)]
        pages.append((sheet.size_mm, (*sheet.marks, *(number if sheet.numbered else ()))))
    manifest = manifest_of(setup, order.pieces, order.mats, sheets, order.edition)
    return Kit(write_pdf(pages, words(title), words), manifest, tuple(contents), tuple(order.pieces))
