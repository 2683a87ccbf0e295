"""Tells by the mats' tags which of a game's layouts lies on the table."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from companion.table.layout import Layout
from companion.table.pieces import Piece, Shape
from companion.table.places import REACH_MM
from companion.table.table import Table
from companion.table.twins import centre_px
from vision.reading import Reading, Tag

# Another layout must show this many times the tags of the one in use, so that an arm over the mats and a
# spare mat at the table's edge cannot change it.
_LEAD = 2


class TaggedLayout(NamedTuple):
    layout: Layout
    tag_names: Mapping[str, str]
    """From the texts of its edition's tags to their ids."""

    def mat_texts(self) -> frozenset[str]:
        ids = {tag.id for mat in self.layout.mats for tag in mat.tags}
        return frozenset(text for text, name in self.tag_names.items() if name in ids)


def best_seen(layouts: Sequence[TaggedLayout], texts: Collection[str]) -> TaggedLayout:
    """The one whose mats show most tags; without mats, whose pieces do; of equals, the first."""
    return max(
        layouts,
        key=lambda tagged: (
            len(tagged.mat_texts().intersection(texts)),
            sum(text in tagged.tag_names for text in texts),
        ),
    )


class LayoutRecogniser:
    """Keeps a Table for the mats in view, and starts a new one when others take their place."""

    def __init__(self, layouts: Sequence[TaggedLayout], every_piece: Sequence[Piece], players: int) -> None:
        self._layouts, self._every_piece, self._players = layouts, every_piece, players
        self._mat_texts = [tagged.mat_texts() for tagged in layouts]
        self._tags: tuple[Tag, ...] = ()
        self._current = 0
        self.table = self._new_table()

    @property
    def layout(self) -> Layout:
        return self._layouts[self._current].layout

    def table_for(self, reading: Reading) -> Table:
        if reading.tags != self._tags:
            self._tags = reading.tags
            texts = {tag.text for tag in reading.tags}
            seen = [texts & own for own in self._mat_texts]
            best, now = max(range(len(seen)), key=lambda index: len(seen[index])), self._current
            if len(seen[best] - seen[now]) > _LEAD * len(seen[now] - seen[best]):
                self._current, revision = best, self.table.evidence.revision
                self.table = self._new_table()
                self.table.evidence = replace(self.table.evidence, revision=revision + 1)
        return self.table

    def in_one_edition(self, reading: Reading) -> Reading:
        """Pieces of another edition that lie at the mats get the tag that they would have in this one."""
        if not any(tag.text in self._translations for tag in reading.tags):
            return reading
        tags: list[Tag] = []
        for tag in reading.tags:
            if tag.text not in self._translations or not self.table.places.mat_at(tag.centre, REACH_MM):
                tags.append(tag)
                continue
            own = self._translations[tag.text].of(tag)
            # Both tags of a card become the same one.
            width_px = math.dist(*own.corners[:2])
            if all(
                other.text != own.text or math.dist(other.centre, own.centre) > width_px for other in tags
            ):
                tags.append(own)
        return replace(reading, tags=tuple(tags))

    def _new_table(self) -> Table:
        layout, tag_names = self._layouts[self._current]
        table = Table(layout, self._every_piece, tag_names, self._players)
        self._translations = dict(_translations(table, self._layouts))
        return table


class _Translation(NamedTuple):
    """From one tag of a piece to the first tag of the same piece in another edition."""

    shape: Shape
    is_second: bool
    new_text: str
    new_shape: Shape

    def of(self, tag: Tag) -> Tag:
        a, b, c, d = (complex(*corner) for corner in tag.corners)
        # A second tag is upside down.
        mm = (-1 if self.is_second else 1) / (2 * self.shape.code_mm)
        across, down, new = (b - a + c - d) * mm, (d - a + c - b) * mm, self.new_shape
        code = complex(*centre_px(tag, self.shape)) + new.code_x_mm * across + new.code_y_mm * down
        points = (
            code + (x * across + y * down) * new.code_mm / 2 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        )
        first, second, third, fourth = ((point.real, point.imag) for point in points)
        return Tag(self.new_text, (first, second, third, fourth), tag.white)


def _translations(table: Table, layouts: Sequence[TaggedLayout]) -> Iterator[tuple[str, _Translation]]:
    """By their texts, for the tags of every piece that the table knows by other tags."""
    places = table.places
    own = {face.id: (text, face) for text, face in reversed(places.faces.items())}
    for layout, tag_names in layouts:
        firsts = {name: text for text, name in reversed(list(tag_names.items()))}
        for text, name in tag_names.items():
            if name in own and text not in places.faces:
                new_text, face = own[name]
                yield (
                    text,
                    _Translation(
                        layout.shape_of(face), text != firsts[name], new_text, places.shape_of(face)
                    ),
                )
