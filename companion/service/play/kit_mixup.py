"""Notices a starter kit on the table when the full game was chosen."""

from companion.games.game import MOST_STARTER_PLAYERS, STARTER, Setup
from companion.games.shelf import find_game, set_up
from companion.kit.catalogue import tag_names
from companion.table.layout import Layout
from vision.reading import Reading

# Fewer than any deal lays open, and too many for a full kit to show with no back or piece of its own.
_TELLING_FACES = 8


class KitMixup:
    """Goes by the mats. Where a full kit has the same mats, it goes by the pieces that have shown."""

    def __init__(self, setup: Setup) -> None:
        game = find_game(setup.game)
        self._names = tag_names(game.id)
        self._seen: set[str] = set()
        self._starter: Layout | None = None
        if STARTER in game.options and not setup.is_starter and setup.players <= MOST_STARTER_PLAYERS:
            starter = set_up(game.id, None, {STARTER.name: True})
            self._starter = game.layout_for(starter)
            self._faces = {face.id for piece in game.pieces(starter) for face in piece.faces}
            self._on_mats = {tag.id for layout in game.layouts for mat in layout.mats for tag in mat.tags}

    def see(self, reading: Reading) -> None:
        self._seen.update(tag.text for tag in reading.tags if tag.text in self._names)

    def is_starter_kit(self, on_table: Layout) -> bool:
        if self._starter is None or on_table.mats != self._starter.mats:
            return False
        if on_table is self._starter:
            return True
        faces = {self._names[text] for text in self._seen} - self._on_mats
        return len(faces) >= _TELLING_FACES and faces <= self._faces
