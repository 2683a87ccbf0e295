"""The Yes, No, Undo and Help cards: their art, their own sheet, and their strip in a kit that has room."""

from collections.abc import Sequence

from companion.games.drawing.marks import INK, PAPER, Drawing, Group, Label, Path, stroke
from companion.games.drawing.outlines import arc, around, box, dots, line, oval, polygon
from companion.games.mats import outline
from companion.kit.catalogue import ANSWERS, tags_by_name
from companion.kit.effort import cuts_to_part
from companion.kit.first_sheet import WIDTH_MM, framed, paragraphs, scale_bar
from companion.kit.sheets import MARGIN_MM, Printed, Sheet, tag
from companion.table.answer_cards import ANSWER_CARDS, HELP, NO, SHAPE, UNDO, YES
from companion.table.layout import Rect, Spot
from companion.wording import Words, say

_SUN = "#ffd84d"
# Clear of the pieces above, and of the bleed and drift of their backs.
_GAP_MM = 4.0


def _face(mouth: str) -> Drawing:
    return (
        Path(oval(0, 0, 6.2), _SUN, INK, 0.6),
        stroke(dots([(-2.2, -1.6), (2.2, -1.6)]), INK, 1.5),
        stroke(mouth, INK, 0.9),
    )


def _bulb() -> Drawing:
    beams = "".join(
        line(*around(0, -1, 9.6, at), *around(0, -1, 12, at)) for at in (-100, -65, -32, 32, 65, 100)
    )
    return (
        stroke(beams, PAPER, 1.3),
        Path(box(-3, 4, 6, 6, 1.4), PAPER, INK, 0.6),
        stroke(line(-3, 7.6, 3, 7.6), INK, 0.5),
        Group(_face(arc(0, 0.2, 3.2, 120, 240)), 0, -1.4, 1.2),
    )


# Each ground is dark, also in grey: the table takes a pale card for bare mat, and what it hides for gone.
_ART: dict[str, tuple[str, Drawing]] = {
    YES: (
        "#23933f",
        (stroke(line(-16, 1, -10.5, 7, -0.5, -7), PAPER, 4.4), Group(_face(arc(0, 0, 3.6, 110, 250)), 11.5)),
    ),
    NO: (
        "#c22a26",
        (
            stroke(line(-15, -6.5, -2, 6.5) + line(-15, 6.5, -2, -6.5), PAPER, 4.4),
            Group(_face(arc(0, 5.2, 3.6, -50, 50)), 11.5),
        ),
    ),
    UNDO: (
        "#2468c0",
        (
            stroke(line(-6, -4, 6, -4) + arc(6, 2, 6, 0, 180) + line(6, 8, -3, 8), PAPER, 3.8),
            Path(polygon(-14, -4, -5.5, -9.6, -5.5, 1.6), PAPER, PAPER, 1.2),
        ),
    ),
    HELP: ("#8447b8", (Group(_bulb(), 0, 1, 0.9),)),
}


def card_drawing(card: str) -> Drawing:
    """Around its centre, with its tag."""
    ground, picture = _ART[card]
    return (
        Path(box(*outline(SHAPE, (0, 0))), ground),
        Group(picture, 0, -18.6),
        Label(say(f"kit.{card}"), 0, -1.9, 4.6, 40, PAPER),
        tag(tags_by_name(ANSWERS)[card], SHAPE.code_x_mm, SHAPE.code_y_mm, SHAPE.module_mm),
    )


def answer_sheet(paper_mm: Spot, words: Words) -> Sheet:
    """Two sets, one for each end of the table."""
    texts = [say(f"kit.answer.about.{number}") for number in range(1, 6)]
    title = Label(say("kit.answer.title"), 0, 12, 9, WIDTH_MM, "#2b6cb8", "left")
    sheet = framed(paper_mm, (title, *paragraphs(texts, words, 0, 22, WIDTH_MM), scale_bar(0, 250)))
    for row in range(2):
        _add_strip(sheet, paper_mm[1] / 2 - 30 + row * SHAPE.height_mm)
    sheet.cuts = cuts_to_part(len(sheet.printed))
    return sheet


def add_where_free(sheets: Sequence[Sheet]) -> int | None:
    """At the foot of a sheet that is cut up anyway. Gives that sheet's index, or None if none has room."""
    for index, sheet in enumerate(sheets):
        top = sheet.size_mm[1] - MARGIN_MM - SHAPE.height_mm - 0.2
        reverse = [other for other in sheets[index + 1 : index + 2] if other.reverse]
        boxes = [printed.box for side in (sheet, *reverse) for printed in side.printed]
        if sheet.cuts and all(each.y + each.height + _GAP_MM <= top for each in boxes):
            _add_strip(sheet, top)
            sheet.cuts += cuts_to_part(len(ANSWER_CARDS))
            sheet.numbered = False
            return index
    return None


def _add_strip(sheet: Sheet, top: float) -> None:
    for index, card in enumerate(ANSWER_CARDS):
        x, y = sheet.size_mm[0] / 2 + (index - 1.5) * SHAPE.width_mm, top + SHAPE.height_mm / 2
        edge, side = outline(SHAPE, (x, y)), SHAPE.code_mm
        sheet.marks += Group(card_drawing(card), x, y), stroke(box(*edge), PAPER, 0.3)
        sheet.printed.append(
            Printed(card, edge, Rect(x - side / 2, y + SHAPE.code_y_mm - side / 2, side, side))
        )
