"""Takes the two tags of one card for one piece."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from companion.table.layout import Layout, Spot
from companion.table.pieces import BACK, Face, Shape
from vision.reading import Tag

# The two tags of one back agree on its centre to within this many codes' widths. The next back in a fan
# lies 1.6 widths away.
_SAME_CENTRE_CODES = 0.5


@lru_cache(maxsize=256)
def centre_px(tag: Tag, shape: Shape) -> Spot:
    """The centre of the piece that carries a tag, in the picture."""
    a, b, c, d = (complex(*corner) for corner in tag.corners)
    offset = shape.code_x_mm * (b - a + c - d) + shape.code_y_mm * (d - a + c - b)
    centre = (a + b + c + d) / 4 - offset / (2 * shape.code_mm)
    return centre.real, centre.imag


class Twins:
    """Of a card that shows both its tags it keeps the first, so that each piece is followed by one tag."""

    def __init__(self, layout: Layout, faces: Mapping[str, Face]) -> None:
        """`faces` is by tag text, with a face's first tag before its second."""
        self.second: dict[Tag, Tag] = {}
        """For the first tag of each card that shows both, the second."""
        self._layout, self._faces = layout, faces
        firsts: dict[str, str] = {}
        self.first_text = {text: firsts.setdefault(face.id, text) for text, face in faces.items()}
        self._first_of = {text: first for text, first in self.first_text.items() if text != first}

    def one_each(self, tags: Sequence[Tag]) -> tuple[Tag, ...]:
        self.second = {}
        if not self._first_of:
            return tuple(tags)
        by_text: dict[str, list[Tag]] = {}
        for tag in tags:
            by_text.setdefault(tag.text, []).append(tag)
        for tag in tags:
            firsts = by_text.get(self._first_of.get(tag.text, ""))
            if firsts and (first := self._partner(tag, firsts, alone=len(by_text[tag.text]) == 1)):
                self.second[first] = tag
                firsts.remove(first)
        seconds = set(self.second.values())
        return tuple(tag for tag in tags if tag not in seconds)

    def _partner(self, second: Tag, firsts: Sequence[Tag], *, alone: bool) -> Tag | None:
        """All backs carry the same two tags, and so does a card that was printed twice."""
        face = self._faces[second.text]
        if alone and len(firsts) == 1 and face.id != BACK:
            return firsts[0]
        shape = self._layout.shape_of(face)
        centre = centre_px(second, shape)
        apart_px, first = min((math.dist(centre, centre_px(first, shape)), first) for first in firsts)
        return first if apart_px < _SAME_CENTRE_CODES * math.dist(*second.corners[:2]) else None
