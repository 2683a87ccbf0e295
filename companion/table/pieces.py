"""Printed pieces and their faces."""

from collections.abc import Mapping
from dataclasses import dataclass, field

__all__ = [
    "BACK",
    "BACK_FACE",
    "MODULE_MM",
    "SMALL_MODULE_MM",
    "Face",
    "Piece",
    "Shape",
    "Shows",
    "one_sided",
    "two_sided",
]

BACK = "back"
"""The id of the one back that all cards of a game share, as a face and as a piece."""

Shows = Mapping[str, str | int | bool]

MODULE_MM = 0.9
"""One QR module in the first edition: 1.44 pixels when 1920 of them span a table of 1200 mm."""
SMALL_MODULE_MM = 0.6
"""One QR module in the second edition: 1.15 pixels when 2304 of them span that table."""


@dataclass(frozen=True)
class Shape:
    """An upright face's outline, and where its code lies, in mm from the face's centre (y runs down)."""

    width_mm: float
    height_mm: float
    code_x_mm: float
    code_y_mm: float
    stacks: bool = False
    """Whether such pieces are laid on top of one another, so that a covered one may still be there."""
    module_mm: float = MODULE_MM
    two_tags: bool = False
    """A second tag lies opposite the first, upside down: it is where the first would be after a half turn.

    So either tag gives the piece's centre by the same sum, and nothing else needs to tell them apart.
    """
    disc: bool = False
    """It is round, and as wide as it is high."""
    slack_mm: float = 0.0
    """How far its two tags may disagree about its centre, because people stick them on cards of any size."""

    @property
    def code_mm(self) -> float:
        return 21 * self.module_mm

    @property
    def reach_mm(self) -> float:
        """From a code's centre to the outside of its dark frame: a card that comes nearer spoils the tag."""
        return self.code_mm / 2 + 4 * self.module_mm

    @property
    def codes(self) -> tuple[tuple[float, float, int], ...]:
        """Each code's centre, and the degrees by which it is turned on the face."""
        first = self.code_x_mm, self.code_y_mm, 0
        return (first, (-self.code_x_mm, -self.code_y_mm, 180)) if self.two_tags else (first,)


@dataclass(frozen=True)
class Face:
    """One side of a piece. Ids are unique within a game, and the catalogue gives each one its tags."""

    id: str
    piece: str
    kind: str
    shows: Shows = field(compare=False)


@dataclass(frozen=True)
class Piece:
    """A card has one face, whose id is the card's, and the game's back. A chip has two faces."""

    id: str
    kind: str
    faces: tuple[Face, ...]


def one_sided(piece_id: str, kind: str, shows: Shows) -> Piece:
    return Piece(piece_id, kind, (Face(piece_id, piece_id, kind, shows),))


def two_sided(piece_id: str, kind: str, front: Shows, reverse: Shows) -> Piece:
    faces = (Face(f"{piece_id}a", piece_id, kind, front), Face(f"{piece_id}b", piece_id, kind, reverse))
    return Piece(piece_id, kind, faces)


BACK_FACE = Face(BACK, BACK, "card", {"back": True})
