"""Tells by the mats' tags which of a game's layouts lies on the table."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from companion.table.layout import Layout
from companion.table.pieces import Piece
from companion.table.table import Table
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

    def _new_table(self) -> Table:
        layout, tag_names = self._layouts[self._current]
        return Table(layout, self._every_piece, tag_names, self._players)
