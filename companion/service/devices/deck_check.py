"""Ticks off every piece that the camera reads, anywhere, so a deck can be shown a handful at a time."""

import math

from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.kit.catalogue import tag_names, tag_texts
from companion.service.play.game_menu import shown_piece
from companion.service.play.snapshot import Missing
from companion.table.evidence import SECOND
from companion.table.pieces import Face
from companion.table.table import STILL_MM
from companion.table.twins import centre_px
from vision.reading import Reading, Tag

TIMEOUT_NS = 20 * 60 * SECOND


class DeckCheck:
    """One tag proves a printed piece. A piece with stickers has to show every label, in its place."""

    def __init__(self, setup: Setup, now_ns: int) -> None:
        game = find_game(setup.game)
        self.until_ns = now_ns + TIMEOUT_NS
        self._setup, self._layout = setup, game.layout_for(setup)
        self._unseen = {piece: shown_piece(game.id, piece) for piece in game.pieces(setup)}
        self._faces = {face.id: face for piece in self._unseen for face in piece.faces}
        self._seen: set[Face] = set()
        self.missing = Missing(game.id, len(self._unseen), tuple(self._unseen.values()))

    def see(self, reading: Reading) -> None:
        names, tags = tag_names(self._setup.game), {tag.text: tag for tag in reading.tags}
        faces = {self._faces[name] for text in tags if (name := names.get(text, "")) in self._faces}
        stickers = self._setup.has_stickers
        new = {face for face in faces - self._seen if not stickers or self._is_labelled(face, tags)}
        if new:
            self._seen |= new
            is_proved = self._seen.issuperset if stickers else self._seen.intersection
            unseen = (shown for piece, shown in self._unseen.items() if not is_proved(piece.faces))
            self.missing = self.missing._replace(pieces=tuple(unseen))

    def _is_labelled(self, face: Face, tags: dict[str, Tag]) -> bool:
        """Labels that are swapped between cards, or in the wrong corner, disagree about the card's centre."""
        texts, shape = tag_texts(self._setup.game)[face.id], self._layout.shape_of(face)
        if not all(text in tags for text in texts):
            return False
        first, last = tags[texts[0]], tags[texts[-1]]
        px_per_mm = math.dist(*first.corners[:2]) / shape.code_mm
        apart_px = math.dist(centre_px(first, shape), centre_px(last, shape))
        return apart_px <= (STILL_MM + shape.slack_mm) * px_per_mm
