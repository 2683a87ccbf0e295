"""Labels that give a boxed game's own pieces their tags, and the page that says where they go."""

from collections.abc import Sequence

from companion.games.boxed import STICKERED_CARD
from companion.games.drawing.art import BLEED_MM, art_of, shape_of
from companion.games.drawing.marks import GREY, PAPER, Drawing, Group, Label, Path, stroke
from companion.games.drawing.outlines import box, oval
from companion.games.game import Setup
from companion.games.mats import SMALL_TAG_MM, outline
from companion.games.shelf import find_game
from companion.kit.catalogue import tag_texts
from companion.kit.first_sheet import (
    UNOFFICIAL,
    WIDTH_MM,
    banner,
    framed,
    heading,
    paragraphs,
    plan,
    scale_bar,
)
from companion.kit.labels import STICKERS
from companion.kit.pictures import face_picture
from companion.kit.sheets import PAPERS, Printed, Sheet, tag
from companion.table.layout import Placement, Rect, Spot
from companion.table.pieces import SMALL_MODULE_MM, Face, Piece, Shape
from companion.wording import Phrase, Words, say

TAG_X_MM = 8.55
"""From a label's middle to its tag's, which lies at the label's right end."""
_PICTURE_X_MM, _NAME_MM = -9.6, 15.6


def label_sheets(setup: Setup, pieces: Sequence[Piece], paper_mm: Spot) -> list[Sheet]:
    """A piece's labels follow one another, and never part at a sheet's end."""
    labels = STICKERS[paper_mm]
    (width, height), sheets = labels.size_mm, list[Sheet]()
    free: list[Spot] = []
    for piece in pieces:
        shape = shape_of(setup, piece.faces[0])
        if len(free) < len(piece.faces) * len(shape.codes):
            free = list(labels.centres(paper_mm))
            sheets.append(Sheet(paper_mm, edition=2, numbered=False, stock="labels"))
            sheets[-1].add_note(say("kit.stickers.note", labels=labels.name), 9.2)
        sheet, side = sheets[-1], shape.code_mm
        for face in piece.faces:
            spots = [free.pop(0) for _ in shape.codes]
            for text, spot in zip(tag_texts(setup.game)[face.id], spots, strict=True):
                sheet.marks.append(Group(label(setup, face, text), *spot))
            first, *second = (Rect(x + TAG_X_MM - side / 2, y - side / 2, side, side) for x, y in spots)
            edge = Rect(spots[0][0] - width / 2, spots[0][1] - height / 2, width, height)
            sheet.printed.append(Printed(face.id, edge, first, 0, *second))
            sheet.stuck += len(spots)
    return sheets


def label(setup: Setup, face: Face, text: str | None) -> Drawing:
    """Around its middle: the face in small, its name and id, and its tag, or with no text a grey square."""
    shape, picture = face_picture(setup, face.id)
    half = SMALL_TAG_MM / 2
    code = tag(text, 0, 0, SMALL_MODULE_MM) if text else Path(box(1 - half, 1 - half, 17.8, 17.8), "#b9b6c0")
    return (
        Group(picture, _PICTURE_X_MM, -2.9, 13 / shape.height_mm),
        Label(find_game(setup.game).name_of(face), _PICTURE_X_MM, 6.4, 2.6, _NAME_MM),
        Label(face.id, _PICTURE_X_MM, 9, 1.9, _NAME_MM, GREY, bold=False),
        Group((code,), TAG_X_MM, 0, 1, tag_turn_deg(shape)),
    )


def tag_turn_deg(shape: Shape) -> int:
    """On its label. The table looks for a disc's middle above its tag, so there the tag lies on its side."""
    return 270 if shape.disc else 0


def label_places(shape: Shape) -> list[Placement]:
    """Where a face's labels belong, from its centre."""
    if shape.disc:
        return [Placement(0, 0, 90)]
    return [Placement(x - TAG_X_MM * (-1 if turned else 1), y, turned) for x, y, turned in shape.codes]


def boxed_piece(setup: Setup, face: Face) -> Drawing:
    """A stand-in for the boxed game's piece, around its centre: our picture of it, at its size."""
    shape, picture = shape_of(setup, face), art_of(setup.game).picture
    assert picture
    if shape.disc:
        return (Group(picture(setup, face), clip=oval(0, 0, shape.width_mm / 2 + BLEED_MM)),)
    x, y, width, height = outline(shape, (0, 0))
    enlarged = Group(picture(setup, face), scale=height / 60)
    return (Group((enlarged,), clip=box(x + 2.5, y + 2.5, width - 5, height - 5, 2)),)


def stuck_on(setup: Setup, face: Face, places: Sequence[Placement], texts: Sequence[str | None]) -> Drawing:
    """A face's labels, as they lie on the piece."""
    width, height = STICKERS[PAPERS["a4"]].size_mm
    paper = Path(box(-width / 2, -height / 2, width, height, 1.5), PAPER, "#aaa6b3", 0.15)
    return tuple(
        Group((paper, *label(setup, face, text)), place.x, place.y, 1, place.turned_deg)
        for place, text in zip(places, texts, strict=True)
    )


def sticker_guide(
    setup: Setup, pieces: Sequence[Piece], contents: Sequence[Phrase], paper_mm: Spot, words: Words
) -> Sheet:
    """The first page."""
    art = art_of(setup.game)
    firsts = {piece.kind == "card": piece for piece in reversed(pieces)}
    examples = {is_card: firsts[is_card] for is_card in (True, False) if is_card in firsts}
    steps = [say("kit.stickers.card" if is_card else "kit.stickers.disc") for is_card in examples]
    if any(len(piece.faces) > 1 for piece in pieces):
        steps.append(say("kit.stickers.sides"))
    if True not in examples:
        steps.append(say("kit.stickers.other-pairs"))
    pictures = (
        Group(_example(setup, piece.faces[0]), 24 + 48 * index, 139, 0.75)
        for index, piece in enumerate(examples.values())
    )
    left = 48.0 * len(examples) + 4
    marks = (
        banner(setup, say("kit.stickers.subtitle", count=setup.players)),
        heading(say("kit.print.heading"), 36, colour=art.colour),
        *paragraphs(contents, words, 0, 41.5, WIDTH_MM),
        scale_bar(0, 86),
        heading(say("kit.stickers.heading"), 98, colour=art.colour),
        *pictures,
        *paragraphs([*steps, say("kit.stickers.check")], words, left, 105, WIDTH_MM - left),
        heading(say("kit.lay.heading"), 188, colour=art.colour),
        plan(setup, 1.5, 193, 98, 2),
        *paragraphs([say("kit.lay.text")], words, 105, 195, WIDTH_MM - 105),
        *([UNOFFICIAL] if art.unofficial else []),
    )
    return framed(paper_mm, marks)


def _example(setup: Setup, face: Face) -> Drawing:
    shape = shape_of(setup, face)
    edge = oval(0, 0, shape.width_mm / 2) if shape.disc else box(*outline(STICKERED_CARD, (0, 0)), 4)
    places = label_places(shape)
    piece = Group(boxed_piece(setup, face), clip=edge), stroke(edge, GREY, 0.4)
    labels = stuck_on(setup, face, places, [None] * len(places))
    return *piece, Group(labels, turned_deg=tag_turn_deg(shape))
