"""Our own round digits, as a child learns to write them: the same on paper and on every phone."""

from companion.games.drawing.marks import Group, stroke
from companion.games.drawing.outlines import line

__all__ = ["numeral"]

# Pen strokes, 20 high and 12 wide, around the origin.
_STROKES = {
    "0": "M0 -10C8 -10 8 10 0 10C-8 10 -8 -10 0 -10Z",
    "1": "M-4 -5.5L1.5 -10L1.5 10",
    "2": "M-5.5 -6C-4 -11.5 5.5 -11.5 5.5 -4.5C5.5 0 -2 4 -5.5 10L6 10",
    "3": "M-5 -8C0 -12 5.2 -9.5 5.2 -5.5C5.2 -2 2 -0.7 -1 -0.7C3 -0.7 6 1 6 4.6C6 10.5 -2 11.5 -5.7 7.5",
    "4": "M-1.5 -10L-6.5 4L6.5 4M3 -2.5L3 10",
    "5": "M5 -10L-4 -10L-4.8 -1.5C1 -4 6 -1.5 6 3.8C6 10.5 -2 11.5 -5.7 7.8",
    "6": "M3.5 -10C-3 -9 -6 -3 -6 3.5C-6 12.2 6 12.2 6 4C6 -3.5 -4 -3.5 -6 3",
    "7": "M-6 -10L6 -10L-2 10",
    "8": "M0 -1C-7 -2 -6.5 -10 0 -10C6.5 -10 7 -2 0 -1C-8 0 -8 10 0 10C8 10 8 0 0 -1Z",
    "9": "M-3.5 10C3 9 6 3 6 -3.5C6 -12.2 -6 -12.2 -6 -4C-6 3.5 4 3.5 6 -3",
}
_PEN = 3.8
_HEIGHT = 20 + _PEN


def numeral(
    number: int,
    x: float,
    y: float,
    height: float,
    colour: str,
    *,
    halo: str | None = None,
    marked: bool = False,
) -> Group:
    """A number around a point. `marked` underlines a 6 or 9, for those who see it upside down."""
    text = str(number)
    widths = [11.0 if digit == "1" else 17.0 for digit in text]
    strokes = [
        (_STROKES[digit], sum(widths[:index]) + (widths[index] - sum(widths)) / 2, 0.0, _PEN)
        for index, digit in enumerate(text)
    ]
    scale = height / _HEIGHT
    if marked and number in (6, 9):
        strokes = [(_STROKES[text], 0.0, -2.2, _PEN), (line(-6, 0, 6, 0), 0.0, 13.0, 2.4)]
        scale *= 0.9
    pens = ([(halo, 3.0)] if halo else []) + [(colour, 0.0)]
    marks = (
        Group((stroke(outline, ink, pen + extra),), across, down)
        for ink, extra in pens
        for outline, across, down, pen in strokes
    )
    return Group(tuple(marks), x, y, scale)
