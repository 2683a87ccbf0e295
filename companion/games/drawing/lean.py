"""Makes a drawing spare ink."""

import re
from dataclasses import replace

from companion.games.drawing.marks import PAPER, Drawing, Group, Mark, Path

# A fill is a wash if its red, green and blue come to this share of white's.
_PALE = 0.87
# In line art, a figure keeps its colour if its width times its height is less: an eye, a tongue, a leaf.
_DETAIL_MM2 = 22.0
_PEN_MM = 0.3
# A closed line round more than this is a place or a rim, and a hairline does for it.
_PLACE_MM2, _HAIRLINE_MM = 900.0, 0.25
_NUMBER = re.compile(r"-?[\d.]+(?:e-?\d+)?")


def without_washes(drawing: Drawing) -> Drawing:
    """Pale grounds become blank paper. Lines, words and strong colours stay."""
    return tuple(map(_without_wash, drawing))


def _without_wash(mark: Mark) -> Mark:
    if isinstance(mark, Group):
        return replace(mark, marks=without_washes(mark.marks))
    if isinstance(mark, Path) and mark.fill and sum(bytes.fromhex(mark.fill[1:])) >= _PALE * 3 * 255:
        return replace(mark, fill=PAPER)
    return mark


def as_line_art(drawing: Drawing, scale: float = 1.0) -> Drawing:
    """As in a colouring book: figures are outlined, and only details are filled."""
    return tuple(_outlined(mark, scale) for mark in without_washes(drawing))


def with_hairlines(mat: Drawing) -> Drawing:
    """The places and the rim of a mat in thin lines, on blank paper."""
    return tuple(
        replace(mark, line_width=_HAIRLINE_MM) if isinstance(mark, Path) and _is_a_place(mark) else mark
        for mark in without_washes(mat)
    )


def _is_a_place(path: Path) -> bool:
    return bool(path.line) and path.outline.endswith("Z") and _extent_mm2(path) > _PLACE_MM2


def _extent_mm2(path: Path) -> float:
    numbers = [float(number) for number in _NUMBER.findall(path.outline)]
    width, height = (max(axis) - min(axis) for axis in (numbers[::2], numbers[1::2]))
    return width * height


def _outlined(mark: Mark, scale: float) -> Mark:
    if isinstance(mark, Group):
        return replace(mark, marks=as_line_art(mark.marks, scale * mark.scale))
    if not isinstance(mark, Path) or mark.fill is None or mark.fill == PAPER:
        return mark
    return (
        mark
        if _extent_mm2(mark) * scale**2 < _DETAIL_MM2
        else replace(mark, fill=PAPER, line=mark.line or mark.fill, line_width=_PEN_MM / scale)
    )
