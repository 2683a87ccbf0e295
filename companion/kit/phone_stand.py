"""A page to fold a stand from, which tilts a phone on a box towards the table."""

from math import cos, radians, sin

from companion.games.drawing.marks import GREY, INK, PAPER, Drawing, Group, Label, Path, stroke, tint
from companion.games.drawing.outlines import box, line, polygon
from companion.kit.first_sheet import WIDTH_MM, framed, paragraphs
from companion.kit.sheets import Sheet
from companion.table.layout import Spot
from companion.wording import Words, say

TILT_DEG = 50.0
"""Of the lens from straight down, and so of the phone from lying flat."""
# The front is narrow enough that a lens at the phone's end sees neither cheek.
_FRONT_MM, _HEIGHT_MM, _DEPTH_MM = 60.0, 70.0, 95.0
_RAMP_MM, _LIP_MM, _TOP_MM = 72.0, 24.0, 6.0
_CARD, _ACCENT = "#e9d8b8", "#2b6cb8"


def cheek() -> list[Spot]:
    """One side's edge, as mm back from the front and up from the box: the top, the ramp, the lip, the tail.

    The phone's back lies on the ramp, and its long edge in the right angle between ramp and lip.
    """
    across, up = cos(radians(TILT_DEG)), sin(radians(TILT_DEG))
    notch = _TOP_MM + _RAMP_MM * across, _HEIGHT_MM - _RAMP_MM * up
    lip = notch[0] + _LIP_MM * up, notch[1] + _LIP_MM * across
    return [(_TOP_MM, _HEIGHT_MM), notch, lip, (_DEPTH_MM, 0.0)]


def stand_sheet(paper_mm: Spot, words: Words) -> Sheet:
    steps = [say(f"kit.stand.step.{number}") for number in range(1, 5)]
    left = _HEIGHT_MM + 12
    marks = (
        Group(_pattern(), _HEIGHT_MM + 1, 128, 1, 90 + 180),
        Label(say("kit.stand.title"), left, 12, 9, WIDTH_MM - left, _ACCENT, "left"),
        *paragraphs([say("kit.stand.about"), *steps], words, left, 22, WIDTH_MM - left),
        Group(_in_use(), left + 46, 176, 0.5),
    )
    sheet = framed(paper_mm, marks)
    sheet.cuts, sheet.stock = 2 * len(cheek()), "card"
    return sheet


def _pattern() -> Drawing:
    """Lying flat, with the middle of its foot at the origin."""
    half = _FRONT_MM / 2
    right = [(half + back, -up) for back, up in cheek()]
    edge = [*right, *((-x, y) for x, y in reversed(right))]
    folds = "".join(
        line(x, -up, x, -up - 3) for x in (-half, half) for up in range(1, int(_HEIGHT_MM) - 3, 5)
    )
    return (
        stroke(polygon(*(number for spot in edge for number in spot)), INK, 0.5),
        stroke(folds, GREY, 0.4),
        Label(say("kit.stand.front"), 0, -_HEIGHT_MM / 2, 4.5, _FRONT_MM - 8, _ACCENT),
        Label(say("kit.stand.foot"), 0, -4, 3.2, _FRONT_MM - 8, GREY, bold=False),
    )


def _in_use() -> Drawing:
    """From the side, with the box's front edge at the origin and the table to the right."""
    side = polygon(0, 0, 0, -_HEIGHT_MM, *(number for back, up in cheek() for number in (-back, -up)))
    back, up = cheek()[1]
    sight = (
        Path(polygon(60, 0, 30, 85, 90, 85), tint(_ACCENT, 0.15)),
        stroke(line(60, 0, 60, 85), _ACCENT, 0.6),
    )
    phone = Path(box(0, -10, 74, 10, 3), INK), Path(box(56, 0, 8, 1.6), _ACCENT)
    return (
        Group(sight, -back, -up, 1, -TILT_DEG),
        Path(box(-96, 0, 96, 130), "#f3efe8", GREY, 1),
        Label(say("kit.stand.box"), -48, 68, 9, 88, bold=False),
        Path(side, _CARD, INK, 1),
        Group(phone, -back, -up, 1, -TILT_DEG),
        Path(box(-96, 130, 200, 6), "#cdbfa6", PAPER, 0),
    )
