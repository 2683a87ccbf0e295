"""What to print and try before the rest: instructions, a scale bar, the camera test and the table's plan."""

from collections.abc import Sequence

from companion.games.drawing.art import art_of, shape_of
from companion.games.drawing.marks import GREY, INK, PAPER, Drawing, Group, Label, Mark, Path, stroke, tint
from companion.games.drawing.outlines import arc, arrow, box, line, oval
from companion.games.game import Setup
from companion.games.mats import SMALL_TAG_MM, TAG_MM, outline
from companion.games.shelf import find_game
from companion.kit.catalogue import CAMERA_TEST, tag_names
from companion.kit.pdf import wrap
from companion.kit.sheets import Sheet, mat_drawing, tag
from companion.table.layout import TABLE_MM, Spot
from companion.table.pieces import SMALL_MODULE_MM
from companion.wording import Phrase, Words, say

# Everything is drawn in a frame that both A4 and Letter hold.
WIDTH_MM, HEIGHT_MM = 182.0, 256.0
_TEXT_MM, _LEADING_MM = 3.1, 4.2
_ACCENT = "#2b6cb8"
_TAG_GREY = "#b9b6c0"
_DRIFT_MM = 3.0
_TARGET = (160.0, 80.0)
UNOFFICIAL = Label(say("kit.unofficial"), 0, HEIGHT_MM - 1, 2.7, WIDTH_MM, GREY, "left", bold=False)


def framed(paper_mm: Spot, marks: Sequence[Mark]) -> Sheet:
    return Sheet(paper_mm, [Group(tuple(marks), (paper_mm[0] - WIDTH_MM) / 2, (paper_mm[1] - HEIGHT_MM) / 2)])


def paragraphs(texts: Sequence[Phrase], words: Words, x: float, y: float, width: float) -> Drawing:
    labels = []
    for text in texts:
        for part in wrap(words(text), _TEXT_MM, width):
            labels.append(Label(part, x, y, _TEXT_MM, width, align="left", bold=False))
            y += _LEADING_MM
        y += 1.0
    return tuple(labels)


def heading(text: Phrase, y: float, x: float = 0.0, colour: str = _ACCENT) -> Label:
    return Label(text, x, y, 4.2, WIDTH_MM - x, colour, "left")


def scale_bar(x: float, y: float, tick_mm: float = 3.0) -> Group:
    ticks = "".join(line(at, 0, at, -tick_mm if at % 50 == 0 else -1.6) for at in range(0, 101, 10))
    caption = Label(say("kit.scale"), 104, 0, 2.8, WIDTH_MM - 104, align="left", bold=False)
    return Group((stroke(line(0, 0, 100, 0) + ticks, INK, 0.3), caption), x, y)


def plan(setup: Setup, x: float, y: float, width: float, edition: int = 1) -> Group:
    """The table from above, with the mats as they might lie."""
    layout = find_game(setup.game).layout_for(setup, edition)
    places = layout.arrangement(setup.players)
    marks: list[Mark] = [Path(box(-12, -12, TABLE_MM[0] + 24, TABLE_MM[1] + 24, 24), "#f7f1e6", "#cdbfa6", 3)]
    for mat in (mat for mat in layout.mats if mat.id in places):
        half = round(mat.reach_mm) - 2
        tags = "".join(
            box(tag.centre[0] - half, tag.centre[1] - half, 2 * half, 2 * half) for tag in mat.tags
        )
        paper = Path(box(0, 0, *mat.size_mm), PAPER, GREY, 2)
        drawing: Drawing = (paper, *mat_drawing(setup.game, mat, edition), Path(tags, _TAG_GREY))
        centred = Group(drawing, -mat.size_mm[0] / 2, -mat.size_mm[1] / 2)
        place = places[mat.id]
        marks.append(Group((centred,), place.x, place.y, 1, place.turned_deg))
    return Group(tuple(marks), x, y, width / TABLE_MM[0])


def first_sheet(setup: Setup, contents: Sequence[Phrase], paper_mm: Spot, words: Words) -> Sheet:
    """`contents` says how to print each range of pages."""
    game, art = find_game(setup.game), art_of(setup.game, 1)
    step = (WIDTH_MM - TAG_MM) / (len(tag_names(CAMERA_TEST, 1)) - 1)
    marks: Drawing = (
        Label(game.title, 0, 12, 10, 108, align="left"),
        Label(say("kit.subtitle", count=setup.players), 0, 20, 3.6, 108, GREY, "left", bold=False),
        Group(art.cover, 147, 12),
        heading(say("kit.print.heading"), 32),
        *paragraphs(
            [say("kit.print.first"), *contents, say("kit.print.lost")],
            words,
            0,
            38,
            136 if game.layout.back else WIDTH_MM,
        ),
        *(_cross(words) if game.layout.back else _folding(setup)),
        scale_bar(0, 104),
        heading(say("kit.test.heading"), 114),
        *paragraphs([say("kit.test.text")], words, 0, 120, WIDTH_MM),
        *(tag(text, TAG_MM / 2 + n * step, 147) for n, text in enumerate(tag_names(CAMERA_TEST, 1))),
        heading(say("kit.lay.heading"), 171),
        plan(setup, 1.5, 177, 118),
        *paragraphs([say("kit.lay.text"), art.tip], words, 125, 178.5, WIDTH_MM - 125),
        *([UNOFFICIAL] if art.unofficial else []),
    )
    return framed(paper_mm, marks)


def banner(setup: Setup, subtitle: Phrase) -> Group:
    """The head of the second edition's sheets, 27 mm high."""
    art = art_of(setup.game, 2)
    marks = (
        Path(box(0, 0, WIDTH_MM, 27, 5), tint(art.colour, 0.12), art.colour, 0.6),
        Label(find_game(setup.game).title, 5, 13.5, 9, 102, art.colour, "left"),
        Label(subtitle, 5, 21, 3.6, 102, align="left", bold=False),
        Group(art.cover, 145, 13.5, 0.92),
    )
    return Group(marks)


def second_edition_sheet(setup: Setup, contents: Sequence[Phrase], paper_mm: Spot, words: Words) -> Sheet:
    """The first sheet of a kit of the second edition."""
    art = art_of(setup.game, 2)
    step = (WIDTH_MM - TAG_MM) / (len(tag_names(CAMERA_TEST, 1)) - 1)
    spots = [(TAG_MM / 2 + n * step, 149.0) for n in range(len(tag_names(CAMERA_TEST, 1)))]
    tips = [say("kit.print.tips")]
    marks = (
        banner(setup, say("kit.subtitle2", count=setup.players)),
        heading(say("kit.print.heading"), 36, colour=art.colour),
        *paragraphs([*contents, *tips], words, 0, 41.5, WIDTH_MM),
        scale_bar(0, 107),
        heading(say("kit.test.heading"), 114, colour=art.colour),
        *paragraphs([say("kit.test.both")], words, 0, 120, WIDTH_MM),
        *_test_tags(spots, [(x, y + (TAG_MM + SMALL_TAG_MM) / 2) for x, y in spots]),
        heading(say("kit.lay.heading"), 191, colour=art.colour),
        plan(setup, 1.5, 195.5, 94, 2),
        *paragraphs(
            [say("kit.lay.text2"), art.tip, say("kit.print.lost")], words, 101, 197.5, WIDTH_MM - 101
        ),
        *([UNOFFICIAL] if art.unofficial else []),
    )
    return framed(paper_mm, marks)


def _test_tags(large: Sequence[Spot], small: Sequence[Spot]) -> Drawing:
    return (
        *(tag(text, *spot) for text, spot in zip(tag_names(CAMERA_TEST, 1), large, strict=True)),
        *(
            tag(text, *spot, SMALL_MODULE_MM)
            for text, spot in zip(tag_names(CAMERA_TEST, 2), small, strict=False)
        ),
    )


def _folding(setup: Setup) -> Drawing:
    """A strip of two-sided pieces as it is printed, the same folded, and its pieces cut apart."""
    game, art = find_game(setup.game), art_of(setup.game, 1)
    pieces = [piece for piece in game.pieces(setup) if len(piece.faces) == 2][:30:10]
    if not pieces:
        return ()
    shape = shape_of(setup, pieces[0].faces[0], 1)
    width, height = shape.width_mm, shape.height_mm
    blank: Drawing = (
        Path(box(*outline(shape, (0, 0))), PAPER, GREY, 0.8),
        Path(box(shape.code_x_mm - 12, shape.code_y_mm - 12, 24, 24), _TAG_GREY),
    )
    fronts, reverses = (
        [(*blank, *art.face(setup, piece.faces[side])) for piece in pieces] for side in (0, 1)
    )
    marks: Drawing = (
        *(Group(face, n * width, height / 2) for n, face in enumerate(fronts)),
        *(Group(face, n * width, -height / 2, 1, 180) for n, face in enumerate(reverses)),
        stroke("".join(line(x, 0, x + 5, 0) for x in range(-38, 116, 10)), INK, 2),
        stroke(arc(130, 0, 28, 10, 160) + arrow(141, 26, 4, 255, 12), _ACCENT, 3.5),
        *(Group(face, 215 + n * width, 0) for n, face in enumerate(fronts)),
        stroke(arrow(335, 0, 45, 90, 12), _ACCENT, 3.5),
        *(Group(face, 430 + n * 1.5 * width, 0, 1, 10 * (n - 1)) for n, face in enumerate(fronts)),
    )
    return (Group(marks, 26, 79.5, 0.24),)


def _cross(words: Words) -> Drawing:
    x, y = _TARGET
    cross = stroke(line(x - 8, y, x + 8, y) + line(x, y - 8, x, y + 8), "#000000", 0.6)
    return *paragraphs([say("kit.drift.front")], words, 143, 44, WIDTH_MM - 143), cross


def drift_sheet(paper_mm: Spot, words: Words) -> Sheet:
    """The first sheet's reverse: held to the light, it shows how far the printer's second side drifts."""
    x, y = WIDTH_MM - _TARGET[0], _TARGET[1]
    texts = [say("kit.drift.text"), say("kit.drift.by-hand"), say("kit.drift.paper")]
    marks = (
        stroke(oval(x, y, _DRIFT_MM), "#000000", 0.5),
        heading(say("kit.drift.heading"), 44, 46),
        *paragraphs(texts, words, 46, 51, WIDTH_MM - 46),
    )
    return framed(paper_mm, marks)


def camera_test_sheet(paper_mm: Spot, words: Words, edition: int = 1) -> Sheet:
    """For the second edition it has a small tag beside each large one."""
    near, right, foot = TAG_MM / 2, WIDTH_MM - TAG_MM / 2, HEIGHT_MM - TAG_MM / 2
    spots = ((near, near), (right, near), (WIDTH_MM / 2, 160.0), (near, foot), (right, foot))
    apart = (TAG_MM + SMALL_TAG_MM) / 2 + 1
    small = [(x + (apart if x < right else -apart), y) for x, y in spots] if edition == 2 else []
    texts = [say("kit.print.first"), say("kit.test.both" if small else "kit.test.text"), say("kit.test.mend")]
    marks = (
        *_test_tags(spots, small),
        Label(say("kit.test.title"), WIDTH_MM / 2, 19, 10, 74 if small else 110),
        *paragraphs(texts, words, 0, 50, WIDTH_MM),
        scale_bar(0, 105),
    )
    return framed(paper_mm, marks)
