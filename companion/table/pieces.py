"""Printed pieces and their faces."""

from collections.abc import Mapping
from dataclasses import dataclass, field

BACK = "back"
"""The id of the one back that all cards of a game share, as a face and as a piece."""

Shows = Mapping[str, str | int | bool]


@dataclass(frozen=True)
class Shape:
    """An upright face's outline, and where its code lies, in mm from the face's centre (y runs down)."""

    width_mm: float
    height_mm: float
    code_x_mm: float
    code_y_mm: float
    stacks: bool = False
    """Whether such pieces are laid on top of one another, so that a covered one may still be there."""


@dataclass(frozen=True)
class Face:
    """One side of a piece. Ids are unique within a game, and the catalogue gives each one a tag."""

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
