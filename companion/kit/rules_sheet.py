"""Prints a game's illustrated rules, from the same rulebook that phones show."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.games import rulebook
from companion.games.drawing.art import art_of
from companion.games.drawing.marks import GREY, INK, PAPER, Drawing, Group, Label, Mark, Path, stroke, tint
from companion.games.drawing.outlines import arrow, box
from companion.games.game import Setup
from companion.games.shelf import check_setup, find_game
from companion.kit.first_sheet import HEIGHT_MM, WIDTH_MM, banner, framed, plan
from companion.kit.pdf import text_width, wrap
from companion.kit.pictures import face_picture
from companion.kit.sheets import Sheet
from companion.table.layout import TABLE_MM, Spot
from companion.table.pieces import Face, Piece
from companion.wording import Phrase, Words, say

_EDITION = 2
_COLUMN_MM, _PAD_MM, _GAP_MM = 89.5, 2.2, 1.5
_INNER_MM = _COLUMN_MM - 2 * _PAD_MM
_NARROWEST_TEXT_MM = 30.0
_BANNER_MM = 29.5
# At the pieces' own size.
_CAPTION_MM = 9.0
# The plan of the table is drawn this much smaller than the pieces.
_PLAN_SHARE = 0.15


class _Size(NamedTuple):
    text_mm: float
    pieces: float
    """The share of their own size at which pieces are drawn, if they fit."""


# The largest is taken that needs no more pages than the smallest.
_SIZES = (_Size(4.0, 0.45), _Size(3.7, 0.38), _Size(3.4, 0.32), _Size(3.2, 0.28), _Size(3.0, 0.25))


class _Block(NamedTuple):
    """What stays together, drawn from its top left."""

    width: float
    height: float
    marks: Drawing


def rules_sheets(
    setup: Setup, kit: Setup, paper_mm: Spot, words: Words, steps: Sequence[int] = ()
) -> list[Sheet]:
    """`kit` is the set-up whose mats are printed. `steps` are the game's steps up to explain as well."""
    chapters = list(_chapters(setup, words, steps))
    tries = [list(_blocks(kit, chapters, words, size)) for size in _SIZES]
    blocks = min(tries, key=lambda blocks: (len(_fill(blocks, HEIGHT_MM)) + 1) // 2)
    # Columns of about equal length.
    most = (len(_fill(blocks, HEIGHT_MM)) + 1) // 2 * 2
    columns = next(even for cut in range(120, -1, -4) if len(even := _fill(blocks, HEIGHT_MM - cut)) <= most)
    pages: list[list[Mark]] = [[banner(setup, say("kit.rules.subtitle", count=setup.players))]]
    for index, column in enumerate(columns):
        if index // 2 == len(pages):
            pages.append([])
        y = _BANNER_MM if index < 2 else 0.0
        for block in column:
            pages[-1].append(Group(block.marks, index % 2 * (WIDTH_MM - _COLUMN_MM), y))
            y += block.height + _GAP_MM
    return [framed(paper_mm, marks) for marks in pages]


def gallery_sheet(setup: Setup, pieces: Sequence[Piece], paper_mm: Spot) -> Sheet:
    """Each kind of piece once, with how many of it the kit has."""
    game = find_game(setup.game)
    kinds: dict[object, list[Face]] = {}
    for face in (piece.faces[0] for piece in pieces):
        kinds.setdefault((face.kind, *face.shows.items()), []).append(face)
    columns = max(4, ceil((len(kinds) * 1.25) ** 0.5))
    step = WIDTH_MM / columns
    marks: list[Mark] = [banner(setup, say("kit.gallery"))]
    for index, faces in enumerate(kinds.values()):
        x, y = (index % columns + 0.5) * step, _BANNER_MM + (index // columns + 0.5) * 1.4 * step
        name = say("kit.gallery.entry", copies=len(faces), name=game.name_of(faces[0]))
        marks.append(Group(face_picture(setup, faces[0].id)[1], x, y, step / 58))
        marks.append(Label(name, x, y + 0.66 * step, 2.8, step - 2, bold=False))
    return framed(paper_mm, marks)


def _chapters(
    setup: Setup, words: Words, steps: Sequence[int]
) -> Iterator[tuple[Phrase, Sequence[rulebook.Rule]]]:
    """Those of the set-up, how it ends for fewer players, and for each step up what is new in it."""
    game = find_game(setup.game)
    told: set[str] = set()
    for title, rules in game.rulebook_for(setup).chapters():
        told.update(words(rule.text) for rule in rules)
        yield title, rules
    yield from _other_ends(setup, words)
    for step in steps:
        harder = replace(setup, options={**setup.options, **game.steps_up[step]})
        every = (rule for _, rules in game.rulebook_for(harder).chapters() for rule in rules)
        if new := [rule for rule in every if words(rule.text) not in told]:
            told.update(words(rule.text) for rule in new)
            yield say(f"{game.id}.step.{step + 1}"), new


def _other_ends(setup: Setup, words: Words) -> Iterator[tuple[Phrase, Sequence[rulebook.Rule]]]:
    """A kit is also played by fewer people than it has mats for."""
    game = find_game(setup.game)

    def end(players: int) -> Phrase:
        rules = game.rulebook_for(replace(setup, players=players)).end
        return say("kit.rules.other-end", text=" ".join(words(rule.text) for rule in rules))

    fewer = (count for count in range(2, setup.players) if is_playable(replace(setup, players=count)))
    for text, same in groupby(fewer, lambda players: words(end(players))):
        first, *more = same
        if text != words(end(setup.players)):
            title = say("kit.rules.end-for", count=1 + len(more), first=first, last=first + len(more))
            yield title, [rulebook.Rule(end(first))]


def is_playable(setup: Setup) -> bool:
    try:
        check_setup(setup)
    except CompanionError:
        return False
    return True


def _blocks(
    kit: Setup, chapters: Sequence[tuple[Phrase, Sequence[rulebook.Rule]]], words: Words, size: _Size
) -> Iterator[_Block]:
    colour = art_of(kit.game, _EDITION).colour
    for title, rules in chapters:
        first, *others = (_rule(kit, rule, words, size, tint(colour, 0.08)) for rule in rules)
        bar = Path(box(0, 0, _COLUMN_MM, 6.4, 3.2), colour)
        heading = Label(title, 4, 4.6, 4, _COLUMN_MM - 8, PAPER, "left")
        yield _Block(_COLUMN_MM, first.height + 7.6, (bar, heading, Group(first.marks, 0, 7.6)))
        yield from others


def _fill(blocks: Sequence[_Block], height_mm: float) -> list[list[_Block]]:
    columns: list[list[_Block]] = [[]]
    y = _BANNER_MM
    for block in blocks:
        if y + block.height > height_mm and columns[-1]:
            columns.append([])
            y = _BANNER_MM if len(columns) <= 2 else 0.0
        columns[-1].append(block)
        y += block.height + _GAP_MM
    return columns


def _rule(kit: Setup, rule: rulebook.Rule, words: Words, size: _Size, ground: str) -> _Block:
    """Its picture stands beside its text if that saves room, and else below it."""
    if rule.shows_mats:
        width = _PLAN_SHARE * size.pieces * TABLE_MM[0]
        picture = _Block(width, width * TABLE_MM[1] / TABLE_MM[0] + 1, (plan(kit, 0, 0.5, width, _EDITION),))
    else:
        picture = _picture(kit, rule.picture, words, size.pieces)
    text = _text(words(rule.text), size.text_mm, _INNER_MM)
    height, at = text.height + picture.height, ((_INNER_MM - picture.width) / 2, text.height)
    if (room := _INNER_MM - picture.width - _PAD_MM) >= _NARROWEST_TEXT_MM:
        narrow = _text(words(rule.text), size.text_mm, room)
        if max(narrow.height, picture.height) < height:
            text, height, at = narrow, max(narrow.height, picture.height), (room + _PAD_MM, 0)
    content = Group((*text.marks, Group(picture.marks, *at)), _PAD_MM, _PAD_MM)
    height += 2 * _PAD_MM - 0.5
    return _Block(_COLUMN_MM, height, (Path(box(0, 0, _COLUMN_MM, height, 3), ground), content))


def _text(text: str, size_mm: float, width: float) -> _Block:
    lines, leading = wrap(text, size_mm, width), 1.27 * size_mm
    labels = (
        Label(line, 0, 0.8 * size_mm + n * leading, size_mm, width, align="left", bold=False)
        for n, line in enumerate(lines)
    )
    return _Block(width, len(lines) * leading + 0.3, tuple(labels))


def _picture(setup: Setup, groups: Sequence[rulebook.Group], words: Words, scale: float) -> _Block:
    """One line of pieces, laid out at their own size and then scaled."""
    marks: list[Mark] = []
    x = height = 0.0
    for group in groups:
        if marks:
            marks += [stroke(arrow(x + 7, 0, 16, 90, 7), INK, 2.4)] if group.follows else []
            x += 30 if group.follows else 14
        pieces: list[Mark] = []
        width = 0.0
        for shown in group.pieces:
            shape, drawing = face_picture(setup, shown.face)
            left = 0 if not pieces else width - 0.3 * shape.width_mm if group.style == "fan" else width + 2
            pieces.append(Group(drawing, left + shape.width_mm / 2, 0))
            width, height = left + shape.width_mm, max(height, shape.height_mm)
        caption = words(group.caption) if group.caption else ""
        room = max(width, min(text_width(caption, _CAPTION_MM), 90))
        marks.append(Group(tuple(pieces), x + (room - width) / 2))
        marks += [Label(caption, x + room / 2, 41, _CAPTION_MM, room + 8, GREY)] if caption else []
        x += room
    scale = min(scale, _INNER_MM / max(x, 1))
    foot = 43 if any(group.caption for group in groups) else height / 2
    return _Block(
        x * scale, (height / 2 + foot) * scale, (Group(tuple(marks), 0, height / 2 * scale, scale),)
    )
