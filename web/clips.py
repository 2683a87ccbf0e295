"""A clip of the seconds round a foul, a press or a question, as a joined phone gets it."""

from msgspec import Struct

Corners = tuple[tuple[float, float], ...]
"""Clockwise from the thing's own top left."""


class ClipMat(Struct, frozen=True):
    seat: int | None
    corners: Corners


class ClipPiece(Struct, frozen=True):
    corners: Corners
    face: str | None
    """None where it might be somebody's secret."""
    round: bool
    meant: bool
    """It is one of those that the clip is about."""


class ClipFrame(Struct, frozen=True):
    at_ms: int
    jpeg: bytes | None
    """It fills the clip's `table`. A drawn clip has none."""
    pieces: tuple[ClipPiece, ...]
    motion: tuple[Corners, ...]
    """In a drawn clip: where something moved."""


class ClipPress(Struct, frozen=True):
    seat: int
    at_ms: int


class Clip(Struct, frozen=True):
    ms: int
    moment_ms: int
    """The one to stop at: the press, or else the end."""
    table: tuple[int, int, int, int]
    """Left, top, width and height, in the unit of all its corners."""
    focus: tuple[int, int, int, int]
    """The part with the shared mats and those of the seat concerned."""
    mats: tuple[ClipMat, ...]
    frames: tuple[ClipFrame, ...]
    presses: tuple[ClipPress, ...]
